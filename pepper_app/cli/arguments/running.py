"""The commands that run or check a robot."""

import math
from pathlib import Path
from typing import Any

from pepper_app.cli.options import DATA, add_command, host_and_port, number


def declare(commands: Any) -> None:
    run = add_command(commands, "run", "pepper_app.cli.run:run", "Run the application on a robot or a simulator")
    run.add_argument("--robot", required=True, metavar="URL", help="tcp://HOST:9559, or tcps://HOST:9503 on NAOqi 2.9")
    run.add_argument(
        "--site", metavar="FILE", help="a site file, or an example's name (site.yaml in --data, begun if missing)"
    )
    run.add_argument("--fps", type=number(int, 3, 30), default=15, help="frames a second to ask of the camera (15)")
    run.add_argument("--seconds", type=number(float, 0), default=math.inf, metavar="N", help="stop after N seconds")

    run.add_argument(
        "--data", type=Path, default=DATA, metavar="DIR", help="for the journal and the secret (%(default)s)"
    )
    pages = "where the staff and tablet pages are served (a free port on 127.0.0.1)"
    run.add_argument("--listen", type=host_and_port, default=("127.0.0.1", 0), metavar="HOST:PORT", help=pages)
    run.add_argument(
        "--record", type=Path, metavar="FILE", help="record the core's inputs, with no picture or sound, for `replay`"
    )

    replay = add_command(
        commands, "replay", "pepper_app.cli.replay:replay", "Play a recording to the core again", models=False
    )
    replay.add_argument("recording", type=Path, metavar="FILE")
    replay.add_argument("--journal", type=Path, metavar="FILE", help="write its visits to this new journal")

    doctor = add_command(commands, "doctor", "pepper_app.cli.doctor:doctor", "Check this installation, and a robot")
    where = doctor.add_mutually_exclusive_group()
    where.add_argument("--robot", metavar="URL", help="on a robot, the default is that robot")
    where.add_argument("--self-test", action="store_true", help="check the installation alone")

    summary = "Check a robot, move its head and arms, and write the results to a file that you can send us"
    first_day = add_command(commands, "first-day", "pepper_app.cli.first_day:first_day", summary, json=False)
    first_day.add_argument("--robot", metavar="URL", help="on a robot, the default is that robot")
    first_day.add_argument("--out", type=Path, default="first-day.json", metavar="FILE", help="default: %(default)s")
    first_day.set_defaults(self_test=False)

    summary = "What the robot starts at boot: waits for NAOqi, runs, and keeps a log"
    service = add_command(commands, "service", "pepper_app.cli.service:serve", summary, json=False)
    service.add_argument("home", type=Path, metavar="DIR", help="holds data/ and logs/")
    service.add_argument("--robot", metavar="URL", help="default: the robot that it runs on")
    pages = "where the staff and tablet pages are served (port 8080, on every network)"
    service.add_argument("--listen", type=host_and_port, default=("0.0.0.0", 8080), metavar="HOST:PORT", help=pages)
