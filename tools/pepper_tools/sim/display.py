"""A site's display in the robot frame: its things, and the table or shelves that hold them at their heights."""

import math

import numpy as np

from pepper_app.geometry import Array, Transform, rotation
from pepper_app.site.editor import CENTRE_ABOVE_BASE
from pepper_app.site.model import Site
from pepper_tools.render.mesh import Mesh
from pepper_tools.sim import things
from pepper_tools.sim.solids import box, limb, linear

WOOD, FRAME, RISER = map(linear, ("#d2a877", "#4a4f57", "#f1ede6"))
ON_THE_TABLE, TABLE_EDGE, ELBOW_ROOM = 0.35, 0.14, 0.1
SHELF, BOARD = 0.09, 0.02  # half a shelf's side, and its thickness
PICTURE_VERTICES = 30_000  # shared between the products, so that a large display is no slower to draw


def things_on_display(site: Site) -> list[Mesh]:
    """One for each object, facing the visitor."""
    cells, meshes = int(np.clip(math.sqrt(PICTURE_VERTICES / (2 * len(site.objects) + 1)), 8, 48)), []
    for thing, base in zip(site.objects, _bases(site), strict=True):
        picture = product.image if (product := site.products.get(thing.name)) else None
        mesh = (picture and things.pictured(picture, cells)) or things.named(thing.name)
        x, y = site.visitor - base[:2]
        meshes.append(mesh.moved(Transform(rotation("z", math.atan2(y, x)), base)))
    return meshes


def supports(site: Site) -> list[Mesh]:
    bases, height = _bases(site), site.table_height
    if height is None:
        return _shelves(bases)
    above = site.positions[:, 2] - height
    on_it = (above >= 0) & (above <= ON_THE_TABLE)
    raised = bases[on_it & (bases[:, 2] > height + 0.005)]
    risers = [box((x - 0.05, y - 0.05, height), (x + 0.05, y + 0.05, z), RISER) for x, y, z in raised]
    return _tables(bases[on_it, :2], height, np.array([(0, 0), site.visitor])) + risers + _shelves(bases[~on_it])


def _bases(site: Site) -> Array:
    """A thing whose centre is just above the table stands on it."""
    bases = site.positions - [0, 0, CENTRE_ABOVE_BASE]
    if site.table_height is not None:
        bases[abs(bases[:, 2] - site.table_height + CENTRE_ABOVE_BASE / 2) < CENTRE_ABOVE_BASE / 2, 2] = (
            site.table_height
        )
    return bases


def _tables(places: Array, height: float, people: Array) -> list[Mesh]:
    """One top under them all, or one for each if Pepper or the visitor stands between them."""
    if not len(places):
        return []
    low, high = places.min(0) - TABLE_EDGE, places.max(0) + TABLE_EDGE
    if len(places) > 1 and ((people > low - ELBOW_ROOM) & (people < high + ELBOW_ROOM)).all(1).any():
        return [part for place in places for part in _tables(place[None], height, people)]
    corners = [(x, y) for x in (low[0] + 0.05, high[0] - 0.05) for y in (low[1] + 0.05, high[1] - 0.05)]
    top = box((*low, height - 0.03), (*high, height), WOOD, tile=0.15)
    return [top, *(_post(corner, height - 0.03, 0.018) for corner in corners)]


def _shelves(bases: Array) -> list[Mesh]:
    """Each has two posts on the side away from Pepper's midline, so that they hide nobody."""
    parts = []
    for x, y, z in bases:
        parts.append(box((x - SHELF, y - SHELF, z - BOARD), (x + SHELF, y + SHELF, z), WOOD))
        parts += [_post((x + side, y + math.copysign(SHELF, y)), z, 0.008) for side in (-SHELF, SHELF)]
    return parts


def _post(place: tuple[float, float], height: float, radius: float) -> Mesh:
    return limb([(*place, 0), (*place, max(height, 0.01))], radius, FRAME, sides=6)
