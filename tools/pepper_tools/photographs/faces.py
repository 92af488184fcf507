"""Finds the faces in photographs, and stores each one framed as a render is, with MediaPipe's landmarks."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from pepper_app.analysis.media import read_picture
from pepper_app.errors import UserError
from pepper_app.geometry import Array, length, rotation, unit
from pepper_app.vision.crop import grey
from pepper_app.vision.detector import Detector, padded_window, windows
from pepper_app.vision.irises import IrisLandmarks
from pepper_app.vision.mesh import EYE_CORNERS, FaceMesh, Landmarks
from pepper_app.vision.picture import Picture
from pepper_app.vision.region import Region
from pepper_tools.render import framing
from pepper_tools.shards import SHARD, write_shards

log = logging.getLogger(__name__)

FAR = 2.0  # a photograph's lens is unknown, so its face is taken to be this many metres straight ahead
CAMERA, VIEW = framing.camera_for(FAR), framing.straight_ahead(FAR)
MESH_SPAN_MM = 85  # the mesh puts the outer corners a little inside the renderer's
LEAST_SPAN_PX = 30
FOREHEAD, CHIN = [9, 10, 151], [152, 175, 199, 200]
FACE = np.dtype(
    [
        ("image", np.uint8, framing.SIZE),
        ("mesh", np.float32, (468, 3)),  # millimetres from between the eyes, in the picture's axes
        ("eyes", np.float32, (2, 17, 2)),  # as `IrisLandmarks.outlines` gives them
        ("sharpness", np.float32),
        ("portrait", bool),  # the user says that it looks into the lens
    ]
)


def find_faces(photographs: Sequence[Path], portraits: Sequence[Path], folder: Path) -> list[Path]:
    """Returns shards of `FACE`."""
    sources = [(path, False) for path in photographs] + [(path, True) for path in portraits]
    jobs = [(sources[start : start + SHARD],) for start in range(0, len(sources), SHARD)]
    return write_shards(_faces_in, jobs, folder / "faces", "finding faces")


def _faces_in(sources: list[tuple[Path, bool]]) -> Array:
    framer, faces = Framer(), list[tuple]()
    for path, portrait in sources:
        try:
            faces += [(*face, portrait) for face in framer.faces(read_picture(path))]
        except UserError as error:
            log.warning("%s It is left out.", error)
    return np.array(faces, FACE)


class Framer:
    def __init__(self) -> None:
        self._detect, self._mesh, self._irises = Detector(), FaceMesh(), IrisLandmarks()

    def faces(self, image: Array) -> list[tuple[Array, Array, Array, float]]:
        """The fields of `FACE` that the picture itself gives."""
        size = image.shape[1], image.shape[0]
        return list(self._within(image, windows(*size)[0])) or list(self._within(image, padded_window(*size)))

    def _within(self, image: Array, window: Region) -> Iterator[tuple[Array, Array, Array, float]]:
        for detection in self._detect(image, window):
            first = self._mesh(image, detection.region).pixels
            low, high = first.min(0), first.max(0)
            found = self._mesh(image, Region.around_face((low + high) / 2, max(high - low), first[263] - first[33]))
            if found.is_face and (framed := _framed(grey(image), found)):
                pixels, mesh = framed
                eyes = self._irises.outlines(Picture(pixels, CAMERA), VIEW, head_angles(mesh)[0])
                yield pixels, mesh, eyes, _sharpness(pixels)


def _framed(image: Array, landmarks: Landmarks) -> tuple[Array, Array] | None:
    points = np.c_[landmarks.pixels, landmarks.depths]
    corners = points[EYE_CORNERS]
    span, origin = length(corners[3] - corners[0]), corners.mean(0)
    if span < LEAST_SPAN_PX:
        return None
    x, y = unit(corners[2:, :2].sum(0) - corners[:2, :2].sum(0))
    to_mm = rotation("z", -np.arctan2(y, x)) * MESH_SPAN_MM / span
    linear, shrinking = to_mm[:2, :2] * framing.PX_PER_MM, span / framing.SPAN_PX
    if shrinking > 1.3:
        image = cv2.GaussianBlur(image, (0, 0), 0.4 * shrinking)
    warp = np.c_[linear, framing.EYES_PX - linear @ origin[:2]]
    pixels = cv2.warpAffine(image, warp, framing.SIZE, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return pixels, (points - origin) @ to_mm.T


def _sharpness(pixels: Array) -> float:
    """The share of the contrast around the eyes that is in fine detail."""
    band = np.log(pixels[88:109, 48:144] + np.float32(10))
    return float((band - cv2.GaussianBlur(band, (0, 0), 1.25)).std() / (band.std() + 1e-3))


def head_angles(mesh: Array) -> Array:
    """The yaw and pitch that the mesh alone suggests, with the slope and offset that it shows on renders undone."""
    across, down = unit(mesh[263] - mesh[33]), unit(mesh[CHIN].mean(0) - mesh[FOREHEAD].mean(0))
    return (np.array([0, 0.133]) - np.arcsin([across[2], down[2]])) / 0.85


def lid_heights(eyes: Array) -> Array:
    """How far the upper lid is above the middle of the iris, and the lower lid below it, in millimetres."""
    upper, lower, iris = np.moveaxis(eyes[..., [12, 4, 16], 1].mean(-2), -1, 0)
    return np.stack([iris - upper, lower - iris], -1)
