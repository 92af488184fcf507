"""The command line of deploy.sh."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pepper_app.cli.options import Parser
from pepper_app.errors import UserError
from pepper_tools.deploy.bundle import build
from pepper_tools.deploy.host import need_programs
from pepper_tools.deploy.robot import Release, Robot
from pepper_tools.deploy.site_files import site_files

ACTIONS = {
    "rollback": "go back to the release before",
    "status": "say what runs, and whether frames flow",
    "staff-link": "print the staff page's address, with its secret",
    "logs": "print the end of the log",
    "first-day": "check the robot, move its head and arms, and write the results to a file here",
    "uninstall": "remove the application, and keep its site, journal and logs",
}


def parse() -> Namespace:
    parser = Parser(prog="deploy.sh", description="Installs pepper-app on robots, over ssh.")
    parser.add_argument("robots", nargs="*", metavar="USER@HOST")
    parser.add_argument("--site", type=Path, metavar="FILE", help="default: the robot keeps the site that it has")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--bundle", type=Path, metavar="FILE", help="what --build-only left, or a tar archive of it")
    source.add_argument("--models", type=Path, metavar="DIR", help="build with these models")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--build-only", type=Path, metavar="DIR", help="leave the bundle in DIR")
    for name, summary in ACTIONS.items():
        action.add_argument(f"--{name}", dest="action", action="store_const", const=name, help=summary)
    options = parser.parse_args()
    if options.build_only and (options.robots or options.site or options.bundle):
        parser.error("--build-only takes no robot, site or bundle")
    if not (options.build_only or options.robots):
        parser.error("name a robot, as nao@HOST")
    if options.action and (options.site or options.bundle or options.models):
        parser.error(f"--{options.action} takes only robots")
    for path in (options.site, options.bundle, options.models):
        if path and not path.exists():
            raise UserError(f"There is no {path}. Check the path.")
    return options


def on_each(robots: list[Robot], task: Callable[[Robot], str]) -> int:
    def attempt(robot: Robot) -> bool:
        try:
            with robot:
                print(f"{robot.name}: {task(robot)}", flush=True)
            return True
        except UserError as error:
            print(f"{robot.name}: FAILED. {error}", flush=True)
            return False

    with ThreadPoolExecutor(len(robots)) as pool:
        return 0 if all(list(pool.map(attempt, robots))) else 1


def main() -> int:
    options = parse()
    if options.build_only:
        build(options.build_only, options.models)
        print(f"The bundle is in {options.build_only}")
        return 0
    need_programs(ssh="openssh-client")
    robots = [Robot(name) for name in dict.fromkeys(options.robots)]
    if options.action:
        return on_each(robots, lambda robot: robot.do(options.action))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if options.bundle is None:
            build(folder, options.models)
        elif options.bundle.is_dir():
            folder = options.bundle
        elif subprocess.run(["tar", "-xf", str(options.bundle), "-C", scratch], stderr=subprocess.DEVNULL).returncode:
            raise UserError(f"{options.bundle} is not a whole tar archive. Copy it again.")
        release = Release(folder)
        site = site_files(options.site, release.root) if options.site else {}
        return on_each(robots, lambda robot: robot.install(release, site))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (UserError, OSError) as error:
        print(f"deploy.sh: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
