"""Makes a shop of a shipped example: a copy that staff can edit, with a price and a picture for every object."""

import shutil
from pathlib import Path

import yaml

from pepper_app.site.parser import load_site
from pepper_tools.sim.things import save_likeness

GIFTS = Path(__file__).with_name("gifts.csv")


def stocked_copy(example: Path, folder: Path) -> Path:
    path, site = shutil.copytree(example.parent, folder) / example.name, load_site(example)
    pictures = {thing.name: f"{thing.name}.png" for thing in site.objects}
    for name, file in pictures.items():
        save_likeness(name, folder / file)
    catalogue = {} if "catalogue" in site.files else {"catalogue": Path(shutil.copy(GIFTS, folder)).name}
    with path.open("a", encoding="utf-8") as text:
        yaml.safe_dump({**catalogue, "pictures": pictures}, text)
    return path
