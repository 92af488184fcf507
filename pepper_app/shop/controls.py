"""How staff, behaviours and the watchdog steer the work on each frame, from other threads."""

import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pepper_app.attention.observation import Answer, Glance
from pepper_app.site.model import Site


@dataclass(frozen=True)
class Controls:
    """All that a frame's outcome depends on, besides the frames themselves."""

    site: Site
    pauses: frozenset[str] = frozenset()  # each reason for which joint attention is paused
    resting: bool = False  # the robot is at rest or in safeguard, and must not be moved
    robot_failure: str | None = None  # why NAOqi cannot be reached, while it cannot
    held_head: tuple[float, float] | None = None  # the head's yaw and pitch while paused
    eye_colour: int | None = None  # a behaviour's, in place of the state's own
    # A script may take these over (remote.py).
    follow: bool = True
    behaviours: bool = True
    script_colour: int | None = None  # of the eyes, in place of any other
    # Only one frame gets each of these.
    glance: Glance | None = None  # a behaviour's request
    answer: Answer | None = None  # to Pepper's last choice
    known_point: tuple[float, ...] | None = None  # the partner is looking here, which shows their personal error

    @property
    def paused(self) -> bool:
        return bool(self.pauses) or self.resting


class ControlPanel:
    """Holds the current controls. Any thread may change them, and a reader always gets one consistent value.

    A pause by staff outlasts a restart, as the empty file `staff_pause`, if one is given.
    """

    def __init__(self, controls: Controls, staff_pause: Path | None = None) -> None:
        self._controls, self._staff_pause, self._lock = controls, staff_pause, threading.RLock()
        if staff_pause and staff_pause.exists():
            self.change(pauses=controls.pauses | {"staff"})

    @property
    def controls(self) -> Controls:
        return self._controls

    def change(self, **fields: Any) -> None:
        with self._lock:
            self._controls = replace(self._controls, **fields)

    def pause(self, reason: str, paused: bool) -> None:
        with self._lock:
            pauses = self._controls.pauses
            self.change(pauses=pauses | {reason} if paused else pauses - {reason})
        if reason == "staff" and self._staff_pause and paused:
            self._staff_pause.touch()
        elif reason == "staff" and self._staff_pause:
            self._staff_pause.unlink(missing_ok=True)

    def take_for_frame(self) -> Controls:
        """The controls for the next frame. What is meant for one frame goes with them, and is not given again."""
        with self._lock:
            controls = self._controls
            self.change(glance=None, answer=None, known_point=None)
        return controls
