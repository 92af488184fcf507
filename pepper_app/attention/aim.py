"""Where the head looks between glances: wherever there is most to gain, of the ways that keep its person in view.

Seeing a place gains more the likelier a face is there, and the longer it has gone unseen. That one rule gives the idle
search, the look beside a partner for their company, and the view that holds a couple.
"""

import math
from collections import deque
from itertools import product

import numpy as np

from pepper_app.attention.observation import Observation
from pepper_app.attention.person import Person
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.geometry import Array
from pepper_app.kinematics import TOP_SPEED, Head, Joints, is_within, within_limits
from pepper_app.site.model import Site

# How usual eyes are at each height, from a seated child's to a tall adult's.
AT_THE_MARK = {0.9: 0.02, 1.0: 0.5, 1.25: 0.5, 1.45: 1, 1.6: 1, 1.75: 1, 1.85: 0.02}
AT_THE_SIDE = {1.0: 0.03, 1.3: 0.3, 1.5: 1, 1.75: 1}
BESIDE_THE_ROBOT = ((0.45, 0.9), (0.45, -0.9))
COMPANY = list(product((0, 0.35), (-0.55, 0.55), (1.15, 1.65)))  # behind and beside a partner, and how high
VISITORS_REMEMBERED, LONGEST_UNSEEN, LEAST_FRAMES = 30, 30.0, 3
STEPS = np.array([(yaw, pitch) for yaw in np.linspace(-1, 1, 21) for pitch in np.linspace(-1, 1, 17)])


