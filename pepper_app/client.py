"""Scripts Pepper over the running application's HTTP API. docs/client.md is its manual.

It needs only the standard library. Video and the second camera import the rest of this package when they are asked
for. Every time is the robot's: seconds since the application started.
"""

import csv
import json
import math
import re
import threading
import time
from base64 import b64decode
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from http.client import HTTPException
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar
from urllib.error import HTTPError
from urllib.parse import unquote
from urllib.request import ProxyHandler, Request, build_opener

if TYPE_CHECKING:
    from pepper_app.client_camera import SecondCamera
    from pepper_app.client_video import Films

TIMEOUT = 4.0  # for one request
HEARTBEAT = 1.0  # the robot takes back control after 5 s without one
RETRY_FOR = 5.0
AIMED_WITHIN = 20.0  # for both cameras to have seen the participant
NO_CUES = ("mark", "stop", "listen", "wait")  # the participant has nothing to answer in these actions
VECTORS = {  # a reading's, and their columns in a recording
    "eyes": ("eyes_x", "eyes_y", "eyes_z"),
    "ray": ("gaze_x", "gaze_y", "gaze_z"),
    "facing": ("facing_x", "facing_y", "facing_z"),
    "sigma": ("sigma_yaw", "sigma_pitch"),
}

Event = dict[str, Any]
Target = str | Sequence[float]  # an object's name, or x, y and z in metres in the robot frame
Found = TypeVar("Found")


class PepperError(Exception):
    """Pepper cannot be reached, or could not do something. The message gives the cause and what to do."""


class NoAnswer(PepperError):
    """The request may or may not have reached the robot."""


@dataclass(frozen=True)
class Look:
    object: str | None
    looks_at: str  # "object", "robot", "tablet" or "elsewhere"
    landed: float  # the first frame that showed it
    earliest: float | None  # the frame before that in which their eyes were read
    utc: datetime  # of `landed`
    probability: float
    point: tuple[float, ...] | None  # where the gaze comes to the height of the objects
    person: int
    known_looks: int  # how many looks of a calibration apply to this person

    @classmethod
    def of(cls, event: Event) -> Self:
        as_it_is = ("object", "looks_at", "earliest", "probability", "person", "known_looks")
        return cls(
            landed=event["t"],
            utc=datetime.fromisoformat(event["utc"]),
            point=event["point"] and tuple(event["point"]),
            **{name: event[name] for name in as_it_is},
        )


@dataclass(frozen=True)
class Heard:
    text: str  # the phrase, in lower case and without punctuation
    t: float  # when it was recognised, which is some time after it ended
    utc: datetime


class Cue:
    """Something that Pepper has been told to do."""

    def __init__(self, action: str, progress: Callable[..., Event]) -> None:
        self._action, self._progress = action, progress

    @property
    def started(self) -> float:
        """Its onset."""
        return self._onset["t"]

    @property
    def utc(self) -> datetime:
        return datetime.fromisoformat(self._onset["utc"])

    def wait(self) -> float:
        """Waits until it is over, and returns that time."""
        return self._progress("finished", "cancelled")["t"]

    @cached_property
    def _onset(self) -> Event:
        if (event := self._progress("started", "cancelled"))["status"] == "cancelled":
            raise PepperError(f"Another action replaced '{self._action}' before it began.")
        return event


def connect(
    link: str, *, follow: bool = True, behaviours: bool | None = None, eye_colours: bool | None = None
) -> "Pepper":
    """Takes the staff page's link. Behaviours and the states' eye colours go on or off with `follow`, unless given."""
    switches = {"behaviours": behaviours, "eye_colours": eye_colours, "follow": follow}
    return Pepper(_Api(link), {name: follow if on is None else on for name, on in switches.items()})


