"""Weighs one look against the regions, the other people and "elsewhere".

Each target is a cloud of points where it may be, and is as likely as the gaze's error makes its cloud. A picture does
not say how far away a region is, so its cloud is drawn out along the camera's rays, and is densest near the person.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pepper_app.analysis.regions import SPOTS, Region
from pepper_app.geometry import Array, Intrinsics, axes_along, length, yaw_pitch
from pepper_app.vision.face import Face

RIGHT = np.array([1.0, 0, 0])
# People who look at each other are seen in profile, which is past the network's range. Its yaw then levels off, and
# for each radian that this falls short, its pitch is pulled by a share towards the usual one of its training.
WIDEST_YAW, SHORTFALL_VARIES = math.radians(62), 0.2
USUAL_PITCH, PULL = -0.5, 0.8
TAIL = 6  # Student's degrees of freedom, with which nine errors in ten are within 2.6 sigmas
ELSEWHERE = 0.2  # the density of looks at nothing named, a steradian, against one look at each target
USUAL_REACH, REACH_SPREAD = 0.5, 0.6  # metres from the eyes to a thing, and the deviation of their logarithm
DEPTHS = np.linspace(0.15, 1.6, 30)  # as shares of the person's own distance
# A face's size gives its distance to about a tenth.
NEAR_DEPTHS, NEAR_WEIGHTS = 1 + 0.1 * np.linspace(-2, 2, 9), np.exp(-(np.linspace(-2, 2, 9) ** 2) / 2)
HEAD_RADIUS = 0.06


def chances(face: Face, camera: Intrinsics, regions: Sequence[Region], others: dict[str, Face]) -> dict[str, float]:
    """Each target's probability, for a look that is not at the camera. What they leave is for elsewhere."""
    clouds = {region.name: _of_region(face, camera, region) for region in regions}
    for name, other in others.items():
        clouds[name] = Cloud(NEAR_DEPTHS[:, None] * other.eyes_m - face.eyes_m, NEAR_WEIGHTS, HEAD_RADIUS)
    if not clouds:
        return {}
    densities = _densities(face, [*clouds.values()])
    crowding = 1 / max(1 - (gaze_angles(face)[0] / WIDEST_YAW) ** 2, 0.2)  # looks elsewhere level off too
    return dict(zip(clouds, (densities / (densities.sum() + ELSEWHERE * crowding)).tolist(), strict=True))


def gaze_angles(face: Face) -> list[float]:
    """Yaw and pitch. Both are zero for a look at the camera, wherever in the picture the face is."""
    return yaw_pitch(axes_along(face.eyes_m, RIGHT) @ face.gaze).tolist()


class Cloud(NamedTuple):
    offsets: Array  # from the eyes
    weights: Array
    blur: float  # metres; each point stands for those around it


def _of_region(face: Face, camera: Intrinsics, region: Region) -> Cloud:
    rays, spacing = _rays(region, camera)
    distances = NEAR_DEPTHS * region.distance if region.distance else DEPTHS * length(face.eyes_m)
    offsets = (distances[:, None, None] * rays - face.eyes_m).reshape(-1, 3)
    if region.distance:
        weights = NEAR_WEIGHTS.repeat(len(rays))
    else:
        reaches = np.linalg.norm(offsets, axis=-1) + 1e-6
        in_front = offsets @ face.facing > 0
        weights = in_front * np.exp(-np.square(np.log(reaches / USUAL_REACH) / REACH_SPREAD) / 2) / reaches
    return Cloud(offsets, weights, spacing * length(face.eyes_m) / 2)


@lru_cache(256)
def _rays(region: Region, camera: Intrinsics) -> tuple[Array, float]:
    """The rays through its spots, and the angle between neighbours."""
    return camera.rays(region.spots), float(np.ptp(region.outline, axis=0).mean()) / SPOTS / camera.fx


def _densities(face: Face, clouds: list[Cloud]) -> Array:
    """Of the gaze that was read, if the look is at each cloud."""
    sizes = [len(cloud.weights) for cloud in clouds]
    offsets, weights = (np.concatenate(parts) for parts in list(zip(*clouds, strict=True))[:2])
    axes = axes_along(face.eyes_m, RIGHT)
    (yaw, pitch), (yaws, pitches) = yaw_pitch(axes @ face.gaze), yaw_pitch(offsets @ axes.T).T
    as_read = WIDEST_YAW * np.tanh(yaws / WIDEST_YAW)
    shortfall = abs(yaws - as_read)
    pitches += (USUAL_PITCH - pitches) * np.minimum(PULL * shortfall, 0.5)
    spread = np.repeat([cloud.blur**2 for cloud in clouds], sizes) / (np.square(offsets).sum(-1) + 1e-9)
    spread += np.square(SHORTFALL_VARIES * shortfall)
    in_yaw, in_pitch = face.gaze_sigma[0] ** 2 + spread, face.gaze_sigma[1] ** 2 + spread
    misses = np.square((as_read - yaw) * math.cos(pitch)) / in_yaw + np.square(pitches - pitch) / in_pitch
    densities = (1 + misses / TAIL) ** (-TAIL / 2 - 1) / (2 * math.pi * np.sqrt(in_yaw * in_pitch))
    starts = np.cumsum([0, *sizes[:-1]])
    return np.add.reduceat(densities * weights, starts) / (np.add.reduceat(weights, starts) + 1e-12)
