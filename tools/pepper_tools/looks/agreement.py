"""How well the codings of some videos agree with the truth about them."""

from collections import Counter
from collections.abc import Iterable
from statistics import median

import numpy as np

from pepper_app.analysis.coding import Coding
from pepper_app.analysis.joint import GAZE_ALTERNATION, MUTUAL_GAZE, SHARED_ATTENTION, Joint

STEP = 0.1  # seconds between the moments that are compared
MEASURES = (MUTUAL_GAZE, SHARED_ATTENTION, GAZE_ALTERNATION)


def agreement(videos: Iterable[tuple[Coding, Coding]]) -> dict[str, float | None]:
    """Each video gives its truth, and then its coding."""
    counts: Counter[str] = Counter()
    latency_errors = []
    for truth, coded in videos:
        _count_moments(truth, coded, counts)
        counts.update(f"true {joint.measure}" for joint in truth.joint)
        counts.update(f"coded {joint.measure}" for joint in coded.joint)
        for true, found in _matched(truth.joint, coded.joint):
            counts[f"matched {true.measure}"] += 1
            if true.leader and found.leader:
                counts.update({"leaders": 1, "right leaders": int(true.leader == found.leader)})
            if true.leader == found.leader and true.latency and found.latency:
                latency_errors.append(abs(true.latency - found.latency))

    def share(part: str, whole: str) -> float | None:
        return counts[part] / counts[whole] if counts[whole] else None

    figures = {"face_found": share("seen", "moments"), "target_right": share("right", "moments")}
    figures["named_right"] = share("named right", "named")
    for measure in MEASURES:
        figures[f"{measure}_episodes"] = counts[f"true {measure}"]
        figures[f"{measure}_found"] = share(f"matched {measure}", f"true {measure}")
        figures[f"{measure}_true"] = share(f"matched {measure}", f"coded {measure}")
    return figures | {
        "leader_right": share("right leaders", "leaders"),
        "latency_error": median(latency_errors) if latency_errors else None,
    }


def _count_moments(truth: Coding, coded: Coding, counts: Counter[str]) -> None:
    for person, ((_, seconds),) in truth.seen.items():
        for t in np.arange(STEP / 2, seconds, STEP):
            true, said = (_target(coding, person, t) for coding in (truth, coded))
            seen = any(begin <= t < end for begin, end in coded.seen.get(person, []))
            right = seen and said == true
            moment = {"moments": True, "seen": seen, "right": right, "named": said, "named right": said and right}
            counts.update(name for name, holds in moment.items() if holds)


def _target(coding: Coding, person: str, t: float) -> str | None:
    looks = (look for look in coding.looks if look.person == person and look.begin <= t < look.end)
    return next((look.target for look in looks if look.is_named), None)


def _matched(truth: list[Joint], coded: list[Joint]) -> Iterable[tuple[Joint, Joint]]:
    """One to one: episodes of the same measure, people and target that overlap in time."""

    def kind(joint: Joint) -> tuple[object, ...]:
        who = (joint.person, joint.partner)
        return joint.measure, joint.target, who if joint.measure == GAZE_ALTERNATION else sorted(who)

    free = list(coded)
    for true in truth:
        for found in free:
            if kind(found) == kind(true) and found.begin < true.end and true.begin < found.end:
                free.remove(found)
                yield true, found
                break
