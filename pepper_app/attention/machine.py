"""The state machine: from observations to where the head should go."""

import math

import numpy as np
from transitions import Machine

from pepper_app.attention.audience import Audience, Person
from pepper_app.attention.decision import Decision
from pepper_app.attention.observation import Glance, Observation
from pepper_app.attention.thresholds import THRESHOLDS, Thresholds
from pepper_app.attention.unlisted import SteadyLook
from pepper_app.geometry import Array, angle_between
from pepper_app.kinematics import Joints, within_limits
from pepper_app.site.model import Object, Site
from pepper_app.states import State

# Each row is a state, the next state, and the condition for going there. The first row that holds is taken.
TRANSITIONS = (
    *((state, State.FOLLOWING_GAZE, "a_behaviour_asks") for state in State),
    (State.IDLE, State.MUTUAL_GAZE, "someone_holds_eye_contact"),
    (State.MUTUAL_GAZE, State.FOLLOWING_GAZE, "gaze_dwells_on_a_new_object"),
    (State.MUTUAL_GAZE, State.FOLLOWING_GAZE, "gaze_rests_on_an_unlisted_place"),
    (State.MUTUAL_GAZE, State.RETURN_TO_NEUTRAL, "partner_is_gone"),
    (State.FOLLOWING_GAZE, State.RETURN_TO_NEUTRAL, "the_behaviour_lets_go"),
    (State.FOLLOWING_GAZE, State.TARGET_REACHED, "head_has_arrived"),
    (State.FOLLOWING_GAZE, State.RETURN_TO_NEUTRAL, "move_timed_out"),
    (State.TARGET_REACHED, State.RETURN_TO_NEUTRAL, "glance_is_over"),
    (State.RETURN_TO_NEUTRAL, State.MUTUAL_GAZE, "partner_is_seen_again"),
    (State.RETURN_TO_NEUTRAL, State.IDLE, "alone_at_neutral"),
)


