"""Where the head points while Pepper attends to people."""

import numpy as np

from pepper_app.attention.person import Person
from pepper_app.attention.thresholds import Thresholds
from pepper_app.geometry import Array
from pepper_app.kinematics import Joints, within_limits

Head = tuple[float, float]  # yaw and pitch


def is_within(head: Head, other: Head, limits: Head) -> bool:
    return abs(head[0] - other[0]) <= limits[0] and abs(head[1] - other[1]) <= limits[1]


def with_company(joints: Joints, partner: Person, company: Array, thresholds: Thresholds) -> Head:
    """As near to the partner's eyes as still shows that other place, if one picture can hold them both."""
    at_partner, most = np.array(joints.aim(partner.eyes)), np.array(thresholds.for_company)
    apart = joints.aim(company) - at_partner
    if (abs(apart) > most + thresholds.in_picture).any():
        return joints.aim(partner.eyes)
    return within_limits(*at_partner + (apart - apart.clip(-most, most)).clip(-most, most))


def part_way(joints: Joints, partner: Person, goal: Head, thresholds: Thresholds) -> Head:
    """From the partner's eyes towards the goal, as far as still shows their face."""
    at_partner = np.array(joints.aim(partner.eyes))
    apart = goal - at_partner
    return within_limits(*at_partner + apart / max(1, *abs(apart) / thresholds.for_company))


def peeking(joints: Joints, partner: Person, watched_for: float, thresholds: Thresholds) -> Head:
    """Now and then Pepper looks past a partner who only watches, to each side in turn, and keeps them in view."""
    yaw, pitch = joints.aim(partner.eyes)
    turn, seconds = divmod(watched_for - thresholds.peek_after, thresholds.peek_period)
    if turn < 0 or seconds > thresholds.peek_lasts:
        return yaw, pitch
    inwards = -1 if yaw > 0 else 1
    return within_limits(yaw + inwards * (-1) ** int(turn) * thresholds.for_company[0], pitch)
