"""How often each training picture is drawn.

When the eyes are hard to see, a network answers with what was common in its training. So the looks are weighted to be
those that Pepper meets, whatever a folder of photographs happens to hold.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pepper_app.geometry import Array, yaw_pitch
from pepper_tools.shards import Shards

NEAR_THE_LENS, SHARE_NEAR_THE_LENS = np.radians(9), 0.19
# Level looks just past the lens are what eye contact must be told from.
PAST_THE_LENS, SHARE_PAST_THE_LENS = np.radians([24, 10]), 0.1
# The other looks, as the middle and spread of their pitch in degrees, and a height: at a display, and anywhere else.
PITCHES = ((-35, 10, 1.0), (-5, 20, 0.33))
BAND_DEGREES, RAREST_BAND = 5, 0.002


def chances(gazes: Array, facings: Array) -> Array:
    """The probability of drawing each picture."""
    (yaw, pitch), head_yaw = yaw_pitch(gazes).T, yaw_pitch(facings)[:, 0]
    # Eyes often turn further than the head. A network that learns this overshoots for those who turn their head alone.
    weights = np.exp(-10 * head_yaw * (yaw - head_yaw)).clip(0.3, 1)
    away, degrees = np.hypot(yaw, pitch) > NEAR_THE_LENS, np.degrees(pitch)
    bands = ((degrees + 90) // BAND_DEGREES).astype(int)
    present = np.bincount(bands, weights * away)[bands] + RAREST_BAND * len(bands)
    wanted = sum(height * np.exp(-np.square((degrees - middle) / spread) / 2) for middle, spread, height in PITCHES)
    weights[away] *= (wanted / present)[away]
    past = away & (abs(yaw) < PAST_THE_LENS[0]) & (abs(pitch) < PAST_THE_LENS[1])
    the_rest = 1 - SHARE_NEAR_THE_LENS - SHARE_PAST_THE_LENS
    for group, share in ((~away, SHARE_NEAR_THE_LENS), (past, SHARE_PAST_THE_LENS), (away & ~past, the_rest)):
        weights[group] *= share / max(weights[group].sum(), 1e-9)
    return weights / weights.sum()


class Mixture:
    """Draws pictures from shards by those chances."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._pictures = Shards(paths)
        gazes, facings = (self._pictures.column(name).astype(float) for name in ("gaze", "facing"))
        self._limits = np.cumsum(chances(gazes, facings))[:-1]

    def draw(self, rng: np.random.Generator) -> np.void:
        return self._pictures[int(np.searchsorted(self._limits, rng.random()))]
