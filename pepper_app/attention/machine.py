"""The state machine: from observations to where the head should go."""

import math
from dataclasses import replace

import numpy as np
from transitions import Machine

from pepper_app.attention.aim import Aim
from pepper_app.attention.audience import choose_partner, is_at_the_display, worth_watching
from pepper_app.attention.belief import ELSEWHERE
from pepper_app.attention.decision import Decision
from pepper_app.attention.look import Look
from pepper_app.attention.observation import Gaze, Observation
from pepper_app.attention.person import Person
from pepper_app.attention.roster import Roster
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.commands import Glance
from pepper_app.geometry import length, point_at_height
from pepper_app.kinematics import Joints, within_limits
from pepper_app.site.model import Object, Site
from pepper_app.states import State

# Each row is a state, the next state, and the condition for going there. The first row that holds is taken.
TRANSITIONS = (
    *((state, State.FOLLOWING_GAZE, "an_action_or_an_answer_asks") for state in State),
    (State.IDLE, State.MUTUAL_GAZE, "someone_takes_part"),
    (State.MUTUAL_GAZE, State.FOLLOWING_GAZE, "gaze_dwells_on_a_new_object"),
    (State.MUTUAL_GAZE, State.FOLLOWING_GAZE, "gaze_rests_on_an_unlisted_place"),
    (State.MUTUAL_GAZE, State.RETURN_TO_NEUTRAL, "partner_is_gone"),
    (State.FOLLOWING_GAZE, State.FOLLOWING_GAZE, "they_change_their_mind"),
    (State.FOLLOWING_GAZE, State.RETURN_TO_NEUTRAL, "the_action_lets_go"),
    (State.FOLLOWING_GAZE, State.TARGET_REACHED, "head_has_arrived"),
    (State.FOLLOWING_GAZE, State.RETURN_TO_NEUTRAL, "move_timed_out"),
    (State.TARGET_REACHED, State.RETURN_TO_NEUTRAL, "glance_is_over"),
    (State.RETURN_TO_NEUTRAL, State.MUTUAL_GAZE, "partner_is_seen_again"),
    (State.RETURN_TO_NEUTRAL, State.IDLE, "alone_at_neutral"),
)
GLANCING = (State.FOLLOWING_GAZE, State.TARGET_REACHED)


