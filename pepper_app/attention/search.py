"""Where the idle head looks for people. It stops at the visitors' mark and to each side of it, in turn.

Each stop is aimed at the places that are likeliest to hold a face and have gone longest unseen. In a lull the head
rests at the mark, drifts between the heights there, and makes its round only now and then.
"""

import math
from collections import deque

import numpy as np

from pepper_app.attention.aim import Head
from pepper_app.attention.thresholds import Thresholds
from pepper_app.geometry import Array
from pepper_app.kinematics import Joints, within_limits
from pepper_app.site.model import Site

# The heights of eyes, from a seated child's to a tall adult's, and how usual each is.
AT_THE_MARK = {0.9: 0.02, 1.0: 0.5, 1.25: 0.5, 1.45: 1, 1.6: 1, 1.75: 1, 1.85: 0.02}
AT_THE_SIDE = {1.0: 0.03, 1.3: 0.3, 1.5: 1, 1.75: 1}
BESIDE_THE_ROBOT = ((0.45, 0.9), (0.45, -0.9))
MIDDLE, SIDES = 0.0, 0.75  # the yaw of the stops, from the mark's
ROUND = (SIDES, MIDDLE, -SIDES, MIDDLE)
LEEWAY = np.array([-0.1, 0, 0.1])
PITCHES = np.arange(-0.55, 0.25, 0.025)
USUAL, JUST_SEEN, LONGEST_UNSEEN = 0.3, 1.6, 30.0


class Search:
    def __init__(self, site: Site, neutral: Head, thresholds: Thresholds) -> None:
        self._thresholds, self._mark = thresholds, neutral[0]
        x, y = site.visitor
        spots = dict.fromkeys([(x, y - 0.15), (x, y + 0.15)], AT_THE_MARK)
        spots |= dict.fromkeys([(x, y - 0.7), (x, y + 0.7), *BESIDE_THE_ROBOT], AT_THE_SIDE)
        self._usual = [
            (*Joints().aim(np.array([*spot, height])), weight)
            for spot, heights in spots.items()
            for height, weight in heights.items()
        ]
        self._visitors: deque[tuple[float, float, float]] = deque(maxlen=thresholds.visitors_remembered)
        self._round, self._round_began = deque[float](), -math.inf  # the stops that are left of it
        self._stops: deque[tuple[float, Head]] = deque(maxlen=30)  # the latest, with when each was left
        self._goal, self._last_face, self._pause = neutral, math.nan, thresholds.search_pause
        self._set_off, self._arrived, self._frames = math.nan, math.inf, 0
        self.speed = thresholds.search_speed

    def note_a_visitor(self, eyes: Array) -> None:
        self._visitors.append((*Joints().aim(eyes), 1))

    def wait_at(self, t: float, head: Head) -> None:
        """The head is needed there for someone, and the search will go on from that place."""
        self._last_face, self.speed = t, self._thresholds.search_speed
        self._go_to(t, head, self._thresholds.search_pause)

    def goal(self, t: float, head: Head) -> Head:
        thresholds = self._thresholds
        if math.isnan(self._set_off):
            self.wait_at(t, self._goal)
        if math.dist(head, self._goal) < thresholds.arrived or t - self._set_off > thresholds.move_timeout:
            self._arrived, self._frames = min(self._arrived, t), self._frames + 1
        if t - self._arrived >= self._pause and self._frames >= thresholds.search_frames:
            self._stops.append((t, head))
            period = thresholds.lull_round if t - self._last_face > thresholds.lull_after else 0
            if len(self._round) < 2 and t - self._round_began >= period:
                self._round.extend(ROUND)
                self._round_began = t
            self.speed = thresholds.search_speed if self._round else thresholds.lull_speed
            stop = self._next_stop(t)
            self._go_to(t, stop, self._pause_at(stop))
        return self._goal

    def _go_to(self, t: float, head: Head, pause: float) -> None:
        self._goal, self._pause, self._set_off, self._arrived, self._frames = head, pause, t, math.inf, 0

    def _next_stop(self, t: float) -> Head:
        places = np.array([*self._usual, *self._visitors])
        times, stops = map(np.array, zip(*self._stops, strict=True))
        unseen = np.where(self._off_centre(stops, places) < 1, t - times[:, None], t - times[0] + JUST_SEEN).min(0)
        at_the_mark = (abs(places[:, 0] - self._mark) < SIDES / 3) & (places[:, 2] >= USUAL)
        turn, leeway = (self._round.popleft(), LEEWAY) if self._round else (MIDDLE, np.zeros(1))
        if turn == MIDDLE and self._round and (unseen[at_the_mark] < JUST_SEEN).all():
            turn = self._round.popleft()
        choices = np.array([(yaw, pitch) for yaw in self._mark + turn + leeway for pitch in PITCHES])
        off_centre = self._off_centre(choices, places)
        gains = ((off_centre < 0.97) * (1 - off_centre / 10)) @ (places[:, 2] * np.minimum(unseen, LONGEST_UNSEEN) ** 2)
        if self.speed == self._thresholds.lull_speed:  # a slow head goes no further than it must
            gains *= 1 - abs(choices[:, 1] - self._goal[1]) / 2
        return within_limits(*choices[gains.argmax()])

    def _pause_at(self, stop: Head) -> float:
        """It is longer where visitors have been."""
        thresholds = self._thresholds
        there = (self._off_centre(np.array([stop]), np.array(self._visitors).reshape(-1, 3)) < 1).sum()
        return thresholds.search_pause + thresholds.favourite_pause * float(there) / thresholds.visitors_remembered

    def _off_centre(self, stops: Array, places: Array) -> Array:
        """By stop and place. Below 1, a face there is in the picture."""
        return (abs(stops[:, None] - places[:, :2]) / self._thresholds.in_picture).max(2)
