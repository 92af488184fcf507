"""The state machine: from observations to where the head should go."""

import math

import numpy as np
from transitions import Machine

from pepper_app.attention.aim import Head, is_within, part_way, peek, with_company
from pepper_app.attention.audience import Audience
from pepper_app.attention.decision import Decision
from pepper_app.attention.observation import Glance, Observation
from pepper_app.attention.person import Person
from pepper_app.attention.search import Search
from pepper_app.attention.thresholds import THRESHOLDS, Thresholds
from pepper_app.attention.unlisted import SteadyLook
from pepper_app.kinematics import Joints, within_limits
from pepper_app.site.model import Object, Site
from pepper_app.states import State

# Each row is a state, the next state, and the condition for going there. The first row that holds is taken.
TRANSITIONS = (
    *((state, State.FOLLOWING_GAZE, "a_behaviour_asks") for state in State),
    *((state, State.FOLLOWING_GAZE, "a_tap_corrects") for state in State if state is not State.IDLE),
    (State.IDLE, State.MUTUAL_GAZE, "someone_holds_eye_contact"),
    (State.IDLE, State.MUTUAL_GAZE, "someone_studies_an_object"),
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
GLANCING = (State.FOLLOWING_GAZE, State.TARGET_REACHED)


class Attention:
    """Call `step` with each observation. The methods that TRANSITIONS names are its conditions."""

    state: State

    def __init__(self, site: Site, thresholds: Thresholds = THRESHOLDS) -> None:
        self.site, self._timing, self._thresholds = site, site.timing, thresholds
        self._audience, self._steady_look = Audience(site, thresholds), SteadyLook(site, thresholds)
        self._head = self._neutral = Joints().aim(site.visitor_eyes - [0, 0, thresholds.neutral_below_eyes])
        self._search = Search(site, self._neutral, thresholds)
        self._now = Observation(math.nan, Joints())
        self._entered = self._moved = self._expected = self._turn_began = 0.0
        self._misses = 0
        self._target: Object | None = None
        self._correction: Object | None = None  # from a tap, in this frame
        self._asked = False
        self._unlisted: tuple[float, ...] | None = None
        self._answered: Person | None = None  # whose look Pepper answered last
        self._machine = Machine(
            self, State, initial=State.IDLE, auto_transitions=False, after_state_change="_note_the_time"
        )
        for source, destination, condition in TRANSITIONS:
            self._machine.add_transition("advance", source, destination, conditions=condition)

    def step(self, observation: Observation) -> Decision:
        if self.state is State.MUTUAL_GAZE:
            self._partner.faced_for += observation.t - self._now.t
        self._now = observation
        self._audience.update(observation)
        self._listen()
        self._review_partner()
        self._machine.dispatch("advance")
        self._steer()
        return self._decision()

    def a_behaviour_asks(self) -> bool:
        return self._requested() is not None

    def a_tap_corrects(self) -> bool:
        return self._correction is not None

    def the_behaviour_lets_go(self) -> bool:
        return self._asked and self._now.request == Glance(None)

    def someone_holds_eye_contact(self) -> bool:
        return self._audience.suitor() is not None

    def someone_studies_an_object(self) -> bool:
        return self._audience.browser() is not None

    def gaze_dwells_on_a_new_object(self) -> bool:
        partner = self._audience.partner
        return self._now.follow and partner is not None and partner.shows_an_object(self._now.t, self._timing.dwell)

    def gaze_rests_on_an_unlisted_place(self) -> bool:
        return self._now.follow and self._steady_look.is_waiting(self._now.t, self._audience.partner)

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
        self._search.wait_at(self._now.t, self._head)

    def on_enter_MUTUAL_GAZE(self) -> None:
        self._attend_to(self._audience.partner or self._audience.browser() or self._audience.suitor())

    def on_enter_FOLLOWING_GAZE(self) -> None:
        self._target, self._asked = self._requested() or self._correction, self.a_behaviour_asks()
        if self._target is None and self.gaze_dwells_on_a_new_object():
            self._answered = partner = self._partner
            self._target = partner.dialogue.choose(self._now.t, partner.belief, self._now.joints).object
        self._unlisted = None if self._target else self._steady_look.answer(self._partner)
        self._move(self._now.joints.aim(np.array(self._target.position if self._target else self._unlisted)))
        if self._now.request and self._now.request.watching and self._audience.partner:
            self._move(part_way(self._now.joints, self._partner, self._head, self._thresholds))

    def on_enter_RETURN_TO_NEUTRAL(self) -> None:
        self._move(self._at_the_partner() if self._audience.partner else self._neutral)

    @property
    def _partner(self) -> Person:
        assert self._audience.partner is not None
        return self._audience.partner

    def _requested(self) -> Object | None:
        request = self._now.request
        if request and request.object and request.place:
            return Object(request.object, request.place)
        return self.site.find(request.object) if request and request.object else None

    def _note_the_time(self) -> None:
        self._entered = self._now.t

    def _move(self, head: Head) -> None:
        self._head, self._moved = head, self._now.t

    def _attend_to(self, person: Person | None) -> None:
        assert person
        if not person.has_been_partner:
            self._search.note_a_visitor(person.eyes)
        self._audience.partner, person.has_been_partner = person, True
        person.interested = self._expected = self._turn_began = self._now.t
        self._move(self._at_the_partner())

    def _listen(self) -> None:
        now, partner, self._correction = self._now, self._audience.partner, None
        if self._answered not in self._audience.people:
            self._answered = None
        if now.answer and self._answered and (before := self._answered.dialogue.choice):
            after = self._answered.dialogue.hear(now.t, now.answer)
            self._correction = after.object if after.object != before.object else None
        if now.known_point and partner and now.t - partner.look.until < self._thresholds.longest_blink:
            partner.looks_at(np.array(now.known_point), now.joints)

    def _review_partner(self) -> None:
        partner, t = self._audience.partner, self._now.t
        if partner is None:
            return
        # Pepper cannot see the partner during a glance, so they are only missed once the head is back.
        returned = self.state is State.RETURN_TO_NEUTRAL and (self.head_has_arrived() or self.move_timed_out())
        facing = self.state is State.MUTUAL_GAZE
        self._misses += 1
        if partner.seen == t or not (facing or returned):
            self._expected, self._misses = t, 0
        lost = t - self._expected >= self._timing.lost and self._misses > self._thresholds.least_misses
        is_free = facing and self._now.follow
        turned_away = is_free and partner.seen - partner.interested > self._timing.turned_away
        if is_free and (rival := self._audience.rival(t - self._turn_began)):
            self._attend_to(rival)
        elif lost or turned_away or partner.stance.is_scenery:
            self._audience.partner = None
            if self.state not in GLANCING:
                self._move(self._neutral)

    def _at_the_partner(self) -> Head:
        partner, joints = self._partner, self._now.joints
        if not self._now.follow:
            return joints.aim(partner.eyes)
        if (company := self._audience.company()) is not None:
            return with_company(joints, partner, company, self._thresholds)
        return self._peek() or joints.aim(partner.eyes)

    def _peek(self) -> Head | None:
        is_free = self.state is State.MUTUAL_GAZE and self._now.follow and not self.site.require_eye_contact
        may = is_free and self._audience.company() is None
        return peek(self._now.joints, self._partner, self.site.visitor_eyes, self._thresholds) if may else None

    def _steer(self) -> None:
        t, joints, thresholds = self._now.t, self._now.joints, self._thresholds
        if self.state is State.MUTUAL_GAZE:
            if not is_within(wanted := self._at_the_partner(), self._head, thresholds.slack):
                self._move(wanted)
        elif self.state is State.IDLE and (person := self._audience.worth_watching()):
            self._watch(person)
            self._search.wait_at(t, self._head)
        elif self.state is State.IDLE:
            self._head = self._search.goal(t, joints.head)

    def _watch(self, person: Person) -> None:
        """The head stops for anyone. It follows nobody who walks, and catches the eye of one who lingers."""
        joints, thresholds, stance = self._now.joints, self._thresholds, person.stance
        wanted, slack = joints.aim(person.eyes), thresholds.in_picture
        if stance.is_standing:
            slack = thresholds.slack if stance.stood_for >= thresholds.lingering_after else thresholds.for_company
        if not is_within(wanted, self._head, slack):
            stays = stance.is_walking or (not stance.is_standing and is_within(wanted, joints.head, slack))
            self._move(within_limits(*joints.head) if stays else wanted)

    def _speed(self) -> float:
        if self.state is State.IDLE:
            return self._search.speed
        if self._peek():
            return self._thresholds.peek_speed
        is_near = is_within(self._now.joints.head, self._head, self._thresholds.for_company)
        return (
            self._thresholds.follow_speed
            if self.state is State.MUTUAL_GAZE and is_near
            else self._thresholds.glance_speed
        )

    def _decision(self) -> Decision:
        t, audience, glancing = self._now.t, self._audience, self.state in GLANCING
        partner, facing = audience.partner, self.state is State.MUTUAL_GAZE
        held = partner.held(t, self._timing.dwell) if partner else None
        lingerer = audience.lingerer() if self.state is State.IDLE else None
        return Decision(
            self.state,
            self._head,
            self._speed(),
            target=self._target if glancing else None,
            asked=glancing and self._asked,
            people=tuple(person.presence for person in audience.people),
            partner=partner.id if partner else None,
            gaze=partner.belief.corrected if partner else None,
            belief=partner.belief.probabilities if partner else None,
            noticing=facing and partner is not None and partner.is_turning_to_an_object,
            attended=self.site.objects[held] if held is not None and held >= 0 else None,
            unlisted=self._unlisted if glancing else None,
            choice=self._answered.dialogue.choice if self._answered else None,
            lingering=lingerer.id if lingerer else None,
            held=held,
            look_began=partner.look.since if partner else None,
            known_looks=partner.known_looks if partner else 0,
        )


def diagram() -> str:
    """The states and their transitions, as a Mermaid diagram."""
    arrows = [f"    {source} --> {to}: {condition.replace('_', ' ')}" for source, to, condition in TRANSITIONS]
    return "\n".join(["stateDiagram-v2", f"    [*] --> {State.IDLE}", *arrows])
