"""Every number that deciding and conversing are tuned by. The few that a shop may change are in the site's `timing`."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    """The values are in metres, radians and seconds. A pair is for yaw and pitch."""

    # The time scales of people.
    moment: float = 0.4  # anything shorter may be chance: a blink, a stop, eye contact or a missed face
    patience: float = 0.8  # a look that has lasted this long is meant, and has had enough frames
    longest_gap: float = 2.5  # between readings that belong together; a crowd's bystander is read once a second
    lingering: float = 2.5
    interesting_for: float = 8.0  # then someone who takes no notice is passed over, and a frozen face is scenery
    forget_missing: float = 10.0  # someone who stood is forgotten after this long, if their place was seen empty...
    forget_unseen: float = 40.0  # ...and otherwise after this long
    forget_scenery: float = 600.0

    # How a look is scored against each target.
    same_look: float = math.radians(7)  # rays this near to each other are taken to have one target
    target_radius: float = 0.04
    distance_error: float = 0.05  # distance is judged from the span of the eyes, which varies by this share
    error_tail: float = 6  # degrees of freedom: the network's errors have heavier tails than a normal distribution
    personal_share: tuple[float, float] = (0.35, 0.7)  # of the error's variance; it repeats in all of a person's looks
    eye_contact_carries: float = 0.85  # the personal error shows less in a look at the robot
    elsewhere_density: float = 0.25  # per steradian; "elsewhere" wins beyond about 3.5 sigma from the nearest target
    tablet_weight: float = 0.8  # from straight in front of it; an object's weight is 1
    eye_contact_weight: float = 4  # added to the robot's weight of 1 when the network is sure of eye contact
    looks_again: float = 4  # the odds that a look the same way is at what was presented for the last one
    slip: float = 0.01  # the weight that an answer leaves to what it rules out
    unlisted_furthest_on_a_table: float = 2.0  # beyond this, a ray is too flat to say where it meets the table

    # What Pepper makes of the likeliest object's share of the probability.
    sure: float = 0.5  # the robot, or the objects together, must be this likely to count as looked at
    certain: float = 0.82  # with less, Pepper says that it is guessing...
    likely: float = 0.6  # ...and with less than this, it asks
    heard: float = 0.45  # the recogniser's confidence; it gives about 0.3 to speech that is none of its phrases
    swing: float = math.radians(5)  # of the head, in a nod or a shake

    # Who is where.
    same_place: float = 0.15  # a standing person stays this near to their spot
    distance_jitter: float = 0.2  # the share by which their distance may seem to change
    reach: float = 0.35  # a new face this near to where someone should be is that person
    same_height: float = 0.2
    walking_speed: float = 1.2
    least_sway: float = 0.007
    furthest_partner: float = 3.5
    beyond_the_mark: float = 0.7  # someone further off than this is not at the display
    tablet_reach: float = 1.1

    # Who is the partner. A claim is 1 to 3, for what the person does.
    claim_a_metre: float = 2.0  # it is less by this for each metre of distance
    switching: float = 1.9  # the cost of turning from a new partner to another...
    switching_halves: float = 3.0  # ...which halves in this time

    # Where the head looks.
    arrived: float = 0.06
    move_timeout: float = 3.0
    longest_glance: float = 6.0  # holding the head down heats the neck
    fast: float = 0.25  # a share of the neck's top speed; faster moves shake the robot
    slow: float = 0.024  # pictures can still be used
    slack: tuple[float, float] = (0.14, 0.11)  # the head stays still within this of a face
    aside: tuple[float, float] = (0.3, 0.28)  # it may aim this far off a face, to see something else
    in_picture: tuple[float, float] = (0.43, 0.32)  # a whole face shows within this of the picture's centre
    stop: float = 0.25  # it stays this long wherever it looks
    facing_is_worth: float = 0.15  # against 1 for a usual place that has long been unseen
    lull_after: float = 120.0  # with no face for this long, the head drifts at the mark...
    lull_round: float = 25.0  # ...and looks around only this often


THRESHOLDS = Thresholds()
