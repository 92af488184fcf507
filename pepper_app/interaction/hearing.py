"""What Pepper listens for, and which of the recogniser's results it believes.

The recogniser hears Pepper's own voice. So each stretch of speech or of silence has a number of its own, and while
Pepper speaks, only "stop" counts.
"""

import re
from collections import deque
from typing import NamedTuple

from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.commands import Command, Recognised, Speech, Vocabulary
from pepper_app.interaction.memory import Topic
from pepper_app.interaction.stage import Stage
from pepper_app.languages import LANGUAGES
from pepper_app.site.behaviour import Trigger
from pepper_app.site.model import Site
from pepper_app.translation import translate

ANSWERS = {
    "yes": "yes | yeah | yes please | that one",
    "no": "no | nope | not that one",
    "neither": "neither | none of them",
    "stop": "stop | be quiet | no thanks",
}


class Stretch(NamedTuple):
    command: Command
    topic: Topic | None  # which an answer would be about
    speech: str | None


class Understood(NamedTuple):
    phrase: str
    meaning: Trigger  # an "answer", an "object", or the "heard" of a behaviour
    topic: Topic | None


def sayable(text: str) -> str:
    return " ".join(re.sub(r"[^\w'’]|_", " ", text.casefold()).split())  # noqa: RUF001


def meanings(site: Site) -> dict[str, Trigger]:
    """By phrase. An answer comes before a behaviour's phrase, and that before a product's name."""
    found = {sayable(product.name): Trigger("object", name) for name, product in site.products.items()}
    for behaviour in site.behaviours:
        if isinstance(phrases := behaviour.trigger.cue, tuple) and behaviour.language == site.language:
            found |= dict.fromkeys(map(sayable, phrases), behaviour.trigger)
    for answer, english in ANSWERS.items():
        words = translate(english, LANGUAGES[site.language].code)
        found |= dict.fromkeys(map(sayable, words.split("|")), Trigger("answer", answer))
    return {phrase: meaning for phrase, meaning in found.items() if phrase}


class Hearing:
    def __init__(self, stage: Stage, site: Site) -> None:
        self._stage, self._stretches = stage, deque[Stretch](maxlen=8)
        self.use(site)

    def use(self, site: Site) -> None:
        self._site, self._meanings = site, meanings(site)
        self._phrases = tuple(self._meanings)

    def listen(self, is_wanted: bool, topic: Topic | None) -> None:
        stage, wish = self._stage, None
        if self._site.listen:
            script = hold.wish.phrases if (hold := stage.holding("ears")) and isinstance(hold.wish, Vocabulary) else ()
            wish = Vocabulary((*self._phrases, *script), self._site.language, is_wanted)
        speech = stage.speech.wish.text if stage.speech and isinstance(stage.speech.wish, Speech) else None
        last = self._stretches[-1] if self._stretches else None
        if not last or (last.command.wish, last.topic, last.speech) != (wish, topic, speech):
            self._stretches.append(Stretch(Command("ears", next(stage.numbers) if wish else 0, wish), topic, speech))
            stage.command(self._stretches[-1].command)

    def note_a_voice(self, number: int) -> None:
        """Pepper lets a visitor finish, unless the noise goes on and on."""
        if any(one.command.number == number and not one.speech for one in self._stretches):
            self._stage.listens_until = self._stage.t + THRESHOLDS.lingering

    def understand(self, result: Recognised) -> Understood | None:
        self._stage.listens_until = 0
        stretch = next((one for one in self._stretches if one.command.number == result.number), None)
        if not stretch or result.confidence < THRESHOLDS.heard:
            return None
        meaning = self._meanings.get(result.phrase, Trigger("heard", (result.phrase,)))
        if stretch.speech and (meaning != ("answer", "stop") or result.phrase in sayable(stretch.speech)):
            return None
        return Understood(result.phrase, meaning, stretch.topic)
