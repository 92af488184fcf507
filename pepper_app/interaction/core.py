"""The core takes one input at a time, and returns commands and events. It has no I/O, no lock and no clock."""

import math
from dataclasses import dataclass, replace
from typing import assert_never

from pepper_app.attention.decision import IDLE, Decision
from pepper_app.attention.machine import Attention
from pepper_app.attention.observation import Observation
from pepper_app.commands import Colour, Command, Finished, Message, Recognised, Screen, Started, Turn, VoiceDetected
from pepper_app.interaction import inputs
from pepper_app.interaction.conversation import Conversation
from pepper_app.interaction.events import Announcement, Event, FaultCleared, FaultFound, LookLanded, Shown, StateEntered
from pepper_app.interaction.orders import Orders
from pepper_app.interaction.player import Cue
from pepper_app.interaction.stage import Stage
from pepper_app.interaction.study import Study
from pepper_app.site.behaviour import Trigger
from pepper_app.site.model import Site
from pepper_app.states import State

EYE_COLOURS = {
    State.IDLE: 0xFFFFFF,
    State.MUTUAL_GAZE: 0x0060FF,
    State.FOLLOWING_GAZE: 0xFFA000,
    State.TARGET_REACHED: 0x00FF30,
    State.RETURN_TO_NEUTRAL: 0xA040FF,
}
NOTICING_COLOUR = 0x00FFFF
PAUSING_FAULTS = {"moved", "neck"}
LONGEST_HOLD = 180.0  # looking down at the display heats the neck


@dataclass(frozen=True)
class View:
    """All that other threads may know of the core. Each input makes a new one."""

    site: Site  # in the language of the visit
    decision: Decision
    eye_colour: int
    screen: Screen
    is_scripted: bool  # a script holds the tablet, so it takes no taps
    pauses: list[str]
    problems: dict[str, str]  # by fault
    held_head: tuple[float, float] | None
    plays_behaviours: bool
    is_listening: bool
    sessions: int
    waiting_orders: int
    look: LookLanded | None
    display_test: dict[str, object] | None
    counts: dict[str, int]


