"""`pepper-app evaluate-looks`: scores `analyze --regions` on rendered pairs, or on a dataset's targets."""

import hashlib
from argparse import Namespace
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import Any

from tqdm import tqdm

import pepper_tools
from pepper_app.analysis import Analyzer, code
from pepper_app.analysis.coding import Coding
from pepper_app.analysis.regions import Region, Regions, corners
from pepper_app.analysis.video_writer import VideoWriter
from pepper_app.cli.options import print_json
from pepper_app.errors import UserError
from pepper_app.files import cache_folder
from pepper_tools.dataset import Sample, half, load_dataset
from pepper_tools.looks.agreement import agreement
from pepper_tools.looks.pairs import SEATINGS, SIZE, Pair
from pepper_tools.table import print_table

TARGET_RADIUS = 0.05  # of the box around a dataset's target
DRAWN_BY = ("looks/pairs.py", "render/*.py", "sim/scene.py", "sim/visitor.py")

OF_LOOKS = {
    "face_found": ("Face found", ".0%"),
    "target_right": ("Time coded rightly", ".0%"),
    "named_right": ("Named target right", ".0%"),
    "leader_right": ("Leader right", ".0%"),
    "latency_error": ("Latency's median error, s", ".2f"),
}
OF_EPISODES = {
    f"{measure}_{key}": column
    for measure in ("mutual_gaze", "shared_attention", "gaze_alternation")
    for key, column in {"episodes": (measure, "d"), "found": ("found", ".0%"), "true": ("true", ".0%")}.items()
}
OF_TARGETS = {
    "looks": ("Looks at a region", "d"),
    "right": ("right", ".0%"),
    "by_chance": ("by chance", ".0%"),
    "other_looks": ("Other looks", "d"),
    "other_looks_named": ("given a region", ".0%"),
}


def evaluate_looks(options: Namespace) -> None:
    if options.dataset:
        rows = _on_a_dataset(half(load_dataset(options.dataset), options.half), options.models)
    else:
        rows = _on_pairs(options)
    if options.json:
        print_json(rows)
        return
    for columns in [OF_TARGETS] if options.dataset else [OF_LOOKS, OF_EPISODES]:
        print_table(rows, columns)


def _on_pairs(options: Namespace) -> dict[str, Any]:
    videos: dict[str, list[tuple[Coding, Coding]]] = defaultdict(list)
    seatings = [name for name in SEATINGS for _ in range(options.pairs)]
    for index, seating in enumerate(tqdm(seatings, unit="pair", disable=None)):
        seed = options.seed * 10_000 + index
        pair = Pair(SEATINGS[seating], seed, options.seconds)
        film = _filmed(pair, f"{seating} {seed} {options.seconds}")
        (coded,) = code(Analyzer(options.models, regions=pair.regions()).files([film]))
        videos[seating].append((pair.truth(), coded))
    everyone = [video for some in videos.values() for video in some]
    return {name: agreement(some) for name, some in (videos | {"all": everyone}).items()}


def _filmed(pair: Pair, name: str) -> Path:
    """Rendering is most of the work, so the film is kept until the code that drew it changes."""
    sources = sorted(path for pattern in DRAWN_BY for path in Path(pepper_tools.__file__).parent.glob(pattern))
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:12]
    film = cache_folder() / "pairs" / f"{name} {digest}.mp4"
    if not film.exists():
        film.parent.mkdir(parents=True, exist_ok=True)
        for earlier in film.parent.glob(f"{name} *"):
            earlier.unlink()
        with closing(VideoWriter(partial := film.with_suffix(".partial"), SIZE)) as writer:
            for image, t in pair.frames():
                writer.add(image, t)
        partial.replace(film)
    return film


def _on_a_dataset(samples: list[Sample], models: Path | None) -> dict[str, Any]:
    """The camera is taken to be still within each person's folder. Each target that it shows there is a region."""
    sittings: dict[tuple[str, str, Path], list[Sample]] = defaultdict(list)
    for sample in samples:
        if sample.object and sample.target is not None:
            sittings[sample.camera.name, sample.subject, sample.image.parent].append(sample)
    at_a_region, elsewhere = defaultdict(list), defaultdict(list)
    for (camera, _, _), sitting in tqdm(sittings.items(), unit="folder", disable=None):
        regions = _regions_of(sitting)
        analyzer = Analyzer(models, sitting[0].camera.intrinsics, regions=Regions(tuple(regions.values())))
        for sample in sitting:
            result = analyzer.picture(sample.picture().image)
            said = result.likeliest(result.faces[0])[0] if result.faces else None
            if sample.object in regions:
                at_a_region[camera].append((said == sample.object, 1 / len(regions)))
            else:
                elsewhere[camera].append(said in regions)
    if not at_a_region:
        raise UserError("No row names an object that is inside its picture. Give a dataset that has some.")
    return {
        camera: {
            "looks": len(looks),
            "right": fmean(right for right, _ in looks),
            "by_chance": fmean(chance for _, chance in looks),
            "other_looks": len(elsewhere[camera]),
            "other_looks_named": fmean(elsewhere[camera]) if elsewhere[camera] else None,
        }
        for camera, looks in at_a_region.items()
    }


def _regions_of(sitting: list[Sample]) -> dict[str, Region]:
    picture, regions = sitting[0].picture(), {}
    for sample in sitting:
        if sample.object and sample.target is not None and picture.shows(sample.target):
            reach = picture.camera.fx * TARGET_RADIUS / sample.target[2]
            left, top = picture.camera.project(sample.target) - reach
            regions[sample.object] = Region(sample.object, corners(left, top, 2 * reach, 2 * reach))
    return regions
