"""What the decoder is told of one head: where it is, and where its gaze cone falls in the picture."""

import cv2
import numpy as np

from pepper_app.geometry import Array
from pepper_app.vision.look_end import MANY, Cone

MAP_PX = 64
REACH_EDGES = np.array([0.5, 0.65, 0.85, 1.2, 2])  # metres; the scene says which reach meets a surface
LAYERS = len(REACH_EDGES) + 3


def prompt(box: Array, cone: Cone | None) -> Array:
    """Maps of the picture: the head's box, which is given in fractions of it; the share of the cone that is in the
    frame; and where that share ends, at each reach. The ends are scaled up, so that a small share still shows where.
    """
    maps = np.zeros((LAYERS, MAP_PX, MAP_PX), np.float32)
    cells = np.arange(MAP_PX)[:, None]
    columns, rows = (
        (np.minimum((box[:2] + box[2:]) * MAP_PX, cells + 1) - np.maximum(box[:2] * MAP_PX, cells)).clip(0).T
    )
    maps[0] = np.outer(rows, columns)
    if cone:
        ends, reaches = cone.ends(MANY)
        inside = ((ends >= 0) & (ends < 1)).all(1)
        x, y = (ends[inside] * MAP_PX).astype(int).T
        np.add.at(maps, (2 + np.searchsorted(REACH_EDGES, reaches[inside]), y, x), MANY / (inside.sum() + 5))
        maps[1] = inside.mean()
        maps[2:] = [np.log1p(cv2.GaussianBlur(layer, (0, 0), 2)) for layer in maps[2:]]
    return maps