class Core:
    def __init__(self, site: Site, seed: int = 0) -> None:
        self.attention = Attention(site)
        self._stage = Stage(self.attention)
        self._conversation = Conversation(self._stage, site, seed)
        self._player = self._conversation.player
        self._orders, self._study = Orders(self._player), Study(self._stage)
        self._pauses: set[str] = set()
        self._problems: dict[str, str] = {}
        self._unreachable: dict[str, str] = {}  # by check
        self._held_head: tuple[float, float] | None = None
        self._held_until = math.inf
        self._told: Decision | None = None
        self._screen = Screen()
        self.view = self._view(IDLE)

    @property
    def due(self) -> float:
        """When a timed order needs a `Tick`, if nothing else has come by then."""
        return self._orders.due

    def step(self, t: float, given: inputs.Input) -> list[Command | Event]:
        stage = self._stage
        stage.t, stage.outputs = t, []
        self._take(given)
        if t > self._held_until or "neck" in self._problems:
            self._held_head = None
        pauses = self._reasons_to_pause()
        if pauses:
            self.attention.pause(t)
            self._conversation.topics.close()
        self._orders.advance(pauses)
        switches = self._orders.switches
        self.attention.follows, self._player.is_allowed = switches.follow, switches.behaviours and not pauses
        self._player.is_listening = self.attention.site.listen and "ears" not in self._problems
        if not self._player.is_allowed:
            self._player.cancel(gently=False)
        self._tell_of_the_state()
        self._conversation.advance(bool(pauses))
        stage.steer_the_head()
        decision = self._tell_of_the_state()

        self.view = view = self._view(replace(IDLE, head=self._held_head or IDLE.head) if pauses else decision)
        stage.command_the_parts(Turn(view.decision.head, view.decision.speed), Colour(view.eye_colour))
        if (screen := view.screen) != self._screen:
            self._screen = screen
            stage.emit(Shown(t, screen.product, screen.message, screen.others, screen.asking))
        is_studied = view.sessions or isinstance(given, inputs.Switched)
        return [one for one in stage.outputs if is_studied or not (isinstance(one, Announcement) and one.FOR_STUDIES)]

    def _take(self, given: inputs.Input) -> None:
        attention, conversation = self.attention, self._conversation
        match given:
            case Observation():
                if not self._reasons_to_pause():
                    attention.see(given)
                    self._tell_of_the_state()
                    conversation.on_frame()
                    self._tell_scripts(of_a_frame=True)
            case inputs.SeenFromAside(t, gaze):
                attention.see_from_aside(min(t, self._stage.t), gaze)
                self._tell_scripts(of_a_frame=False)
            case Started() | Finished():
                self._stage.on_report(given)
            case VoiceDetected(number):
                conversation.hearing.note_a_voice(number)
            case Recognised():
                conversation.on_recognised(given)
            case inputs.Tapped():
                if not self._stage.holding("tablet") or not given.by_a_visitor:
                    conversation.on_tap(given)
            case inputs.LanguageChosen(language):
                conversation.choose_language(language)
            case inputs.MessageRaised(key):
                self._player.trigger(Cue(conversation.visit, is_personal=False), Trigger("event", key))
            case inputs.SiteChanged(site):
                before = attention.site
                attention.use(site)
                conversation.use(before)
            case inputs.Paused(reason, paused):
                self._pauses = self._pauses | {reason} if paused else self._pauses - {reason}
            case inputs.HeadHeld(head):
                self._held_head, self._held_until = head, self._stage.t + LONGEST_HOLD
            case inputs.Checked():
                self._note(given)
            case inputs.Switched():
                self._orders.switch(given)
            case inputs.Ordered():
                self._orders.add(given)
            case inputs.EveryoneLeft():
                attention.pause(self._stage.t)
                self._player.started.clear()
                attention.roster.people = []
            case inputs.Tick():
                pass
            case _:
                assert_never(given)

    def _reasons_to_pause(self) -> list[str]:
        return sorted(
            self._pauses | (PAUSING_FAULTS & self._problems.keys()) | ({"set-up"} if self._held_head else set())
        )

    def _tell_scripts(self, of_a_frame: bool) -> None:
        wants_all = self._orders.switches.frames
        if self._orders.sessions:
            self._study.on_reading(wants_all)
        if wants_all and of_a_frame:
            self._study.tell_of_the_frame()

    def _note(self, checked: inputs.Checked) -> None:
        """A check that cannot reach NAOqi leaves its own fault as it was."""
        self._unreachable = {
            name: cause for name, cause in (self._unreachable | {checked.name: checked.unreachable}).items() if cause
        }
        found = {"naoqi": next(iter(self._unreachable.values()), None)}
        for name, problem in (found if checked.unreachable else found | {checked.name: checked.problem}).items():
            if problem and name not in self._problems:
                self._stage.emit(FaultFound(self._stage.t, name, problem))
            elif name in self._problems and not problem:
                self._stage.emit(FaultCleared(self._stage.t, name))
            self._problems = {key: text for key, text in (self._problems | {name: problem}).items() if text}

    def _tell_of_the_state(self) -> Decision:
        stage, decision, before = self._stage, self.attention.decision, self._told
        self._told = decision
        if before and not decision.is_news_after(before):
            if decision.partner not in (None, before.partner):  # a new partner is greeted too
                self._conversation.on_state(decision)
            return decision
        stage.emit(event := StateEntered.of(stage.t, decision))
        stage.emit(Command(Message.PART, 0, Message("PepperApp/State", event.state.value)))
        if event.state is State.TARGET_REACHED and event.object and not event.asked:
            stage.emit(Command(Message.PART, 0, Message("PepperApp/Target", event.object)))
        if event.state in (State.FOLLOWING_GAZE, State.RETURN_TO_NEUTRAL) and not event.asked:
            stage.note_a_turn(event.object)
        if not before or decision.state is not before.state:
            self._conversation.on_state(decision)
        return decision

    def _view(self, decision: Decision) -> View:
        orders, script = self._orders, self._stage.holding("tablet")
        colour = NOTICING_COLOUR if decision.noticing else EYE_COLOURS[decision.state]
        if (light := self._stage.holding("eyes")) and isinstance(light.wish, Colour) and light.owner:
            colour = light.wish.rgb
        if not (orders.switches.eye_colours or (light and light.owner and light.owner.IS_A_SCRIPT)):
            colour = EYE_COLOURS[State.IDLE]
        return View(
            self._player.site,
            decision,
            colour,
            script.wish if script and isinstance(script.wish, Screen) else self._player.tablet.screen,
            script is not None,
            self._reasons_to_pause(),
            self._problems,
            self._held_head,
            self._player.is_allowed,
            self._player.is_listening,
            len(orders.sessions),
            orders.waiting,
            self._study.current,
            next((one.progress for one in orders.running if one.progress), None),
            dict(self._conversation.counts),
        )
