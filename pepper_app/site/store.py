"""Whose shop this is: its name, its looks, and who answers for the camera."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

INK, WHITE = "#17222b", "#ffffff"
READABLE = 4.5  # the contrast that WCAG asks of text


@dataclass(frozen=True)
class Store:
    name: str | None = None
    logo: Path | None = None
    colour: str = "#0d6b7a"
    contact: str | None = None

    @property
    def palette(self) -> dict[str, str]:
        """The `colour`, the text that can be read `on` it, and a shade of it `deep` enough to read on white."""
        shades = (_darkened(self.colour, share) for share in np.linspace(1, 0, 21))
        return {
            "colour": self.colour,
            "on": max(WHITE, INK, key=lambda text: contrast(text, self.colour)),
            "deep": next(shade for shade in shades if contrast(shade, WHITE) >= READABLE),
        }


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return float(np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722])


def _darkened(colour: str, share: float) -> str:
    return "#" + bytes(round(channel * share) for channel in bytes.fromhex(colour[1:])).hex()
