"""Scripts Pepper over the running application's HTTP API. docs/client.md is its manual.

It needs only the standard library, and nothing else of this package. Every time is the robot's: seconds since the
application started.
"""

import json
import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from http.client import HTTPException
from typing import Any, Self, TypeVar
from urllib.error import HTTPError
from urllib.parse import unquote
from urllib.request import ProxyHandler, Request, build_opener

TIMEOUT = 4.0  # for one request
HEARTBEAT = 1.0  # the robot takes back control after 5 s without one
RETRY_FOR = 5.0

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
class Cue:
    """Something that Pepper has begun to do."""

    started: float  # its onset
    utc: datetime
    wait: Callable[[], float] = field(repr=False)  # until it is over; it returns that time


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


class Pepper:
    """A session of remote control, which `connect` opens. Use it in a `with` block, or `close` it.

    An action returns at its onset, and goes on by itself. With `at`, the robot starts it at that time of its own.
    """

    def __init__(self, api: _Api, switches: dict[str, bool]) -> None:
        self._api, self._switches = api, switches
        objects = api.call("GET", "site")["objects"]
        self.objects: dict[str, tuple[float, ...]] = {thing["name"]: tuple(thing["position"]) for thing in objects}
        opened = api.call("POST", "remote", switches)
        self._path, self._first_id = f"remote/{opened['session']}", opened["after"]
        self._events: list[Event] = []
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._cued = self._returned = -math.inf  # the latest cue's onset, and when the last look returned landed
        threading.Thread(target=self._keep_in_touch, name="pepper", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops what this script has started, and gives Pepper back what it had turned off."""
        self._closed.set()
        with suppress(PepperError):  # the robot then does so by itself
            self._api.call("DELETE", self._path)

    def switch(
        self, *, follow: bool | None = None, behaviours: bool | None = None, eye_colours: bool | None = None
    ) -> None:
        """Turns on or off what is given, and leaves the rest as it is."""
        given = {"follow": follow, "behaviours": behaviours, "eye_colours": eye_colours}
        switches = self._switches | {name: on for name, on in given.items() if on is not None}
        self._api.call("PUT", self._path, switches)
        self._switches = switches

    def say(self, text: str, *, wait: bool = True, language: str | None = None, at: float | None = None) -> Cue:
        """Unlike the other actions, it returns when it is over, unless `wait` is false."""
        cue = self._cue("say", text=text, language=language, at=at)
        if wait:
            cue.wait()
        return cue

    def look_at(self, target: Target, *, hold: float = 2, watching: bool = False, at: float | None = None) -> Cue:
        """The camera is in the head. With `watching`, it turns only as far as keeps the participant in view."""
        return self._cue("look", **_where(target), hold=hold, watching=watching, at=at)

    def point_at(self, target: Target, *, hold: float = 2, at: float | None = None) -> Cue:
        return self._cue("point", **_where(target), hold=hold, at=at)

    def light(self, colour: str, *, at: float | None = None) -> Cue:
        """The eyes keep that colour, such as "green" or "#ff8000", until `stop("eyes")`."""
        return self._cue("light", colour=colour, at=at)

    def show(self, text: str | None = None, *, card: str | None = None, at: float | None = None) -> Cue:
        """The tablet shows that text, or an object's card, until `stop("tablet")`."""
        return self._cue("show", text=text, object=card, at=at)

    def stop(self, *parts: str) -> None:
        """Ends the actions of the "voice", "head", "arm", "eyes" or "tablet". With no part, it ends them all."""
        for part in parts or ("voice", "head", "arm", "eyes", "tablet"):
            self._act("stop", part=part)

    def mark(self, label: str) -> Cue:
        """Puts a marker among the events."""
        return self._act("mark", label=label)

    def calibrate(self, objects: Sequence[str] | None = None, *, prompt: str | None = None) -> list[tuple[str, float]]:
        """Asks for a look at each object, or at five that are far apart. Returns by how many degrees each was misread.

        `prompt` is what Pepper says, with {name} for the object.
        """
        first = len(self._events)
        self._cue("calibrate", objects=objects and list(objects), prompt=prompt).wait()
        self._cued = self.now()
        return [(one["object"], one["error_degrees"]) for one in self._events[first:] if one["event"] == "calibration"]

    def now(self) -> float:
        return self._fetch(until=0)["t"]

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

    def events(self, timeout: float | None = None) -> Iterator[Event]:
        """Every event since connecting, and then each as it comes, for `timeout` seconds or for ever."""
        given, news = 0, self._fetch(until=0)
        deadline = math.inf if timeout is None else news["t"] + timeout
        while True:
            yield from (fresh := self._events[given:])
            given += len(fresh)
            if news["t"] >= deadline:
                return
            news = self._fetch(deadline, given)

    def _cue(self, action: str, **fields: Any) -> Cue:
        cue = self._act(action, **fields)
        self._cued = cue.started
        return cue

    def _act(self, action: str, **fields: Any) -> Cue:
        first = len(self._events)
        number = self._api.call("POST", self._path, {"action": action, **fields})["number"]

        def wait_for(*statuses: str) -> Event:
            def progress(news: dict[str, Any]) -> Event | None:
                own = (one for one in self._events[first:] if one["event"] == "action" and one["number"] == number)
                return next((one for one in own if one["status"] in statuses), None)

            event = self._wait_for(progress, None)
            assert event
            if event["status"] == "failed":
                raise PepperError(event["cause"])
            return event

        onset = wait_for("started", "cancelled", "failed")
        if onset["status"] == "cancelled":
            raise PepperError(f"Another script or the staff page replaced '{action}' before it began.")
        utc = datetime.fromisoformat(onset["utc"])
        return Cue(onset["t"], utc, lambda: wait_for("finished", "cancelled", "failed")["t"])

    def _wait_for(self, find: Callable[[dict[str, Any]], Found | None], timeout: float | None) -> Found | None:
        news = self._fetch(until=0)
        deadline = math.inf if timeout is None else news["t"] + timeout
        while True:
            if (found := find(news)) is not None or news["t"] >= deadline:
                return found
            news = self._fetch(deadline, news["known"])

    def _fetch(self, until: float, known: int | None = None) -> dict[str, Any]:
        """Takes in new events. The robot answers at `until`, within a second, or once it has more than are `known`."""
        known = len(self._events) if known is None else known
        after, give_up = self._first_id + known, time.monotonic() + RETRY_FOR
        while True:
            try:
                news: dict[str, Any] = self._api.call("GET", f"{self._path}?after={after}&until={until}")
                break
            except NoAnswer:
                if time.monotonic() > give_up or self._closed.wait(0.2):
                    raise
        with self._lock:
            self._events += [event for event in news["events"] if event["id"] > self._first_id + len(self._events)]
        return news | {"known": known + len(news["events"])}

    def _keep_in_touch(self) -> None:
        """It keeps the session, and loses no event, while the script is busy or waits for a key."""
        with suppress(PepperError):  # the script's next call says so
            while not self._closed.wait(HEARTBEAT):
                self._fetch(until=0)


def _where(target: Target) -> dict[str, Any]:
    if isinstance(target, str):
        return {"object": target}
    if len(target) != 3:
        raise PepperError("Give an object's name, or a place as x, y and z.")
    return dict(zip("xyz", target, strict=True))
