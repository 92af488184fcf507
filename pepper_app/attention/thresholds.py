"""Every number that the deciding code is tuned by. The few that a shop may change are in the site's `timing`."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    """The values are in metres, radians and seconds. A pair is for yaw and pitch."""

    # How readings add up to one look (fixation.py).
    new_look: float = math.radians(6)  # two readings this far off, or the network's sigma if more, start another
    look_memory: float = 0.8
    longest_gap: float = 2.5  # between two readings of one look; in a crowd, a bystander is read about once a second
    longest_blink: float = 0.5  # lids that stay down for longer are a steep look down

    # How a look is scored against each target (belief.py).
    target_radius: float = 0.04
    distance_error: float = 0.05  # distance is judged from the span of the eyes, which varies by this share
    error_tail: float = 6  # degrees of freedom: the network's errors have heavier tails than a normal distribution
    personal_share: tuple[float, float] = (0.35, 0.7)  # of the error's variance; it repeats in all of a person's looks
    eye_contact_carries: float = 0.85  # the personal error shows less in a look at the robot
    elsewhere_density: float = 0.25  # per steradian; "elsewhere" wins beyond about 3.5 sigma from the nearest target
    tablet_weight: float = 0.8  # from straight in front of it; an object's weight is 1
    eye_contact_weight: float = 4  # added to the robot's weight of 1 when the network is sure of eye contact
    same_look: float = math.radians(7)  # rays this near to each other are taken to have one target
    answer_carries: float = 3  # the odds for what was said of one look, at another in the same direction
    looks_remembered: int = 12

    # When Pepper chooses, asks and takes correction (dialogue.py).
    sure: float = 0.5  # the robot, or the objects together, must be this likely to count as looked at
    change_of_mind: float = 0.8  # the objects together, for a look that has so far been taken to be at the robot
    certain: float = 0.82  # with less of the objects' probability than this, Pepper says that it is guessing...
    likely: float = 0.55  # ...and with less than this, it asks
    worth_asking: float = 0.4  # the two likeliest objects together
    plain: float = 0.7  # a look with an object this likely is answered as soon as it has dwelt
    patience: float = 0.8  # a look that leaves doubt is watched for this long first, and so is a second try
    hearing_takes: float = 1.5  # what a visitor does sooner after a choice is no reply to it
    second_try_within: float = 15.0
    second_try_odds: float = 6  # a visitor is this much likelier to look again when Pepper was wrong
    wavering: float = 2  # the odds between two objects change by less than this when a look is only repeated
    moved_away: float = 0.7  # a second try that cuts an object's odds to less than this is not meant for it
    slip: float = 0.01  # the weight that an answer leaves to the other targets

    # Who stands, and what never moves (stance.py).
    standing_within: float = 0.15
    distance_jitter: float = 0.2  # the share by which a standing person's distance may seem to change
    standing_for: float = 0.45
    least_sway: float = 0.007
    doubted_after: float = 2.0  # a face that has been frozen for this long, and has never moved, is no visit
    scenery_after: float = 8.0
    scenery_moves: float = 0.1

    # Who is the same person, and who is remembered (roster.py).
    same_face: float = 0.12
    same_place: float = 0.35
    same_height: float = 0.2
    walking_speed: float = 1.2
    just_missed: float = 0.4  # for this long, someone's place may be in the picture without them by chance...
    surely_gone: float = 1.0  # ...but not for this long
    longest_walk: float = 4.0  # someone who was last seen walking is forgotten after this long
    forget_missing: float = 10.0  # someone who stood is forgotten after this long, if their place was seen empty...
    forget_unseen: float = 40.0  # ...and otherwise after this long
    forget_scenery: float = 600.0

    # Who becomes the partner (audience.py).
    eye_contact_hold: float = 0.35
    furthest_partner: float = 3.5
    beyond_the_mark: float = 0.7  # without eye contact, someone further off than this is not at the display
    browsing_hold: float = 1.0  # a look at an object that engages someone who has made no eye contact
    lingering_after: float = 2.5
    interesting_for: float = 8.0  # then the search goes on past someone who takes no notice
    turn_lasts: float = 2.5  # after their look is answered, a partner keeps Pepper for this long
    only_watching: float = 3.0  # a partner who has looked at no object by now gives way to another's eye contact
    row_depth: float = 0.5  # someone this much nearer than the partner takes over at once...
    back_row_waits: float = 10.0  # ...and someone this much further only after this long
    least_misses: int = 2  # frames, so that a partner is not lost between two of them at a low rate

    # A look at a place where no object is listed (unlisted.py).
    unlisted_steady_for: float = 1.0  # longer than an object's dwell, as only its steadiness marks such a look
    unlisted_same_look: float = math.radians(10)
    unlisted_reach: float = 1.0  # how far along the ray Pepper aims, unless the ray meets the table...
    unlisted_furthest_on_a_table: float = 2.0  # ...within this distance

    # How the head moves (machine.py and aim.py).
    arrived: float = 0.06
    move_timeout: float = 3.0
    longest_glance: float = 6.0  # holding the head down heats the neck
    glance_speed: float = 0.2  # a share of the neck's top speed; faster moves shake the robot
    follow_speed: float = 0.08
    slack: tuple[float, float] = (0.14, 0.11)  # the head stays still, and its pictures sharp, within this of a face
    in_picture: tuple[float, float] = (0.43, 0.32)  # a whole face shows within this of the picture's centre
    for_company: tuple[float, float] = (0.3, 0.2)  # the head may aim this far off the partner, to see someone else
    fills_the_view: float = 1.15  # beside a partner this near, a companion is outside the picture
    peek_after: float = 0.7  # the head first reaches the partner
    middling_eyes: float = 1.45  # the height that a peek leans towards
    peek_period: float = 12.0
    peek_leg: float = 1.4
    peek_speed: float = 0.035  # slow enough for the pictures to be used
    neutral_below_eyes: float = 0.08  # the idle head aims this far under a standing adult's eyes

    # Where the idle head looks for people (search.py).
    search_speed: float = 0.25
    search_pause: float = 0.25  # at each stop...
    search_frames: int = 3  # ...and for this many frames at least
    favourite_pause: float = 1.0  # more, where all the remembered visitors have stood
    lull_after: float = 120.0  # with no face for this long, the head stays at the mark...
    lull_speed: float = 0.016  # ...moves this slowly there...
    lull_round: float = 25.0  # ...and looks to the sides this often
    visitors_remembered: int = 30


THRESHOLDS = Thresholds()
