"""Bakes a bank of heads from Anny (NAVER, Apache-2.0), whose meshes are MakeHuman's (CC0)."""

import json
from pathlib import Path

import anny
import cv2
import numpy as np
import torch

from pepper_app.geometry import Array
from pepper_tools.render.heads import EXPRESSIONS, HeadBank

ASSETS = Path(anny.__file__).parent / "data" / "mpfb2"
# Vertices of the left eye in MakeHuman's base mesh.
UPPER_LID = [11490, 6844, 6841, 6838, 6785, 6784, 6790, 6793, 6796, 6802]
LOWER_LID = [6856, 6837, 11695, 6831, 6828, 6825, 6820, 6817, 6814, 11693]
CORNERS = [6847, 7754]
FACE_PARTS = ("eye", "cheek", "chin", "ear-", "forehead", "head-scale", "head-fat", "head-age", "mouth", "nose")
BATCH = 50


@torch.no_grad()
def bake_heads(count: int, seed: int) -> HeadBank:
    model = anny.Anny(
        rig="makehuman", topology="anny-full", local_changes="default", facial_actions="all", phenotypes="all"
    ).to(dtype=torch.float32)
    ranges = json.loads((ASSETS / "mesh_metadata" / "basemesh_vertex_groups.json").read_text())
    groups = {name: np.concatenate([np.arange(a, b + 1) for a, b in spans]) for name, spans in ranges.items()}
    eyes = np.stack([groups["helper-l-eye"], groups["helper-r-eye"]])

    def bodies(**settings: dict) -> Array:
        millimetres = model(**settings)["rest_vertices"].numpy()[..., [0, 2, 1]] * np.array([1000, -1000, 1000], "f4")
        return millimetres - millimetres[:, eyes.ravel()].mean(1, keepdims=True)

    adult = {"age": 0.7}
    template = bodies(phenotype_kwargs=adult)[0]
    faces = model.faces.numpy()
    in_head = np.isin(np.arange(len(template)), groups["body"]) & (template[:, 1] < 190) & (abs(template[:, 0]) < 100)
    in_socket = np.linalg.norm(template[:, None] - template[eyes].mean(1), axis=-1).min(1) < 15
    kept = in_head[faces].all(1) & ~in_socket[faces].all(1)
    head, triangles = np.unique(faces[kept], return_inverse=True)
    triangles = triangles.reshape(-1, 3).astype(np.int32)
    uv = model.texture_coordinates.numpy()[model.face_texture_coordinate_indices.numpy()[kept]]

    def both_sides(left: list[int]) -> Array:
        places = template[left] * np.array([[[1, 1, 1]], [[-1, 1, 1]]])
        return np.linalg.norm(places[:, :, None] - template[head], axis=-1).argmin(-1)

    def region(name: str) -> Array:
        mask = cv2.imread(str(ASSETS / "textures" / f"mpfb_{name}.jpg"), cv2.IMREAD_GRAYSCALE)
        assert mask is not None
        texels = (uv * (len(mask) - 1)).astype(int)
        weights = np.zeros(len(head), np.float32)
        weights[triangles] = mask[::-1][texels[..., 1], texels[..., 0]] / 255
        return weights

    def expression(actions: tuple[str, ...]) -> Array:
        return (bodies(phenotype_kwargs=adult, facial_actions=dict.fromkeys(actions, 1.0))[0] - template)[head]

    rng = np.random.default_rng(seed)
    shapes, sockets, ages, femininity = [], [], [], []
    for start in range(0, count, BATCH):
        size = min(BATCH, count - start)
        build = random_builds(rng, size)
        features = random_features(rng, size, model.local_change_labels)
        batch = bodies(phenotype_kwargs=tensors(build), local_changes_kwargs=tensors(features))
        radii = np.ptp(batch[:, eyes], axis=2).mean(-1, keepdims=True) / 2
        shapes.append(batch[:, head].astype(np.float16))
        sockets.append(np.concatenate([batch[:, eyes].mean(2), radii], -1))
        ages.append(build["age"])
        femininity.append(build["gender"])
    return HeadBank(
        shapes=np.concatenate(shapes),
        sockets=np.concatenate(sockets),
        ages=np.concatenate(ages),
        femininity=np.concatenate(femininity),
        template=template[head],
        triangles=triangles,
        expressions=np.stack([expression(actions) for actions in EXPRESSIONS.values()]),
        upper_lids=both_sides(UPPER_LID),
        lower_lids=both_sides(LOWER_LID),
        corners=both_sides(CORNERS),
        lips=region("lips"),
        ears=region("ears"),
        mouth=region("inside-mouth"),
    )


def tensors(values: dict[str, Array]) -> dict[str, torch.Tensor]:
    return {name: torch.tensor(value, dtype=torch.float32) for name, value in values.items()}


def random_builds(rng: np.random.Generator, size: int) -> dict[str, Array]:
    ancestry = rng.dirichlet([0.45, 0.45, 0.65], size).T + 1e-3
    return {
        "age": np.where(rng.random(size) < 0.14, rng.uniform(0.12, 0.45, size), rng.uniform(0.5, 1, size)),
        **{name: rng.random(size) for name in ("gender", "muscle", "weight")},
        **dict(zip(("african", "asian", "caucasian"), ancestry, strict=True)),
    }


def random_features(rng: np.random.Generator, size: int, labels: list[str]) -> dict[str, Array]:
    """Nearly the same on both sides of the face."""
    shared: dict[str, Array] = {}
    features = {}
    for label in labels:
        feature = label.removeprefix("l-").removeprefix("r-")
        if feature.startswith(FACE_PARTS) and feature not in ("nose-trans-out", "mouth-trans-out"):
            spread = 0.24 if any(word in feature for word in ("scale", "trans", "eye-height")) else 0.4
            # MakeHuman's average eye is narrower than a person's.
            mean = shared.setdefault(feature, rng.normal(0.4 if feature == "eye-scale-incr" else 0, spread, size))
            features[label] = np.clip(rng.normal(mean, 0.05), -1, 1)
    return features


if __name__ == "__main__":
    from pepper_tools.sim.visitor import HEADS, HEADS_SEED

    bake_heads(48, HEADS_SEED).save(HEADS)
