"""What the tablet shows. A card that somebody tapped is theirs to read, whatever their companion looks at."""

import math

from pepper_app.attention.belief import TABLET
from pepper_app.attention.person import Person
from pepper_app.attention.thresholds import THRESHOLDS
from pepper_app.commands import Screen

SHOWN_FOR, READ_FOR = 20.0, 45.0


class Tablet:
    def __init__(self) -> None:
        self._shown, self._shown_until = Screen(), math.inf
        self._tapped: Screen | None = None
        self._reader: Person | None = None
        self._read_until = -math.inf

    @property
    def screen(self) -> Screen:
        return self._tapped or self._shown

    def is_read_by(self, person: Person | None) -> bool:
        return self._tapped is not None and self._reader is person

    def show(self, t: float, screen: Screen, person: Person | None) -> None:
        """For that person. None is for everyone."""
        self._shown, self._shown_until, reader = screen, t + SHOWN_FOR, self._reader
        if self._tapped and screen.product and screen.product == self._tapped.product and person is reader:
            self._tapped = screen
        elif person is None or reader in (None, person) or (reader and reader.missing_for > THRESHOLDS.patience):
            self._tapped = None

    def tap(self, t: float, product: str | None, reader: Person | None) -> None:
        self._shown, self._tapped = Screen(), Screen(product) if product else None
        self._reader, self._read_until = reader, t + READ_FOR

    def clear(self) -> None:
        self._shown = Screen()

    def advance(self, t: float, is_playing: bool) -> None:
        if is_playing:
            self._shown_until = t + SHOWN_FOR
        if self._reader and self._reader.look.target == TABLET:
            self._read_until = max(self._read_until, self._reader.seen + SHOWN_FOR)
        if t > self._shown_until:
            self.clear()
        if t > self._read_until:
            self._tapped = None
