"""Chooses which behaviour to play, and plays one at a time. A new one lets the last one's sentence finish."""

import math
import random
from dataclasses import dataclass, replace

from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.catalogue.product import Product
from pepper_app.commands import Place, Screen, Speech, Wish
from pepper_app.interaction.events import BehaviourProgressed, VisitorLed
from pepper_app.interaction.memory import Play, Topic, Visit
from pepper_app.interaction.stage import Failed, Performance, Stage
from pepper_app.interaction.tablet import Tablet
from pepper_app.site.actions import Show, Steps, Target
from pepper_app.site.behaviour import Behaviour, If, Repeat, Step, Trigger
from pepper_app.site.model import Site
from pepper_app.site.wording import Text, sentences
from pepper_app.states import State

REPLY_WITHIN = 4.0  # for a visitor to follow Pepper's lead, or to be seen during a tour
SET_OFF_BY_A_LOOK = ("state", "object", "unsure", "stock", "visitor")


@dataclass(frozen=True)
class Cue:
    """Whom and what a behaviour is for."""

    visit: Visit
    product: str | None = None
    topic: Topic | None = None
    other: str | None = None  # which the visitor compares it with
    group: str = ""
    tapped: bool = False  # by a visitor; if so, its `each` ends when nobody is left
    is_personal: bool = True  # it ends when its visitor leaves


class AudienceLeft(Exception):
    pass


class Player:
    def __init__(self, stage: Stage, site: Site, seed: int) -> None:
        self.stage, self.site, self.tablet = stage, site, Tablet()
        self.is_allowed, self.is_listening = True, False
        self.playing: Playing | None = None
        self.quiet_since = self.alone_for = 0.0
        self.turns = 0  # of `any`
        self._waiting: tuple[Behaviour, Cue] | None = None  # for an uninterrupted one to end
        self.started: dict[tuple[str, str | None], float] = {}
        self._chance = random.Random(seed)

    @property
    def cues(self) -> list[Cue]:
        """Of what is playing, or waiting to."""
        return [*([self.playing.cue] if self.playing else []), *([self._waiting[1]] if self._waiting else [])]

    def trigger(self, cue: Cue, *happened: Trigger) -> bool:
        """Starts the behaviour of highest priority that may start. Of equals, the one whose trigger is given first."""
        ready = [behaviour for behaviour in self.site.behaviours if behaviour.trigger in happened]
        ready.sort(key=lambda behaviour: (-behaviour.priority, happened.index(behaviour.trigger)))
        return any(self._start_in_turn(behaviour, cue) for behaviour in ready)

    def would_start(self, cue: Cue, happened: Trigger) -> bool:
        return any(one.trigger == happened and self._may_start(one, cue) for one in self.site.behaviours)

    def start(self, behaviour: Behaviour, cue: Cue) -> bool:
        """Replaces what is playing, unless that has a higher priority. Returns whether the behaviour started."""
        if not self._may_start(behaviour, cue):
            return False
        self.cancel()
        self.started[behaviour.name, cue.product], self.alone_for = self.stage.t, 0
        cue.visit.played.add((behaviour.name, cue.product))
        self.playing = Playing(self, behaviour, self._variant(behaviour, cue.visit), cue)
        self.playing.announce("started")
        return True

    def cancel(self, gently: bool = True) -> None:
        self._waiting = None
        self._end("cancelled")
        if not gently:
            self.stage.release(None)

    def advance(self, visit: Visit) -> None:
        """Plays on until the behaviour next has to wait."""
        t = self.stage.t
        if self.playing or self.stage.attention.state is not State.IDLE:
            self.quiet_since = t
        idle = (one.trigger for one in self.site.behaviours if one.trigger.kind == "idle")
        if due := [one for one in idle if isinstance(one.cue, float) and t - self.quiet_since >= one.cue]:
            self.trigger(Cue(visit, is_personal=False), *due)
        while playing := self.playing:
            try:
                next(playing.steps)
                break
            except StopIteration:
                self._end("finished")
            except AudienceLeft:
                self.cancel()
                self.tablet.clear()
            if waiting := self._waiting:
                self._waiting = None
                self.start(*waiting)
        self.tablet.advance(t, self.playing is not None)

    def _variant(self, behaviour: Behaviour, visit: Visit) -> str:
        if visit.variants.get(behaviour.name) not in behaviour.variants:
            visit.variants[behaviour.name] = list(behaviour.variants)[
                int(self._chance.random() * len(behaviour.variants))
            ]
        return visit.variants[behaviour.name]

    def _may_start(self, behaviour: Behaviour, cue: Cue) -> bool:
        return self.is_allowed and not (
            (behaviour.needs_product and cue.product not in self.site.products)
            or (self.playing and self.playing.behaviour.priority > behaviour.priority)
            or self.stage.t - self.started.get((behaviour.name, cue.product), -math.inf) < behaviour.cooldown
            or (behaviour.once_per_visit and (behaviour.name, cue.product) in cue.visit.played)
        )

    def _start_in_turn(self, behaviour: Behaviour, cue: Cue) -> bool:
        """What a look sets off waits for an uninterrupted behaviour, though its card is shown at once."""
        if not (self.playing and self.playing.behaviour.uninterrupted and behaviour.trigger.kind in SET_OFF_BY_A_LOOK):
            return self.start(behaviour, cue)
        if not self._may_start(behaviour, cue) or (self._waiting and self._waiting[0].priority > behaviour.priority):
            return False
        self._waiting, first = (behaviour, cue), behaviour.variants[self._variant(behaviour, cue.visit)][:1]
        if first and isinstance(first[0], Show) and isinstance(first[0].what, Target):
            self.tablet.show(self.stage.t, _card(cue, first[0].asking), cue.visit.person)
        return True

    def _end(self, status: str) -> None:
        if playing := self.playing:
            playing.announce(status)
            person = playing.cue.visit.person
            playing.play.heard_out = status == "finished" and not (person and person.missing_for > THRESHOLDS.patience)
            self.stage.release(playing, gently=True)
            self.playing = None


