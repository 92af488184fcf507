"""GazeTarget360's measures, for decoders and for the baselines that they should beat."""

from argparse import Namespace
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from pepper_app.analysis.scene.prompts import MAP_PX, prompt
from pepper_app.analysis.scene.reader import Decoder, shared_encoder
from pepper_app.cli.options import print_json
from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.vision.face import EYE_CONTACT_THRESHOLD
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.head import Head, face_in
from pepper_app.vision.look_end import Cone, LookEnd
from pepper_app.vision.picture import Picture
from pepper_tools.dataset import LABELS, half, load_dataset
from pepper_tools.evaluate.measures import area_under_roc, average_precision, detection_measures
from pepper_tools.parallel import on_threads
from pepper_tools.render.mesh import bump
from pepper_tools.scene.annotations import Annotated, from_samples, reader_for
from pepper_tools.table import print_table

COLUMNS = {
    "heads": ("heads", "d"),
    "in_frame": ("in frame", "d"),
    "in_out_auc": ("in/out AUC", ".3f"),
    "in_out_ap": ("in/out AP", ".3f"),
    "heatmap_auc": ("heatmap AUC", ".3f"),
    "mean_l2": ("mean L2", ".3f"),
    "min_l2": ("min L2", ".3f"),
    **{f"eye_contact_{key}": (f"contact {key}", ".2f") for key in ("precision", "recall", "f1")},
}


@dataclass(frozen=True)
class Answer:
    in_frame: float
    point: Array  # as fractions of the picture
    heatmap: Array


@dataclass(frozen=True)
class Scored:
    targets: Array
    eye_contact: bool
    eye_contact_score: float
    answers: dict[str, Answer]


def evaluate_scene(options: Namespace) -> None:
    folder, finder = options.dataset, FaceFinder(options.models)
    if (folder / LABELS).is_file():
        samples = half(load_dataset(folder), options.half)
        pictures = from_samples(
            [s for s in samples if s.camera.name.lower() == (options.camera or s.camera.name).lower()]
        )
    else:
        pictures = reader_for(folder)(folder, "test")
    if not pictures:
        raise UserError(f"{folder} has no labelled target to score. Check --camera, and the labels.")
    decoders = {str(models or "shipped"): _decoder(models) for models in (options.models, *options.compare)}
    decoders |= {
        f"{name}, with its own in or out": replace(decoder, in_frame_by_ray=False)
        for name, decoder in decoders.items()
        if decoder.in_frame_by_ray
    }
    heads = [head for some in on_threads(partial(_score, finder, decoders), pictures, "scenes") for head in some]

    inside = [head.targets.mean(0) for head in heads if len(head.targets)]
    average = np.mean(inside, 0) if inside else np.full(2, 0.5)
    for head in heads:
        head.answers["the average place"] = Answer(0.5, average, _blob(average))
    rows = {name: _measures(heads, name) for name in heads[0].answers}
    print_json(rows) if options.json else print_table(rows, COLUMNS)


def _decoder(models: Path | None) -> Decoder:
    if models and not models.is_dir():
        raise UserError(f"There is no folder {models}. Give one that `pepper-app train-scene` wrote.")
    decoder = Decoder.load(models)
    shared_encoder(decoder.side_px)
    return decoder


def _score(finder: FaceFinder, decoders: dict[str, Decoder], annotated: Annotated) -> list[Scored]:
    picture, targets = annotated.load()
    faces = finder.find(picture)
    found = [face_in(label.box, faces) for label in annotated.heads]
    heads = [Head.around(face) if face else Head(label.box) for face, label in zip(found, annotated.heads, strict=True)]
    features = {side: shared_encoder(side)(picture.image) for side in {one.side_px for one in decoders.values()}}
    answers = {name: decode(features[decode.side_px], picture, heads) for name, decode in decoders.items()}
    answers["the gaze ray alone"] = [_by_ray(head, picture) for head in heads]
    turned = [replace(head, face=head.face and replace(head.face, gaze=head.face.facing)) for head in heads]
    answers["head pose alone"] = [_by_ray(head, picture) for head in turned]
    return [
        Scored(
            targets[index],
            label.eye_contact,
            face.eye_contact if face else 0,
            {name: _answer(given[index], picture) for name, given in answers.items()},
        )
        for index, (label, face) in enumerate(zip(annotated.heads, found, strict=True))
    ]


def _by_ray(head: Head, picture: Picture) -> LookEnd:
    if head.face is None:
        return LookEnd.of(None, 0.5, None)
    cone = Cone.of(head.face, picture)
    return LookEnd.of(head.face, *cone.likeliest(), prompt(head.box, cone)[2:].sum(0))


def _answer(where: LookEnd, picture: Picture) -> Answer:
    """A head with no point, such as one that is taken to make eye contact, is scored on the picture's middle."""
    if where.point is None or where.heatmap is None:
        return Answer(where.in_frame, np.full(2, 0.5), _blob(np.full(2, 0.5)))
    return Answer(where.in_frame, (where.point + 0.5) / picture.size, where.heatmap.astype(np.float16))


def _blob(place: Array) -> Array:
    columns, rows = bump(np.arange(MAP_PX) + 0.5 - place[:, None] * MAP_PX, MAP_PX / 2)
    return np.outer(rows, columns).astype(np.float16)


def _measures(heads: list[Scored], name: str) -> dict[str, float]:
    inside = np.array([len(head.targets) > 0 and not head.eye_contact for head in heads])
    row: dict[str, float] = {"heads": len(heads), "in_frame": int(inside.sum())}
    if inside.any() and not inside.all():
        scores = np.array([head.answers[name].in_frame for head in heads])
        row |= {"in_out_auc": area_under_roc(scores, inside), "in_out_ap": average_precision(scores, inside)}
    if inside.any():
        each = [
            _one_head(head.targets, head.answers[name]) for head, counts in zip(heads, inside, strict=True) if counts
        ]
        row |= dict(zip(("heatmap_auc", "mean_l2", "min_l2"), np.mean(each, 0).tolist(), strict=True))
    scores, truth = np.array([head.eye_contact_score for head in heads]), np.array([head.eye_contact for head in heads])
    contact = detection_measures(scores, truth, EYE_CONTACT_THRESHOLD)
    return row | {f"eye_contact_{key}": value for key, value in contact.items()}


def _one_head(targets: Array, answer: Answer) -> tuple[float, float, float]:
    """Mean L2 is to the annotators' mean, and min L2 to the nearest of them."""
    marked = np.zeros((MAP_PX, MAP_PX), bool)
    x, y = (targets * MAP_PX).astype(int).clip(0, MAP_PX - 1).T
    marked[y, x] = True
    return (
        area_under_roc(answer.heatmap.ravel(), marked.ravel()),
        float(np.linalg.norm(targets.mean(0) - answer.point)),
        float(np.linalg.norm(targets - answer.point, axis=1).min()),
    )
