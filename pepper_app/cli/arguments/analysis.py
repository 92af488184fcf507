"""The commands for pictures and videos on disk."""

from pathlib import Path
from typing import Any

from pepper_app.cli.options import add_command, numbers


def declare(commands: Any) -> None:
    analyze = add_command(
        commands, "analyze", "pepper_app.cli.analyze:analyze", "Find gaze in pictures, folders and videos"
    )
    analyze.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    analyze.add_argument(
        "--intrinsics", type=numbers(4, 0, 1e6), metavar="FX,FY,CX,CY", help="default: Pepper's camera"
    )
    analyze.add_argument("--calibration", type=Path, metavar="FILE", help="OpenCV's, for a lens that distorts")
    regions = "also say which named region, or whom, each face looks at; `pepper-app regions` draws them"
    analyze.add_argument("--regions", type=Path, metavar="FILE", help=regions)
    analyze.add_argument("--site", metavar="FILE", help="also say which of this site's objects each face looks at")
    head = "with --site: the head's angles in degrees, left and down positive (0,0)"
    analyze.add_argument("--head", type=numbers(2, -120, 120), default=[0, 0], metavar="YAW,PITCH", help=head)
    scene = "find where each look ends from the whole picture; it downloads DINOv2 once"
    analyze.add_argument("--scene", action="store_true", help=scene)
    analyze.add_argument("--heads", type=Path, metavar="CSV", help="as --scene, with boxes of heads that face away")
    analyze.add_argument("--out", type=Path, metavar="DIR", help="write annotated copies into DIR")
    analyze.add_argument("--csv", type=Path, metavar="FILE", help="write a row for each face in each frame")
    analyze.add_argument("--looks", type=Path, metavar="FILE", help="write a row for each look in a video")
    joint = "write a row for each episode of mutual gaze, shared attention and gaze alternation"
    analyze.add_argument("--joint", type=Path, metavar="FILE", help=joint)
    analyze.add_argument("--totals", type=Path, metavar="FILE", help="write each video's totals of those and of looks")
    eaf = "write them for ELAN: into FILE.eaf, or a file for each video into a folder"
    analyze.add_argument("--eaf", type=Path, metavar="PATH", help=eaf)
