"""Which files a site needs, for whoever copies one."""

import os
from pathlib import Path

from pepper_app.site.folder import Folder
from pepper_app.site.parser import parse_site, shipped_behaviours
from pepper_app.site.pictures import find_picture
from pepper_app.site.setting import Setting


def used_files(site_file: Path) -> list[str]:
    """The path, from the site's folder, of each file that the site uses besides the site file.

    The pictures of products that are not on display count too, since staff may place any of them.
    """
    folder = Folder(site_file.parent)
    site = parse_site(Setting.read(site_file), folder)
    own = (folder.find(name) for name in site.behaviour_files if name.lower() not in shipped_behaviours())
    listed = {key: listing.image for key, listing in site.catalogue.listings.items()}
    pictures = (find_picture(folder, name) for name in {*(listed | site.pictures).values()} if name)
    catalogue = folder.find(site.files["catalogue"]) if "catalogue" in site.files else None
    paths = filter(None, [catalogue, site.store.logo, *own, *pictures])
    return sorted({Path(os.path.relpath(path, folder.path)).as_posix() for path in paths})
