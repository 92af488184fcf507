"""GazeTarget360's two stages: eye contact first, and the scene only for the heads that make none."""

import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from pepper_app.analysis.scene.dinov2 import Encoder
from pepper_app.analysis.scene.prompts import MAP_PX, prompt
from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.vision.engine import Network, OnnxNetwork
from pepper_app.vision.head import Head
from pepper_app.vision.look_end import Cone, LookEnd, look_end
from pepper_app.vision.manifest import SHIPPED, open_manifest, verify
from pepper_app.vision.picture import Picture

FORMAT, GRAPH, MANIFEST = 1, "scene.onnx", "scene.json"

shared_encoder = cache(Encoder)


@dataclass(frozen=True)
class Decoder:
    network: OnnxNetwork
    side_px: int
    in_frame_by_ray: bool  # on real people, the ray judges this better than a decoder that knows only rendered rooms

    @classmethod
    def load(cls, models: Path | None) -> Self:
        """A folder of models with no decoder of its own uses the shipped one."""
        if Network is not OnnxNetwork:
            raise UserError("--scene is too heavy for the robot. Run it on a workstation.")
        source = models / MANIFEST if models and (models / MANIFEST).exists() else SHIPPED / MANIFEST
        with open_manifest(source, FORMAT) as manifest:
            verify(graph := source.with_name(GRAPH), manifest["sha256"])
            return cls(OnnxNetwork(graph), int(manifest["side_px"]), bool(manifest["in_frame_by_ray"]))

    def __call__(self, features: Array, picture: Picture, heads: list[Head]) -> list[LookEnd]:
        cones = [Cone.of(head.face, picture) if head.face else None for head in heads]
        prompts = [prompt(head.box / np.tile(picture.size, 2), cone) for head, cone in zip(heads, cones, strict=True)]
        found = []
        heatmaps, in_frame_logits = self.network(features[None], np.array(prompts))
        for head, cone, logits, inside in zip(heads, cones, heatmaps, in_frame_logits, strict=True):
            in_frame = cone.likeliest()[0] if cone and self.in_frame_by_ray else 0.5 + 0.5 * math.tanh(inside / 2)
            heatmap = cv2.GaussianBlur(np.exp(logits - logits.max()), (0, 0), 1)
            _, peak, _, cell = cv2.minMaxLoc(heatmap)
            point = np.add(cell, 0.5) / MAP_PX * picture.size - 0.5
            found.append(LookEnd.of(head.face, in_frame, point, heatmap / peak))
        return found


class SceneReader:
    def __init__(self, models: Path | None = None) -> None:
        self._decode = Decoder.load(models)
        self.encode = shared_encoder(self._decode.side_px)

    def __call__(self, picture: Picture, heads: list[Head]) -> list[LookEnd]:
        """The picture is encoded once at most, however many heads it holds."""
        meeting = [head.face if head.face and head.face.makes_eye_contact else None for head in heads]
        others = [head for head, face in zip(heads, meeting, strict=True) if not face]
        decoded = iter(self._decode(self.encode(picture.image), picture, others) if others else ())
        return [look_end(face, picture) if face else next(decoded) for face in meeting]
