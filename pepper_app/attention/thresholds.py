"""Every number that the deciding code is tuned by. The few that a shop may change are in the site's `timing`."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    """The values are in metres, radians and seconds."""

    # How one frame's gaze ray is scored against each target (belief.py).
    target_radius: float = 0.04
    distance_error: float = 0.05  # distance is judged from the span of the eyes, which varies by this share
    error_tail: float = 6  # degrees of freedom: the network's errors have heavier tails than a normal distribution
    elsewhere_density: float = 0.25  # per steradian; "elsewhere" wins beyond about 3.5 sigma from the nearest target
    tablet_weight: float = 0.4  # an object's weight is 1
    eye_contact_weight: float = 4  # added to the robot's weight of 1 when the network is sure of eye contact

    # How frames add up to a belief (belief.py).
    belief_memory: float = 0.15
    least_evidence: float = 0.01  # no single frame can rule a target out
    sure: float = 0.5  # a target with this probability can be chosen
    patience: float = 0.6  # a target that has led for this long can be chosen without being sure...
    clear_lead: float = 1.15  # ...if it is this many times as likely as the next
    longest_gap: float = 0.7  # a lead starts again after this long without a frame
    longest_blink: float = 0.5  # lids that stay down for longer are a steep look down

    # Who becomes the partner, and who is remembered (audience.py).
    eye_contact_hold: float = 0.35
    furthest_partner: float = 3.5
    same_place: float = 0.35  # a new face this near to where the partner was lost is the partner
    forget_after: float = 2.5  # in a crowd, each bystander is read only about once a second

    # The error that is learned for each person while they make eye contact (offset.py).
    offset_least_eye_contact: float = 0.1  # the network's probability; a look at the tablet must not teach an offset
    offset_largest: float = math.radians(9)
    offset_gain: float = 0.5  # only about half of the error seen in eye contact carries over to other looks
    offset_memory: float = 5.0
    offset_doubt: float = 0.1  # everyone starts with this many seconds of eye contact that showed no error
    offset_longest_frame: float = 0.35

    # A look at a place where no object is listed (unlisted.py).
    unlisted_steady_for: float = 1.0  # longer than an object's dwell, as only its steadiness marks such a look
    unlisted_same_look: float = math.radians(10)
    unlisted_smoothing: float = 0.2  # the newest frame's share in the ray
    unlisted_reach: float = 1.0  # how far along the ray Pepper aims, unless the ray meets the table...
    unlisted_furthest_on_a_table: float = 2.0  # ...within this distance

    # How the head moves (machine.py).
    arrived: float = 0.06
    move_timeout: float = 3.0
    longest_glance: float = 6.0  # holding the head down heats the neck
    glance_speed: float = 0.2  # a share of the neck's top speed; faster moves shake the robot
    follow_speed: float = 0.08
    slack_yaw: float = 0.14  # the head stays still, and its pictures sharp, until a face is this far off centre
    slack_pitch: float = 0.11
    neutral_below_eyes: float = 0.08  # the idle head aims this far under a standing adult's eyes
    search_yaw: float = 0.3
    search_pitch: float = 0.13
    search_period: float = 20.0
    same_look: float = math.radians(6)  # a ray this near to the one that Pepper last answered is no new look


THRESHOLDS = Thresholds()