class Aim:
    def __init__(self, site: Site) -> None:
        x, y = site.visitor
        spots = dict.fromkeys([(x, y - 0.15), (x, y + 0.15)], AT_THE_MARK)
        spots |= dict.fromkeys([(x, y - 0.7), (x, y + 0.7), *BESIDE_THE_ROBOT], AT_THE_SIDE)
        # A place is its x, y and z, how likely a face is there, and when it was last seen.
        self._usual = [[*spot, z, usual, -1.0] for spot, heights in spots.items() for z, usual in heights.items()]
        self._visitors: deque[list[float]] = deque(maxlen=VISITORS_REMEMBERED)
        self._company: list[list[float]] = []
        self._mark, self._last_face = site.visitor_eyes, math.nan
        self._stay = THRESHOLDS.stop
        self.go(math.nan, self.neutral(Joints()))

    def neutral(self, joints: Joints) -> Head:
        return joints.aim(self._mark - [0, 0, THRESHOLDS.same_place / 2])

    def go(self, t: float, goal: Head, speed: float = THRESHOLDS.fast) -> None:
        self.goal, self.speed, self._set_off, self._arrived, self._frames = goal, speed, t, math.inf, 0

    def has_arrived(self, now: Observation) -> bool:
        return math.dist(now.joints.head, self.goal) < THRESHOLDS.arrived

    def has_timed_out(self, now: Observation) -> bool:
        return not now.t - self._set_off <= THRESHOLDS.move_timeout + 1 / (TOP_SPEED * self.speed)

    def meet(self, partner: Person) -> None:
        """People come where others have stood, and seldom alone."""
        x, y, z = partner.eyes
        self._visitors.append([x, y, z, 1, partner.seen])
        self._company = [[x + back, y + side, height, 0.5, -math.inf] for back, side, height in COMPANY]

    def steer(self, now: Observation, person: Person | None, others: list[Person], is_curious: bool) -> None:
        """Keeps `person` in view, and the `others` if it can. Unless it `is_curious`, empty places gain nothing."""
        t, joints, is_partner = now.t, now.joints, person and person.has_been_partner
        if person or math.isnan(self._last_face):
            self._last_face = t
        # The head stops for anyone, and follows nobody who has not stayed or taken part.
        if person and not (
            person.stance.is_standing and (is_partner or person.stance.stood_for >= THRESHOLDS.lingering)
        ):
            stays = person.stance.is_walking or is_within(joints.aim(person.eyes), joints.head, THRESHOLDS.in_picture)
            if not (stays and is_within(self.goal, joints.head, THRESHOLDS.slack)):
                self.go(t, within_limits(*joints.head) if stays else joints.aim(person.eyes))
            return
        if self.has_arrived(now) or self.has_timed_out(now):
            self._arrived, self._frames = min(self._arrived, t), self._frames + 1
        has_looked = t - self._arrived >= self._stay and self._frames >= LEAST_FRAMES
        face = joints.aim(person.eyes) if person else None
        if has_looked or (face and not is_within(face, self.goal, np.add(THRESHOLDS.aside, THRESHOLDS.arrived))):
            places = [*self._usual, *self._visitors, *(self._company if person else ())] if is_curious else []
            wanted = np.array([self._worth(place, now, has_looked) for place in places]).reshape(-1, 3)
            wanted = np.vstack([wanted, *((*joints.aim(other.eyes), 1) for other in others)])
            self.go(t, *(self._near(face, joints.head, wanted) if face else self._anywhere(now, wanted)))
            come_here = [
                one
                for one in self._visitors
                if not person and is_within(joints.aim(np.array(one[:3])), self.goal, THRESHOLDS.in_picture)
            ]
            self._stay = THRESHOLDS.stop + len(come_here) / VISITORS_REMEMBERED  # up to a second more

    def _worth(self, place: list[float], now: Observation, has_looked: bool) -> tuple[float, ...]:
        """The head's angles for a place, and the gain of seeing it."""
        angles = now.joints.aim(np.array(place[:3]))
        if has_looked and is_within(angles, now.joints.head, THRESHOLDS.in_picture):
            place[4] = now.t
        return *angles, place[3] * min((now.t - place[4]) / LONGEST_UNSEEN, 1) ** 2

    def _near(self, face: Head, head: Head, wanted: Array) -> tuple[Head, float]:
        choices = np.vstack([self.goal, face + STEPS * THRESHOLDS.aside])
        off_the_face = (abs(choices - face) / THRESHOLDS.aside).max(1)
        off_the_face[0] *= not is_within(self.goal, face, THRESHOLDS.slack)
        gains = _shown(choices, wanted) - THRESHOLDS.facing_is_worth * off_the_face - 99 * (off_the_face > 1.01)
        gains[0] += THRESHOLDS.facing_is_worth / 4  # a still head takes the best pictures
        is_near = is_within(face, head, THRESHOLDS.in_picture)
        return within_limits(*choices[gains.argmax()]), THRESHOLDS.slow if is_near else THRESHOLDS.fast

    def _anywhere(self, now: Observation, wanted: Array) -> tuple[Head, float]:
        """The most gain for the time that it takes. In a lull, the head keeps to the mark and goes slowly."""
        alone_for, (yaw, pitch) = now.t - self._last_face, self.neutral(now.joints)
        rests = alone_for > THRESHOLDS.lull_after and alone_for % THRESHOLDS.lull_round > THRESHOLDS.lingering
        choices = (yaw, min(pitch, -0.15)) + STEPS * (0 if rests else 1, 0.4)
        speed = THRESHOLDS.slow * 0.8 if rests and abs(self.goal[0] - yaw) < THRESHOLDS.arrived else THRESHOLDS.fast
        seconds = 2 * THRESHOLDS.stop + abs(choices - now.joints.head).max(1) / (TOP_SPEED * speed)
        return within_limits(*choices[(_shown(choices, wanted) / seconds).argmax()]), speed


def _shown(choices: Array, wanted: Array) -> Array:
    """For each way to look, the gain of all that it shows. The picture's middle is a little better than its edge."""
    off_centre = (abs(choices[:, None] - wanted[:, :2]) / THRESHOLDS.in_picture).max(2)
    return ((off_centre < 0.9) * (1 - off_centre / 20)) @ wanted[:, 2]
