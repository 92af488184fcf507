"""Tells of each look of the partner's, whether or not Pepper follows it, and finds the frame in which it landed."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pepper_app.attention.belief import ELSEWHERE, ROBOT, TABLET
from pepper_app.attention.decision import Decision
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.geometry import UP, Array, length, ray_meets_plane
from pepper_app.shop.events import LookLanded
from pepper_app.shop.snapshot import Snapshot
from pepper_app.site.model import Site
from pepper_app.states import State

KINDS = {ROBOT: "robot", TABLET: "tablet", ELSEWHERE: "elsewhere"}
REVISED_AFTER = 0.5  # a still gaze may tip between two targets, so another must lead for this long
UNSEEN_AFTER = 1.0
READINGS_KEPT = 100
FURTHEST_READING = math.radians(15)  # from the rest of its look


class Reading(NamedTuple):
    t: float
    ray: Array


class Told(NamedTuple):
    look: LookLanded
    held: int | None
    began: float | None  # by the deciding code
    ray: Array | None


def landing(readings: Sequence[Reading], ray: Array, ray_before: Array | None) -> float | None:
    """When a look along that ray landed: the start of the run of latest readings that most agree with it.

    The deciding code starts a look afresh whenever noise moves it, which may be a second after the eyes came to rest.
    """
    best, score, landed = 0, 0, None
    for reading, later in zip(readings[::-1], [*readings[-1:], *readings[::-1]], strict=False):
        if later.t - reading.t > UNSEEN_AFTER:
            break
        limit = FURTHEST_READING if ray_before is None else min(FURTHEST_READING, length(reading.ray - ray_before))
        score += 1 if length(reading.ray - ray) < limit else -1
        if score > best:
            best, landed = score, reading.t
    return landed


class Looks:
    """The thread that handles frames calls it. Others may read `current`."""

    def __init__(self, announce: Callable[[LookLanded], None]) -> None:
        self._announce = announce
        self.current: LookLanded | None = None  # the look that the partner is seen to hold now
        self._readings: deque[Reading] = deque(maxlen=READINGS_KEPT)
        self._told: Told | None = None
        self._partner: int | None = None
        self._leader: int | None = None
        self._leads_since = self._borne_out = -math.inf

    def on_snapshot(self, snapshot: Snapshot) -> None:
        t, decision = snapshot.frame.t, snapshot.decision
        if decision.partner != self._partner:
            self._partner, self._told, self.current = decision.partner, None, None
            self._readings.clear()
        if decision.gaze is None or decision.look_began is None:
            return
        for gaze in snapshot.observation.people:
            if gaze.track == decision.gaze.track and not gaze.eyes_closed:
                self._readings.append(Reading(t, gaze.ray))
        if decision.held is not None:
            self._consider(t, decision.look_began, decision, snapshot.controls.site)
        is_stale = decision.look_began > self._borne_out or t - self._borne_out > UNSEEN_AFTER
        if is_stale or decision.state is State.FOLLOWING_GAZE:
            self.current = None

    def _consider(self, t: float, began: float, decision: Decision, site: Site) -> None:
        if decision.held != self._leader:
            self._leader, self._leads_since = decision.held, t
        told = self._told
        if told and told.held == decision.held:
            self.current, self._told, self._borne_out = told.look, told._replace(began=began), t
        elif self._is_settled(t, began, decision):
            rays = [reading.ray for reading in self._readings if reading.t >= began]
            ray = np.mean(rays, 0) if rays else None
            look = self._describe(self._landed(began, ray), decision, site)
            self.current, self._told, self._borne_out = look, Told(look, decision.held, began, ray), t
            self._announce(look)

    def _is_settled(self, t: float, began: float, decision: Decision) -> bool:
        """As for following, a doubtful look at an object gets more frames first."""
        assert decision.held is not None and decision.belief is not None
        if self._told and self._told.began == began:
            return t - self._leads_since >= REVISED_AFTER
        is_plain = decision.held < 0 or decision.belief[decision.held] >= THRESHOLDS.plain
        return bool(is_plain) or t - began >= THRESHOLDS.patience - 1e-6

    def _landed(self, began: float, ray: Array | None) -> float:
        if self._told is None or ray is None:
            return began
        if self._told.began == began:  # a revision
            return self._told.look.t
        since_the_last = [reading for reading in self._readings if reading.t > self._borne_out]
        return min(began, landing(since_the_last, ray, self._told.ray) or began)

    def _describe(self, landed: float, decision: Decision, site: Site) -> LookLanded:
        person, held, gaze = decision.partner, decision.held, decision.gaze
        assert gaze and person is not None and held is not None and decision.belief is not None
        before = [reading.t for reading in self._readings if reading.t < landed]
        point = None
        if site.objects and held not in (ROBOT, TABLET):
            point = ray_meets_plane(gaze.eyes, gaze.ray, site.positions[decision.belief[:ROBOT].argmax()], UP)
        return LookLanded(
            landed,
            person,
            KINDS.get(held, "object"),
            site.objects[held].name if held >= 0 else None,
            round(float(decision.belief[held]), 3),
            round(before[-1], 3) if before else None,
            None if point is None else tuple(point.round(3).tolist()),
            decision.known_looks,
        )
