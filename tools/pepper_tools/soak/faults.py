"""Every fault that the simulator can inject. Each is a context, and whoever would mend it does so on the way out."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta
from functools import partial

from pepper_app.records.journal_file import VERSION, beside, read_journal
from pepper_app.records.salvage import PAGE
from pepper_app.robot.life import OUR_ACTIVITY
from pepper_tools.sim.day import Day
from pepper_tools.sim.life import DEFAULT_DIALOG
from pepper_tools.sim.services import restart_naoqi
from pepper_tools.sim.store_services import SENSOR
from pepper_tools.soak.disk import full_disk


@contextmanager
def _changed(owner: object, name: str, broken: object) -> Iterator[None]:
    healthy = getattr(owner, name)
    setattr(owner, name, broken)
    try:
        yield
    finally:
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
    day.link.services = restart_naoqi(day.world)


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
    day.shop.tap("show-me" if any(b.name == "show-me" for b in day.site.behaviours) else None, day.site.objects[0].name)
    with _world("arms_blocked", True, day):
        yield


def _link(how: str, calls: str, day: Day) -> AbstractContextManager[None]:
    return _changed(day.link, how, (calls,))


@contextmanager
def _lights_hang(day: Day) -> Iterator[None]:
    with _link("hanging", "ALLeds", day):
        day.call("ALBasicAwareness", "setEnabled", True)  # after which the colour is sent again
        yield


@contextmanager
def _life_wakes_a_flat_robot(day: Day) -> Iterator[None]:
    with _world("battery", 5, day):
        _run(day, 3)
        day.call(*_LIFE, "solitary")
        yield
        _expect(not day.world.awake, "Pepper was awake on a flat battery")


@contextmanager
def _recogniser_is_busy(day: Day) -> Iterator[None]:
    with _world("recogniser_is_busy", True, day):
        day.call("ALSpeechRecognition", "unsubscribe", "pepper_app")
        yield


@contextmanager
def _default_dialog(day: Day) -> Iterator[None]:
    day.call("ALAutonomousLife", "switchFocus", DEFAULT_DIALOG)
    yield
    _expect(day.call("ALAutonomousLife", "focusedActivity") == OUR_ACTIVITY, "the default dialog kept the focus")


@contextmanager
def _stopped_for_a_while(day: Day) -> Iterator[None]:
    with day.stopped():
        day.wait(4)
        _expect(day.world.base[2] > 0.1, "Pepper had not been handed back to awareness")
    yield
    _expect(abs(day.camera.base_yaw - day.world.base[2]) < 0.01, "the turn of the base had not been allowed for")
    day.world.base = (0.0, 0.0, 0.0)  # staff turn it back by hand


@contextmanager
def _killed_while_paused(day: Day) -> Iterator[None]:
    day.shop.pause(True)
    with day.stopped(killed=True):
        pass
    yield
    _expect(day.shop.view.pauses, "a restart had ended the staff's pause")
    day.shop.pause(False)


@contextmanager
def _typo_and_reboot(day: Day) -> Iterator[None]:
    with _site_broken_by_hand(day):
        with day.stopped():
            day.link.services = restart_naoqi(day.world)
            day.wait(4)
        yield
        _expect(day.shop.site.objects == day.site.objects, "the last good site was not in use")
    day.world.base = (0.0, 0.0, 0.0)


@contextmanager
def _journal_changed(offset: int, content: bytes, day: Day) -> Iterator[None]:
    path = day.folder / "journal.sqlite"
    earlier = beside(path, "set-aside-*")
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)
    day.shop.tap(None, day.site.objects[0].name)
    yield
    _expect(beside(path, "set-aside-*") != earlier, "the journal had not been set aside")


@contextmanager
def _disk_full_at_exit(day: Day) -> Iterator[None]:
    def lost() -> int:
        with read_journal(day.folder / "journal.sqlite") as journal:
            return journal.lost

    before = lost()
    day.shop.journal.add_tap(day.now(), None, day.site.objects[0].name)
    with full_disk(), day.stopped():
        pass
    yield
    _expect(lost() > before, "a loss had not been counted")


class Unmet(Exception):
    """Pepper did not do what a fault calls for."""


def _expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise Unmet(otherwise)


def _run(day: Day, seconds: float) -> None:
    until = day.clock.t + seconds
    while day.clock.t < until:
        day.try_step()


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
        partial(_calls, ("ALBasicAwareness", "setEnabled", True), ("ALLeds", "reset", "FaceLeds")),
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
    "camera raises": (partial(_link, "raising", "ALVideoDevice"), "camera"),
    "one picture a second": (partial(_world, "most_fps", 1), "slow"),
    "lights hang": (_lights_hang, "lights"),
    "NAOqi hangs": (partial(_link, "hanging", "AL"), "naoqi"),
    "Life raises": (partial(_link, "raising", "ALAutonomousLife"), None),
    "recogniser is busy": (_recogniser_is_busy, "ears"),
    "no voice": (partial(_world, "voices", ("Japanese",)), "speech"),
    "Life wakes a flat robot": (_life_wakes_a_flat_robot, "battery"),
    "default dialog": (_default_dialog, None),
    "another application": (
        partial(_calls, ("ALAutonomousLife", "switchFocus", "vendor/store"), ("ALAutonomousLife", "stopFocus")),
        "focus",
    ),
    "killed while paused": (_killed_while_paused, None),
    "stopped for a while": (_stopped_for_a_while, None),
    "typo and reboot": (_typo_and_reboot, "site"),
    "damaged journal": (partial(_journal_changed, 3 * PAGE, bytes(PAGE)), None),  # the first page of the taps
    "newer journal": (partial(_journal_changed, 60, (VERSION + 1).to_bytes(4)), None),
    "disk full at exit": (_disk_full_at_exit, None),
    "clock jumps": (lambda day: _changed(day, "started", day.started - timedelta(days=20_000)), None),
}
