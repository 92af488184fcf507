"""Eyeballs, and the lids and lashes that follow them. Sizes are from the clinical averages, in millimetres."""

from dataclasses import dataclass

import numpy as np

from pepper_app.geometry import Array, direction, unit, yaw_pitch
from pepper_tools.render.heads import HeadBank
from pepper_tools.render.mesh import LEFT_EYE, Mesh, bump, join, lathe, log_uniform, sheet, smoothstep

GLOBE_RADIUS = 12.0
CORNEA_RADIUS = 7.8
LID_RADIUS = 14.0
# From the pupil up to the upper lid and down to the lower, at rest. Landmarks then agree with those of photographs.
USUAL_LIDS = np.array([3.2, 4.3])
SIDES = np.array([1, -1])


@dataclass(frozen=True)
class LidRegions:
    """Where each vertex of the shared mesh lies in relation to its eye."""

    side: Array  # 0 on the person's left
    upper: Array
    margin_mm: Array  # distance to the nearer row of lashes
    rim: Array  # the lid's wet edge, between the lashes and the eyeball
    across: Array  # -1 at the inner corner, 1 at the outer

    @classmethod
    def of(cls, bank: HeadBank) -> "LidRegions":
        folded = np.c_[abs(bank.template[:, 0]), bank.template[:, 1:]]
        lids = [folded[bank.upper_lids[0]], folded[bank.lower_lids[0]]]
        slit = np.mean([np.interp(folded[:, 0], lid[:, 0], lid[:, 1]) for lid in lids], 0)
        lashes = np.concatenate([along(lid, np.linspace(0, 1, 50)) for lid in lids])
        inner, outer = folded[bank.corners[0], 0]
        return cls(
            side=(bank.template[:, 0] < 0).astype(int),
            upper=folded[:, 1] < slit,
            margin_mm=np.linalg.norm(folded[:, None] - lashes, axis=-1).min(1),
            rim=np.linalg.norm(folded - [folded[bank.corners[0], 0].mean(), 0, 0], axis=1) < 17.2,
            across=(2 * folded[:, 0] - inner - outer) / (outer - inner + 1),
        )


def along(line: Array, shares: Array) -> Array:
    place = shares * (len(line) - 1.001)
    index, blend = place.astype(int), (place % 1)[:, None]
    return line[index] * (1 - blend) + line[index + 1] * blend


