"""Pepper's two arms, with the links, limits and Stand posture of its URDF."""

import numpy as np

from pepper_app.geometry import Array, Transform, rotation

# The left arm, from the torso: each joint's origin, fixed pitch, axis, range and angle when standing.
LEFT = {
    "ShoulderPitch": ((-0.057, 0.1497, 0.0868), 0, "y", (-2.0857, 2.0857), 1.56),
    "ShoulderRoll": ((0, 0, 0), 0, "z", (0.0087, 1.5621), 0.14),
    "ElbowYaw": ((0.1812, 0.015, 0.0001), -0.1571, "x", (-2.0857, 2.0857), -1.22),
    "ElbowRoll": ((0, 0, 0), 0, "z", (-1.5621, -0.0087), -0.52),
    "WristYaw": ((0.15, 0, 0), 0, "x", (-1.8239, 1.8239), 0.0),
}
TOP_SPEED = 7.34


def _sign(joint: str) -> int:
    """The right arm mirrors the left."""
    return -1 if joint[0] == "R" and LEFT[joint[1:]][2] != "y" else 1


STANDING = {side + name: _sign(side + name) * row[4] for side in "LR" for name, row in LEFT.items()}


class Arms:
    def __init__(self) -> None:
        self.angles, self.commands_out_of_range = STANDING.copy(), 0
        self._moves: dict[str, tuple[float, float]] = {}  # each moving joint's target and speed
        self._t = 0.0

    def command(self, targets: dict[str, float], fraction: float) -> None:
        for joint, angle in targets.items():
            reachable = _sign(joint) * float(np.clip(_sign(joint) * angle, *LEFT[joint[1:]][3]))
            self.commands_out_of_range += reachable != angle or not 0 < fraction <= 1
            self._moves[joint] = reachable, TOP_SPEED * fraction

    def advance(self, t: float, blocked: bool) -> None:
        """`blocked` is collision protection, which cancels a move for good."""
        elapsed, self._t = t - self._t, t
        if blocked:
            self._moves = {}
        for joint, (target, speed) in list(self._moves.items()):
            angle = self.angles[joint]
            self.angles[joint] = min(max(target, angle - speed * elapsed), angle + speed * elapsed)

    def points(self, side: str) -> Array:
        """The shoulder, elbow and wrist of the arm "L" or "R", in the torso's frame."""
        pose, origins = Transform(np.eye(3), np.zeros(3)), []
        for name, (origin, fixed_pitch, axis, *_) in LEFT.items():
            turn = rotation("y", fixed_pitch) @ rotation(axis, self.angles[side + name])
            pose = pose @ Transform(turn, np.multiply(origin, [1, 1 if side == "L" else -1, 1]))
            origins.append(pose.translation)
        return np.array(origins[::2])
