"""Draws faces, gaze rays and heatmaps on a picture."""

import cv2
import numpy as np

from pepper_app.geometry import Array, length
from pepper_app.vision.look_end import Looks
from pepper_app.vision.picture import Picture

CONTACT_BGR, AWAY_BGR = (120, 220, 60), (40, 180, 255)
POINT_BGR, HEAT_BGR = (255, 255, 255), (30, 60, 255)


def annotated(picture: Picture, looks: Looks) -> Array:
    heatmaps = [where.heatmap for _, where in looks if where.heatmap is not None and where.looking == "in_frame"]
    image = _glowing(picture.image, np.max(heatmaps, 0)) if heatmaps else picture.image.copy()
    for head, where in looks:
        face, colour = head.face, CONTACT_BGR if where.looking == "robot" else AWAY_BGR
        box = (face or head).box
        thickness = max(round(box[2] / 50), 2)
        cv2.rectangle(image, _pixels(box), colour, thickness // 2, cv2.LINE_AA)
        if where.looking == "in_frame" and where.point is not None:
            cv2.line(
                image, _pixels(box[:2] + box[2:] / 2), _pixels(where.point), POINT_BGR, thickness // 2, cv2.LINE_AA
            )
            cv2.circle(image, _pixels(where.point), 3 * thickness, POINT_BGR, thickness, cv2.LINE_AA)
        if face and not face.eyes_closed:
            tip = face.eyes_m + face.gaze * min(0.35, length(face.eyes_m) / 3)
            start, end = (_pixels(picture.camera.project(point)) for point in (face.eyes_m, tip))
            cv2.arrowedLine(image, start, end, colour, thickness, cv2.LINE_AA, tipLength=0.12)
    return image


def _glowing(image: Array, heatmap: Array) -> Array:
    share = cv2.resize(0.6 * heatmap, image.shape[1::-1])
    return cv2.blendLinear(image, np.full_like(image, HEAT_BGR), 1 - share, share)


def _pixels(values: Array) -> list[int]:
    return values.round().astype(int).tolist()
