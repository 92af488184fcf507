"""The simulated robot's speech, kept for as long as it lasts, so that it can be read as captions."""

from dataclasses import dataclass

from pepper_app.languages import LANGUAGES
from pepper_app.robot.performer import Performer
from pepper_tools.sim.voice import TimedVoice
from pepper_tools.sim.world import World


@dataclass(frozen=True)
class Speech:
    text: str
    language: str  # a web page's code for it
    started: float


class CaptionedVoice(TimedVoice):
    def __init__(self, world: World, performer: Performer) -> None:
        super().__init__(world, performer)
        world.voices = tuple(LANGUAGES)
        self.speech: Speech | None = None

    def say(self, text: str, language: str) -> None:
        self.speech = speech = Speech(text, LANGUAGES[language].code, self._world.clock())
        super().say(text, language)
        if self.speech is speech:
            self.speech = None
