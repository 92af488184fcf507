"""Each visit from its greeting to its goodbye: what people do becomes topics, answers and triggers."""

from collections import Counter

from pepper_app.attention.audience import lingers
from pepper_app.attention.decision import Decision
from pepper_app.attention.person import Person
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.commands import Recognised
from pepper_app.interaction.events import Certainty, Gestured, Heard, TabletTapped
from pepper_app.interaction.hearing import Hearing, sayable
from pepper_app.interaction.inputs import Tapped
from pepper_app.interaction.memory import Visit, VisitEnded
from pepper_app.interaction.player import Cue, Player
from pepper_app.interaction.stage import Stage
from pepper_app.interaction.tablet import READ_FOR
from pepper_app.interaction.topics import Topics
from pepper_app.site.behaviour import Trigger
from pepper_app.site.model import Site
from pepper_app.states import State


class Conversation:
    def __init__(self, stage: Stage, site: Site, seed: int) -> None:
        self._stage, self._attention = stage, stage.attention
        self.player, self.hearing = Player(stage, site, seed), Hearing(stage, site)
        self.topics = Topics(self.player)
        self.counts = Counter(visits=0, eye_contacts=0, looks=0, taps=0)
        self._visits: dict[Person, Visit] = {}
        self._met_eyes: set[Person] = set()
        self._nobody, self._frame = Visit(None), 0.0
        self._partner: Person | None = None
        self._speaker: tuple[str, Person | None, float] | None = None  # a language, who chose it, and when

    @property
    def visit(self) -> Visit:
        return self._visit_of(self._attention.partner)

    def use(self, before: Site) -> None:
        """After a change of the site or of the language. Visits go on, and so does what Pepper is saying."""
        site = self._attention.site
        if site.objects != before.objects:
            self.topics.close()
            for topic in (topic for visit in self._visits.values() for topic in visit.topics):
                topic.belief = None
        if self._speaker and self._speaker[0] in site.languages:
            site = site.in_language(self._speaker[0])
        self.player.site = site
        self.hearing.use(site)

    def choose_language(self, language: str | None) -> None:
        """It lasts for the visit of whoever chose it."""
        self._speaker = (language, self._at_the_tablet(), self._stage.t) if language else None
        self.use(self._attention.site)
        if language and (visit := self.visit).person:
            self.player.cancel()
            visit.told.clear()

    def on_frame(self) -> None:
        attention, t = self._attention, self._attention.now.t
        partner, people, topic = attention.partner, attention.roster.people, self.topics.open
        is_someone_there = partner or any(
            one.has_stood and not one.stance.is_scenery and one.seen == t for one in people
        )
        self.player.alone_for = (
            0 if is_someone_there else self.player.alone_for + (t - self._frame) * (not attention.decision.target)
        )
        self._frame = t
        if partner and attention.chosen:
            self.counts["looks"] += 1
            self.topics.on_look(self.visit, attention.chosen)
        elif partner and partner.gesture and partner.seen == t:
            self._stage.emit(Gestured(t, partner.gesture, partner.id))
            if topic and topic.visit.person is partner and partner.gesture == "shake":
                self.topics.on_no(topic)
            elif topic and topic.visit.person is partner and topic.certainty is Certainty.QUESTION:
                self.topics.on_yes(topic)  # people also nod along to what they only hear
        for person in people:
            visit = self._visit_of(person)
            if (
                attention.state is State.IDLE
                and not visit.was_invited
                and person.seen == t
                and lingers(person, attention.site)
            ):
                visit.was_invited = True
                self.player.trigger(Cue(visit, is_personal=False), Trigger("visitor", "lingers"))
            if person.made_eye_contact and person.stance.has_moved and person not in self._met_eyes:
                self._met_eyes.add(person)
                self.counts["eye_contacts"] += 1

    def on_state(self, decision: Decision) -> None:
        """A glance that one behaviour asked for sets off no other."""
        if not decision.asked:
            cue = Cue(
                self.visit, decision.target.name if decision.target else None, is_personal=decision.partner is not None
            )
            self.player.trigger(cue, Trigger("state", decision.state))

    def on_tap(self, tap: Tapped) -> None:
        player, t, person = self.player, self._stage.t, self._at_the_tablet()
        topics = (topic for visit in self._visits.values() for topic in visit.topics)
        topic = next((one for one in topics if one.number == tap.topic and one.belief), None)
        visit = self._visit_of(person)
        if tap.by_a_visitor and (tap.tile or tap.product):
            self._stage.emit(TabletTapped(t, tap.tile, tap.product))
            self.counts["taps"] += 1
            visit.taps += 1
        behaviour = next((one for one in player.site.behaviours if one.name == tap.tile), None)
        if behaviour:
            player.start(behaviour, Cue(visit, tap.product, tapped=tap.by_a_visitor, is_personal=False))
        elif topic and tap.product in player.site.products:
            player.tablet.tap(t, tap.product, topic.visit.person)
            self.topics.on_name(topic.visit, str(tap.product), topic, was_tapped=True)
        elif not tap.tile:
            self.topics.close()
            player.cancel()
            player.tablet.tap(t, tap.product, person)

    def on_recognised(self, result: Recognised) -> None:
        if not (understood := self.hearing.understand(result)):
            return
        phrase, (kind, cue), topic = understood
        self._stage.emit(Heard(self._stage.t, phrase))
        if not self.player.is_allowed:
            return
        if kind == "object" and cue in self.player.site.products:
            self.topics.on_name(self.visit, str(cue), topic)
        elif cue == "stop":
            self.topics.close()
            self.player.cancel(gently=False)
        elif kind == "answer" and topic:
            self.topics.on_yes(topic) if cue == "yes" else self.topics.on_no(topic, to_all=cue == "neither")
        product = self.player.tablet.screen.product or (topic.product if topic else None)
        listening = (one.trigger for one in self.player.site.behaviours if isinstance(one.trigger.cue, tuple))
        if triggers := [one for one in listening if phrase in map(sayable, one.cue)]:  # type: ignore[arg-type]
            if kind == "heard" and topic and topic.certainty is Certainty.QUESTION and not topic.is_a_group:
                self.topics.on_yes(topic)  # to ask what it costs is to accept it
            self.player.trigger(
                Cue(self.visit, product, topic if topic and topic.product == product else None), *triggers
            )

    def advance(self, is_paused: bool) -> None:
        attention, player, t = self._attention, self.player, self._stage.t
        if (left := self._partner) and not attention.partner:
            self._part_with(left)
        self._partner = attention.partner
        for person in [person for person in self._visits if person not in attention.roster.people]:
            self._end_the_visit(person)
        if (
            self._speaker
            and self._speaker[1] not in self._visits
            and (self._speaker[1] or t > self._speaker[2] + READ_FOR)
        ):
            self.choose_language(None)
        player.advance(self.visit)
        self.topics.advance()
        player.advance(self.visit)
        topic = self.topics.open
        attention.keeps_its_partner = bool(topic and topic.certainty is Certainty.QUESTION)
        self.hearing.listen(not is_paused and bool(attention.partner or topic or player.tablet.screen.product), topic)

    def _part_with(self, person: Person) -> None:
        """Someone who reads the tablet has their face down, where Pepper may lose it, so they get no goodbye."""
        player, visit = self.player, self._visit_of(person)
        self._nobody = Visit(None)
        if all(cue.is_personal for cue in player.cues):
            player.cancel()
            player.tablet.clear()
        if visit.told and (person.missing_for or person.stance.is_walking) and not player.tablet.is_read_by(person):
            player.trigger(Cue(visit, is_personal=False), Trigger("visitor", "leaves"))

    def _end_the_visit(self, person: Person) -> None:
        visit = self._visits.pop(person)
        self._met_eyes.discard(person)
        is_no_flicker = person.seen - person.came >= THRESHOLDS.moment / 3
        if (person.stance.seems_alive and is_no_flicker) or visit.taps or visit.topics[1:]:
            self.counts["visits"] += 1
            skus = {name: product.sku for name, product in self._attention.site.products.items() if product.sku}
            self._stage.emit(VisitEnded(self._stage.t, visit, skus))

    def _visit_of(self, person: Person | None) -> Visit:
        return self._visits.setdefault(person, Visit(person)) if person else self._nobody

    def _at_the_tablet(self) -> Person | None:
        people = [one for one in self._attention.roster.people if one.has_stood and not one.stance.is_scenery]
        return min(people, key=lambda one: (one.missing_for > THRESHOLDS.patience, one.distance), default=None)
