"""A folder of models, and the manifest that describes it."""

import hashlib
import json
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Self

import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.vision.outputs import OUTPUTS

SHIPPED = Path(str(files("pepper_app.models")))
FACE_NETWORKS = SHIPPED / "faces"
FORMAT = 1


def checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@dataclass(frozen=True)
class GazeModel:
    path: Path
    landmark_weights: Array
    sigma_scale: float
    eye_contact_scale: float
    eye_contact_bias: float

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        folder = folder or SHIPPED
        source = folder / "manifest.json"
        if not source.is_file():
            raise UserError(f"{folder} has no manifest.json. Give --models a folder that `pepper-app train` wrote.")
        try:
            manifest = json.loads(source.read_bytes())
            if manifest["format"] != FORMAT or manifest["outputs"] != list(OUTPUTS):
                raise UserError(f"{source} is for another version of pepper-app. Upgrade, or train the models again.")
            path = folder / manifest["model"]
            for name, expected in manifest["sha256"].items():
                if not (folder / name).is_file() or checksum(folder / name) != expected:
                    raise UserError(f"{folder / name} is missing or fails its checksum. Copy the models again.")
            weights = np.array(manifest["landmark_weights"], float).reshape(2, -1).T
            return cls(path, weights, **{name: float(value) for name, value in manifest["calibration"].items()})
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise UserError(f"{source} is damaged ({error!r}). Copy the models again.") from error
