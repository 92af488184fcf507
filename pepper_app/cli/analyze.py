"""`pepper-app analyze`: gaze in pictures, folders and videos."""

import math
import sys
from argparse import Namespace
from contextlib import closing

from tqdm import tqdm

from pepper_app.analysis import Analyzer
from pepper_app.analysis.annotated_copies import AnnotatedCopies
from pepper_app.analysis.media import frame_count, gather
from pepper_app.analysis.scene.boxes import read_boxes
from pepper_app.cli.options import print_json
from pepper_app.errors import UserError
from pepper_app.geometry import Intrinsics
from pepper_app.kinematics import Joints
from pepper_app.site.parser import load_site


def analyze(options: Namespace) -> int:
    if options.intrinsics and min(options.intrinsics[:2]) < 20:
        raise UserError("--intrinsics has a focal length under 20. Give it in pixels, not in millimetres.")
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
    heads = read_boxes(options.heads, files) if options.heads else None
    # Lines on the terminal show progress already.
    total = None if sys.stdout.isatty() or not sys.stderr.isatty() else sum(map(frame_count, files))
    with closing(AnnotatedCopies(options.out)) as copies:
        for result in tqdm(analyzer.files(files, report, heads), total=total, unit="frame", disable=total is None):
            print_json(result.as_json()) if options.json else print(result)
            if options.out:
                copies.add(result)
    return 2 if failures else 0
