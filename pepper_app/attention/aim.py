"""Where the head points while Pepper attends to people."""

import numpy as np

from pepper_app.attention.person import Person
from pepper_app.attention.thresholds import Thresholds
from pepper_app.geometry import Array, length
from pepper_app.kinematics import Joints, within_limits

Head = tuple[float, float]  # yaw and pitch
PEEK = (1, -1, -1, 0)  # the side that each leg of a peek heads for; the first is towards the middle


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


def peek(joints: Joints, partner: Person, mark: Array, thresholds: Thresholds) -> Head | None:
    """A slow look to each side of the partner, who stays in view. None while none is due.

    It is due once where visitors stand near, and now and then for a partner who only watches.
    """
    rounds, seconds = divmod(partner.faced_for - thresholds.peek_after, thresholds.peek_period)
    is_near = min(partner.distance, length(mark[:2])) < thresholds.fills_the_view
    is_due = is_near if rounds == 0 else partner.dialogue.choice is None
    leg = int(seconds / thresholds.peek_leg)
    if rounds < 0 or not is_due or leg >= len(PEEK):
        return None
    (yaw, pitch), (aside, most) = joints.aim(partner.eyes), thresholds.for_company
    middling = joints.aim(np.append(partner.eyes[:2], thresholds.middling_eyes))[1]  # a child's company is taller
    pitch += abs(PEEK[leg]) * min(max(middling - pitch, -most), most)
    return within_limits(yaw - partner.side * PEEK[leg] * aside, pitch)
