"""Finds the files to upload with a site. deploy.sh has no libraries, so it asks a Python that has the application's."""

from __future__ import annotations

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from pepper_app.errors import UserError

QUESTION = """
import json, pathlib, sys
from pepper_app.errors import UserError
from pepper_app.site.used_files import used_files
try:
    print(json.dumps([used_files(pathlib.Path(sys.argv[1])), None]))
except (UserError, OSError) as error:
    print(json.dumps([None, str(error)]))
"""


def site_files(site: Path, bundle: Path) -> dict[str, Path]:
    """The site, and each file that it uses, by their names on the robot."""
    for python in (str(bundle / "bin" / "python"), sys.executable):
        with suppress(OSError, subprocess.CalledProcessError):  # the bundle runs only on x86 Linux
            answer = subprocess.check_output([python, "-c", QUESTION, str(site)], stderr=subprocess.DEVNULL)
            names, mistake = json.loads(answer)
            if mistake:
                raise UserError(mistake)
            return {name: site.parent / name for name in names} | {"site.yaml": site}
    raise UserError("The bundle cannot run here to read the site. Run `pip install .` in this checkout, and try again.")
