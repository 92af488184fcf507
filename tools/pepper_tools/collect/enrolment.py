"""The form on which a participant agrees, whether they are new or carrying on."""

import hashlib
import re
from dataclasses import dataclass
from datetime import datetime

from pepper_app.errors import UserError
from pepper_app.web.json_request import JsonRequest
from pepper_tools.collect.store import Participant, Store

CONSENT = (
    "Pepper will take pictures of my face while I look where it asks. They are stored on this computer, under my code, "
    "to measure and improve how Pepper reads gaze. I may stop at any time, and have them erased by giving my code."
)
EYES_BELOW_CROWN = 0.11


class AnotherHeight(UserError):
    """Someone who is carrying on has corrected their height, or has typed another person's code."""


@dataclass(frozen=True)
class Form:
    text: str

    @property
    def digest(self) -> str:
        """The page sends this back, to show which text was before the participant."""
        return hashlib.sha256(self.text.encode()).hexdigest()

    def participant(self, answers: JsonRequest, store: Store) -> Participant:
        """Checks the answers. Nothing is stored yet."""
        if answers.optional_text("digest") != self.digest:
            raise UserError("The text above has changed. Read it again, and tick the box if you agree.")
        name = _code(answers.text("code"))
        if not answers.flag("agreed"):
            raise UserError("Nothing is recorded without consent. Tick the box if you agree.")
        known, returning = store.participant(name), answers.flag("returning")
        if returning and not known:
            raise UserError(f"Nobody has begun as {name}. Check your code, or untick that you are carrying on.")
        if not returning and (known or store.done(name)):
            raise UserError(f"{name} has taken part already. Choose another code, or tick that you are carrying on.")
        height = answers.number("height", 60, 230) / 100 - (0 if answers.flag("to_the_eyes") else EYES_BELOW_CROWN)
        height = round(height, 3)
        if known and height != known.eye_height and not answers.flag("correcting"):
            raise AnotherHeight(
                f"{name} gave another height before. Check your code, or tick that you are correcting it."
            )
        return Participant(name, height, self.text, datetime.now().astimezone().isoformat(timespec="seconds"))


def _code(text: str) -> str:
    """A code must name a folder, and not look like a formula, date or number."""
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", name := text.lower()):
        raise UserError("Give the participant a code of letters and digits that starts with a letter, such as p01.")
    return name
