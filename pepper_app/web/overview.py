"""What the staff page shows of the site, beyond the live view."""

from typing import Any

import numpy as np

from pepper_app.kinematics import Joints
from pepper_app.languages import LANGUAGES
from pepper_app.messages import retold_phrases
from pepper_app.site.editor import CENTRE_ABOVE_BASE
from pepper_app.site.layout import VISITOR_RANGE, in_words
from pepper_app.site.locate import is_level
from pepper_app.site.model import Site
from pepper_app.site.summary import catalogue_summary
from pepper_app.web.sight import Sight
from pepper_app.web.tablet import product_tile, store_looks


def overview(site: Site) -> dict[str, Any]:
    upright = Joints()
    return {
        "store": store_looks(site),
        "display": [
            product_tile(site, thing.name)
            | {
                "where": retold_phrases(in_words(thing.position)),
                "surface": thing.position[2] - CENTRE_ABOVE_BASE,
                "head": upright.aim(np.array(thing.position)),
            }
            for thing in site.objects
        ],
        "catalogue": catalogue_summary(site) if "catalogue" in site.files else None,
        "languages": {name: language.is_translated for name, language in LANGUAGES.items()},
        "visitor_range": VISITOR_RANGE,
    }


def marks(sight: Sight | None, site: Site) -> list[dict[str, Any]]:
    """The pixel of each product's base in the picture. One that is `level` with the camera shows no distance."""
    if sight is None or not site.objects:
        return []
    robot_from_camera = sight.frame.joints.robot_from_camera
    camera_from_robot, found = robot_from_camera.inverse(), []
    for index, base in enumerate(site.positions - [0, 0, CENTRE_ABOVE_BASE]):
        if (seen := camera_from_robot(base))[2] > 0.05:
            x, y = site.camera.project(seen).round(1).tolist()
            if 0 <= x <= 640 and 0 <= y <= 480:
                level = is_level(base - robot_from_camera.translation)
                found.append({"name": site.objects[index].name, "number": index + 1, "x": x, "y": y, "level": level})
    return found
