"""Runs a set of models over a dataset, through the same calls as `analyze`, and gives one row for each frame."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pepper_app.attention.belief import ROBOT, PersonalError
from pepper_app.attention.observation import in_robot_frame
from pepper_app.errors import UserError
from pepper_app.geometry import Array, angle_between, axes_along, length, unit, yaw_pitch
from pepper_app.kinematics import Joints
from pepper_app.vision.face import Face
from pepper_app.vision.finder import FaceFinder
from pepper_tools.dataset import Sample
from pepper_tools.evaluate.measures import gaze_error, plane_miss
from pepper_tools.parallel import on_threads

RIGHT = np.array([1.0, 0, 0])
# Empty where they do not apply. Angles are in degrees, and places on the target's plane in centimetres.
MEASURED = (
    *("error", "yaw_error", "pitch_error", "true_yaw", "true_pitch", "head_turn", "sigma", "sigmas_off"),
    *("miss", "miss_x", "miss_y", "target_x", "target_y", "right_object"),
    *("among_two", "claimed", "first_candidate"),
)


class Layout:
    """Where the targets are. Within a folder the camera is still, so its targets show the surface that they are on."""

    def __init__(self, samples: list[Sample], objects: Collection[str] = ()) -> None:
        self._objects = {name.strip().casefold() for name in objects}
        if unknown := self._objects - {sample.object for sample in samples}:
            raise UserError(f"No row has the object or marker '{min(unknown)}'. Check --objects.")
        targets: dict[Path, list[Array]] = defaultdict(list)
        self._candidates: dict[Path, dict[str, Array]] = defaultdict(dict)
        for sample in samples:
            if sample.target is not None and not sample.eye_contact:
                targets[sample.image.parent].append(sample.target)
                if sample.object and (sample.object in self._objects or not objects):
                    self._candidates[sample.image.parent][sample.object] = sample.target
        self._normals = {}
        for folder, points in targets.items():
            _, spread, axes = np.linalg.svd(np.cov(np.transpose(points), bias=True).reshape(3, 3))
            if spread[1] > 0.03**2 > spread[2]:
                self._normals[folder] = axes[2]

    def on_the_plane(self, sample: Sample, face: Face | None) -> dict[str, float]:
        folder = sample.image.parent
        normal = self._normals.get(folder) if sample.plane is None else unit(sample.plane)
        if normal is None or sample.eye_contact or sample.target is None:
            return {}
        # Right and down, for someone who looks at the surface from the face's side.
        axes = axes_along(normal * np.sign(normal @ sample.gaze), -RIGHT)[:2] * 100
        row = dict(zip(("target_x", "target_y"), axes @ sample.target, strict=True))
        miss = plane_miss(face.eyes_m, face.gaze, sample.target, normal) if face else None
        if miss is None:
            return row | {"miss": np.inf}
        return row | {"miss": 100 * length(miss)} | dict(zip(("miss_x", "miss_y"), axes @ miss, strict=True))

    def right_object(self, sample: Sample, face: Face | None) -> dict[str, float]:
        """Whether the object nearest to the gaze ray, by angle, is the one that was looked at."""
        candidates = self._candidates[sample.image.parent]
        if sample.object not in candidates or len(candidates) < 2:
            return {}
        if face is None:
            return {"right_object": 0, "first_candidate": 0, "among_two": 0}
        angles = angle_between(np.array(list(candidates.values())) - face.eyes_m, face.gaze)
        truth = list(candidates).index(sample.object)
        return {"right_object": float(angles.argmin() == truth)} | _as_pepper_ranks(
            face, np.array(list(candidates.values())), truth
        )


def _as_pepper_ranks(face: Face, objects: Array, truth: int) -> dict[str, float]:
    """The `candidates` of `analyze --site`, and the share of their probability that the first is given."""
    joints = Joints()
    gaze, places = in_robot_frame(face, joints.robot_from_camera), joints.robot_from_camera(objects)
    belief = PersonalError().weigh(gaze, places, joints)
    chances, rank = belief.probabilities[:ROBOT], belief.ranking.index(truth)
    return {"first_candidate": float(rank == 0), "among_two": float(rank < 2), "claimed": chances.max() / chances.sum()}


def labelled_face(finder: FaceFinder, sample: Sample) -> Face | None:
    reading = sample.reading(finder, picture := sample.picture())
    return finder.face(0, picture, reading) if reading else None


def score_frames(samples: list[Sample], layout: Layout, finder: FaceFinder, model: str) -> pd.DataFrame:
    faces = on_threads(lambda sample: labelled_face(finder, sample), samples, model)
    rows = [_row(sample, face, layout) for sample, face in zip(samples, faces, strict=True)]
    return pd.DataFrame([dict.fromkeys(MEASURED, np.nan) | row for row in rows]).assign(model=model)


def _row(sample: Sample, face: Face | None, layout: Layout) -> dict[str, Any]:
    row = {
        "frame": sample.source,
        "folder": str(sample.image.parent),
        "camera": sample.camera.name,
        **{name: getattr(sample, name) for name in ("subject", "spot", "dot", "attentive", "eye_contact")},
        "target": sample.dot or sample.object,
        "distance": None,
        "found": face is not None,
        "score": face.eye_contact if face else 0,  # so a frame with no face counts as no eye contact
    }
    if sample.face is None or sample.gaze is None:
        return row
    row["distance"] = f"{sample.distance or max(round(length(sample.face)), 1):g} m"
    row["true_yaw"], row["true_pitch"] = np.degrees(yaw_pitch(axes_along(sample.face, RIGHT) @ sample.gaze))
    if face:
        error = gaze_error(face.gaze, sample.gaze)
        row["error"] = np.degrees(angle_between(face.gaze, sample.gaze))
        row["yaw_error"], row["pitch_error"] = np.degrees(error)
        row["head_turn"] = np.degrees(abs(yaw_pitch(axes_along(face.eyes_m, RIGHT) @ face.facing)[0]))
        row["sigma"] = np.degrees(face.gaze_sigma.mean())
        row["sigmas_off"] = length(error / face.gaze_sigma)
    return row | layout.on_the_plane(sample, face) | layout.right_object(sample, face)
