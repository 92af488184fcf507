"""The demo's story: one visitor after another walks up, meets the robot's eyes and looks at its objects."""

import math
import queue
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from pepper_app.interaction.events import Announcement
from pepper_app.site.model import Site
from pepper_tools.sim.cast import ADULT_EYES, CHILD_EYES, Actor, Cast, Own
from pepper_tools.sim.furniture import COLOURS
from pepper_tools.sim.world import World

ARRIVALS = ("shopper", "child", "couple", "passer-by")
LOOKS_PER_VISIT = 6
LOOK_LASTS, BETWEEN_LOOKS, AFTER_A_REQUEST = 3.0, 2.5, 20.0
SIDE_BY_SIDE = 0.55

Story = Iterator[float]  # it yields how long to wait before its next action


class Director:
    """Any thread may call `request`, `answer` and `send_in`. They take effect before the next picture."""

    def __init__(
        self,
        world: World,
        site: Site,
        rng: np.random.Generator,
        on_deed: Callable[[Announcement], object] = lambda deed: None,
        listens_for: float = 2.0,
    ) -> None:
        """`listens_for` is how long a visitor keeps their eyes on Pepper before they look at the first object."""
        self._listens_for = listens_for
        self._cast, self._site, self._rng = Cast(world, site, rng, on_deed), site, rng
        self._mark = np.array(site.visitor)
        self.party: list[Actor] = []
        self.passers_by: set[int] = set()  # by their numbers
        self.is_in_conversation: Callable[[], bool] = lambda: False  # then the next look waits
        self.requested: str | None = None
        self._story = self._visits("shopper")
        self._due: dict[Story, float] = {self._story: 0}
        self._orders: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        world.direct = self._advance

    @property
    def looking_at(self) -> int | None:
        """The number of the object that a visitor looks at."""
        names = [actor.looks_at for actor in self.party if not isinstance(actor.looks_at, Own)]
        return next((index for index, thing in enumerate(self._site.objects) if thing.name in names), None)

    def request(self, index: int) -> None:
        """The visitor looks at that object at once. If nobody is there, somebody appears."""
        self._orders.put(lambda: self._replace_story(self._obey(self._site.objects[index].name)))

    def answer(self, deed: Callable[[Actor], object]) -> None:
        """The visitor turns to Pepper and does that, and then waits for the next request."""
        self._orders.put(lambda: self._replace_story(self._answer(deed)))

    def send_in(self, arrival: str) -> None:
        """One of ARRIVALS. A passer-by crosses behind whoever is there, and the others take their place."""
        if arrival == "passer-by":
            self._orders.put(partial(self._start, self._pass_by()))
        else:
            self._orders.put(partial(self._replace_story, self._visits(arrival)))

    def _advance(self, t: float) -> None:
        while not self._orders.empty():
            self._orders.get()()
        for story in [story for story, due in self._due.items() if due <= t]:
            if (wait := next(story, None)) is None:
                del self._due[story]
            else:
                self._due[story] = t + wait

    def _start(self, story: Story) -> None:
        self._due[story] = 0

    def _replace_story(self, story: Story) -> None:
        del self._due[self._story]
        self._story = story
        self._start(story)

    def _visits(self, arrival: str) -> Story:
        self._dismiss()
        while True:
            yield from self._arrive(arrival)
            for turn, index in enumerate(self._rng.permutation(len(self._site.objects))[:LOOKS_PER_VISIT]):
                actor = self.party[turn // 2 % len(self.party)]
                actor.look(self._site.objects[index].name)
                yield LOOK_LASTS
                actor.look(Own.ROBOT)
                yield BETWEEN_LOOKS
                while self.is_in_conversation():
                    yield 0.2
            yield self._dismiss() + 3
            arrival = "shopper"

    def _arrive(self, arrival: str) -> Story:
        side, seconds = self._rng.choice([-1, 1]), 0.0
        for aside in (-SIDE_BY_SIDE / 2, SIDE_BY_SIDE / 2) if arrival == "couple" else (0,):
            place = np.add(self._mark, [0, aside])
            actor = self._enter(np.add(place, [1.2, side * 1.3]), CHILD_EYES if arrival == "child" else ADULT_EYES)
            actor.look_away(np.array([-1, side * -2.5, 1.5]))
            self.party.append(actor)
            seconds = actor.walk_to(place)
        yield seconds
        for actor in self.party:
            actor.look(Own.ROBOT)
        yield from self._until_faced(self.party[0])
        yield self._listens_for

    def _obey(self, name: str) -> Story:
        is_new, self.party = not self.party, self.party or [self._enter(self._mark, ADULT_EYES)]
        actor, again, self.requested = self.party[0], name == self.requested, name
        unnoticeable = actor.looks_at == name or not actor.is_faced
        for other in self.party[1:]:
            other.look(Own.ROBOT)
        actor.look(name)
        if is_new or (again and unnoticeable):  # as a person would, they catch Pepper's eye and try once more
            yield 0.5
            actor.look(Own.ROBOT)
            yield from self._until_faced(actor)
            yield 1.2
            actor.look(name)
        yield from self._until_faced(actor)
        yield LOOK_LASTS
        actor.look(Own.ROBOT)
        yield AFTER_A_REQUEST
        yield from self._visits("shopper")

    def _answer(self, deed: Callable[[Actor], object]) -> Story:
        self.party, self.requested = self.party or [self._enter(self._mark, ADULT_EYES)], self.requested or ""
        self.party[0].look(Own.ROBOT)
        yield from self._until_faced(self.party[0])
        yield 0.5
        while self._cast.world.voice.saying:
            yield 0.5
        deed(self.party[0])
        yield AFTER_A_REQUEST
        yield from self._visits("shopper")

    def _until_faced(self, actor: Actor) -> Story:
        for _ in range(80):
            if actor.is_faced and not actor.body.is_walking(self._cast.world.clock()):
                return
            yield 0.1

    def _pass_by(self) -> Story:
        """They cross just behind the mark, and look at a product on the way."""
        side = self._rng.choice([-1, 1])
        actor = self._enter(np.add(self._mark, [0.5, -2.2 * side]), ADULT_EYES, heading=side * math.pi * 0.65)
        self.passers_by.add(actor.number)
        seconds = actor.walk_off(np.add(self._mark, [0.5, 2.2 * side]))
        yield seconds / 3
        for thing in self._rng.permutation(np.array(self._site.objects))[:1]:
            actor.look(thing.name, head_share=0.8)
        yield seconds / 3
        actor.look_away(np.array([self._mark[0], 9 * side, 1.5]), head_share=0.9)
        yield from self._remove_after(seconds / 3, actor)

    def _dismiss(self) -> float:
        """Sends the party away. Returns how long they take to go."""
        party, self.party, self.requested = self.party, [], None
        away = [1.5, self._rng.choice([-4, 4])]
        seconds = max((actor.walk_off(actor.body.eyes[:2] + away) for actor in party), default=0)
        self._start(self._remove_after(seconds, *party))
        return seconds

    def _remove_after(self, seconds: float, *actors: Actor) -> Story:
        yield seconds
        self._cast.remove(*actors)

    def _enter(self, place: np.ndarray, eye_heights: tuple[float, float], heading: float = math.pi) -> Actor:
        actor = self._cast.enter(place, self._rng.uniform(*eye_heights), heading)
        actor.body.clothes = COLOURS[-actor.number % len(COLOURS)] * 0.25
        return actor