class _Api:
    def __init__(self, link: str) -> None:
        address, _, secret = link.strip().strip("\"'<>").partition("#")
        self._secret = unquote(secret)
        if not (address and self._secret and self._secret.isascii() and self._secret.isprintable()):
            raise PepperError("That is not the staff page's link. Give all of it, as http://pepper.local:8080/#SECRET.")
        self._address = (address if "://" in address else f"http://{address}").rstrip("/")
        self._opener = build_opener(ProxyHandler({}))  # a proxy cannot reach a lab's robot, and must not see its secret

    def call(self, method: str, path: str, body: dict[str, Any] | None = None) -> Any:
        headers = {"Authorization": f"Bearer {self._secret}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body, default=float).encode()
        try:
            request = Request(f"{self._address}/api/{path}", data, headers, method=method)
            try:
                with self._opener.open(request, timeout=TIMEOUT) as response:
                    return json.loads(response.read() or "null")
            except HTTPError as refusal:
                raise PepperError(json.load(refusal)["error"]) from None
        except (OSError, HTTPException, ValueError) as error:
            mend = "Check the link, and that the application is running."
            raise NoAnswer(f"Pepper does not answer at {self._address} ({error}). {mend}") from None


class Recording:
    """A session's folder. Each line goes to its file as it comes, so a crash loses only what had not yet arrived."""

    FORMAT = 1
    FRAMES = ("t", "camera", "pepper_yaw", "pepper_pitch", "person", "partner", "eye_contact", "eyes_closed")
    LOOKS = ("person", "looks_at", "object", "probability", "earliest", "landed", "until", "utc", "known_looks")

    def __init__(self, folder: Path, about: dict[str, Any]) -> None:
        with ExitStack() as files:

            def create(name: str) -> Any:
                return files.enter_context((folder / name).open("x", 1, "utf-8", newline=""))

            create("session.json").write(json.dumps({"format": self.FORMAT, **about}, indent=2) + "\n")
            self._events, self._until = create("events.jsonl"), -math.inf
            self._began = about.get("began", -math.inf)
            self._frames = csv.DictWriter(
                create("frames.csv"), [*self.FRAMES, *chain(*VECTORS.values())], extrasaction="ignore"
            )
            self._looks = csv.DictWriter(create("looks.csv"), self.LOOKS, extrasaction="ignore")
            self._frames.writeheader()
            self._looks.writeheader()
            self._files = files.pop_all()

    def add(self, event: Event) -> None:
        if event["event"] == "frame":
            self._add_frame(event)
            return
        if (event.get("until") or math.inf) < self._began:
            return  # such as the last look of the participant before
        self._events.write(json.dumps(event) + "\n")
        if event["event"] == "look_ended":
            name = event["object"] and re.sub(r"^(?=[=+@-])", "'", event["object"])  # or a spreadsheet would run it
            self._looks.writerow(event | {"landed": event["t"], "object": name})
            self._until = event["until"]

    def close(self, under_way: Event | None = None) -> None:
        """A look that is still under way gets a row with no end."""
        with self._files:
            if under_way:
                self.add(under_way | {"event": "look_ended", "t": max(under_way["t"], self._until), "until": None})

    def _add_frame(self, event: Event) -> None:
        yaw, pitch = (round(angle, 4) for angle in event["head"]) if "head" in event else (None, None)
        frame = {"t": event["t"], "camera": event.get("camera", "pepper"), "pepper_yaw": yaw, "pepper_pitch": pitch}
        for person in event["people"] or [{}]:
            row = frame | {key: int(value) if isinstance(value, bool) else value for key, value in person.items()}
            for key, columns in VECTORS.items():
                row |= zip(columns, person.get(key) or (), strict=False)
            self._frames.writerow(row)


class Pepper:
    """A session of remote control, which `connect` opens. Use it in a `with` block, or `close` it.

    An action returns at its onset, and goes on by itself. With `at`, its onset is at that time of the robot's.
    """

    def __init__(self, api: _Api, switches: dict[str, bool]) -> None:
        self._api, self._switches = api, switches
        objects = api.call("GET", "site")["objects"]
        self.objects: dict[str, tuple[float, ...]] = {thing["name"]: tuple(thing["position"]) for thing in objects}
        opened = api.call("POST", "remote", switches)
        self._path, self._first_id = f"remote/{opened['session']}", opened["after"]
        self._events: list[Event] = []
        self._lock, self._closed = threading.RLock(), threading.Event()
        self._cued = self._returned = -math.inf  # the latest cue's onset, and when the last look returned landed
        self._heard = 0  # the id of the last event that `wait_for_speech` returned
        self._phrases: set[str] | None = None
        self._scheduled: list[tuple[str, Cue]] | None = None
        self._clock_readings: deque[tuple[float, float]] = deque(maxlen=100)  # a round trip, and the robot's lead
        self._recording: Recording | None = None
        self._films: Films | None = None
        self._camera: SecondCamera | None = None
        self._failure: str | None = None  # of something in the background, for the script's next call to raise
        self._threads: list[threading.Thread] = []
        threading.Thread(target=self._keep_in_touch, name="pepper", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops what this script has started, and gives Pepper back what it had turned off."""
        self._closed.set()
        for thread in self._threads:
            thread.join(TIMEOUT)
        self.stop_recording()
        with suppress(PepperError):  # the robot then does so by itself
            self._api.call("DELETE", self._path)
        self._raise_any_failure()

    def switch(
        self, *, follow: bool | None = None, behaviours: bool | None = None, eye_colours: bool | None = None
    ) -> None:
        """Turns on or off what is given, and leaves the rest as it is."""
        given = {"follow": follow, "behaviours": behaviours, "eye_colours": eye_colours}
        self._switch({name: on for name, on in given.items() if on is not None})

    def act(self, action: str, /, **fields: Any) -> Cue:
        """Orders any action by its name, with the fields that docs/api.md lists."""
        self._raise_any_failure()
        first = len(self._events)
        number = self._api.call("POST", self._path, {"action": action, **fields})["number"]

        def progress(*statuses: str) -> Event:
            def reached(news: dict[str, Any]) -> Event | None:
                own = (one for one in self._events[first:] if one["event"] == "action" and one["number"] == number)
                return next((one for one in own if one["status"] in (*statuses, "failed")), None)

            event = self._wait_for(reached, None)
            assert event
            if event["status"] == "failed":
                raise PepperError(event["cause"])
            return event

        cue = Cue(action, progress)
        if self._scheduled is None:
            self._await_onset(action, cue)
        else:
            self._scheduled.append((action, cue))
        return cue

    @contextmanager
    def schedule(self, lead: float = 1) -> Iterator[float]:
        """Gives a time that is `lead` seconds ahead. Actions in the block return at once, so each can be given its `at`
        before any begins. The block ends when they all have begun.
        """
        self._scheduled = scheduled = list[tuple[str, Cue]]()
        try:
            yield self.now() + lead
        finally:
            self._scheduled = None
        for action, cue in scheduled:
            self._await_onset(action, cue)

    def say(self, text: str, *, wait: bool = True, language: str | None = None, at: float | None = None) -> Cue:
        """Unlike the other actions, it returns when it is over, unless `wait` is false."""
        cue = self.act("say", text=text, language=language, at=at)
        if wait and self._scheduled is None:
            cue.wait()
        return cue

    def look_at(
        self,
        target: Target,
        *,
        hold: float = 2,
        watching: bool = False,
        speed: float | None = None,
        at: float | None = None,
    ) -> Cue:
        """The camera is in the head. With `watching`, it turns only as far as keeps the participant in view.

        `speed` is a share of the neck's top speed.
        """
        return self.act("look", **_where(target), hold=hold, watching=watching, speed=speed, at=at)

    def point_at(self, target: Target, *, hold: float = 2, at: float | None = None) -> Cue:
        return self.act("point", **_where(target), hold=hold, at=at)

    def light(self, colour: str, *, at: float | None = None) -> Cue:
        """The eyes keep that colour, such as "green" or "#ff8000", until `stop("eyes")`."""
        return self.act("light", colour=colour, at=at)

    def show(self, text: str | None = None, *, card: str | None = None, at: float | None = None) -> Cue:
        """The tablet shows that text, or an object's card, until `stop("tablet")`."""
        return self.act("show", text=text, object=card, at=at)

    def stop(self, *parts: str) -> None:
        """Ends the actions of the "voice", "head", "arm", "eyes" or "tablet". With no part, it ends them all."""
        for part in parts or ("voice", "head", "arm", "eyes", "tablet"):
            self.act("stop", part=part)

    def mark(self, label: str, *, at: float | None = None) -> Cue:
        """Puts a marker among the events."""
        return self.act("mark", label=label, at=at)

    def listen(self, *phrases: str) -> None:
        """Pepper listens for these from now on, beside yes, no and the site's other phrases.

        Its recogniser hears nothing for a few seconds while it learns a new one.
        """
        self.act("listen", phrases="|".join(phrases) or "|")
        self._phrases = set(map(_sayable, phrases))

    def calibrate(self, objects: Sequence[str] | None = None, *, prompt: str | None = None) -> list[tuple[str, float]]:
        """Asks for a look at each object, or at five that are far apart. Returns by how many degrees each was misread.

        `prompt` is what Pepper says, with {name} for the object.
        """
        first = len(self._events)
        self.act("calibrate", objects=objects and list(objects), prompt=prompt).wait()
        self._cued = self.now()
        return [(one["object"], one["error_degrees"]) for one in self._events[first:] if one["event"] == "calibration"]

    def now(self) -> float:
        return self._fetch(until=0)["t"]

    def time_of(self, moment: float) -> float:
        """The robot's time at a moment of this computer's `time.monotonic()`, by the quickest of the latest answers."""
        if not self._clock_readings:
            self.now()
        with self._lock:
            return moment + min(self._clock_readings)[1]

    def sleep(self, seconds: float) -> None:
        """Waits by the robot's clock, which runs fast in a simulated study."""
        self._wait_for(lambda news: None, seconds)

    def wait_for_eye_contact(self, timeout: float | None = None) -> Look | None:
        """Returns at once if there is eye contact now, and None if there has been none for `timeout` seconds."""

        def eye_contact(news: dict[str, Any]) -> Look | None:
            return Look.of(news["look"]) if news["look"] and news["look"]["looks_at"] == "robot" else None

        return self._wait_for(eye_contact, timeout)

    def wait_for_look(
        self, object: str | None = None, *, timeout: float | None = None, since: float | None = None
    ) -> Look | None:
        """The next look at any object, or at that one. None if there has been none for `timeout` seconds.

        A look that is under way counts, if it landed after the latest cue began and has not been returned before. With
        `since`, so does any that landed after that time.
        """
        if object is not None and object.casefold() not in map(str.casefold, self.objects):
            raise PepperError(f"This site has no object '{object}'. It has {', '.join(self.objects)}.")
        at_first = self._fetch(until=0)
        under_way, known, passed = at_first["look"], at_first["known"], max(self._cued, self._returned)

        def is_wanted(look: Event) -> bool:
            return look["object"] is not None and look["object"].casefold() == (object or look["object"]).casefold()

        def wanted(news: dict[str, Any]) -> Look | None:
            if since is None:
                looks = [one for one in (under_way, *self._events[known:]) if one and one["t"] > passed]
            else:
                looks = [one for one in self._events if one["t"] > since]
            return next((Look.of(one) for one in looks if one["event"] == "look" and is_wanted(one)), None)

        if look := self._wait_for(wanted, timeout):
            self._returned = look.landed
        return look

    def wait_for_speech(self, *phrases: str, timeout: float | None = None) -> Heard | None:
        """The next of those phrases to be heard, or of any that Pepper listens for. None after `timeout` seconds.

        One that was heard already counts, if that was after the latest cue began and it has not been returned before.
        """
        wanted = set(map(_sayable, phrases))
        if self._phrases is None or not wanted <= self._phrases:
            self.listen(*sorted(wanted.union(self._phrases or ())))

        def heard(news: dict[str, Any]) -> Event | None:
            fresh = (one for one in self._events if one["event"] == "heard" and one["id"] > self._heard)
            return next((one for one in fresh if one["t"] > self._cued and (not wanted or one["text"] in wanted)), None)

        if not (event := self._wait_for(heard, timeout)):
            return None
        self._heard = event["id"]
        return Heard(event["text"], event["t"], datetime.fromisoformat(event["utc"]))

    def events(self, timeout: float | None = None) -> Iterator[Event]:
        """Every event since connecting, and then each as it comes, for `timeout` seconds or for ever."""
        given, news = 0, self._fetch(until=0)
        deadline = math.inf if timeout is None else news["t"] + timeout
        while True:
            self._raise_any_failure()
            yield from (fresh := self._events[given:])
            given += len(fresh)
            if news["t"] >= deadline:
                return
            news = self._fetch(deadline, given)

    def record(self, folder: str | Path, *, video: bool = False, consent: str | None = None) -> bool:
        """Saves the session from now on, in a new folder. Returns whether it is filmed.

        With `video`, the folder's name is the participant's code, and they are first asked to agree to `consent`.
        """
        self.stop_recording()
        folder, about, films = Path(folder), self._api.call("GET", f"{self._path}/about"), None
        try:
            if folder.exists() and any(folder.iterdir()):
                raise PepperError(f"{folder} is not empty. Record each session in a new folder.")
            if video:
                with _needing_the_package("Video"):
                    from pepper_app.client_video import ask_to_film

                    films = ask_to_film(folder, consent)
            folder.mkdir(0o700, parents=True, exist_ok=True)
            began, switches = self.now(), {name: on for name, on in self._switches.items() if name != "frames"}
            recording = Recording(folder, {"began": round(began, 3), "video": bool(films), **switches, **about})
        except OSError as error:
            raise PepperError(f"Cannot record in {folder} ({error.strerror}). Choose another folder.") from None
        self._recording, self._films = recording, films
        self._switch({"frames": True})
        if films:
            self._in_the_background("The video", lambda: self._film(films))
        return bool(films)

    def stop_recording(self) -> None:
        """Closing the session does this too."""
        under_way = None
        if self._recording:
            with suppress(PepperError):  # what has arrived is kept
                under_way = self._fetch(until=0)["look"]
        with self._lock, self._noting_failure("The recording"), ExitStack() as closing:
            if self._films:
                closing.callback(self._films.close)
            if self._recording:
                closing.callback(self._recording.close, under_way)
            self._recording = self._films = None

    def second_camera(self, source: int | str | Iterable[tuple[Any, float]] = 0) -> None:
        """Has a fixed camera stand in while Pepper's head is turned away. It returns once both have seen the face.

        `source` is a webcam's number or a stream's address, or it gives BGR pictures, each with the robot's time.
        """
        if self._camera:
            raise PepperError("This session has a second camera already. Connect again for another.")
        with _needing_the_package("A second camera"):
            from pepper_app.client_camera import SecondCamera, webcam

            pictures = webcam(source, self.time_of) if isinstance(source, int | str) else source
            self._camera = camera = SecondCamera()
        self._switch({"frames": True})
        self._in_the_background("The second camera", lambda: self._watch(camera, pictures))
        try:
            if not self._wait_for(lambda news: camera.is_aimed or None, AIMED_WITHIN):
                raise PepperError(
                    "Pepper and the second camera must both see the participant, and the second camera nobody else. "
                    f"It sees {camera.faces} faces. Move it, or have the participant look at Pepper."
                )
        except PepperError:
            self._camera = None
            self._threads[-1].join(TIMEOUT)  # so that the webcam is free for another try
            raise

    def _watch(self, camera: "SecondCamera", pictures: Iterable[tuple[Any, float]]) -> None:
        for image, t in pictures:
            if self._closed.is_set() or camera is not self._camera:
                getattr(pictures, "close", lambda: None)()
                return
            if reading := camera.read(image, t):
                gaze = dict(zip((*"xyz", *VECTORS["sigma"]), reading["ray"] + reading["sigma"], strict=True))
                with suppress(NoAnswer):  # the next reading is of more use than this one again
                    self._api.call("POST", f"{self._path}/gaze", {"t": t, "eyes_closed": reading["eyes_closed"]} | gaze)
            self._record(
                {"event": "frame", "camera": "second", "t": round(t, 3), "people": [reading] if reading else []}
            )
            if films := self._films:
                films.add("second_camera", image, t)
        raise PepperError("It has stopped sending pictures. Check its cable.")

    def _film(self, films: "Films") -> None:
        t = self.now()
        while films is self._films and not self._closed.is_set():
            with suppress(NoAnswer):
                picture = self._api.call("GET", f"{self._path}/picture?after={t}")
                if ended := films.check(picture["now"], picture["has_partner"]):
                    self._api.call("POST", self._path, {"action": "mark", "label": ended})
                    return
                if picture["jpeg"]:
                    films.add("pepper", b64decode(picture["jpeg"]), t := picture["t"])
                    continue
            self._closed.wait(0.2)

    def _record(self, event: Event) -> None:
        with self._lock, self._noting_failure("The recording"):
            if self._recording:
                self._recording.add(event)

    def _in_the_background(self, what: str, work: Callable[[], None]) -> None:
        self._threads.append(threading.Thread(target=self._noting_failure(what)(work), name="pepper", daemon=True))
        self._threads[-1].start()

    @contextmanager
    def _noting_failure(self, what: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # a study must not go on as if all were well
            self._failure = self._failure or f"{what} has failed. {error}"

    def _raise_any_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure:
            raise PepperError(failure)

    def _switch(self, changes: dict[str, bool]) -> None:
        self._api.call("PUT", self._path, self._switches | changes)
        self._switches |= changes

    def _await_onset(self, action: str, cue: Cue) -> None:
        onset = cue.started
        if action not in NO_CUES:
            self._cued = max(self._cued, onset)

    def _wait_for(self, find: Callable[[dict[str, Any]], Found | None], timeout: float | None) -> Found | None:
        news = self._fetch(until=0)
        deadline = math.inf if timeout is None else news["t"] + timeout
        while True:
            self._raise_any_failure()
            if (found := find(news)) is not None or news["t"] >= deadline:
                return found
            news = self._fetch(deadline, news["known"])

    def _fetch(self, until: float, known: int | None = None) -> dict[str, Any]:
        """Takes in new events. The robot answers at `until`, within a second, or once it has more than are `known`."""
        known = len(self._events) if known is None else known
        after, give_up = self._first_id + known, time.monotonic() + RETRY_FOR
        while True:
            try:
                asked = time.monotonic()
                news: dict[str, Any] = self._api.call("GET", f"{self._path}?after={after}&until={until}")
                break
            except NoAnswer:
                if time.monotonic() > give_up or self._closed.wait(0.2):
                    raise
        answered = time.monotonic()
        with self._lock:
            if until == 0:
                self._clock_readings.append((answered - asked, news["t"] - (asked + answered) / 2))
            for event in news["events"][len(self._events) - known :]:
                self._events.append(event)
                self._record(event)
                if self._camera and event["event"] == "frame":
                    self._camera.compare(event)
        return news | {"known": known + len(news["events"])}

    def _keep_in_touch(self) -> None:
        """It keeps the session, and loses no event, while the script is busy or waits for a key."""
        with suppress(PepperError):  # the script's next call says so
            while not self._closed.wait(HEARTBEAT):
                self._fetch(until=0)


@contextmanager
def _needing_the_package(what: str) -> Iterator[None]:
    try:
        from pepper_app.errors import UserError
    except ImportError:
        raise PepperError(f"{what} needs all of pepper-app on this computer. Install it.") from None
    try:
        yield
    except UserError as error:
        raise PepperError(str(error)) from None


def _sayable(phrase: str) -> str:
    """As the robot writes what it has heard."""
    return " ".join(re.sub(r"[^\w'\u2019]|_", " ", phrase.casefold()).split())


def _where(target: Target) -> dict[str, Any]:
    if isinstance(target, str):
        return {"object": target}
    if len(target) != 3:
        raise PepperError("Give an object's name, or a place as x, y and z.")
    return dict(zip("xyz", target, strict=True))
