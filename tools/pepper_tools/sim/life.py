"""NAOqi's basic awareness and Autonomous Life, which act on the robot whenever they are let."""

from pepper_tools.sim.service import Service
from pepper_tools.sim.world import WHITE, World

DEFAULT_DIALOG = "run_dialog_dev/."


class ALBasicAwareness(Service):
    def pauseAwareness(self) -> None:
        """It is ignored while awareness is disabled, or has already yielded to a motion of the head."""
        if self._world.awareness_enabled and not self._world.neck.is_obeying:
            self._world.set_awareness(paused=True)

    def resumeAwareness(self) -> None:
        self._world.set_awareness(paused=False)

    def setEnabled(self, enabled: bool) -> None:
        self._world.set_awareness(enabled, paused=enabled and self._world.awareness_paused)

    def isAwarenessPaused(self) -> bool:
        return self._world.awareness_paused

    def isEnabled(self) -> bool:
        return self._world.awareness_enabled

    def setTrackingMode(self, mode: str) -> None:
        self._world.set_awareness(tracking=mode)

    def getTrackingMode(self) -> str:
        return self._world.tracking


class ALAutonomousLife(Service):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._state, self._activity = "solitary", ""
        self._disabled: set[str] = set()

    def getState(self) -> str:
        self._offer_a_chat()
        return self._state

    def setState(self, state: str) -> None:
        self._change(state, "")

    def focusedActivity(self) -> str:
        return self._activity

    def switchFocus(self, activity: str) -> None:
        if self._state in ("disabled", "safeguard"):
            raise RuntimeError(f"No activity can take the focus in the state {self._state}")
        self._change("interactive", activity)

    def stopFocus(self) -> None:
        self._change("solitary", "")

    def getAutonomousAbilityEnabled(self, name: str) -> bool:
        return name not in self._disabled

    def setAutonomousAbilityEnabled(self, name: str, enabled: bool) -> None:
        self._disabled = self._disabled - {name} if enabled else self._disabled | {name}

    def _offer_a_chat(self) -> None:
        if self._world.has_default_dialog and self._world.scene.visitors and self._state == "solitary":
            self._change("interactive", DEFAULT_DIALOG)
            self._world.spoken.append("Hi, I am Pepper. Ask me anything!")

    def _change(self, state: str, activity: str) -> None:
        """Every change of state or activity resets the abilities, the eyes and the tablet, and wakes the robot."""
        world = self._world
        self._state, self._activity, self._disabled = state, activity, set()
        world.eye_colour, world.tablet_page = WHITE, None
        world.set_awareness(state not in ("disabled", "safeguard"), paused=False, tracking="BodyRotation")
        if state == "disabled":
            world.rest()
        elif state != "safeguard":
            world.wake()


class LifeOn29(ALAutonomousLife):
    """NAOqi 2.9 has the service, and nobody knows which of its methods work. Here most of them raise."""

    def focusedActivity(self) -> str:
        raise RuntimeError("Not supported")

    def switchFocus(self, activity: str) -> None:
        raise RuntimeError("Not supported")

    def getAutonomousAbilityEnabled(self, name: str) -> bool:
        raise RuntimeError("Not supported")

    def setAutonomousAbilityEnabled(self, name: str, enabled: bool) -> None:
        raise RuntimeError("Not supported")
