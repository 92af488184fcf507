"""`pepper-app analyze`: gaze in pictures, folders and videos."""

import math
import sys
from argparse import Namespace
from contextlib import ExitStack, closing
from pathlib import Path

from tqdm import tqdm

from pepper_app.analysis import Analyzer
from pepper_app.analysis.annotated_copies import AnnotatedCopies
from pepper_app.analysis.media import frame_count, gather, is_video
from pepper_app.analysis.scene.boxes import read_boxes
from pepper_app.analysis.tables import FRAME_COLUMNS, LOOK_COLUMNS, FrameTable, LookTable, check_table_path
from pepper_app.cli.options import print_json
from pepper_app.errors import UserError
from pepper_app.geometry import Intrinsics
from pepper_app.kinematics import Joints
from pepper_app.site.parser import load_site


def analyze(options: Namespace) -> int:
    if options.intrinsics and min(options.intrinsics[:2]) < 20:
        raise UserError("--intrinsics has a focal length under 20. Give it in pixels, not in millimetres.")
    _check_tables(options.csv, options.looks)
    analyzer = Analyzer(
        models=options.models,
        intrinsics=Intrinsics(*options.intrinsics) if options.intrinsics else None,
        site=load_site(options.site) if options.site else None,
        joints=Joints(*map(math.radians, options.head)),
        scene=options.scene or bool(options.heads),
    )
    failures = 0

    def report(error: UserError) -> None:
        nonlocal failures
        failures += 1
        tqdm.write(f"pepper-app: {error}", sys.stderr)

    files = gather(options.paths, report)
    if not files:
        return 2
    if options.looks and not any(map(is_video, files)):
        raise UserError("--looks needs a video, because a look lasts. Give one, or use --csv for pictures.")
    heads = read_boxes(options.heads, files) if options.heads else None
    # Lines on the terminal show progress already.
    total = None if sys.stdout.isatty() or not sys.stderr.isatty() else sum(map(frame_count, files))
    with ExitStack() as stack:
        asked = ((FrameTable, options.csv), (LookTable, options.looks), (AnnotatedCopies, options.out))
        outputs = [stack.enter_context(closing(kind(path))) for kind, path in asked if path]
        for result in tqdm(analyzer.files(files, report, heads), total=total, unit="frame", disable=total is None):
            print_json(result.as_json()) if options.json else print(result)
            for output in outputs:
                output.add(result)
    return 2 if failures else 0


def _check_tables(frames: Path | None, looks: Path | None) -> None:
    if frames and looks and frames.resolve() == looks.resolve():
        raise UserError(f"--csv and --looks both name {frames}. Give each its own file.")
    for path, columns in ((frames, FRAME_COLUMNS), (looks, LOOK_COLUMNS)):
        if path:
            check_table_path(path, columns)
