"""ALSpeechRecognition, as awkward as the real one is reported to be."""

import math
import re
from itertools import count
from typing import Any

from pepper_tools.sim.service import Service
from pepper_tools.sim.voice import Utterance
from pepper_tools.sim.world import World

RIGHT, MISTAKEN = (0.55, 0.7), (0.25, 0.3)  # the confidence in a listed phrase, and in any other speech
COMPILES_IN, COMPILES_A_PHRASE = 2.0, 0.03


def _words(text: str) -> str:
    return " ".join(re.findall(r"[\w'’]+", text.casefold()))  # noqa: RUF001


class ALSpeechRecognition(Service):
    """It hears the robot's own voice, takes any speech for one of its phrases, and misses one answer in ten."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._phrases: list[str] = []
        self._subscribers: set[str] = set()
        self._is_paused, self._beeps = False, True
        self._listens_since, self._ready, self._results = math.inf, 0.0, count()
        world.on_sound = self._hear

    def getAvailableLanguages(self) -> list[str]:
        return list(self._world.recognised_languages)

    def getLanguage(self) -> str:
        return self._world.recogniser_language

    def setLanguage(self, language: str) -> None:
        if language not in self._world.recognised_languages:
            raise RuntimeError(f"{language} is not installed")
        self._world.recogniser_language = language

    def setVocabulary(self, phrases: list[str], spotting: bool) -> None:
        if self._world.recogniser_is_busy:
            raise RuntimeError('A grammar named "modifiable_grammar" already exists')
        if self._subscribers and not self._is_paused:
            raise RuntimeError("You need to stop or pause the ASR engine to be able to make this call")
        self._phrases, seconds = list(phrases), COMPILES_IN + COMPILES_A_PHRASE * len(phrases)
        self._ready = self._world.clock() + seconds
        self._world.clock.sleep(seconds)

    def pause(self, paused: bool) -> None:
        self._is_paused = paused
        self._restart()

    def subscribe(self, name: str) -> None:
        self._subscribers.add(name)
        self._restart()

    def unsubscribe(self, name: str) -> None:
        self._subscribers.discard(name)
        self._restart()

    def getSubscribersInfo(self) -> list[list[Any]]:
        return [[name, 30, 1e-5] for name in self._subscribers]

    def getAudioExpression(self) -> bool:
        return self._beeps

    def setAudioExpression(self, beeps: bool) -> None:
        self._beeps = beeps

    def setVisualExpression(self, lights: bool) -> None:
        pass

    def _restart(self) -> None:
        self._world.advance()
        is_on = self._world.is_listening = bool(self._subscribers) and not self._is_paused
        self._listens_since = min(self._listens_since, max(self._world.clock(), self._ready)) if is_on else math.inf

    def _hear(self, sound: Utterance) -> None:
        world, words = self._world, _words(sound.text)
        if self._listens_since >= sound.ends or not self._phrases:
            return
        if sound.is_the_robots:
            found = [phrase for phrase in self._phrases if f" {_words(phrase)} " in f" {words} "]
        else:
            is_clear = self._listens_since <= sound.starts and sound.language == world.recogniser_language
            found = [phrase for phrase in self._phrases if is_clear and _words(phrase) == words]
            found *= bool(found) and world.chance.random() >= world.missed_answers
        phrase = str(world.chance.choice(found or self._phrases))
        world.last_word = [
            [phrase, float(world.chance.uniform(*(RIGHT if found else MISTAKEN)))],
            0,
            next(self._results),
        ]
