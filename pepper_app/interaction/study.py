"""Tells scripts of the partner's looks, whether or not Pepper follows them, and of each frame."""

import math
from dataclasses import replace
from typing import Any

from pepper_app.attention.belief import ELSEWHERE, ROBOT, TABLET
from pepper_app.attention.look import Look
from pepper_app.attention.person import Person
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.geometry import UP, ray_meets_plane
from pepper_app.interaction.events import FrameRead, LookEnded, LookLanded
from pepper_app.interaction.stage import Stage

KINDS = {ROBOT: "robot", TABLET: "tablet", ELSEWHERE: "elsewhere"}


class Study:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._attention = stage, stage.attention
        self._told: tuple[Look, LookLanded, float] | None = None  # and when it was last borne out
        self._watched: tuple[Look, LookEnded] | None = None
        self._ended: tuple[int, float] = (0, -math.inf)  # whose look did last, and when
        self._seen, self._blind = math.inf, (math.inf, math.inf)  # the partner's last reading, and last gap in those

    @property
    def current(self) -> LookLanded | None:
        """The look that the partner is seen to hold now."""
        partner, told = self._attention.partner, self._told
        is_held = (
            told and partner and partner.look is told[0] and self._attention.now.t - told[2] <= THRESHOLDS.patience
        )
        return told[1] if told and is_held else None

    def on_reading(self, wants_every_look: bool) -> None:
        partner = self._attention.partner
        if partner and partner.seen - self._seen > THRESHOLDS.patience:
            self._blind = self._seen, partner.seen
        self._seen = partner.seen if partner else math.inf
        self._watch(partner if wants_every_look else None)
        if not partner:
            return
        look, dwell = partner.look, self._attention.site.timing.dwell
        is_plain = look.target < 0 or look.belief.probabilities.max() >= THRESHOLDS.likely
        if look.held(look.until, dwell if is_plain else max(dwell, THRESHOLDS.patience)) is None:
            return
        event, told = LookLanded(*self._describe(partner)), self._told
        if told and told[0] is look and (told[1].looks_at, told[1].object) == (event.looks_at, event.object):
            self._told = look, told[1], look.until
        elif not (told and told[0] is look) or look.until - told[2] > THRESHOLDS.moment:  # a still gaze may tip
            self._told = look, event, look.until
            self._stage.emit(event)

    def tell_of_the_frame(self) -> None:
        now, people = self._attention.now, {person.track: person for person in self._attention.roster.people}
        readings = tuple(
            {"person": people[gaze.track].id, "partner": people[gaze.track] is self._attention.partner}
            | {
                name: None if (vector := getattr(gaze, name)) is None else vector.round(4).tolist()
                for name in ("eyes", "ray", "facing", "sigma")
            }
            | {"eye_contact": round(gaze.eye_contact, 3), "eyes_closed": gaze.eyes_closed}
            for gaze in now.people
            if gaze.track in people
        )
        self._stage.emit(FrameRead(now.t, now.joints.head, readings))

    def _watch(self, partner: Person | None) -> None:
        """Tells of each look's end. One that is taken up again after a brief look elsewhere is told of as a new one."""
        watched, self._watched = self._watched, None
        if watched and not (partner and partner.look is watched[0]):
            self._stage.emit(watched[1])
            self._ended = watched[1].person, watched[0].until
            watched = None
        if not partner:
            return
        look, (person, ended) = partner.look, self._ended
        event = LookEnded(*self._describe(partner), round(look.until, 3))
        if watched:
            event = replace(event, t=watched[1].t, earliest=watched[1].earliest)
        elif person == partner.id and look.since <= ended:
            if look.until <= ended:
                return
            since = partner.mean.since if partner.mean.since > ended else look.until
            event = replace(event, t=since, earliest=round(ended, 3))
        self._watched = look, event

    def _earliest(self, look: Look) -> float | None:
        """After a gap, only a steady look shows that the next had not begun. A blink or a stray reading does not."""
        (lost, found), told = self._blind, self._told
        if told and told[0] is look:
            return told[1].earliest
        has_been_steady = told and told[2] - found >= THRESHOLDS.moment
        return lost if look.since >= found and not has_been_steady else look.earliest

    def _describe(self, person: Person) -> tuple[float, int, str, str | None, float, Any, Any, int]:
        site, look, point = self._attention.site, person.look, None
        earliest = self._earliest(look)
        if site.objects and look.target not in (ROBOT, TABLET):
            gaze = look.belief.corrected
            point = ray_meets_plane(gaze.eyes, gaze.ray, site.positions[look.belief.ranking[0]], UP)
        return (
            look.since,
            person.id,
            KINDS.get(look.target, "object"),
            site.objects[look.target].name if look.target >= 0 else None,
            round(float(look.belief.probabilities[look.target]), 3),
            None if earliest is None else round(earliest, 3),
            None if point is None else tuple(point.round(3).tolist()),
            person.error.known_looks,
        )
