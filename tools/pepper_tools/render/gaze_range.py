"""How far eyes turn in the head."""

import numpy as np

from pepper_app.geometry import Array, rotation

SIDEWAYS, UP, DOWN = np.radians([44, 28, 48])


def strain(yaw: float, pitch: float) -> float:
    """0 with the eyes straight ahead, 1 at their limit."""
    return float(np.hypot(yaw / SIDEWAYS, pitch / (UP if pitch > 0 else DOWN)))


def turned(yaw: float, pitch: float) -> Array:
    """The rotation that makes a head face `direction(yaw, pitch)`, with its eyes level."""
    return rotation("y", yaw) @ rotation("x", -pitch)
