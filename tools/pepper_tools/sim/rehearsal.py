"""`pepper-app rehearse`: plays scripted visitors to the application from pixels, and prints a transcript."""

import math
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pepper_app.cli.options import print_json
from pepper_app.interaction import events
from pepper_app.interaction.events import Announcement
from pepper_app.languages import LANGUAGES
from pepper_app.runtime.assembly import Setup
from pepper_app.runtime.recording import Recorder
from pepper_app.site.model import Site
from pepper_app.site.parser import load_site
from pepper_app.site.setting import REACH, Setting
from pepper_app.vision.finder import FaceFinder
from pepper_app.web.event_log import EventLog
from pepper_tools.sim.cast import ADULT_EYES, Cast, Own, SimulatedDeed, SimulatedLook
from pepper_tools.sim.rig import Rig
from pepper_tools.sim.shopper import Shopper, Story

FPS, MOST_SECONDS, BETWEEN_VISITORS = 10, 3600, 12.0
DEEDS = ("look", "say", "interrupt", "tap", "gesture")


@dataclass(frozen=True)
class Deed:
    kind: str | None  # None only waits
    what: str
    seconds: float  # for which they then stay as they are


@dataclass(frozen=True)
class Role:
    place: tuple[float, ...]
    does: list[Deed]


def read_script(path: Path, site: Site) -> list[Role]:
    names = [thing.name.casefold() for thing in site.objects]
    tiles = [
        str(text).casefold()
        for one in site.behaviours
        if one.trigger.kind == "tap"
        for text in (one.name, one.trigger.cue)
    ]
    known = {
        "look": ["robot", "pepper", "tablet", *names],
        "tap": ["back", *names, *tiles],
        "gesture": ["nod", "shake"],
    }
    roles, file = [], Setting.read(path)
    for visitor in file.fields(["visitors"])["visitors"].items("a visitor"):
        keys, does = visitor.fields(["does"], ["place"]), []
        for entry in keys["does"].items("a step"):
            fields = entry.fields(optional=[*DEEDS, "for"])
            seconds = fields.pop("for").number(0, 600, "seconds") if "for" in fields else None
            if not (fields or seconds):
                raise entry.mistake(f"a step needs one of {', '.join(DEEDS)}. Add it.")
            for kind in sorted(fields, key=DEEDS.index):
                does.append(Deed(kind, fields[kind].choice(known[kind]) if kind in known else fields[kind].text(), 0))
            does.append(Deed(None, "", (3 if fields.keys() == {"look"} else 0) if seconds is None else seconds))
        roles.append(
            Role(tuple(keys["place"].numbers("metres", x=(0.3, 5), y=REACH)) if "place" in keys else site.visitor, does)
        )
    if sum(BETWEEN_VISITORS + sum(deed.seconds + 1 for deed in role.does) for role in roles) > MOST_SECONDS:
        raise file.mistake(f"the script would last over {MOST_SECONDS // 60} minutes. Split it.")
    return roles


def perform(roles: list[Role], rig: Rig, cast: Cast) -> Story:
    """Each visitor is there from their first step, and walks off after their last."""
    for number, role in enumerate(roles, 1):
        place = np.array(role.place)
        actor = cast.enter(place, cast.rng.uniform(*ADULT_EYES), math.atan2(-place[1], 0.01 - place[0]))
        shopper = Shopper(actor, rig.shop, cast.rng)
        for deed in role.does:
            if deed.kind == "look":
                actor.look(
                    thing.name
                    if (thing := cast.site.find(deed.what))
                    else Own.TABLET
                    if deed.what == "tablet"
                    else Own.ROBOT
                )
            elif deed.kind in ("say", "interrupt"):
                yield from shopper.say(deed.what, interrupting=deed.kind == "interrupt")
                yield from shopper.wait(0.5)  # for Pepper to take it in
            elif deed.kind:
                yield from shopper.gesture(deed.what) if deed.kind == "gesture" else shopper.tap(deed.what)
            yield from shopper.wait(deed.seconds)
        yield from shopper.wait(actor.walk_off(np.add(place, [0.8, 2.5])))
        cast.remove(actor)
        yield from shopper.wait(BETWEEN_VISITORS if number < len(roles) else 2)
        yield from shopper.wait_for_silence()


def rehearsed(
    roles: list[Role], site: Site, finder: FaceFinder, seed: int, recorder: Recorder | None = None
) -> list[Announcement]:
    """All that happened, in the order of its times."""
    happened, log, rng = list[Announcement](), EventLog(), np.random.default_rng(seed)
    log.subscribe(Announcement, happened.append)
    with Rig(Setup(replace(site, hours=None), finder, FPS, recorder=recorder), rng, log) as rig:
        rig.world.voices = rig.world.recognised_languages = tuple(LANGUAGES)
        for _ in perform(roles, rig, Cast(rig.world, site, rng, log.publish)):
            rig.step()
    return sorted(happened, key=lambda event: event.t)


def transcript(happened: list[Announcement]) -> Iterator[str]:
    for event in happened:
        match event:
            case SimulatedLook():
                who, what = f"Visitor {event.visitor}", f"looks at {event.looks_at}" if event.looks_at else "leaves"
            case SimulatedDeed():
                who, what = (
                    f"Visitor {event.visitor}",
                    f'says "{event.says}"' if event.says else f"makes a {event.gesture}",
                )
            case events.TabletTapped():
                who, what = "The tablet", f"is tapped on {event.behaviour or event.object}"
            case events.Said():
                who, what = "Pepper", f'"{event.text}"' + " (cut short)" * (not event.finished)
            case events.Heard():
                who, what = "Pepper", f'hears "{event.text}"'
            case events.Gestured():
                who, what = "Pepper", f"sees a {event.gesture}"
            case events.ObjectChosen():
                who, what = "Pepper", f"chooses {event.object} ({event.certainty})"
            case events.FaultFound():
                who, what = "Fault", event.cause
            case _:
                continue
        yield f"{event.t:6.1f} s  {who:<10}  {what}"


def rehearse(options: Namespace) -> None:
    site = load_site(options.site)
    roles, finder = read_script(options.script, site), FaceFinder(options.models)
    with closing(Recorder(options.record)) if options.record else nullcontext() as recorder:
        happened = rehearsed(roles, site, finder, options.seed, recorder)
    if options.json:
        for event in happened:
            print_json(event.as_json())
    else:
        print("\n".join(["Simulated visitors, and a simulated robot.", *transcript(happened)]))