class Attention:
    """Call `step` with each observation. The methods that TRANSITIONS names are its conditions."""

    state: State

    def __init__(self, site: Site, thresholds: Thresholds = THRESHOLDS) -> None:
        self.site, self._timing, self._thresholds = site, site.timing, thresholds
        self._audience = Audience(site, thresholds)
        self._neutral = Joints().aim(site.visitor_eyes - [0, 0, thresholds.neutral_below_eyes])
        self._head, self._searched = self._neutral, 0.0
        self._now = Observation(math.nan, Joints())
        self._entered = self._moved = self._expected = 0.0
        self._target: Object | None = None
        self._asked = False
        self._steady_look = SteadyLook(thresholds)
        self._unlisted: tuple[float, ...] | None = None
        # The last object glanced at and the ray that chose it, until the partner looks somewhere else.
        self._answered: tuple[int, Array] | None = None
        self._machine = Machine(
            self, State, initial=State.IDLE, auto_transitions=False, after_state_change="_note_the_time"
        )
        for source, destination, condition in TRANSITIONS:
            self._machine.add_transition("advance", source, destination, conditions=condition)

    def step(self, observation: Observation) -> Decision:
        elapsed = observation.t - self._now.t
        self._now = observation
        self._audience.update(observation)
        self._review_partner()
        if self.site.follow_unlisted:
            self._steady_look.update(observation.t, self._audience.partner)
        self._machine.dispatch("advance")
        self._steer(0 if math.isnan(elapsed) else elapsed)
        partner, glancing = self._audience.partner, self.state in (State.FOLLOWING_GAZE, State.TARGET_REACHED)
        held = partner.belief.held(observation.t, self._timing.dwell) if partner else None
        calm = self.state in (State.IDLE, State.MUTUAL_GAZE)
        return Decision(
            self.state,
            self._head,
            self._thresholds.follow_speed if calm else self._thresholds.glance_speed,
            target=self._target if glancing else None,
            asked=glancing and self._asked,
            present=tuple(p.id for p in self._audience.people.values() if p.seen == observation.t or p is partner),
            partner=partner.id if partner else None,
            gaze=partner.gaze if partner else None,
            belief=partner.belief.probabilities if partner else None,
            noticing=self.state is State.MUTUAL_GAZE and self._new_object(dwell=0) is not None,
            attended=self.site.objects[held] if held is not None and held >= 0 else None,
            unlisted=self._unlisted if glancing else None,
        )

    def a_behaviour_asks(self) -> bool:
        return self._requested() is not None

    def the_behaviour_lets_go(self) -> bool:
        return self._asked and self._now.request == Glance(None)

    def someone_holds_eye_contact(self) -> bool:
        return self._audience.nearest(self._now.t, making_eye_contact=True) is not None

    def gaze_dwells_on_a_new_object(self) -> bool:
        return self._new_object(self._timing.dwell) is not None

    def gaze_rests_on_an_unlisted_place(self) -> bool:
        return self._steady_look.is_waiting(self._now.t, self._audience.partner)

    def partner_is_gone(self) -> bool:
        return self._audience.partner is None

    def head_has_arrived(self) -> bool:
        return math.dist(self._now.joints.head, self._head) < self._thresholds.arrived

    def move_timed_out(self) -> bool:
        return self._now.t - self._moved > self._thresholds.move_timeout

    def glance_is_over(self) -> bool:
        longest = self._thresholds.longest_glance
        length = longest if self._asked else min(self._timing.glance, longest)
        return self.the_behaviour_lets_go() or self._now.t - self._entered >= length

    def partner_is_seen_again(self) -> bool:
        return self._audience.partner is not None and self._audience.partner.seen == self._now.t

    def alone_at_neutral(self) -> bool:
        return self.partner_is_gone() and (self.head_has_arrived() or self.move_timed_out())

    def on_enter_IDLE(self) -> None:
        self._searched = 0

    def on_enter_MUTUAL_GAZE(self) -> None:
        if self._audience.partner is None:
            self._audience.partner = self._audience.nearest(self._now.t, making_eye_contact=True)
            self._answered = None
        self._partner.interested = self._expected = self._now.t
        self._move(self._now.joints.aim(self._partner.gaze.eyes))

    def on_enter_FOLLOWING_GAZE(self) -> None:
        self._target, self._asked = self._requested(), self.a_behaviour_asks()
        if self._target is None and (chosen := self._new_object(self._timing.dwell)) is not None:
            self._target, self._answered = self.site.objects[chosen], (chosen, self._partner.gaze.ray)
        self._unlisted = None if self._target else self._steady_look.answer(self._partner, self.site)
        self._move(self._now.joints.aim(np.array(self._target.position if self._target else self._unlisted)))

    def on_enter_RETURN_TO_NEUTRAL(self) -> None:
        partner = self._audience.partner
        self._move(self._now.joints.aim(partner.gaze.eyes) if partner else self._neutral)

    @property
    def _partner(self) -> Person:
        assert self._audience.partner is not None
        return self._audience.partner

    def _requested(self) -> Object | None:
        request = self._now.request
        return self.site.find(request.object) if request and request.object else None

    def _note_the_time(self) -> None:
        self._entered = self._now.t

    def _move(self, head: tuple[float, float]) -> None:
        self._head, self._moved = head, self._now.t

    def _new_object(self, dwell: float) -> int | None:
        partner = self._audience.partner
        held = partner.belief.held(self._now.t, dwell) if partner else None
        return held if held is not None and held >= 0 and not self._is_the_answered_look(held) else None

    def _is_the_answered_look(self, held: int) -> bool:
        """Whether Pepper has answered this look. A still gaze may tip between two objects, and is still one look."""
        if self._answered is None:
            return False
        chosen, ray = self._answered
        return held == chosen or bool(angle_between(self._partner.gaze.ray, ray) < self._thresholds.same_look)

    def _review_partner(self) -> None:
        partner, t = self._audience.partner, self._now.t
        if partner is None:
            return
        # Pepper cannot see the partner during a glance, so they are only missed once the head is back.
        returned = self.state is State.RETURN_TO_NEUTRAL and (self.head_has_arrived() or self.move_timed_out())
        watching = self.state is State.MUTUAL_GAZE or returned
        if partner.seen == t or not watching:
            self._expected = t
        held = partner.belief.held(t, self._timing.dwell)
        if held is not None and held < 0 and not self._is_the_answered_look(held):
            self._answered = None
        turned_away = self.state is State.MUTUAL_GAZE and t - partner.interested > self._timing.turned_away
        if turned_away or t - self._expected >= self._timing.lost:
            self._audience.partner = None
            self._move(self._neutral)

    def _steer(self, elapsed: float) -> None:
        if self.state is State.MUTUAL_GAZE:
            self._keep_in_view(self._partner, slack=1)
        elif self.state is State.IDLE:
            if person := self._audience.nearest(self._now.t):
                self._keep_in_view(person, slack=2)
            else:
                self._searched += elapsed
                phase = 2 * math.pi * self._searched / self._thresholds.search_period
                yaw, pitch = self._neutral
                self._head = within_limits(
                    yaw + self._thresholds.search_yaw * math.sin(phase),
                    pitch + self._thresholds.search_pitch * math.sin(3 * phase),
                )

    def _keep_in_view(self, person: Person, slack: float) -> None:
        yaw, pitch = self._now.joints.aim(person.gaze.eyes)
        if (
            abs(yaw - self._head[0]) > slack * self._thresholds.slack_yaw
            or abs(pitch - self._head[1]) > slack * self._thresholds.slack_pitch
        ):
            self._move((yaw, pitch))


def diagram() -> str:
    """The states and their transitions, as a Mermaid diagram."""
    arrows = [f"    {source} --> {to}: {condition.replace('_', ' ')}" for source, to, condition in TRANSITIONS]
    return "\n".join(["stateDiagram-v2", f"    [*] --> {State.IDLE}", *arrows])
