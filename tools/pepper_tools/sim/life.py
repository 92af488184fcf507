"""NAOqi's basic awareness and Autonomous Life, which act on the robot whenever they are let."""

from xml.etree import ElementTree

from pepper_app.robot.life import OUR_ACTIVITY
from pepper_app.site.parser import SHIPPED
from pepper_tools.sim.service import Service
from pepper_tools.sim.world import WHITE, World

DEFAULT_DIALOG = "run_dialog_dev/."
LOCALES = {"English": "en_US", "French": "fr_FR", "Japanese": "ja_JP"}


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
        self._manifest = ElementTree.parse(SHIPPED / "naoqi" / "manifest.xml")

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
        if activity == OUR_ACTIVITY:
            languages = [language.text for language in self._manifest.findall("supportedLanguages/language")]
            if languages and LOCALES.get(self._world.language) not in languages:
                raise RuntimeError("Permission violation: language")
            if self._world.is_on_its_charger and "canRunOnPod" not in [
                one.text for one in self._manifest.iter("permission")
            ]:
                raise RuntimeError("Permission violation: canRunOnPod")
        self._change("interactive", activity)

    def _be_pushed(self) -> None:
        """With the charging flap open, the reflex that catches a push does not act."""
        self._world.has_fallen |= self._world.flap_is_open
        self._change("safeguard", "")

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
        """Every change resets the abilities, the eyes, the tablet and the language, and wakes the robot."""
        world = self._world
        self._state, self._activity, self._disabled = state, activity, set()
        world.eye_colour, world.tablet_page, world.recogniser_language = WHITE, None, world.language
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
