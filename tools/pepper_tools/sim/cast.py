"""The simulated people in the room, and the truth about what they do. The application never sees any of it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from pepper_app.geometry import Array, direction, length, level_axes
from pepper_app.interaction.events import Announcement
from pepper_app.site.model import Site
from pepper_tools.sim.visitor import Visitor
from pepper_tools.sim.voice import SECONDS_A_LETTER, Utterance
from pepper_tools.sim.world import World

ADULT_EYES, CHILD_EYES = (1.45, 1.75), (1.0, 1.3)
CARRIED_OVER = 0.5  # the share of the error in eye contact that shows again in a person's other looks
SWING, SWING_PERIOD = (0.09, 0.17), (0.4, 0.65)  # of a nod: radians each way, and seconds
FACING = 0.3  # Pepper's head is this near to pointing at someone whom it faces


class Own(StrEnum):
    """Pepper's own parts. They are a type of their own, as a product may have the same name."""

    ROBOT = auto()
    TABLET = auto()


@dataclass(frozen=True)
class SimulatedLook(Announcement):
    NAME = "simulated"

    visitor: int
    looks_at: str | None  # an object's name, "robot" or "tablet"


@dataclass(frozen=True)
class SimulatedDeed(Announcement):
    NAME, OPTIONAL = "simulated_answer", ("says", "gesture")

    visitor: int
    says: str | None = None
    gesture: str | None = None


class Actor:
    """A numbered visitor, who is told by name what to look at."""

    def __init__(self, cast: "Cast", body: Visitor, error: Array, error_in_eye_contact: Array) -> None:
        self._cast, self.world, self.body, self.number = cast, cast.world, body, cast.head_count
        self._error, self._error_in_eye_contact = error, error_in_eye_contact
        self.looks_at: str | None = None

    @property
    def is_faced(self) -> bool:
        joints = self._cast.world.joints()
        return math.dist(joints.head, joints.aim(self.world.room_from_robot.inverse()(self.body.eyes))) < FACING

    def look(self, name: str, head_share: float | None = None, delay: float = 0) -> float:
        """Looks at an object, "robot" or "tablet". Returns when the eyes land."""
        world, thing = self._cast.world, None if isinstance(name, Own) else self._cast.site.find(name)
        if thing:
            point, error = np.array(thing.position), self._error
        elif name == "robot":
            point, error = world.room_from_robot(world.joints().eyes), self._error_in_eye_contact
        else:
            point, error = world.room_from_robot(world.joints().tablet), self._error
        offset = point - self.body.eyes
        seemingly = self.body.eyes + direction(*error) @ level_axes(offset) * length(offset)
        return self._turn(seemingly, name, head_share, delay)

    def say(self, text: str, language: str) -> float:
        """Returns how long it takes."""
        t, seconds = self.world.clock(), 0.2 + SECONDS_A_LETTER * len(text)
        self.world.sounds.append(Utterance(text, language, t, t + seconds))
        self._cast.on_deed(SimulatedDeed(t, self.number, says=text))
        return seconds

    def gesture(self, kind: str) -> float:
        """A "nod" or a "shake". Returns how long it takes."""
        t, rng = self.world.clock(), self._cast.rng
        self._cast.on_deed(SimulatedDeed(t, self.number, gesture=kind))
        swing = np.array([0, -1] if kind == "nod" else [1.3, 0]) * rng.uniform(*SWING)
        return self.body.gesture(t, swing, rng.uniform(*SWING_PERIOD)) - t

    def look_away(self, point: Array, head_share: float | None = None) -> float:
        return self._turn(point, None, head_share, 0)

    def walk_to(self, place: Array) -> float:
        """Returns how long the walk takes."""
        t = self._cast.world.clock()
        return self.body.walk_to(t, place) - t

    def walk_off(self, place: Array) -> float:
        """Walks there, and looks where they are going."""
        ahead = np.append(place, self.body.eyes[2]) - self.body.eyes
        seconds = self.walk_to(place)
        self.look_away(self.body.eyes + 3 * ahead, head_share=0.9)
        return seconds

    def _turn(self, point: Array, name: str | None, head_share: float | None, delay: float) -> float:
        t, self.looks_at = self._cast.world.clock() + delay, name
        self._cast.on_deed(SimulatedLook(t, self.number, name))
        return self.body.look_at(t, point, self._cast.rng.uniform(0.35, 0.8) if head_share is None else head_share)


class Cast:
    """`person_error` is the spread of yaw and pitch by which each person seems to look beside what they look at."""

    def __init__(
        self,
        world: World,
        site: Site,
        rng: np.random.Generator,
        on_deed: Callable[[Announcement], object] = lambda deed: None,
        person_error: tuple[float, ...] = (0, 0),
    ) -> None:
        self.world, self.site, self.rng, self.on_deed, self._person_error = world, site, rng, on_deed, person_error
        self.head_count = 0

    def enter(self, place: Array, eye_height: float, heading: float = math.pi, child: bool | None = None) -> Actor:
        body = Visitor(place, eye_height, self.rng, heading, child)
        self.world.scene.visitors = [*self.world.scene.visitors, body]
        self.head_count += 1
        error, other = self.rng.normal(0, self._person_error, (2, 2))
        return Actor(self, body, error, CARRIED_OVER * error + math.sqrt(1 - CARRIED_OVER**2) * other)

    def remove(self, *actors: Actor) -> None:
        gone = [actor.body for actor in actors]
        self.world.scene.visitors = [body for body in self.world.scene.visitors if body not in gone]
