"""A folder of models, and the manifest that describes it."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.vision.outputs import OUTPUTS

SHIPPED = Path(str(files("pepper_app.models")))
FACE_NETWORKS = SHIPPED / "faces"
FORMAT = 1
IRIS_TERMS = 19
IMPORTED_KINDS = ("l2cs", "eth-xgaze")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def open_manifest(source: Path, version: int) -> Iterator[dict[str, Any]]:
    """A manifest's entries. If the block finds one missing or malformed, the user is told that the file is damaged."""
    try:
        manifest = json.loads(source.read_bytes())
        if manifest["format"] != version:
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
    sigma_scale: float
    eye_contact_scale: float
    eye_contact_bias: float


@dataclass(frozen=True)
class IrisFit:
    """Each has a row for yaw, and one for pitch."""

    weights: Array
    sigma: Array  # on the scale of the network's calibrated sigma
    span: Array  # the lowest and the highest angle that it was fitted on


@dataclass(frozen=True)
class Imported:
    kind: str
    path: Path


@dataclass(frozen=True)
class GazeModel:
    path: Path
    calibration: Calibration
    irises: list[IrisFit]  # the first is for any gaze; a later one takes over within its span
    imported: Imported | None
    manifest: dict[str, Any]

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        folder = folder or SHIPPED
        source = folder / "manifest.json"
        if not source.is_file():
            raise UserError(f"{folder} has no manifest.json. Give a folder of models, such as `finetune` writes.")
        with open_manifest(source, FORMAT) as manifest:
            if manifest["outputs"] != list(OUTPUTS):
                raise _another_version(source)
            for name, expected in manifest["sha256"].items():
                verify(folder / name, expected)
            imported = manifest.get("imported")
            if imported and imported["kind"] not in IMPORTED_KINDS:
                raise ValueError(imported["kind"])
            return cls(
                folder / manifest["model"],
                Calibration(**{name: float(value) for name, value in manifest["calibration"].items()}),
                [_iris_fit(**fit) for fit in manifest["irises"]],
                Imported(imported["kind"], folder / imported["model"]) if imported else None,
                manifest,
            )


def _iris_fit(weights: list, sigma: list, span: list) -> IrisFit:
    shapes = ((weights, (2, IRIS_TERMS)), (sigma, (2,)), (span, (2, 2)))
    return IrisFit(*(np.array(values, float).reshape(shape) for values, shape in shapes))
