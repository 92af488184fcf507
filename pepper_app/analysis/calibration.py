"""Reads a camera calibration, in the forms that OpenCV and ROS save."""

import math
import re
import zipfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import yaml

from pepper_app.errors import UserError
from pepper_app.text import decode_yaml
from pepper_app.vision.lens import Lens

LARGEST_MB = 2

# As OpenCV's samples and tutorials, and ROS, name them: in lower case, and without underscores.
MATRIX = ("cameramatrix", "mtx", "k")
DISTORTION = ("distortioncoefficients", "distcoeffs", "distcoeff", "distcoefs", "dist", "d")
COUNTS = (4, 5, 8, 12, 14)


def read_calibration(path: Path) -> Lens:
    """Four coefficients are a fisheye's unless the file names its model, since `calibrateCamera` gives five or more."""
    if path.stat().st_size > LARGEST_MB * 1e6:
        raise UserError(f"{path} is over {LARGEST_MB} MB. Check that it is the calibration.")
    try:
        fields = {name.lower().replace("_", ""): value for name, value in _fields(path).items()}
        matrix, coefficients = (
            _numbers(next((fields[name] for name in names if name in fields), [])) for names in (MATRIX, DISTORTION)
        )
        size = [number for name in ("imagewidth", "imageheight") for number in _numbers(fields.get(name, []))]
    except (ValueError, TypeError, AttributeError, RecursionError, SyntaxError, yaml.YAMLError) as error:
        raise UserError(f"{path} is no calibration. Give OpenCV's, as YAML, XML, JSON or NPZ.") from error
    if len(matrix) != 9 or not min(matrix[0], matrix[4]) >= 20 or matrix[6:] != [0, 0, 1]:
        raise UserError(f"{path} needs camera_matrix, as three rows of three in pixels. Add it.")
    model = str(fields.get("distortionmodel", fields.get("fisheyemodel", ""))).strip().lower()
    fisheye = model in ("equidistant", "fisheye", "1", "true") if model else len(coefficients) == 4
    if len(coefficients) not in ((4,) if fisheye else COUNTS):
        raise UserError(f"{path} needs distortion_coefficients: 4 for a fisheye, or else 5, 8, 12 or 14. Check them.")
    known_size = tuple(size) if len(size) == 2 and min(size) > 0 else None
    return Lens(matrix[0], matrix[4], matrix[2], matrix[5], tuple(coefficients), fisheye, known_size)


def _fields(path: Path) -> dict[str, Any]:
    if zipfile.is_zipfile(path):
        with np.load(path) as arrays:
            return {name: arrays[name].tolist() for name in arrays}
    text = decode_yaml(path.read_bytes()).expandtabs()
    if text.lstrip().startswith("<"):
        return {node.tag: node.findtext("data") or node.text for node in ElementTree.fromstring(text)}
    return yaml.load(re.sub(r"%YAML:.*", "", text), yaml.BaseLoader)  # OpenCV's header is no YAML


def _numbers(value: Any, depth: int = 0) -> list[float]:
    if isinstance(value, dict):
        value = value.get("data")
    if isinstance(value, list) and depth < 3 and len(value) <= max(COUNTS):
        return [number for item in value for number in _numbers(item, depth + 1)]
    numbers = [float(word) for word in (value.split() if isinstance(value, str) else [value])]
    if not all(map(math.isfinite, numbers)):
        raise ValueError(value)
    return numbers
