"""`pepper-app analyze`: gaze in pictures, folders and videos."""

import math
import sys
from argparse import Namespace
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from pepper_app.analysis import Analyzer
from pepper_app.analysis.annotated_copies import AnnotatedCopies
from pepper_app.analysis.coding import Coder
from pepper_app.analysis.eaf import prepare_eaf, write_eaf
from pepper_app.analysis.media import frame_count, gather, is_video
from pepper_app.analysis.scene.boxes import read_boxes
from pepper_app.analysis.tables import FrameTable, JointTable, LookTable, Table, TotalTable
from pepper_app.cli.options import print_json
from pepper_app.errors import UserError
from pepper_app.geometry import Intrinsics
from pepper_app.kinematics import Joints
from pepper_app.site.parser import load_site

TABLES: dict[str, type[Table]] = {"csv": FrameTable, "looks": LookTable, "joint": JointTable, "totals": TotalTable}
OF_VIDEOS = ("looks", "joint", "totals", "eaf")


def analyze(options: Namespace) -> int:
    if options.intrinsics and min(options.intrinsics[:2]) < 20:
        raise UserError("--intrinsics has a focal length under 20. Give it in pixels, not in millimetres.")
    _check_tables(options)
    analyzer = Analyzer(
        models=options.models,
        intrinsics=Intrinsics(*options.intrinsics) if options.intrinsics else None,
        site=load_site(options.site) if options.site else None,
        joints=Joints(*map(math.radians, options.head)),
        calibration=options.calibration,
        regions=options.regions,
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
    _check_videos(options, files)
    heads = read_boxes(options.heads, files) if options.heads else None
    into_tables = any(vars(options)[option] for option in ("csv", *OF_VIDEOS))
    prints_frames = options.json or not into_tables
    shows_progress = sys.stderr.isatty() and not (prints_frames and sys.stdout.isatty())
    total = sum(map(frame_count, files)) if shows_progress else None
    with ExitStack() as stack:
        outputs = _outputs(options, stack)
        for result in tqdm(analyzer.files(files, report, heads), total=total, unit="frame", disable=not shows_progress):
            for output in outputs:
                output.add(result)
            if prints_frames:
                print_json(result.as_json()) if options.json else print(result)
    return 2 if failures else 0


def _outputs(options: Namespace, stack: ExitStack) -> list[FrameTable | AnnotatedCopies | Coder]:
    def opened(**kinds: Any) -> list[Any]:
        paths = {kind: path for option, kind in kinds.items() if (path := vars(options)[option])}
        return [stack.enter_context(closing(kind(path))) for kind, path in paths.items()]

    takers = [table.add for table in opened(looks=LookTable, joint=JointTable, totals=TotalTable)]
    if options.eaf:
        takers.append(partial(write_eaf, options.eaf))
    if (takers or options.regions) and not options.json:
        takers.append(lambda coding: tqdm.write(str(coding)))
    coders = [stack.enter_context(closing(Coder(*takers)))] if takers else []
    return [*opened(csv=FrameTable, out=AnnotatedCopies), *coders]


def _check_tables(options: Namespace) -> None:
    taken: dict[Path, str] = {}
    for option, kind in TABLES.items():
        if path := vars(options)[option]:
            if (other := taken.setdefault(path.resolve(), option)) != option:
                raise UserError(f"--{other} and --{option} both name {path}. Give each its own file.")
            kind.check_path(path)


def _check_videos(options: Namespace, files: list[Path]) -> None:
    if asked := [option for option in OF_VIDEOS if vars(options)[option]]:
        if not (videos := sum(map(is_video, files))):
            raise UserError(f"--{asked[0]} needs a video, because a look lasts. Give one, or use --csv for pictures.")
        if options.eaf:
            prepare_eaf(options.eaf, videos)
