"""The simulated robot's state, and the room around it."""

import threading
import time
from collections import deque
from collections.abc import Callable

import numpy as np

from pepper_app.geometry import Array, Transform, rotation
from pepper_app.kinematics import Joints
from pepper_app.site.model import Site
from pepper_tools.sim.arms import Arms
from pepper_tools.sim.neck import STANDING, TICK, Neck
from pepper_tools.sim.scene import Scene
from pepper_tools.sim.voice import Utterance, Voice

LATENCY = 0.06  # from the light to the frame
STANDING_HIP_PITCH = -0.026
RECOGNISED_AFTER = 0.3  # from the end of the words
WHITE = 0xFFFFFF
AWARENESS_TURNS_AFTER, AWARENESS_TURN_SPEED, AWARENESS_TURNS_FOR = 1.0, 0.3, 2.0


class SteppedClock:
    """Time that passes only when told to, so that a run is the same on any machine."""

    def __init__(self) -> None:
        self.t = 0.0

    def __call__(self) -> float:
        return self.t

    def sleep(self, seconds: float) -> None:
        """Blocking calls return at once."""


class WallClock:
    def __init__(self) -> None:
        self._started = time.monotonic()

    def __call__(self) -> float:
        return time.monotonic() - self._started

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class World:
    def __init__(self, site: Site, rng: np.random.Generator, clock: SteppedClock | WallClock) -> None:
        self.clock, self.scene = clock, Scene(site, rng)
        self.awake, self.awareness_enabled, self.awareness_paused = True, True, False
        self.tracking = "BodyRotation"
        self.eye_colour = WHITE
        self.spoken: deque[str] = deque(maxlen=100)
        self.voice, self.sounds = Voice(), list[Utterance]()  # the second are those still to reach the recogniser
        self.on_sound: Callable[[Utterance], None] = lambda sound: None
        self.is_listening = False
        self.last_word: list | None = None
        self.recogniser_language = self.language = "English"  # the second is the robot's own
        self.chance = np.random.default_rng(rng.bit_generator.state["state"]["state"])  # it leaves `rng` as it is
        self.wheel_commands, self.has_fallen = 0, False
        self.behaviours_run: deque[str] = deque(maxlen=100)
        self.tablet_page: str | None = None
        # A test injects a fault by setting one of these.
        self.base = (0.0, 0.0, 0.0)  # x, y and heading in the room: the robot has been rolled
        self.battery = 80
        self.voices: tuple[str, ...] = ("English", "French")
        self.recognised_languages: tuple[str, ...] = ("English", "French")
        self.recogniser_is_busy = self.is_on_its_charger = False
        self.missed_answers = 0.1
        self.most_fps = 30.0  # of the camera
        self.flap_is_open = self.has_default_dialog = False
        self.arms_blocked = self.base_blocked = self.frozen = self.washed_out = False
        self.dropped_frames = 0.02  # the share of requests that get None
        self.direct: Callable[[float], None] = lambda t: None  # moves the visitors before each frame
        self._neck, self._arms = Neck(), Arms()
        self._advanced = self._aware_since = 0.0
        self._picture: Array | None = None
        self._motors, self._shutter = threading.RLock(), threading.Lock()

    @property
    def awareness_runs(self) -> bool:
        return self.awareness_enabled and not self.awareness_paused

    @property
    def perceives_people(self) -> bool:
        """That takes much of the processor, and a pause of awareness does not end it."""
        return self.awareness_enabled

    @property
    def wheels_drive(self) -> bool:
        return self.awake and not (self.flap_is_open or self.base_blocked)

    @property
    def neck(self) -> Neck:
        self.advance()
        return self._neck

    @property
    def arms(self) -> Arms:
        with self._motors:
            self._arms.advance(self.clock(), self.arms_blocked or not self.awake)
        return self._arms

    def advance(self) -> None:
        """Brings the neck and the base up to the present. Awareness soon finds something to turn the base towards."""
        with self._motors:
            before, self._advanced = self._advanced, self.clock()
            self.voice.advance(self._advanced)
            for sound in [sound for sound in self.sounds if sound.ends + RECOGNISED_AFTER <= self._advanced]:
                self.sounds.remove(sound)
                self.on_sound(sound)
            self._neck.advance(self._advanced, wander=self.awareness_runs)
            if self.awareness_runs and self.tracking == "BodyRotation" and self.wheels_drive:
                start = self._aware_since + AWARENESS_TURNS_AFTER
                seconds = min(self._advanced, start + AWARENESS_TURNS_FOR) - max(before, start)
                self.turn(AWARENESS_TURN_SPEED * max(seconds, 0))
            else:
                self._aware_since = self._advanced

    def turn(self, angle: float) -> None:
        self.base = (*self.base[:2], self.base[2] + angle)

    def set_awareness(self, enabled: bool | None = None, paused: bool | None = None, tracking: str = "") -> None:
        with self._motors:
            self.advance()  # under the old settings, up to now
            self.awareness_enabled = self.awareness_enabled if enabled is None else enabled
            self.awareness_paused = self.awareness_paused if paused is None else paused
            self.tracking = tracking or self.tracking

    def wake(self) -> None:
        if not self.awake:
            self.neck.command(np.array(STANDING), 0.1)
        self.awake, self.neck.stiffness = True, 1

    def rest(self) -> None:
        self.neck.slump()
        self.awake = False

    @property
    def room_from_robot(self) -> Transform:
        return Transform(rotation("z", self.base[2]), np.array([*self.base[:2], 0]))

    def joints(self, ago: float = 0) -> Joints:
        yaw, pitch = self.neck.angles(ago).tolist()
        return Joints(yaw, pitch, hip_pitch=STANDING_HIP_PITCH)

    def photograph(self) -> Array:
        with self._shutter:
            t = self.clock()
            turning = (self.neck.angles(LATENCY) - self.neck.angles(LATENCY + TICK)) / TICK
            self.direct(t)
            if self._picture is None or not self.frozen:
                camera = self.room_from_robot @ self.joints(LATENCY).robot_from_camera
                self._picture = self.scene.photograph(t - LATENCY, camera, turning)
            return self._picture // 16 + 240 if self.washed_out else self._picture
