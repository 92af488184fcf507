"""Two actions that ask for a look at each of some objects: to learn a person's error, or to test a display."""

import math
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

import numpy as np

from pepper_app.attention.belief import ROBOT, TABLET, Belief
from pepper_app.attention.look import apart
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.geometry import Array, angle_between, level_axes, unit, yaw_pitch
from pepper_app.interaction.events import DisplayTested, KnownLookTaken
from pepper_app.interaction.orders import Running
from pepper_app.interaction.stage import Failed
from pepper_app.languages import LANGUAGES
from pepper_app.site import actions
from pepper_app.site.actions import Action, Steps
from pepper_app.site.model import Object, Site
from pepper_app.site.wording import Text
from pepper_app.translation import catalogue

CALIBRATION_LOOKS, TEST_LOOKS, WAKING_TAKES = 5, 20, 40.0
FURTHEST_KNOWN_LOOK = math.radians(35)  # no reading is this far off, so they are looking at something else
PROMPT = "Please look at the {name}."


def shipped(english: str, site: Site) -> Text:
    known = catalogue(LANGUAGES[site.language].code).get(english)
    return Text(known, site.language) if known else Text(english, "English")


def spread_out(rays: Array, count: int) -> list[int]:
    """That many of the rays, as far apart as they come: the middle one, and then each time the furthest."""
    chosen = [int(angle_between(rays, unit(rays).mean(0)).argmin())]
    while len(chosen) < min(count, len(rays)):
        gaps = np.min([angle_between(rays, rays[index]) for index in chosen], axis=0)
        gaps[chosen] = -1
        chosen.append(int(gaps.argmax()))
    return chosen


def _ask_for_a_look(
    running: Running, thing: Object, prompt: Text, within: float
) -> Generator[None, None, Belief | None]:
    attention = running.stage.attention
    before = attention.partner.mean.gaze if attention.partner else None

    def has_turned() -> bool:
        return bool(attention.partner and before and apart(before, attention.partner.mean.gaze) > 2)

    def is_steady_on_it() -> bool:
        partner, t = attention.partner, attention.now.t
        if (
            not partner
            or partner.look.held(t, 0) in (None, ROBOT, TABLET)
            or t - partner.mean.since < THRESHOLDS.patience
        ):
            return False
        gaze = partner.look.belief.corrected
        return bool(angle_between(gaze.ray, thing.position - gaze.eyes) <= FURTHEST_KNOWN_LOOK)

    name = attention.site.products[thing.name].name if thing.name in attention.site.products else thing.name
    yield from running.speak(Text(prompt.template.replace("{name}", name), prompt.language))
    # Someone who is slow to react is still looking at the last object.
    yield from running.until(has_turned, THRESHOLDS.lingering - THRESHOLDS.moment)
    yield from running.wait(THRESHOLDS.moment)
    was_seen = yield from running.until(is_steady_on_it, within)
    return attention.partner.look.belief if was_seen and attention.partner else None


@dataclass(frozen=True)
class Calibrate(Action):
    NAME, PART = "calibrate", "voice"

    prompt: Text | None = None
    objects: tuple[str, ...] = ()

    @property
    def about(self) -> None:
        return None

    def run(self, performance: actions.Performance) -> Steps:
        assert isinstance(performance, Running)
        attention, site = performance.stage.attention, performance.stage.attention.site
        things = [thing for name in self.objects if (thing := site.find(name))]
        if not site.objects:
            raise Failed("This site has no objects to look at. Place some first.")
        for thing in things or [
            site.objects[at] for at in spread_out(site.positions - site.visitor_eyes, CALIBRATION_LOOKS)
        ]:
            belief = yield from _ask_for_a_look(
                performance, thing, self.prompt or shipped(PROMPT, site), THRESHOLDS.interesting_for
            )
            if not (belief and attention.partner):
                raise Failed(
                    f"Pepper saw no steady look at {thing.name}. Check that it sees their face, and try again."
                )
            error = math.degrees(angle_between(belief.corrected.ray, thing.position - belief.gaze.eyes))
            attention.partner.error.learn_at(np.array(thing.position), belief.gaze, attention.now.joints)
            performance.stage.emit(KnownLookTaken(performance.stage.t, thing.name, round(error, 1)))


@dataclass(frozen=True)
class TestDisplay(Action):
    """Each look is read as a visitor's would be. It ends within about two minutes, so a large display is sampled."""

    NAME, PART = "test_display", "voice"

    def run(self, performance: actions.Performance) -> Steps:
        assert isinstance(performance, Running)
        stage, site = performance.stage, performance.stage.attention.site
        order = spread_out(site.positions - site.visitor_eyes, TEST_LOOKS)
        order *= min(TEST_LOOKS // len(order), 3)
        performance.progress = {"product": None, "done": 0, "of": len(order)}
        if not (yield from performance.until(lambda: not performance.is_paused, WAKING_TAKES)):
            return
        yield from performance.speak(shipped("Please stand where visitors do, and look at me.", site))
        yield from performance.until(lambda: stage.attention.partner, WAKING_TAKES)
        yield from performance.wait(THRESHOLDS.longest_gap)
        looks: list[tuple[int, Belief | None]] = []
        for index in order:
            if performance.is_paused or stage.attention.site.objects != site.objects:
                return
            performance.progress = {"product": site.objects[index].name, "done": len(looks), "of": len(order)}
            belief = yield from _ask_for_a_look(
                performance, site.objects[index], shipped("{name}, please.", site), THRESHOLDS.longest_gap
            )
            looks.append((index, belief))
        stage.emit(DisplayTested(stage.t, _result(site, looks)))
        yield from performance.speak(shipped("Thank you. The result is on the staff page.", site))


def _result(site: Site, looks: list[tuple[int, Belief | None]]) -> dict[str, Any]:
    """A look that was not seen counts as wrong."""
    objects, sideways = dict[str, dict[str, Any]](), {}
    for index in sorted({index for index, _ in looks}):
        own, thing = [belief for at, belief in looks if at == index], site.objects[index]
        taken_for = Counter(site.objects[belief.ranking[0]].name for belief in own if belief)
        right = taken_for.pop(thing.name, 0)
        objects[thing.name] = {
            "looks": len(own),
            "right": right,
            "taken_for": [name for name, _ in taken_for.most_common()],
        }
        if gazes := [belief.gaze for belief in own if belief]:
            errors = [yaw_pitch(level_axes(thing.position - gaze.eyes) @ gaze.ray)[0] for gaze in gazes]
            sideways[thing.name] = float(np.median(errors))
    return {
        "right": round(sum(one["right"] for one in objects.values()) / len(looks), 3),
        "objects": objects,
        "unseen": [name for name in objects if name not in sideways],
        "shifted": _shift(sideways),
    }


def _shift(sideways: dict[str, float]) -> str | None:
    """Only sideways, where a person's own error is small enough for a shift to show."""
    common = float(np.median(list(sideways.values()))) if sideways else 0
    if abs(common) > THRESHOLDS.same_look:
        degrees = f"{abs(math.degrees(common)):.0f}"
        return (
            f"The looks landed about {degrees}° to one side. The display or Pepper has probably shifted, so realign it."
        )
    if moved := [name for name, error in sideways.items() if abs(error - common) > 2 * THRESHOLDS.same_look]:
        return f"These products seem to have been moved, so place them again: {', '.join(moved)}."
    return None
