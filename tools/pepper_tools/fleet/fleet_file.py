"""The file that lists the shops, and the one beside it that holds their secrets."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import yaml

from pepper_app.errors import UserError
from pepper_app.site.setting import Setting, did_you_mean

PORT = 8080
ADDRESS = re.compile(
    r"(?:(?P<user>\w[\w.-]*)@|http://)(?P<host>\w[\w.-]*)(?::(?P<port>[1-5]?\d{1,4}|6[0-4]\d{3}))?/?", re.A
)
SECRET = re.compile(r"[!-~]+")


@dataclass(frozen=True)
class Shop:
    name: str
    host: str
    port: int = PORT  # of the staff page
    user: str | None = None  # if there is one, everything goes through SSH
    group: str = ""
    secret: str | None = field(default=None, repr=False)

    @property
    def login(self) -> str:
        return f"{self.user or 'nao'}@{self.host}"


@dataclass(frozen=True)
class Fleet:
    path: Path
    shops: list[Shop]
    secrets: dict[str, str] = field(repr=False)

    @classmethod
    def read(cls, path: Path, only: list[str] | None = None) -> Self:
        """With `only`, just the shops and groups of those names."""
        if not path.is_file():
            raise UserError(f"There is no {path}. Write one as in docs/fleet.md, or name yours with --fleet.")
        listed, secrets = Setting.read(path).fields(["shops"])["shops"], _read_secrets(path.with_suffix(".secrets"))
        shops: list[Shop] = []
        for entry in listed.items("a shop"):
            shop = _read_shop(entry, secrets)
            for other in shops:
                if shop.name.casefold() == other.name.casefold():
                    raise entry.mistake(f"two shops are called {shop.name}. Rename one.")
                if (shop.host.lower(), shop.port) == (other.host.lower(), other.port):
                    raise entry.mistake(f"{shop.name} has the same robot as {other.name}. Check the address.")
            shops.append(shop)
        if not shops:
            raise listed.mistake("there are no shops. Add one.")
        return cls(path, _chosen(shops, only) if only else shops, secrets)

    @property
    def secrets_file(self) -> Path:
        return self.path.with_suffix(".secrets")

    @property
    def outbox(self) -> Path:
        return self.path.with_suffix(".outbox")

    def keep_secrets(self, new: dict[str, str]) -> None:
        secrets = self.secrets | {name.lower(): secret for name, secret in new.items()}
        write_privately(self.secrets_file, yaml.safe_dump(secrets, allow_unicode=True))


def write_privately(path: Path, text: str) -> None:
    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(0o600)
    partial.write_text(text, "utf-8")
    partial.replace(path)


def _read_shop(entry: Setting, secrets: dict[str, str]) -> Shop:
    keys = entry.fields(["name", "robot"], ["group"])
    if not (address := ADDRESS.fullmatch(keys["robot"].text())):
        mend = "Write nao@HOST to go through SSH, or http://HOST on the shop's own network, with no secret."
        raise keys["robot"].mistake(f"that is no robot's address. {mend}")
    name, group = keys["name"].text(), keys["group"].text() if "group" in keys else ""
    return Shop(name, address["host"], int(address["port"] or PORT), address["user"], group, secrets.get(name.lower()))


def _read_secrets(path: Path) -> dict[str, str]:
    """Each is the secret itself, or the staff page's link."""
    if not path.exists():
        return {}
    if os.name == "posix" and path.stat().st_mode & 0o077:
        raise UserError(f"Other users can read {path}, which holds the robots' secrets. Run: chmod 600 {path}")
    secrets = {}
    for name, setting in Setting.read(path).entries().items():
        secrets[name] = setting.text().rpartition("#")[2]
        if not SECRET.fullmatch(secrets[name]):
            raise setting.mistake("that is no secret. Paste it again, or run `pepper-app fleet login`.")
    return secrets


def _chosen(shops: list[Shop], names: list[str]) -> list[Shop]:
    known = {name.casefold() for shop in shops for name in (shop.name, shop.group) if name}
    wanted = {name.casefold() for name in names}
    for name in wanted - known:
        raise UserError(f"No shop or group is called '{name}'. {did_you_mean(name, known)}")
    return [shop for shop in shops if wanted & {shop.name.casefold(), shop.group.casefold()}]
