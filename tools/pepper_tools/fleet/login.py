"""What the fleet does through deploy.sh's own way in."""

from argparse import Namespace

from pepper_app.errors import UserError
from pepper_tools.deploy.host import need_programs
from pepper_tools.deploy.robot import Robot
from pepper_tools.fleet.fleet_file import Fleet, Shop
from pepper_tools.fleet.link import Failed, on_each


def login(options: Namespace) -> int:
    fleet = Fleet.read(options.fleet, options.only)
    need_programs(ssh="openssh-client")
    answers = on_each(fleet.shops, _fetch_secret)
    if secrets := {shop.name: answer for shop, answer in answers.items() if isinstance(answer, str)}:
        fleet.keep_secrets(secrets)
    for shop, answer in answers.items():
        if isinstance(answer, Failed):
            print(f"{shop.name}: {answer}")
    print(f"Secrets fetched into {fleet.secrets_file}: {len(secrets)} of {len(answers)}.")
    return int(len(secrets) < len(answers))


def print_robots(options: Namespace) -> None:
    print(*(shop.login for shop in Fleet.read(options.fleet, options.only).shops), sep="\n")


def _fetch_secret(shop: Shop) -> str:
    try:
        with Robot(shop.login) as robot:
            return robot.ask("secret")
    except UserError as error:
        raise Failed(str(error)) from error
