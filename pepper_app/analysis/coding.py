"""A whole video, coded: who looked at what, their joint attention, and the totals."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from pepper_app.analysis.episodes import LONGEST_ABSENCE, Episode, Stretch
from pepper_app.analysis.joint import CAMERA, GAZE_ALTERNATION, MUTUAL_GAZE, SHARED_ATTENTION, Joint, joint_attention
from pepper_app.analysis.result import Result

USUAL_FPS = 30
LOOK, LED = "look", "led"
IN_WORDS = {
    LOOK: "looks by {person} at {target}: {episodes}, for {seconds:.1f} s of {seconds_seen:.1f} s",
    MUTUAL_GAZE: "mutual gaze of {person} and {partner}: {episodes}, for {seconds:.1f} s",
    SHARED_ATTENTION: "shared attention of {person} and {partner}: {episodes}, for {seconds:.1f} s",
    LED: "times that {person} led {partner}: {episodes}",
    GAZE_ALTERNATION: "gaze alternation by {person} between a thing and {partner}: {episodes}",
}

Span = tuple[float, float]


@dataclass(frozen=True)
class Total:
    measure: str
    person: str
    partner: str
    target: str  # empty for all of them together
    episodes: int
    seconds: float
    seconds_seen: float  # for which the measure could be taken: the person's face was found, or both of the pair's
    median_latency: float | None = None


@dataclass(frozen=True)
class Coding:
    source: str
    looks: list[Episode]
    seen: dict[str, list[Span]]  # when each person's face was found
    things: list[str]

    @cached_property
    def joint(self) -> list[Joint]:
        return joint_attention(self.looks, self.seen)

    @cached_property
    def totals(self) -> list[Total]:
        """What could have happened but did not has a total too, so that a missing row never stands for a zero."""
        found: dict[tuple[str, str, str, str], list[Episode | Joint]] = defaultdict(list)
        for look in self.looks:
            found[LOOK, look.person, "", look.target].append(look)
        for joint in self.joint:
            pair = sorted((joint.person, joint.partner)) if joint.measure == SHARED_ATTENTION else None
            person, partner = pair or (joint.person, joint.partner)
            for target in {"", joint.target}:
                found[joint.measure, person, partner, target].append(joint)
            if joint.leader:
                found[LED, joint.leader, joint.partner, ""].append(joint)
        together, seen = self._seen_together(), {name: _seconds(spans) for name, spans in self.seen.items()}
        totals = []
        for key in dict.fromkeys([*self._possible(together), *found]):
            measure, person, partner, _ = key
            latencies = [one.latency for one in found[key] if isinstance(one, Joint) and one.latency is not None]
            seconds = _seconds((one.begin, one.end) for one in found[key])
            basis = seen[person] if measure in (LOOK, GAZE_ALTERNATION) else together[person][partner]
            latency = median(latencies) if latencies else None
            totals.append(Total(*key, len(found[key]), seconds, basis, latency))
        order = [LOOK, MUTUAL_GAZE, SHARED_ATTENTION, LED, GAZE_ALTERNATION]
        return sorted(totals, key=lambda total: (order.index(total.measure), total.person, total.partner))

    def __str__(self) -> str:
        happened = [one for one in self.totals if one.episodes and (one.measure == LOOK or not one.target)]
        lines = [IN_WORDS[one.measure].format_map(vars(one)) for one in happened]
        return "\n  ".join([f"{self.source}:", *(lines or ["no looks"])])

    def _possible(self, together: dict[str, dict[str, float]]) -> Iterator[tuple[str, str, str, str]]:
        for person, partners in together.items():
            for target in (*self.things, *partners, CAMERA, "in_frame", "out_of_frame"):
                yield LOOK, person, "", target
            for partner in partners:
                yield from ((LED, person, partner, ""), (GAZE_ALTERNATION, person, partner, ""))
                if person < partner:
                    yield MUTUAL_GAZE, person, partner, ""
                    yield from ((SHARED_ATTENTION, person, partner, target) for target in ("", *self.things))

    def _seen_together(self) -> dict[str, dict[str, float]]:
        together: dict[str, dict[str, float]] = {name: defaultdict(float) for name in self.seen}
        in_view: list[tuple[float, str]] = []
        for (begin, end), name in sorted((span, name) for name, spans in self.seen.items() for span in spans):
            in_view = [(until, other) for until, other in in_view if until > begin]
            for until, other in in_view:
                together[other][name] = together[name][other] = together[name][other] + min(end, until) - begin
            in_view.append((end, name))
        return together


def _seconds(spans: Iterable[Span]) -> float:
    return sum(end - begin for begin, end in spans)


def code(results: Iterable[Result]) -> list[Coding]:
    """One coding for each video among the results."""
    codings: list[Coding] = []
    with closing(Coder(codings.append)) as coder:
        for result in results:
            coder.add(result)
    return codings


class Coder:
    """Takes results in order, and hands over a coding as each video ends. Pictures are passed over."""

    def __init__(self, *takers: Callable[[Coding], None]) -> None:
        self._takers = takers
        self._video: _VideoCoder | None = None

    def add(self, result: Result) -> None:
        if result.frame == 0:
            self.close()
        if result.t is not None:
            self._video = self._video or _VideoCoder(result.source)
            self._video.add(result, result.t)

    def close(self) -> None:
        video, self._video = self._video, None
        if video:
            coding = video.finish()
            for take in self._takers:
                take(coding)


class _VideoCoder:
    def __init__(self, source: str) -> None:
        self._source, self._step = source, 1 / USUAL_FPS
        self._latest: tuple[Result, float] | None = None  # it waits for the next, which says how long it lasted
        self._stretches: dict[str, Stretch] = {}
        self._looks: list[Episode] = []
        self._seen: dict[str, list[Span]] = defaultdict(list)
        self._things: dict[str, None] = {}

    def add(self, result: Result, t: float) -> None:
        if self._latest:
            self._step = t - self._latest[1]
            self._weigh(*self._latest)
        self._latest = result, t
        self._close([name for name, stretch in self._stretches.items() if t - stretch.span[1] > LONGEST_ABSENCE])

    def finish(self) -> Coding:
        if self._latest:
            self._weigh(*self._latest)
        self._close(list(self._stretches))
        looks = sorted(self._looks, key=lambda look: (look.begin, look.track))
        return Coding(self._source, looks, dict(self._seen), list(self._things))

    def _weigh(self, result: Result, t: float) -> None:
        self._things |= dict.fromkeys(result.things)
        for seat in result.regions.people if result.regions else ():
            self._seen.setdefault(seat.name, [])
        for head, where in result.looks:
            if face := head.face:
                if (name := result.names[face.track]) not in self._stretches:
                    self._stretches[name] = Stretch(name)
                self._stretches[name].add(result.frame, t, t + self._step, face, where, result.chances[face.track])

    def _close(self, names: Sequence[str]) -> None:
        for name in names:
            stretch = self._stretches.pop(name)
            self._looks += stretch.episodes()
            self._seen[name].append(stretch.span)
