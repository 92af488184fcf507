"""Searches a table or shelves for the places at which products would be read best."""

from collections.abc import Iterator
from functools import lru_cache
from heapq import nlargest

import numpy as np

from pepper_app.errors import UserError
from pepper_app.geometry import Array
from pepper_app.site.furniture import Furniture
from pepper_app.site.score import PEPPER, Looks, misreadings, visitors

FINEST_STEP, MOST_PLACES = 0.05, 300
# The score is too hopeful of looks further aside than this, which were not measured, so those count for half.
WIDEST_LOOK = np.radians(45)
FEW_VISITORS, ENOUGH_VISITORS = 6, 256  # to estimate with, and to choose among the finalists
MOST_STARTS, PRODUCTS_IN_ALL_STARTS, MOST_ROUNDS, FINALISTS = 16, 130, 4, 3
SYMMETRY = 0.01  # a symmetric display looks tidier, which is worth this much of the score

Layout = tuple[int, ...]  # of places on a grid, in order


@lru_cache(32)
def best_places(furniture: Furniture, count: int) -> Array:
    """From the visitors' left to their right. The same question always gets the same answer."""
    rng, starts = np.random.default_rng(0), min(MOST_STARTS, max(1, PRODUCTS_IN_ALL_STARTS // count))
    # Products that settle freely leave gaps, so on crowded furniture they stand in rows.
    for step in (FINEST_STEP, furniture.room):
        grid = _grid(furniture, step)
        if found := set(filter(None, (grid.settle(count, rng) for _ in range(starts)))):
            break
    else:
        raise UserError(
            f"There is room for only {len(grid.places)} of the {count} products where Pepper can see them. "
            "Show fewer, or give them more space."
        )
    symmetric = {mirrored for chosen in found for mirrored in grid.mirrored(chosen)}
    eyes = visitors(furniture.mark, ENOUGH_VISITORS)

    def worth(chosen: Layout) -> float:
        chances = misreadings(grid.places[list(chosen)], eyes, PEPPER[0], PEPPER).diagonal()
        return chances.mean() + SYMMETRY * (chosen in symmetric)

    finalists = [chosen for some in (found, symmetric) for chosen in nlargest(FINALISTS, some, grid.estimate)]
    best = grid.places[list(max(finalists, key=worth))]
    return best[np.lexsort((-best[:, 2], best[:, 0], best[:, 1]))]


@lru_cache(2)
def _grid(furniture: Furniture, step: float) -> "Grid":
    while len(places := furniture.places(step)) > MOST_PLACES:
        step *= max(1.1, (len(places) / MOST_PLACES) ** 0.5)
    return Grid(places, furniture.mark, furniture.room)


class Grid:
    """Estimates a layout's score quickly: a look is read rightly if it escapes each other target, one by one."""

    def __init__(self, places: Array, mark: tuple[float, float], room: float) -> None:
        self.places, count = places, len(places)
        looks = Looks(np.vstack([places, PEPPER]), visitors(mark, FEW_VISITORS), PEPPER[0])
        escapes = np.mean([_escapes(looks, visitor)[:count] for visitor in range(FEW_VISITORS)], 0)
        np.fill_diagonal(escapes, 1)
        self._escapes = escapes[:, :count]  # a look at the row's place, from a product at the column's
        self._costs = -np.log(self._escapes.T.copy())  # what a product at the row's place costs a look at each
        trust = np.where(abs(looks.rays[..., 1]) < np.sin(WIDEST_LOOK), 1, 0.5) * looks.is_readable
        self._alone = escapes[:, count:].prod(1) * trust[:, :count].mean(0)
        x, y, z = (abs(axis[:, None] - axis) for axis in places.T)
        self._overlaps = (np.maximum(x, y) < room - 1e-4) & (z == 0)

    def settle(self, count: int, rng: np.random.Generator) -> Layout | None:
        """Puts products down anywhere, and moves each in turn to its best place. None if they do not fit."""
        chosen: list[int] = []
        for _ in range(count):
            if not len(free := np.flatnonzero(~self._overlaps[chosen].any(0))):
                return None
            chosen.append(int(rng.choice(free)))
        costs, blocked = self._costs[chosen].sum(0), self._overlaps[chosen].sum(0)
        for _ in range(MOST_ROUNDS):
            before = set(chosen)
            for _ in range(count):
                lifted = chosen.pop(0)
                costs, blocked = costs - self._costs[lifted], blocked - self._overlaps[lifted]
                own = self._alone * np.exp(-costs)
                totals = np.where(blocked, -1, own + own[chosen] @ self._escapes[chosen])
                chosen.append(best := int(totals.argmax()))
                costs, blocked = costs + self._costs[best], blocked + self._overlaps[best]
            if set(chosen) == before:
                break
        return tuple(sorted(chosen))

    def estimate(self, chosen: Layout) -> float:
        return float(self._alone[list(chosen)] @ self._escapes[np.ix_(chosen, chosen)].prod(1))

    def mirrored(self, chosen: Layout) -> Iterator[Layout]:
        """Each half of a layout together with its mirror image, where that makes a layout of as many products."""
        for side in (-1, 1):
            half = [index for index in chosen if side * self.places[index, 1] >= 0]
            misses = abs(self.places[half, None] * (1, -1, 1) - self.places).sum(2)
            whole = sorted({*half, *misses.argmin(1).tolist()})
            fits = (misses.min(1) < 0.011).all() and self._overlaps[np.ix_(whole, whole)].sum() == len(whole)
            if fits and len(whole) == len(chosen):
                yield tuple(whole)


def _escapes(looks: Looks, visitor: int) -> Array:
    """The chance that each look is read as nearer to its own target than to each other one."""
    rays = looks.rays[visitor].astype(np.float32)
    aside, above = (axis[visitor].astype(np.float32) @ rays.T for axis in looks.axes)
    scales, pulls = (values[:, visitor, :, None].astype(np.float32) for values in (looks.scales, looks.pulls))
    # An error passes halfway to the other target when its product with (aside, above) is over this.
    margin = 1 - rays @ rays.T - pulls[1] * above
    spread = np.sqrt((scales[0] * aside) ** 2 + (scales[1] * above) ** 2) + 1e-6
    return 1 / (1 + np.exp(-(margin / spread).clip(-20, 20)))
