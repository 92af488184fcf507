"""Who has Pepper's attention. Everyone has one score, their claim, and it costs something to change partner."""

import math

from pepper_app.attention.belief import ELSEWHERE, ROBOT, TABLET
from pepper_app.attention.person import Person
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.site.model import Site

WATCHES, TAKES_PART, SHOWS_AN_OBJECT = 1, 2, 3


def is_at_the_display(person: Person, site: Site) -> bool:
    return person.distance < math.hypot(*site.visitor) + THRESHOLDS.beyond_the_mark


def choose_partner(
    people: list[Person], partner: Person | None, faced_for: float, t: float, site: Site
) -> Person | None:
    """Whoever has the best claim. `faced_for` is how long Pepper has been facing the present partner."""
    claims = {person: claim for person in _near(people) if person is not partner and (claim := _claim(person, t, site))}
    scores = {person: claim - THRESHOLDS.claim_a_metre * person.distance for person, claim in claims.items()}
    if partner:
        claim = SHOWS_AN_OBJECT if partner.is_turning_to_an_object else WATCHES + partner.has_been_answered
        switching = THRESHOLDS.switching * 0.5 ** (faced_for / THRESHOLDS.switching_halves)
        scores[partner] = claim + switching - THRESHOLDS.claim_a_metre * partner.distance
    return max(scores, key=scores.__getitem__, default=None)


def worth_watching(people: list[Person], t: float, site: Site) -> Person | None:
    """The nearest who may be about to take part."""

    def may_take_part(person: Person) -> bool:
        is_there = t - person.seen < THRESHOLDS.longest_gap and person.missing_for < THRESHOLDS.moment
        target, is_new = person.look.target, person.stance.stood_for < THRESHOLDS.interesting_for
        return is_there and (is_new or target == ROBOT or (target != ELSEWHERE and _may_browse(person, site)))

    return min(filter(may_take_part, _near(people)), key=lambda person: person.distance, default=None)


def lingers(person: Person, site: Site) -> bool:
    """Whether they stand at the display without ever having taken part."""
    stays = person.stance.has_moved and person.stance.stood_for >= THRESHOLDS.lingering and not person.missing_for
    return stays and is_at_the_display(person, site) and not person.has_been_partner


def _claim(person: Person, t: float, site: Site) -> int:
    """Without eye contact, a look must last longer to count. One at the tablet, just below the face, will do."""
    if person.made_eye_contact and is_at_the_display(person, site):
        if person.shows_an_object(t, site.timing.dwell):
            return SHOWS_AN_OBJECT
    elif _may_browse(person, site) and person.shows_an_object(t, THRESHOLDS.patience):
        return SHOWS_AN_OBJECT
    reads = _may_browse(person, site) and person.look.held(t, THRESHOLDS.patience) == TABLET
    if person.stance.is_standing and (reads or person.look.held(t, THRESHOLDS.moment) == ROBOT):
        return WATCHES if person.has_been_partner else TAKES_PART
    return 0


def _may_browse(person: Person, site: Site) -> bool:
    return not site.require_eye_contact and is_at_the_display(person, site)


def _near(people: list[Person]) -> list[Person]:
    return [one for one in people if one.distance < THRESHOLDS.furthest_partner and not one.stance.is_scenery]
