"""All that the core is told, besides each frame's `Observation` and the parts' reports. A recording holds these."""

from dataclasses import dataclass

from pepper_app.attention.observation import Gaze, Observation
from pepper_app.commands import Report
from pepper_app.site.actions import Action
from pepper_app.site.model import Site


@dataclass(frozen=True)
class Tick:
    """Only time has passed."""


@dataclass(frozen=True)
class SiteChanged:
    site: Site


@dataclass(frozen=True)
class Tapped:
    """A tile starts its behaviour, a product alone shows its card, and with neither the welcome screen returns."""

    tile: str | None = None
    product: str | None = None
    topic: int | None = None  # of the screen that was tapped
    by_a_visitor: bool = True  # staff may start any behaviour, and their taps are not counted


@dataclass(frozen=True)
class LanguageChosen:
    language: str


@dataclass(frozen=True)
class MessageRaised:
    """By another program, in ALMemory."""

    key: str


@dataclass(frozen=True)
class Paused:
    reason: str
    paused: bool


@dataclass(frozen=True)
class HeadHeld:
    """Staff aim the head while they set up the display. None ends that."""

    head: tuple[float, float] | None


@dataclass(frozen=True)
class Checked:
    """What one of the health checks has found."""

    name: str
    problem: str | None = None
    unreachable: str | None = None  # why NAOqi did not answer it


@dataclass(frozen=True)
class Switches:
    """What Pepper goes on doing by itself. A thing stays on only if every session leaves it on."""

    follow: bool = True
    behaviours: bool = True
    eye_colours: bool = True
    frames: bool = False  # the session wants an event for every frame and every look


@dataclass(frozen=True)
class Switched:
    """A session of remote control has opened or changed. With no switches, it has ended."""

    session: int
    switches: Switches | None
    was_lost: bool = False


@dataclass(frozen=True)
class Ordered:
    session: int | None  # None is for the staff page's display test
    number: int
    action: Action
    hold: float = 0
    at: float = 0  # when its onset should be, if that is still to come


@dataclass(frozen=True)
class SeenFromAside:
    t: float
    gaze: Gaze


@dataclass(frozen=True)
class EveryoneLeft:
    """Every visit ends, as when the application does."""


FromPeople = Tapped | LanguageChosen | Paused | HeadHeld | Switched | Ordered | SeenFromAside
Input = Observation | Report | FromPeople | Tick | SiteChanged | MessageRaised | Checked | EveryoneLeft