class Eyes:
    """One person's pair."""

    def __init__(
        self,
        bank: HeadBank,
        regions: LidRegions,
        skin: Array,
        sockets: Array,
        lid_heights: Array,
        make_up: bool,
        rng: np.random.Generator,
    ) -> None:
        self.bank, self.sockets = bank, sockets
        self.upper_mid, self.lower_mid = bank.upper_lids[:, 4], bank.lower_lids[:, 4]
        # The mesh's sockets are wider than an eyeball, so the globe sits at their front.
        self.centres = sockets[:, :3] - np.outer(sockets[:, 3] - GLOBE_RADIUS - 0.6, [0, 0, 1])
        self.centres[:, 1] += rng.normal(-0.2, 0.5)

        self.upper_rest, self.lower_rest = np.arcsin(lid_heights.clip([1.5, 2.8], [5.5, 6.2]) / LID_RADIUS) * [1, -1]
        self.upper_gain, self.lower_gain = rng.uniform(0.66, 0.9), rng.uniform(0.45, 0.68)
        # The line of sight is a few degrees nearer the nose than the eyeball's axis.
        self.kappa = np.radians(rng.normal([3.5, 0], [1.5, 1.1]))
        self.iris_radius = rng.normal(5.85, 0.25)
        brown = rng.random() < 0.65
        hue = [1, 0.5, 0.26] if brown else [rng.uniform(0.55, 1), 1, rng.uniform(0.6, 1.3)]
        self.iris = np.array(hue) * (log_uniform(rng, 0.012, 0.1) if brown else log_uniform(rng, 0.04, 0.2))
        self.wetness = log_uniform(rng, 0.15, 1)
        self.sclera = np.array([1, rng.uniform(0.85, 0.98), rng.uniform(0.75, 0.95)]) * rng.uniform(0.24, 0.66)

        self.moving = np.flatnonzero(regions.margin_mm < 20)
        self.side, self.upper = regions.side[self.moving], regions.upper[self.moving]
        margin, across = regions.margin_mm[self.moving], regions.across[self.moving]
        inside = regions.rim[self.moving]
        self.pull = np.where(inside, 1, 1 - smoothstep(1.5, np.where(self.upper, rng.uniform(8, 13.5), 13), margin))
        self.from_pupil = skin[self.moving, 0] - self.centres[self.side, 0]
        self.arch = np.clip(1 - across**2, 0, 1) ** rng.uniform(0.55, 0.9)
        self.corner_drag = rng.uniform(0.03, 0.16) * smoothstep(-1.6, 1, across) * (1 - smoothstep(1, 18, margin))

        count = 56
        self.lash_roots = rng.uniform(0.15, 1, count)
        self.lash_scatter = rng.normal(0, 0.15, (count, 3))
        longest = rng.uniform(7, 11) if make_up else rng.uniform(3.5, 8)
        self.lash_lengths = longest * rng.uniform(0.6, 1, (count, 1)) * np.sin(0.3 + 2.2 * self.lash_roots[:, None])
        self.lash_width = rng.uniform(0.25, 0.45) if make_up else rng.uniform(0.1, 0.28)
        self.lash_curl = rng.uniform(0.1, 1)
        self.lash_colour = np.array([1, 0.75, 0.6]) * log_uniform(rng, 0.005, 0.05)

    def balls(self) -> Mesh:
        """What fills the lids' opening. The shader traces the true globe and cornea through it."""
        polar = np.linspace(0.01, 1.7, 9)
        dome = lathe(-np.cos(polar), np.sin(polar))[:, ::-1]
        return join(
            [sheet(eye[:3] + dome * eye[3] * 0.96, 1, LEFT_EYE + side) for side, eye in enumerate(self.sockets)]
        )

    def axes(self, target: Array) -> Array:
        """Each eyeball's axis, when both lines of sight meet at the target."""
        angles = yaw_pitch(target - self.centres) + self.kappa * np.c_[-SIDES, [1, 1]]
        return np.array([direction(*eye) for eye in angles])

    def lid_angles(self, pitch: float, closed: float, squint: float) -> tuple[float, float]:
        """How far above the pupil's rest each lid stands, as a turn about the globe."""
        lower = self.lower_rest + self.lower_gain * pitch + 0.13 * squint
        upper = self.upper_rest + self.upper_gain * pitch * (1 if pitch < 0 else 0.72) - 0.06 * squint
        return lower + max(upper - lower, 0.11) * (1 - closed) - 0.05 * closed, lower

    def move_lids(self, skin: Array, yaw: float, pitch: float, upper: float, lower: float) -> None:
        """Slides the lids of `skin` over the globes, like visors."""

        def turn_to(angle: float, middle: Array) -> Array:
            offset = skin[middle] - self.centres
            return (angle - np.arctan2(-offset[:, 1], -offset[:, 2]))[self.side]

        turn = np.where(self.upper, turn_to(upper, self.upper_mid), turn_to(lower - 0.04, self.lower_mid))
        # The cornea lifts the lid that lies over it.
        over_cornea = bump(self.from_pupil + 11 * np.sin(yaw), 6) - bump(self.from_pupil, 6)
        turn += over_cornea * np.where(self.upper, 0.04, -0.02) * min(3 * (upper - lower), 1)
        turn = turn * self.pull * self.arch + pitch * self.corner_drag * (1 - self.arch * self.pull)
        offset = skin[self.moving] - self.centres[self.side]
        cos, sin = np.cos(turn), np.sin(turn)
        skin[self.moving, 1] += offset[:, 1] * (cos - 1) + offset[:, 2] * sin
        skin[self.moving, 2] += offset[:, 2] * (cos - 1) - offset[:, 1] * sin - 0.8 * over_cornea * self.pull

    def lashes(self, skin: Array, upper: float) -> Mesh:
        strips = []
        rows = ((self.bank.upper_lids, upper * 0.9 - 0.4, self.lash_curl, 1), (self.bank.lower_lids, -0.7, -0.3, 0.42))
        for lids, rise, curl, size in rows:
            for lid, centre in zip(lids, self.centres, strict=True):
                root = along(skin[lid], self.lash_roots)
                fan = self.lash_scatter + np.outer((root[:, 0] - centre[0]) / 22, [1, 0, 0])
                middle = root + unit(fan + direction(0, rise + 0.3 * curl)) * self.lash_lengths * size / 2
                tip = middle + unit(fan + direction(0, rise + 1.2 * curl)) * self.lash_lengths * size / 2
                width = np.multiply.outer(np.outer([1, 0.7, 0.1], [-1, 1]), [self.lash_width * size**2, 0, 0])
                strips.append(np.stack([root, middle, tip], 1)[:, :, None] + width)
        return sheet(np.concatenate(strips), self.lash_colour)

    def trace(self, points: Array, rays: Array, side: Array, axes: Array, pupil_radius: float) -> tuple[Array, Array]:
        """Follows camera rays into the eyes. Returns the colour that each meets, and the wet surface's normal."""
        origins, axis = points - self.centres[side], axes[side]
        on_globe, miss = _meet_sphere(origins, rays, GLOBE_RADIUS)
        iris_depth = np.sqrt(GLOBE_RADIUS**2 - self.iris_radius**2)
        cornea_centre = axis * (iris_depth - np.sqrt(CORNEA_RADIUS**2 - self.iris_radius**2))
        on_cornea, cornea_miss = _meet_sphere(origins - cornea_centre, rays, CORNEA_RADIUS)
        normal, entry = on_cornea / CORNEA_RADIUS, on_cornea + cornea_centre
        height = _dot(entry, axis)
        cornea = smoothstep(iris_depth - 0.6, iris_depth + 0.35, height) * (cornea_miss <= 0)

        incidence, index = -_dot(normal, rays), 1 / 1.376
        bent = rays * index + normal * (index * incidence - np.sqrt(np.maximum(1 - index**2 * (1 - incidence**2), 0)))
        iris_plane = iris_depth - 0.7
        on_iris = entry + bent * (iris_plane - height) / np.minimum(_dot(bent, axis), -0.05) - axis * iris_plane
        radius = np.sqrt(_dot(on_iris, on_iris))
        iris = self.iris * smoothstep(pupil_radius - 0.3, pupil_radius + 0.3, radius) + 0.004
        iris *= 1 - 0.5 * smoothstep(self.iris_radius * 0.7, self.iris_radius, radius)

        towards_nose = -origins[:, :1] * SIDES[side, None]
        flesh = np.maximum(smoothstep(7.5, 11.5, towards_nose), 0.6 * smoothstep(-2.5, 0.5, miss))
        white = self.sclera * (1 - flesh * [0.25, 0.6, 0.62])
        return white + (iris - white) * cornea, np.where(cornea > 0.5, normal, unit(on_globe))


def _dot(a: Array, b: Array) -> Array:
    return np.einsum("ij,ij->i", a, b)[:, None]


def _meet_sphere(origins: Array, rays: Array, radius: float) -> tuple[Array, Array]:
    """Where rays enter a sphere at the origin, or pass nearest it, and by how much they miss it."""
    nearest = origins - rays * _dot(origins, rays)
    squared = _dot(nearest, nearest)
    return nearest - rays * np.sqrt(np.maximum(radius**2 - squared, 0)), np.sqrt(squared) - radius
