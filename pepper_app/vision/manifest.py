"""A folder of models, and the manifest that describes it."""

import hashlib
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.vision.outputs import OUTPUTS

SHIPPED = Path(str(files("pepper_app.models")))
FACE_NETWORKS = SHIPPED / "faces"
FORMAT = 2
IRIS_TERMS = 19
SIGMAS = ("log_sigma_yaw", "log_sigma_pitch")
IMPORTED_KINDS = ("l2cs", "eth-xgaze")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def open_manifest(source: Path, version: int) -> Iterator[dict[str, Any]]:
    """A manifest's entries. If the block finds one missing or malformed, the user is told that the file is damaged."""
    try:
        manifest = json.loads(source.read_bytes())
        if manifest["format"] not in range(1, version + 1):
            raise _another_version(source)
        yield manifest
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UserError(f"{source} is damaged ({error!r}). Copy the models again.") from error


def verify(path: Path, expected_checksum: str) -> None:
    if not path.is_file() or checksum(path) != expected_checksum:
        raise UserError(f"{path} is missing or fails its checksum. Copy the models again.")


def _another_version(source: Path) -> UserError:
    return UserError(f"{source} is for another version of pepper-app. Upgrade, or train the models again.")


@dataclass(frozen=True)
class Calibration:
    """A factor, and then a term to add, for any of the network's outputs by name. No other correction is made."""

    scale: dict[str, float] = field(default_factory=dict)
    bias: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, scale: dict[str, float], bias: dict[str, float]) -> Self:
        if unknown := (scale.keys() | bias.keys()) - OUTPUTS.keys():
            raise ValueError(min(unknown))
        return cls(*({name: float(value) for name, value in numbers.items()} for numbers in (scale, bias)))


@dataclass(frozen=True)
class IrisFit:
    """Each has a row for yaw, and one for pitch."""

    weights: Array
    sigma: Array  # on the scale of the network's calibrated sigma
    span: Array | None  # the lowest and the highest angle that it was fitted on, or None if it is for any gaze


@dataclass(frozen=True)
class Imported:
    kind: str
    path: Path


@dataclass(frozen=True)
class GazeModel:
    path: Path
    calibration: Calibration
    irises: list[IrisFit]  # a later one takes over within its span; usually there is none
    imported: Imported | None
    manifest: dict[str, Any]

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        folder = folder or SHIPPED
        source = folder / "manifest.json"
        if not source.is_file():
            raise UserError(f"{folder} has no manifest.json. Give a folder of models, such as `finetune` writes.")
        with open_manifest(source, FORMAT) as stored:
            manifest = upgraded(stored)
            if manifest["outputs"] != list(OUTPUTS):
                raise _another_version(source)
            for name, expected in manifest["sha256"].items():
                verify(folder / name, expected)
            imported = manifest.get("imported")
            if imported and imported["kind"] not in IMPORTED_KINDS:
                raise ValueError(imported["kind"])
            return cls(
                folder / manifest["model"],
                Calibration.of(**manifest["calibration"]),
                [_iris_fit(**fit) for fit in manifest["irises"]],
                Imported(imported["kind"], folder / imported["model"]) if imported else None,
                manifest,
            )


def upgraded(manifest: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had three named calibration numbers, and its first iris fit was for any gaze."""
    if manifest["format"] > 1:
        return manifest
    old, (first, *later) = manifest["calibration"], manifest["irises"]
    bias = dict.fromkeys(SIGMAS, math.log(old["sigma_scale"])) | {"eye_contact_logit": old["eye_contact_bias"]}
    calibration = {"scale": {"eye_contact_logit": old["eye_contact_scale"]}, "bias": bias}
    return manifest | {"format": FORMAT, "calibration": calibration, "irises": [first | {"span": None}, *later]}


def _iris_fit(weights: list, sigma: list, span: list | None) -> IrisFit:
    bounds = None if span is None else np.array(span, float).reshape(2, 2)
    return IrisFit(np.array(weights, float).reshape(2, IRIS_TERMS), np.array(sigma, float).reshape(2), bounds)
