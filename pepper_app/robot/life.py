"""Keeps NAOqi's Autonomous Life and basic awareness from acting, and follows what they do to the robot.

Turning Life off altogether would make the robot go limp. Nobody knows which of its methods work on NAOqi 2.9, so no
error from it stops anything.
"""

import logging
from collections.abc import Callable
from typing import Any

from pepper_app.robot.link import Link, RobotError, call_if_present

log = logging.getLogger(__name__)

LIFE, AWARENESS = "ALAutonomousLife", "ALBasicAwareness"
# These move the head or write to the eyes.
ABILITIES = ("AutonomousBlinking", "BackgroundMovement", "ListeningMovement", "SpeakingMovement")
OUR_ACTIVITY = "pepper-app/."  # behaviors/naoqi/behavior.xar, which does nothing but hold the focus
DEFAULT_DIALOG = "run_dialog_dev/."
FOCUS_TIMEOUT = 10.0
# Each change of focus resets the robot, so a focus that never lasts is given up until the robot has rested.
MOST_CLAIMS, FOCUS_LASTS = 3, 5.0

Call = list[Any]  # a service, a method and its arguments


class Life:
    """With `hold_focus`, our own activity takes the focus, so that Life starts no other."""

    def __init__(self, link: Link, clock: Callable[[], float], hold_focus: bool = False) -> None:
        self._link, self._clock, self._hold_focus = link, clock, hold_focus
        self.state: str | None = None
        self.activity: str | None = None  # the one that has the focus
        self.awake = False
        self.woke_the_robot = False  # the last waking was Life's doing, and not staff's
        self.refusal: str | None = None  # why NAOqi would not give us the focus
        self._stirred, self._claims, self._claimed = False, 0, 0.0

    @property
    def rival(self) -> str | None:
        """Another application that has the focus."""
        return self.activity if self.activity and self.activity != OUR_ACTIVITY else None

    def settings(self) -> list[Call]:
        """The calls that would set awareness and the abilities as they now are."""
        calls: list[Call] = [
            [LIFE, "setAutonomousAbilityEnabled", ability, enabled]
            for ability in ABILITIES
            if (enabled := self._try(LIFE, "getAutonomousAbilityEnabled", ability)) is not None
        ]
        if mode := self._try(AWARENESS, "getTrackingMode"):
            calls.append([AWARENESS, "setTrackingMode", mode])
        if call_if_present(self._link, AWARENESS, "isEnabled"):
            paused = self._link.call(AWARENESS, "isAwarenessPaused")
            calls += [[AWARENESS, "setEnabled", True], [AWARENESS, "pauseAwareness" if paused else "resumeAwareness"]]
        return calls

    def subdue(self) -> bool:
        """Call it every second or sooner. Returns whether Life had reset the robot since the last call."""
        changed = self._observe()
        if not self.awake or (self.activity == OUR_ACTIVITY and self._clock() - self._claimed > FOCUS_LASTS):
            self._claims = 0
        if self._should_take_focus():
            self._claims, self._claimed = self._claims + 1, self._clock()
            try:
                self._link.call(LIFE, "switchFocus", OUR_ACTIVITY, timeout=FOCUS_TIMEOUT)
            except RobotError as error:
                self.refusal = str(error)
            changed |= self._observe()
        if self.activity == OUR_ACTIVITY:
            self.refusal = None
        if running := bool(call_if_present(self._link, AWARENESS, "isEnabled")):
            self._try(AWARENESS, "setTrackingMode", "Head")  # so that it cannot turn the base, if it comes back
            self._link.call(AWARENESS, "setEnabled", False)  # a pause would leave its perception using the processor
        if (changed or running) and self.state:
            for ability in ABILITIES:
                self._try(LIFE, "setAutonomousAbilityEnabled", ability, False)
        return changed or running

    def note_a_rest(self) -> None:
        """For a rest that we began, so that a waking is noticed however soon it follows."""
        self.awake = self._stirred = False

    def release_focus(self) -> None:
        """A resting robot keeps our activity, because a change of focus would wake it."""
        if self.awake and self._try(LIFE, "focusedActivity") == OUR_ACTIVITY:
            self._try(LIFE, "stopFocus", timeout=FOCUS_TIMEOUT)

    def _observe(self) -> bool:
        # Life changes first and wakes the robot afterwards, so in this order no waking is seen without its cause.
        awake = self._link.call("ALMotion", "robotIsWakeUp")
        state = self._try(LIFE, "getState")
        activity = self._try(LIFE, "focusedActivity") if state else None
        changed = (state, activity) != (self.state, self.activity)
        if changed:
            # Staff wake Pepper with its chest button, which brings Life out of "disabled".
            self._stirred = self.state not in (None, "disabled")
        elif self.awake and not awake:
            self._stirred = False
        if awake and not self.awake:
            self.woke_the_robot = self._stirred
        self.awake, self.state, self.activity = awake, state, activity
        return changed

    def _should_take_focus(self) -> bool:
        """An application that somebody launched is left to run. Taking the focus would wake a resting robot."""
        is_free = self.state in ("solitary", "interactive") and self.activity in ("", DEFAULT_DIALOG)
        return self._hold_focus and self.awake and is_free and self._claims < MOST_CLAIMS

    def _try(self, *request: Any, **options: Any) -> Any:
        try:
            return self._link.call(*request, **options)
        except RobotError as error:
            log.debug("%s", error)
            return None