class Playing(Performance):
    IS_A_SCRIPT = False

    def __init__(self, player: Player, behaviour: Behaviour, variant: str, cue: Cue) -> None:
        super().__init__(player.stage)
        self._player, self._site, self.behaviour, self.cue = player, player.site, behaviour, cue
        self.play = Play(self.stage.t, behaviour.name, variant, cue.product)
        if variant or behaviour.trigger.kind == "object" or behaviour.trigger == ("unsure", "guess"):
            cue.visit.plays.append(self.play)
        self._has_spoken = False
        self.steps = self._play(behaviour.variants[variant])

    def announce(self, status: str, cause: str | None = None) -> None:
        play = self.play
        self.stage.emit(BehaviourProgressed(self.stage.t, play.behaviour, status, play.product, cause, play.variant))

    def do(self, wish: Wish) -> Steps:
        if isinstance(wish, Screen):
            self._player.tablet.show(self.stage.t, wish, self.cue.visit.person if self.cue.is_personal else None)
        else:
            yield from super().do(wish)

    def speak(self, text: Text, only_news: bool = False) -> Steps:
        for sentence, is_about_it in text.filled(lambda name: self._field(name, is_spoken=True)):
            told = sentence, self.cue.product if is_about_it else None
            if not (only_news and told in self.cue.visit.told):
                yield from self.until(lambda: not self.stage.speech, math.inf)
                yield from self.until(
                    lambda: self.stage.t > self.stage.listens_until, THRESHOLDS.lingering * self._has_spoken
                )
                self.cue.visit.told.add(told)
                self._has_spoken = True
                yield from self.do(Speech(sentence, text.language))

    def written(self, text: Text) -> str:
        return " ".join(sentence for sentence, _ in text.filled(lambda name: self._field(name, is_spoken=False)))

    def find(self, target: Target) -> tuple[str, Place] | None:
        return super().find(Target(target.name or self.cue.product))

    def card(self, target: Target, asking: bool) -> Screen:
        return _card(self.cue, asking)

    def _field(self, name: str, is_spoken: bool) -> str:
        """A column of the catalogue never stands in for one of our own fields, as it may hold an internal note."""
        cue, products = self.cue, self._site.products
        if not (product := products.get(cue.product or "")):
            return ""
        other = products.get(cue.other or "")
        runner_up = products.get(next(iter(_card(cue, asking=False).others), ""))

        def price(of: Product | None) -> str:
            return (is_spoken and of.spoken_price) or of.price if of else ""

        own = {
            "price": price(product),
            "summary": "".join(sentences(product.description)[:1]),
            "group": cue.group or product.group,
            "runner_up": runner_up.name if runner_up else "",
            "runner_up_price": price(runner_up),
            "other": other.name if other else "",
            "other_price": price(other),
            "cheaper": _cheaper(product, other) if other else "",
        }
        return own[name] if name in own else product.text_of(name)

    def _play(self, steps: tuple[Step, ...]) -> Steps:
        known: dict[str, bool] = {}  # branches in one list share one test of their condition
        for step in steps:
            if isinstance(step, Repeat):
                yield from self._repeat(step)
            elif isinstance(step, If):
                yield from self._test(step.condition, known)
                if known[step.condition] == step.holds:
                    yield from self._play(step.steps)
            else:
                try:
                    yield from step.run(self)
                except Failed as error:  # the rest can go on without one step
                    self.announce("skipped a step", str(error))

    def _repeat(self, step: Repeat) -> Steps:
        player, cue = self._player, self.cue
        names = [thing.name for thing in self._site.objects if self._site.products[thing.name].in_stock]
        if names and not step.each:
            player.turns += 1
            names = [names[(player.turns - 1) % len(names)]]
        for name in names:
            if cue.tapped and player.alone_for >= REPLY_WITHIN:
                raise AudienceLeft
            self.cue = replace(cue, product=name, topic=None)
            yield from self._play(step.steps)
            yield
        self.cue = cue

    def _test(self, condition: str, known: dict[str, bool]) -> Steps:
        attention, person = self.stage.attention, self.cue.visit.person

        def follows() -> bool:
            look = attention.partner.look if attention.partner else None
            held = look.held(attention.now.t, attention.site.timing.dwell) if look else None
            return held is not None and held >= 0 and attention.site.objects[held].name == self.cue.product

        if condition == "followed" and condition not in known:
            known[condition] = yield from self.until(follows, REPLY_WITHIN)
            self.stage.emit(VisitorLed(self.stage.t, self.cue.product, known[condition]))
        in_reach = bool(person and person.distance < THRESHOLDS.tablet_reach)
        now = {"listening": self._player.is_listening, "in_reach": in_reach, "silent": not self._has_spoken}
        known.setdefault(condition, now.get(condition, False))


def _cheaper(one: Product, other: Product) -> str:
    if not (one.amount and other.amount) or one.currency != other.currency or one.amount == other.amount:
        return ""
    return (one if one.amount < other.amount else other).name


def _card(cue: Cue, asking: bool) -> Screen:
    topic = cue.topic
    if not (topic and topic.product == cue.product and topic.offered[1:]):
        return Screen(cue.product)
    return Screen(cue.product, None, topic.offered[1:], asking, topic.number)
