"""The commands that run a simulated Pepper."""

from pathlib import Path
from typing import Any

from pepper_app.cli.options import Parser, add_command, add_seed, number, numbers


def declare(commands: Any) -> None:
    demo = add_command(
        commands, "demo", "pepper_tools.demo.main:demo", "A simulated Pepper, the application and a live page"
    )
    demo.add_argument("--headless", action="store_true", help="print events, and serve no page")
    demo.add_argument("--seconds", type=number(float, 0), metavar="N", help="stop after N seconds of the robot's time")
    person = demo.add_mutually_exclusive_group()
    person.add_argument("--camera", type=number(int, 0, 99), metavar="N", help="put webcam N in front of the robot")
    person.add_argument("--video", type=Path, metavar="FILE", help="put a video in front of the robot")
    demo.add_argument("--port", type=number(int, 0, 65535), help="the page's port (default: 8765, if that is free)")
    demo.add_argument("--no-browser", action="store_true", help="print the page's address without opening it")
    demo.add_argument("--scene", action="store_true", help="show heatmaps of where looks end; downloads DINOv2 once")
    _add_room(demo)
    demo.set_defaults(site="planned")

    sim = add_command(
        commands, "sim", "pepper_tools.sim.host:host", "The simulated Pepper alone", json=False, models=False
    )
    sim.add_argument("--listen", default="tcp://127.0.0.1:9559", metavar="URL", help="default: %(default)s")
    sim.add_argument("--naoqi", choices=["2.5", "2.9"], default="2.5", help="which services it has (2.5)")
    sim.add_argument("--close-flap", action="store_true", help="close the charging flap, so that the wheels drive")
    _add_room(sim)

    summary = "Play scripted visitors to a site, and print a transcript"
    rehearse = add_command(commands, "rehearse", "pepper_tools.sim.rehearsal:rehearse", summary)
    rehearse.add_argument("script", type=Path, metavar="SCRIPT", help="a YAML file that lists what each visitor does")
    rehearse.add_argument("--record", type=Path, metavar="FILE", help="as for `run`")
    _add_room(rehearse)

    trials = add_command(
        commands, "trials", "pepper_tools.sim.score:trials", "Closed-loop joint attention in simulation"
    )
    trials.add_argument("--site", action="append", metavar="FILE", help="may repeat (default: table, study and store)")
    situations = "score whole visits, with questions and corrections, in every situation or in those that are named"
    trials.add_argument("--situations", nargs="*", metavar="WORD", help=situations)
    count = "looks at an object for each site (60), or visits for each situation (12)"
    trials.add_argument("--count", type=number(int, 1, 10_000), help=count)
    trials.add_argument("--no-target", type=number(int, 0, 10_000), default=50, help="trials with no such look (50)")
    trials.add_argument("--fps", type=number(int, 3, 30), default=10, help="frames a second (10)")
    error = "give each person a fixed gaze error with these standard deviations, in degrees"
    error += " (none, or 3,4.5 with --situations)"
    trials.add_argument("--person-error", type=numbers(2, 0, 30), metavar="YAW,PITCH", help=error)
    slowdown = "advance the robot's clock by N times the CPU time that the application takes; Pepper's Atom is about 30"
    trials.add_argument("--slowdown", type=number(float, 0, 1000), default=0, metavar="N", help=slowdown)
    add_seed(trials)

    soak = add_command(commands, "soak", "pepper_tools.soak.main:soak", "A simulated day in a store, with every fault")
    soak.add_argument("--hours", type=number(float, 0.01, 1000), default=12, help="default: %(default)s")
    soak.add_argument("--fps", type=number(int, 3, 30), default=3, help="frames a second (%(default)s)")
    soak.add_argument("--site", default="store", metavar="FILE", help="whose objects are on display (%(default)s)")
    add_seed(soak)


def _add_room(parser: Parser) -> None:
    parser.add_argument(
        "--site", default="table", metavar="FILE", help="a site file, or planned, table, study or store (%(default)s)"
    )
    add_seed(parser)
