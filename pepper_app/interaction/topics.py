"""What a look is taken to mean. Looks are evidence, and only a visitor's answer overrules them."""

from itertools import count

import numpy as np

from pepper_app.attention.look import Look
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.commands import Glance
from pepper_app.interaction.events import Certainty, ObjectChosen
from pepper_app.interaction.memory import Topic, Visit
from pepper_app.interaction.player import Cue, Player
from pepper_app.languages import LANGUAGES
from pepper_app.site.behaviour import Trigger
from pepper_app.translation import translate

MOST_OFFERED, MOST_REFUSALS = 6, 3
QUESTION, GUESS, GROUP, UNANSWERED, LOST = (
    Trigger("unsure", cue) for cue in ("question", "guess", "group", "unanswered", "lost")
)
RETURNS, COMPARES, KEEPS_LOOKING = (Trigger("visitor", cue) for cue in ("returns", "compares", "keeps looking"))


class Topics:
    """Opens a topic for each look, takes the answers to it, and has the player speak of each turn that it takes."""

    def __init__(self, player: Player) -> None:
        self._player, self._stage, self._attention = player, player.stage, player.stage.attention
        self._numbers = count(1)
        self.latest: Topic | None = None

    @property
    def open(self) -> Topic | None:
        """The one that a spoken answer or a gesture is about."""
        return self.latest if self.latest and self._stage.t <= self.latest.open_until else None

    def on_look(self, visit: Visit, look: Look) -> None:
        topic = self._begin(Topic(next(self._numbers), visit, look.since, (), Certainty.GUESS, look, look.belief))
        shares, earlier = self._weigh(topic), [one for one in visit.topics if one.certainty is not Certainty.WITHDRAWN]
        topic.first, is_known = topic.product, visit.has_heard_of(topic.product)
        visit.topics.append(topic)
        if shares[0] < THRESHOLDS.likely and not is_known:
            return self._ask(topic, shares)
        was_guessed = any(one.product == topic.product and one.certainty is Certainty.GUESS for one in earlier)
        self._settle(topic, Certainty.SURE if shares[0] >= THRESHOLDS.certain and not was_guessed else Certainty.GUESS)
        other = next((one.product for one in earlier[-1:] if is_known and one.product != topic.product), None)
        if other and (pair := frozenset((other, topic.product))) not in visit.compared:
            visit.compared.add(pair)
            return self._present(topic, COMPARES, RETURNS, other=other)
        return self._present(topic, *[RETURNS] * is_known)

    def on_name(self, visit: Visit, product: str, topic: Topic | None, was_tapped: bool = False) -> None:
        """It answers the topic if that may have been about this product, and is a request otherwise."""
        belief, names = topic and topic.belief, [thing.name for thing in self._attention.site.objects]
        is_asking = bool(topic and topic.certainty in (Certainty.QUESTION, Certainty.WITHDRAWN))
        likely = (*topic.offered, *(names[index] for index in belief.ranking[:3])) if topic and belief else ()
        if not (
            topic
            and belief
            and (is_asking or was_tapped or (product in likely and topic.certainty is not Certainty.CONFIRMED))
        ):
            topic = Topic(next(self._numbers), visit, self._stage.t, (product,), Certainty.CONFIRMED)
            is_news, before = True, ""
        else:
            is_news, before = is_asking or product != topic.product, topic.product
            topic.belief, topic.offered = belief.favouring([names.index(product)], THRESHOLDS.slip**-2), (product,)
            if product != before:
                topic.visit.forget(before)
        self._begin(topic)
        self._settle(topic, Certainty.CONFIRMED)
        if is_news:
            topic.visit.forget(product)
            if product != before:
                self._turn_to(topic)
            self._present(topic)

    def on_yes(self, topic: Topic) -> None:
        if topic.certainty not in (Certainty.CONFIRMED, Certainty.WITHDRAWN) and not self._offers_many(topic):
            self.on_name(topic.visit, topic.product, topic, was_tapped=True)

    def on_no(self, topic: Topic, to_all: bool = False) -> None:
        if not topic.belief or topic.certainty in (Certainty.CONFIRMED, Certainty.WITHDRAWN):
            return
        refused = topic.offered if self._offers_many(topic) else topic.offered[: 2 if to_all else 1]
        names, offered = [thing.name for thing in self._attention.site.objects], topic.offered
        topic.belief = topic.belief.favouring([names.index(name) for name in refused], THRESHOLDS.slip**2)
        topic.refused, topic.refusals = [*topic.refused, *refused], topic.refusals + 1
        topic.visit.forget(topic.product)
        self._begin(topic)
        if topic.refusals < MOST_REFUSALS and len(shares := self._weigh(topic)):
            self._ask(topic, shares)
            self._turn_to(topic)
        else:
            topic.offered = offered[:1]
            self._settle(topic, Certainty.WITHDRAWN)
            self._player.cancel()
            self._player.tablet.clear()
            self._player.trigger(Cue(topic.visit, topic.product, topic), LOST)

    def advance(self) -> None:
        """A question is open for as long as its behaviour plays. Any choice can be refused for a while after that."""
        topic, partner, t = self.latest, self._attention.partner, self._stage.t
        if not topic:
            return
        if any(cue.topic is topic for cue in self._player.cues):
            topic.open_until = t + THRESHOLDS.interesting_for
        elif topic.certainty is Certainty.QUESTION:
            self._settle(topic, Certainty.GUESS)
            if partner is topic.visit.person and not self._player.playing and topic.open_until >= t:
                self._present(topic, *[UNANSWERED] * (not topic.is_a_group))
        elif partner and partner.look is topic.look and not (topic.was_enlarged_on or self._player.playing):
            topic.was_enlarged_on = partner.look.until > topic.open_until - THRESHOLDS.interesting_for  # seen since
            if topic.was_enlarged_on and topic.certainty is not Certainty.WITHDRAWN and self._is_in_stock(topic):
                self._player.trigger(Cue(topic.visit, topic.product, topic), KEEPS_LOOKING)

    def close(self) -> None:
        """Pepper says no more about the latest topic."""
        if self.latest:
            self.latest.open_until, self.latest.was_enlarged_on = 0, True

    def _begin(self, topic: Topic) -> Topic:
        if (before := self.latest) and before is not topic and before.certainty is Certainty.QUESTION:
            self._settle(before, Certainty.GUESS)
        self.latest, topic.open_until = topic, self._stage.t + THRESHOLDS.interesting_for
        return topic

    def _weigh(self, topic: Topic) -> list[float]:
        """Finds what to offer, and returns the shares of those objects. There is always a runner-up."""
        assert topic.belief
        objects, shares = self._attention.site.objects, topic.belief.shares
        left = [index for index in topic.belief.ranking if objects[index].name not in topic.refused]
        shares = shares[left] / shares[left].sum() if left else shares[:0]
        count = min(max(int(np.sum(shares >= THRESHOLDS.slip)), 2), MOST_OFFERED)
        topic.offered = tuple(objects[index].name for index in left[:count])
        return shares[:count].tolist()

    def _offers_many(self, topic: Topic) -> bool:
        return topic.is_a_group and topic.certainty is Certainty.QUESTION

    def _ask(self, topic: Topic, shares: list[float]) -> None:
        """Of a group, if a question about the likeliest two would too often miss, and the visitor can pick one."""
        player, person = self._player, topic.visit.person
        can_pick = player.is_listening or bool(person and person.distance < THRESHOLDS.tablet_reach)
        cue = Cue(topic.visit, topic.product, topic, group=self._group(topic, shares))
        topic.is_a_group = can_pick and sum(shares[:2]) < THRESHOLDS.certain and player.would_start(cue, GROUP)
        if topic.is_a_group or player.would_start(cue, QUESTION):
            topic.was_asked = True
            self._settle(topic, Certainty.QUESTION)
            player.trigger(cue, GROUP if topic.is_a_group else QUESTION)
        else:  # a site that asks no questions presents the likeliest object at once
            self._settle(topic, Certainty.GUESS)
            self._present(topic)

    def _group(self, topic: Topic, shares: list[float]) -> str:
        site = self._player.site
        groups = [site.products[name].group for name in topic.offered]
        if (
            groups[0]
            and sum(share for share, one in zip(shares, groups, strict=True) if one == groups[0]) >= THRESHOLDS.likely
        ):
            return groups[0]
        return translate(
            "this shelf" if site.table_height is None else "this part of the table", LANGUAGES[site.language].code
        )

    def _settle(self, topic: Topic, certainty: Certainty) -> None:
        topic.certainty, person, chance = certainty, topic.visit.person, 1.0
        if topic.belief and person:
            index = [thing.name for thing in self._attention.site.objects].index(topic.product)
            person.error.learn(topic.belief, None if certainty is Certainty.WITHDRAWN else index)
            chance = round(float(topic.belief.probabilities[index]), 3)
        runner_up, began = next(iter(topic.offered[1:]), None), round(topic.began, 2)
        self._stage.emit(
            ObjectChosen(
                self._stage.t,
                topic.product,
                runner_up,
                chance,
                certainty,
                began,
                person.id if person else None,
                topic.offered,
            )
        )

    def _turn_to(self, topic: Topic) -> None:
        """After an answer that changes the object."""
        thing = self._attention.site.find(topic.product)
        if thing and self._attention.follows and self._player.is_allowed:
            self._attention.glance(self._stage.t, Glance(thing.name, thing.position, asked=False))

    def _is_in_stock(self, topic: Topic) -> bool:
        return topic.product in self._player.site.products and self._player.site.products[topic.product].in_stock

    def _present(self, topic: Topic, *special: Trigger, other: str | None = None) -> None:
        """The most particular behaviour that the site has for it plays."""
        usual = (*[GUESS] * (topic.certainty is Certainty.GUESS), Trigger("object", topic.product.casefold()))
        triggers = (
            (*special, *usual, Trigger("object", "any")) if self._is_in_stock(topic) else (Trigger("stock", "out"),)
        )
        self._player.trigger(Cue(topic.visit, topic.product, topic, other), *triggers)
