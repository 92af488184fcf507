"""Joint attention, from each person's episodes of looking. docs/joint-attention.md has the definitions."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from pepper_app.analysis.episodes import Episode

MUTUAL_GAZE, SHARED_ATTENTION, GAZE_ALTERNATION = "mutual_gaze", "shared_attention", "gaze_alternation"
CAMERA = "robot"
LEAST_OVERLAP = 0.2  # seconds; one look that ends as another begins can seem to overlap it by a frame or two
LONGEST_SHIFT = 1.0  # from the end of one look to the start of the next
LONGEST_GLANCE = 3.0  # away, for someone who then looks back


@dataclass(frozen=True)
class Joint:
    measure: str
    begin: float
    end: float
    person: str  # in shared attention, the one who looked first
    partner: str
    target: str = ""
    leader: str = ""
    latency: float | None = None
    shifts: int | None = None


def joint_attention(looks: Iterable[Episode], people: Collection[str]) -> list[Joint]:
    by_person: dict[str, list[Episode]] = defaultdict(list)
    for look in sorted(looks, key=lambda look: look.begin):
        if look.is_named:
            by_person[look.person].append(look)
    found = [*_mutual(by_person), *_shared(by_person)]
    for own in by_person.values():
        found += _alternation(own, {*people, CAMERA})
    return sorted(found, key=lambda joint: (joint.begin, joint.measure, joint.person))


def _mutual(by_person: dict[str, list[Episode]]) -> Iterator[Joint]:
    for person, own in by_person.items():
        for look in own:
            for other in _during(look, by_person.get(look.target, []) if person < look.target else []):
                if other.target == person:
                    yield Joint(MUTUAL_GAZE, *_overlap(look, other), person, other.person)


def _shared(by_person: dict[str, list[Episode]]) -> Iterator[Joint]:
    """A pair has a leader when they first come to share a thing, and not again when one looks back from a glance."""
    onsets = {look: onset for own in by_person.values() for look, onset in _onsets(own)}
    going_on: dict[str, list[Episode]] = defaultdict(list)
    shared: set[tuple[Episode, str]] = set()
    for look in sorted(onsets, key=lambda look: look.begin):
        if look.target == CAMERA:
            continue
        others = [other for other in going_on[look.target] if other.end > look.begin]
        going_on[look.target] = [*others, look]
        for other in (other for other in others if _overlap_enough(look, other)):
            first, second = sorted((onsets[other], onsets[look]), key=lambda onset: onset.begin)
            sides = {(first, second.person), (second, first.person)}
            led = shared.isdisjoint(sides) and second.onset_seen and second.begin > first.begin
            shared |= sides
            yield Joint(
                *(SHARED_ATTENTION, *_overlap(look, other), first.person, second.person, look.target),
                leader=first.person if led else "",
                latency=second.begin - first.begin if led and first.onset_seen else None,
            )


def _onsets(own: list[Episode]) -> Iterator[tuple[Episode, Episode]]:
    """Each look, and the one with which the person began to attend to its target. A glance away does not end that."""
    latest: dict[str, tuple[Episode, Episode]] = {}
    for look in own:
        before, onset = latest.get(look.target, (None, look))
        latest[look.target] = look, onset if before and look.begin - before.end <= LONGEST_GLANCE else look
        yield latest[look.target]


def _alternation(own: list[Episode], people: set[str]) -> Iterator[Joint]:
    """It is made of turning points: looks that come between two at one other target."""

    def turns_between(index: int) -> tuple[str, str] | None:
        before, look, after = own[index - 1 : index + 2]
        quick = max(look.begin - before.end, after.begin - look.end) <= LONGEST_SHIFT
        if not (quick and before.target == after.target and look.end - look.begin <= LONGEST_GLANCE):
            return None
        thing, partner = sorted((look.target, before.target), key=people.__contains__)
        return (partner, thing) if partner in people and thing not in people else None

    for between, run in groupby(range(1, len(own) - 1), turns_between):
        if between:
            turns = [own[index] for index in run]
            yield Joint(GAZE_ALTERNATION, turns[0].begin, turns[-1].end, own[0].person, *between, shifts=len(turns) + 1)


def _during(look: Episode, theirs: Sequence[Episode]) -> Iterator[Episode]:
    """Of one person's looks, in order."""
    start = bisect_right(theirs, look.begin, key=lambda other: other.end)
    stop = bisect_left(theirs, look.end, key=lambda other: other.begin)
    return (other for other in theirs[start:stop] if _overlap_enough(look, other))


def _overlap(one: Episode, other: Episode) -> tuple[float, float]:
    return max(one.begin, other.begin), min(one.end, other.end)


def _overlap_enough(one: Episode, other: Episode) -> bool:
    begin, end = _overlap(one, other)
    return round(end - begin, 3) >= LEAST_OVERLAP
