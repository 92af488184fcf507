"""A folder of models, and the manifest that describes it."""

import hashlib
import json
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
IMPORTED_KINDS = ("l2cs", "eth-xgaze")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Calibration:
    sigma_scale: float
    eye_contact_scale: float
    eye_contact_bias: float


@dataclass(frozen=True)
class IrisFit:
    """Both have a row for yaw, and one for pitch."""

    weights: Array
    sigma: Array  # on the scale of the network's calibrated sigma


@dataclass(frozen=True)
class Imported:
    kind: str
    path: Path


@dataclass(frozen=True)
class GazeModel:
    path: Path
    calibration: Calibration
    irises: IrisFit
    imported: Imported | None
    manifest: dict[str, Any]

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        folder = folder or SHIPPED
        source = folder / "manifest.json"
        if not source.is_file():
            raise UserError(f"{folder} has no manifest.json. Give a folder of models, such as `finetune` writes.")
        try:
            manifest = json.loads(source.read_bytes())
            if manifest["format"] != FORMAT or manifest["outputs"] != list(OUTPUTS):
                raise UserError(f"{source} is for another version of pepper-app. Upgrade, or train the models again.")
            for name, expected in manifest["sha256"].items():
                if not (folder / name).is_file() or checksum(folder / name) != expected:
                    raise UserError(f"{folder / name} is missing or fails its checksum. Copy the models again.")
            imported = manifest.get("imported")
            if imported and imported["kind"] not in IMPORTED_KINDS:
                raise ValueError(imported["kind"])
            return cls(
                folder / manifest["model"],
                Calibration(**{name: float(value) for name, value in manifest["calibration"].items()}),
                IrisFit(**{name: np.array(values, float) for name, values in manifest["irises"].items()}),
                Imported(imported["kind"], folder / imported["model"]) if imported else None,
                manifest,
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise UserError(f"{source} is damaged ({error!r}). Copy the models again.") from error
