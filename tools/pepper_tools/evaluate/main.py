from argparse import Namespace
from pathlib import Path

from pepper_app.options import print_json
from pepper_app.vision.finder import FaceFinder
from pepper_tools.evaluate.dataset import load_dataset
from pepper_tools.evaluate.photographs import score_photographs
from pepper_tools.evaluate.rendered import score_rendered
from pepper_tools.table import print_table

COLUMNS = {
    "frames": ("frames", "d"),
    "with_a_face": ("with a face", ".1%"),
    "mean_error_degrees": ("mean error, °", ".2f"),
    "median_miss_cm": ("median miss, cm", ".1f"),
    "sigma_degrees": ("sigma, °", ".1f"),
    "in_90_region": ("in 90% region", ".0%"),
    "person_yaw_degrees": ("per person: yaw, °", ".1f"),
    "person_pitch_degrees": ("pitch, °", ".1f"),
    "called_eye_contact": ("eye contact", ".1%"),
    **{key: (key, ".3f") for key in ("auc", "precision", "recall", "f1")},
}


def evaluate(options: Namespace) -> None:
    finder = FaceFinder(options.models)
    if options.dataset == "rendered":
        rows = score_rendered(options.models)
    else:
        samples = load_dataset(Path(options.dataset))
        if options.half:
            people = set(sorted({sample.subject for sample in samples})[options.half == "second" :: 2])
            samples = [sample for sample in samples if sample.subject in people]
        rows = score_photographs(samples, finder)
    print_json(rows) if options.json else print_table(rows, COLUMNS)
