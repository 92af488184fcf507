"""Takes one participant after another through a protocol."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.kinematics import Joints
from pepper_app.robot.camera import Frame
from pepper_app.robot.head import RobotHead
from pepper_app.robot.link import Link
from pepper_app.robot.voice import SPEECH_TIMEOUT, plain_speech
from pepper_app.site.model import Site
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.picture import Picture
from pepper_tools.collect.lab import SecondCamera
from pepper_tools.collect.presence import Attendance, eyes_in, on_the_spot
from pepper_tools.collect.protocols import Trial, still_to_do
from pepper_tools.collect.sitting import Look, Shot, Sitting
from pepper_tools.collect.store import Participant, Store, Withdrawn

log = logging.getLogger(__name__)

FRAMES = 10
SETTLE, PATIENCE, POLL = 0.8, 12.0, 0.04  # seconds
HEAD_SPEED = 0.15
LEEWAY_ON_A_SPOT, LEEWAY_AT_A_TABLE = 0.2, 0.3  # metres sideways. The study's spots are 0.42 apart
PRAISE, WARNING = ("Good.", "Well done.", "Great."), "That was the other way. Please keep your eyes on the dot."


@dataclass(frozen=True)
class Equipment:
    pepper: RobotHead
    link: Link
    finder: FaceFinder
    clock: Callable[[], float]
    sleep: Callable[[float], None]
    second: tuple[SecondCamera, Callable[[], Array]] | None = None  # and its newest picture


class Session:
    def __init__(
        self, store: Store, site: Site, plan: Callable[[np.random.Generator], list[Trial]], equipment: Equipment
    ) -> None:
        self.store, self._site, self._plan, self._kit = store, site, plan, equipment
        self.sitting: Sitting | None = None
        self.notice = ""  # why the last sitting ended early

    def begin(self, participant: Participant) -> None:
        trials = self._plan(np.random.default_rng(list(participant.name.encode())))
        waiting = still_to_do(trials, self.store.done(participant.name))
        self.store.enrol(participant)
        if not waiting:
            raise UserError(f"Your answers are saved, and {participant.name} has done every look. Thank you.")
        self.sitting, self.notice = Sitting(participant, Attendance(self._kit.clock()), len(trials), waiting), ""

    def end(self, reason: str = "Pepper has stopped.") -> None:
        sitting, self.sitting = self.sitting, None
        if not sitting:
            return
        if sitting.missing:
            self.notice = f"{reason} To carry on, agree again with the same code."
        self._tell_the_researcher(sitting)

    def _tell_the_researcher(self, sitting: Sitting) -> None:
        name, total = sitting.participant.name, sitting.total
        tally = f"{name} has {total - sitting.missing} of {total} looks recorded."
        if sitting.missing:
            log.warning("warning: %s They can carry on under the same code.", tally)
        else:
            log.info("%s", tally)
        if wrong := sum(row.get("attentive") == "0" for row in self.store.done(name).values()):
            log.warning("warning: %s pressed the wrong arrow in %d of them, which `evaluate` leaves out.", name, wrong)

    def end_if_over(self) -> None:
        """Ends the sitting of someone who has been erased, or has left."""
        if self.sitting and not self.store.has_consent(self.sitting.participant):
            self.sitting, self.notice = None, str(Withdrawn())
        elif self.sitting and (reason := self.sitting.attendance.reason_to_stop(self._kit.clock())):
            self.end(reason)

    def face_the_spot(self) -> None:
        """As in the study, the head is pitched for the spot's distance and does not turn sideways."""
        _, pitch = Joints().aim(self._current().eyes * [1, 0, 1] - [0, 0, 0.08])
        self._kit.pepper.reclaim()
        if not self._kit.pepper.may_act:
            raise UserError("Pepper is resting. Wake it with a double press of its chest button.")
        self._kit.pepper.turn_head(0, pitch, HEAD_SPEED)

    def watch(self) -> None:
        """Looks whether the participant is still there. The picture is not kept."""
        sitting = self._current()
        self._eyes_in(self._peppers_shot(0, self._kit.clock() + PATIENCE), sitting)

    def photograph_look(self) -> None:
        """Photographs the look that is being asked for. Nothing is stored until `store_look`."""
        sitting, kit = self._current(), self._kit
        trial, sitting.look = sitting.trial, None
        self.face_the_spot()
        if trial.dot is None:
            self._say(f"Please look at {f'the {trial.object}' if trial.object else 'the camera in my forehead'}.")
        kit.sleep(SETTLE)
        peppers, others, deadline = [], [], kit.clock() + PATIENCE
        for number in range(FRAMES):
            peppers.append(self._peppers_shot(number, deadline))
            if kit.second:
                second, newest = kit.second
                others.append(Shot("second", number, Picture(newest(), second.intrinsics), second.robot_from_camera))
        sitting.attendance.acted(kit.clock())
        leeway = LEEWAY_AT_A_TABLE if trial.dot is None else LEEWAY_ON_A_SPOT
        seen = [
            on_the_spot(self._eyes_in(shot, sitting), sitting.eyes, shot.robot_from_camera.translation, leeway)
            for shot in (peppers[0], peppers[-1])
        ]
        # People lean over a table, and 5 cm there is 5° of gaze.
        sitting.look = Look(trial, np.mean(seen, 0) if trial.dot is None else sitting.eyes, peppers + others)

    def store_look(self, key: str | None) -> None:
        """Stores the photographed look. `key` is the answer to the trial's arrow, if it has one."""
        sitting = self._current()
        if not (look := sitting.look):
            raise UserError("That look has not been recorded yet.")
        participant, attentive = sitting.participant, key == look.trial.arrow
        shots = [(look.row(s, participant.name, attentive), s.picture.image, s.picture.camera) for s in look.shots]
        self.store.add(participant, shots)
        sitting.look = None
        sitting.stored.append(sitting.waiting.pop(0))
        if look.trial.arrow:
            self._say(PRAISE[len(sitting.waiting) % len(PRAISE)] if attentive else WARNING)

    def redo(self) -> None:
        """Forgets the look in progress, and takes back the one before it."""
        sitting = self._current()
        sitting.look = None
        if sitting.stored:
            self.store.discard(sitting.participant.name, sitting.stored[-1].name)
            sitting.waiting.insert(0, sitting.stored.pop())

    def skip(self) -> None:
        """Leaves a look for later, so that one which is always refused stops nobody."""
        sitting = self._current()
        sitting.look = None
        if sitting.waiting:
            sitting.skipped.append(trial := sitting.waiting.pop(0))
            log.warning("warning: %s skipped %s.", sitting.participant.name, trial.object or trial.name)

    def try_again(self) -> None:
        """Asks for the skipped looks once more."""
        sitting = self._current()
        sitting.waiting, sitting.skipped = sitting.waiting + sitting.skipped, []

    def _current(self) -> Sitting:
        self.end_if_over()
        if not self.sitting:
            raise UserError(self.notice or "Nobody has agreed to be recorded. Fill in the form.")
        return self.sitting

    def _eyes_in(self, shot: Shot, sitting: Sitting) -> list[Array]:
        seen = eyes_in(shot.picture, shot.robot_from_camera, sitting.eyes, self._kit.finder)
        sitting.attendance.saw(self._kit.clock(), seen, sitting.eyes)
        return seen

    def _peppers_shot(self, number: int, deadline: float) -> Shot:
        frame = self._steady_frame(deadline)
        return Shot("pepper", number, frame.picture(self._site.camera), frame.joints.robot_from_camera)

    def _steady_frame(self, deadline: float) -> Frame:
        while self._kit.clock() < deadline:
            frame = self._kit.pepper.camera.read()
            self._kit.sleep(POLL)
            if frame.yuv is not None and frame.steady:
                return frame
        raise UserError("Pepper's camera sends no steady pictures. Check it with `pepper-app doctor`, and use a cable.")

    def _say(self, text: str) -> None:
        self._kit.link.call("ALTextToSpeech", "say", plain_speech(text), "English", timeout=SPEECH_TIMEOUT)