class Attention:
    """Call `see` with each observation. The methods that TRANSITIONS names are its conditions.

    A glance starts slowly, so that the pictures stay sharp until the look is sure to be meant. Then it is `chosen`.
    """

    state: State

    def __init__(self, site: Site) -> None:
        self.site, self.roster, self._aim = site, Roster(), Aim(site)
        self.now = Observation(0, Joints())
        self.follows = True  # if not, Pepper keeps facing its partner, whatever they or others look at
        self.keeps_its_partner = False  # while they are being asked something
        self.partner: Person | None = None
        self.chosen: Look | None = None  # in the latest frame
        self._request: Glance | None = None
        self._target: Object | None = None
        self._unlisted: tuple[float, ...] | None = None
        self._weighing: Look | None = None
        self._asked = self._let_go = False
        self._entered = self._faced_since = 0.0
        self._machine = Machine(self, State, initial=State.IDLE, auto_transitions=False, after_state_change="_entering")
        for source, destination, condition in TRANSITIONS:
            self._machine.add_transition("advance", source, destination, conditions=condition)

    def see(self, observation: Observation) -> None:
        self.now, self.chosen = observation, None
        self.roster.update(observation, self.site)
        self._review_partner()
        self._machine.dispatch("advance")
        self._steer()

    def see_from_aside(self, t: float, gaze: Gaze) -> None:
        """A second camera's reading stands in while the partner is out of Pepper's own picture."""
        partner = self.partner
        if partner and partner.track not in self.now.in_view and t > partner.seen:
            partner.read(t, replace(gaze, track=partner.track, eyes=partner.eyes), self.now.joints)

    def glance(self, t: float, request: Glance | None) -> None:
        """Turns to that place at once. None ends a glance that was asked for."""
        self._request, self._let_go = request, request is None
        if request or (self._asked and self.state in GLANCING):
            self.now = replace(self.now, t=max(t, self.now.t), people=())
            self._machine.dispatch("advance")

    def pause(self, t: float) -> None:
        """Pepper looks at nobody, and remembers people as it would if its head were turned."""
        self.state, self.partner, self.chosen, self._weighing = State.IDLE, None, None, None
        self.roster.forget(t)

    def use(self, site: Site) -> None:
        before, self.site = self.site, site
        if site.visitor != before.visitor:
            self._aim, goal = Aim(site), self._aim.goal
            self._aim.go(self.now.t, goal)
        if (site.objects, site.timing) != (before.objects, before.timing):
            for person in self.roster.people:
                person.use(site, self.now.joints)
            self._weighing = None

    def an_action_or_an_answer_asks(self) -> bool:
        return self._request is not None

    def the_action_lets_go(self) -> bool:
        return self._asked and self._let_go

    def someone_takes_part(self) -> bool:
        return self._best_claim() is not None

    def gaze_dwells_on_a_new_object(self) -> bool:
        return bool(self.follows and self.partner and self.partner.shows_an_object(self.now.t, self.site.timing.dwell))

    def they_change_their_mind(self) -> bool:
        if not (self._weighing and self.partner and self.gaze_dwells_on_a_new_object()):
            return False
        self._weighing = self.partner.look
        return self.site.objects[self._weighing.belief.ranking[0]] != self._target

    def gaze_rests_on_an_unlisted_place(self) -> bool:
        look = self.partner.look if self.partner and self.follows and self.site.follow_unlisted else None
        return bool(look and not look.answered and look.held(self.now.t, THRESHOLDS.patience) == ELSEWHERE)

    def partner_is_gone(self) -> bool:
        return self.partner is None

    def head_has_arrived(self) -> bool:
        return not self._weighing and self._aim.has_arrived(self.now)

    def move_timed_out(self) -> bool:
        return not self._weighing and self._aim.has_timed_out(self.now)

    def glance_is_over(self) -> bool:
        seconds = min(math.inf if self._asked else self.site.timing.glance, THRESHOLDS.longest_glance)
        return self.the_action_lets_go() or self.now.t - self._entered >= seconds

    def partner_is_seen_again(self) -> bool:
        return any(self.partner and gaze.track == self.partner.track for gaze in self.now.people)

    def alone_at_neutral(self) -> bool:
        return self.partner_is_gone() and (self.head_has_arrived() or self.move_timed_out())

    def on_enter_MUTUAL_GAZE(self) -> None:
        self._attend_to(self.partner or self._best_claim())

    def on_enter_FOLLOWING_GAZE(self) -> None:
        request, partner, joints = self._request, self.partner, self.now.joints
        self._request = self._weighing = self._target = self._unlisted = None
        self._asked, self._let_go, speed = bool(request and request.asked), False, THRESHOLDS.fast
        if request:
            self._target, speed = Object(request.name, request.place), request.speed or speed
        elif partner and self.gaze_dwells_on_a_new_object():
            self._weighing, speed = partner.look, THRESHOLDS.slow
            self._target = self.site.objects[partner.look.belief.ranking[0]]
        elif partner:
            partner.look.answered, self._unlisted = True, self._place_of(partner.look)
        goal = np.array(joints.aim(np.array(self._target.position if self._target else self._unlisted)))
        if request and request.watching and partner:  # only as far as still shows their face
            face = np.array(joints.aim(partner.eyes))
            goal = face + (goal - face) / max(1, *abs(goal - face) / (THRESHOLDS.aside[0], 0.2))
        self._aim.go(self.now.t, within_limits(*goal), speed)

    def on_enter_RETURN_TO_NEUTRAL(self) -> None:
        joints = self.now.joints
        self._aim.go(self.now.t, joints.aim(self.partner.eyes) if self.partner else self._aim.neutral(joints))

    def _entering(self) -> None:
        self._entered = self.now.t

    def _place_of(self, look: Look) -> tuple[float, ...]:
        """Where the ray meets the table, or else a metre along it."""
        gaze, height = look.belief.corrected, self.site.table_height
        place = None if height is None else point_at_height(gaze.eyes, gaze.ray, height)
        if place is None or length(place - gaze.eyes) > THRESHOLDS.unlisted_furthest_on_a_table:
            place = gaze.eyes + gaze.ray
        return tuple(np.round(place, 2).tolist())

    def _best_claim(self) -> Person | None:
        return choose_partner(self.roster.people, self.partner, self.now.t - self._faced_since, self.now.t, self.site)

    def _attend_to(self, person: Person | None) -> None:
        assert person
        if not person.has_been_partner:
            self._aim.meet(person)
        self.partner, person.has_been_partner = person, True
        person.interested = self._faced_since = self.now.t
        if not self._aim.has_arrived(self.now):
            self._aim.go(self.now.t, self.now.joints.aim(person.eyes))

    def _review_partner(self) -> None:
        if (partner := self.partner) is None:
            return
        is_free, timing = self.state is State.MUTUAL_GAZE and self.follows, self.site.timing
        is_lost = partner.missing_for >= timing.lost - 1e-6 or partner not in self.roster.people
        has_turned_away = (
            is_free and partner.seen - partner.interested > timing.turned_away and not partner.look.answered
        )
        if is_lost or has_turned_away or partner.stance.is_scenery:
            self.partner = None
            if self.state not in GLANCING:
                self._aim.go(self.now.t, self._aim.neutral(self.now.joints))
        elif is_free and not self.keeps_its_partner and (best := self._best_claim()) is not partner:
            self._attend_to(best)

    def _steer(self) -> None:
        now, partner, people = self.now, self.partner, self.roster.people
        if self._weighing:
            look = partner.look if partner and partner.is_turning_to_an_object else None
            if not (look and now.t - look.since < THRESHOLDS.patience - 1e-6):
                self.chosen, self._weighing = self._weighing, None
                self.chosen.answered = True
                self._aim.go(now.t, self._aim.goal)
                if partner:
                    partner.has_been_answered = True
        elif self.state is State.IDLE:
            person = worth_watching(people, now.t, self.site)
            self._aim.steer(now, person, [], is_curious=person is None)
        elif self.state is State.MUTUAL_GAZE and partner:
            shares = self.follows and not self.keeps_its_partner
            company = [one for one in people if shares and one is not partner and self._is_company(one)]
            is_curious = shares and not (self.site.require_eye_contact or partner.has_been_answered)
            self._aim.steer(now, partner, company, is_curious)

    def _is_company(self, person: Person) -> bool:
        is_there = not person.stance.is_walking and person.missing_for < THRESHOLDS.patience
        return is_there and is_at_the_display(person, self.site) and not person.stance.is_scenery

    @property
    def decision(self) -> Decision:
        partner, glancing = self.partner, self.state in GLANCING
        return Decision(
            self.state,
            self._aim.goal,
            self._aim.speed,
            target=self._target if glancing else None,
            asked=glancing and self._asked,
            unlisted=self._unlisted if glancing else None,
            partner=partner.id if partner else None,
            gaze=partner.look.belief.corrected if partner else None,
            belief=partner.look.belief.probabilities if partner else None,
            noticing=bool(self.state is State.MUTUAL_GAZE and partner and partner.is_turning_to_an_object),
        )


def diagram() -> str:
    """The states and their transitions, as a Mermaid diagram."""
    arrows = [f"    {source} --> {to}: {condition.replace('_', ' ')}" for source, to, condition in TRANSITIONS]
    return "\n".join(["stateDiagram-v2", f"    [*] --> {State.IDLE}", *arrows])
