"""Every fault that the simulator can inject. Each is a context, and whoever would mend it does so on the way out."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta
from functools import partial

from pepper_tools.sim.day import Day
from pepper_tools.sim.services import naoqi
from pepper_tools.sim.store_services import SENSOR


@contextmanager
def _changed(owner: object, name: str, broken: object) -> Iterator[None]:
    healthy = getattr(owner, name)
    setattr(owner, name, broken)
    yield
    setattr(owner, name, healthy)


def _world(name: str, broken: object, day: Day) -> AbstractContextManager[None]:
    return _changed(day.world, name, broken)


@contextmanager
def _calls(breaking: tuple, mending: tuple, day: Day) -> Iterator[None]:
    day.call(*breaking)
    yield
    day.call(*mending)


@contextmanager
def _naoqi_restarts(day: Day) -> Iterator[None]:
    day.link.services = {}
    yield
    day.link.services, day.world.awareness_paused = naoqi(day.world), False


@contextmanager
def _handles_leak(day: Day) -> Iterator[None]:
    day.call("ALVideoDevice", "unsubscribe", "pepper_app")
    while day.call("ALVideoDevice", "subscribeCamera", "pepper_app", 0, 0, 11, 5):
        pass
    yield


@contextmanager
def _tablet_vanishes(day: Day) -> Iterator[None]:
    tablet, day.world.tablet_page = day.link.services.pop("ALTabletService"), None
    yield
    day.link.services["ALTabletService"] = tablet


@contextmanager
def _rolled_away(day: Day) -> Iterator[None]:
    with _world("base", (0.0, 0.3, 0.2), day):
        yield
    day.shop.position.accept()


@contextmanager
def _site_broken_by_hand(day: Day) -> Iterator[None]:
    path = day.folder / "site.yaml"
    text = path.read_bytes()
    path.write_text("objects: [")
    yield
    path.write_bytes(text)


@contextmanager
def _arms_blocked(day: Day) -> Iterator[None]:
    day.shop.dispatcher.tap(
        "show-me" if any(b.name == "show-me" for b in day.site.behaviours) else None, day.site.objects[0].name
    )
    day.shop.dispatcher.run_jobs()
    with _world("arms_blocked", True, day):
        yield


_HOT = ("ALMemory", "insertData", SENSOR.format("HeadPitch/Temperature", "Status"))
_LIFE = ("ALAutonomousLife", "setState")
# Each with the problem that staff must be told of, if there is one.
FAULTS: dict[str, tuple[Callable[[Day], AbstractContextManager[None]], str | None]] = {
    "NAOqi restarts": (_naoqi_restarts, "naoqi"),
    "no pictures": (partial(_world, "dropped_frames", 1), "camera"),
    "frozen camera": (partial(_world, "frozen", True), "camera"),
    "washed-out camera": (partial(_world, "washed_out", True), "camera"),
    "leaked handles": (_handles_leak, None),
    "awareness resumes": (
        partial(_calls, ("ALBasicAwareness", "resumeAwareness"), ("ALLeds", "reset", "FaceLeds")),
        None,
    ),
    "Life changes state": (partial(_calls, (*_LIFE, "interactive"), (*_LIFE, "solitary")), None),
    "safeguard": (partial(_calls, (*_LIFE, "safeguard"), (*_LIFE, "solitary")), None),
    "put to rest": (partial(_calls, ("ALMotion", "rest"), ("ALMotion", "wakeUp")), None),
    "hot neck": (partial(_calls, (*_HOT, 1), (*_HOT, 0)), "neck"),
    "flat battery": (partial(_world, "battery", 5), "battery"),
    "rolled away": (_rolled_away, "moved"),
    "blocked arms": (_arms_blocked, None),
    "tablet vanishes": (_tablet_vanishes, "tablet"),
    "broken site": (_site_broken_by_hand, "site"),
    "journal cannot be written": (
        lambda day: _changed(day.shop.journal, "path", day.folder / "gone" / "journal"),
        None,
    ),
    "clock jumps": (lambda day: _changed(day, "started", day.started - timedelta(days=20_000)), None),
}
