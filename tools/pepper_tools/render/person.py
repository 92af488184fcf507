"""One random person: a head from the bank, with skin, eyes and attire of their own."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from pepper_app.geometry import Array, length, unit, yaw_pitch
from pepper_tools.render import attire, skin
from pepper_tools.render.eyes import USUAL_LIDS, Eyes, LidRegions
from pepper_tools.render.heads import EXPRESSIONS, HeadBank
from pepper_tools.render.light import sky_visibility
from pepper_tools.render.mesh import LEFT_EYE, SKIN, Mesh, bump, join, log_uniform, smoothstep
from pepper_tools.render.raster import vertex_normals

MOUTH_MM = 72  # below the eyes, on the bank's average head


@dataclass(frozen=True)
class Traits:
    head: int
    age: float
    darkness: float
    glasses: bool
    mask: bool
    fringe: bool
    make_up: bool

    @property
    def child(self) -> bool:
        return self.age < 0.5

    @classmethod
    def random(cls, bank: HeadBank, rng: np.random.Generator) -> Self:
        head = int(rng.integers(len(bank)))
        age = float(bank.ages[head])
        glasses, mask, fringe, make_up = (rng.random(4) < [0.3, 0.3, 0.22, 0.55]).tolist()
        make_up = make_up and age >= 0.5 and bool(bank.femininity[head] > 0.5)
        return cls(head, age, rng.beta(1.1, 1.6), glasses, mask, fringe, make_up)


@dataclass(frozen=True)
class Look:
    """What the face is doing."""

    target_mm: Array  # in the head frame
    closed: float = 0
    squint: float = 0
    pupil_mm: float = 2
    expression: dict[str, float] = field(default_factory=dict)


class Person:
    def __init__(
        self,
        bank: HeadBank,
        lids: LidRegions,
        traits: Traits,
        rng: np.random.Generator,
        worn: skin.WornSkin | None = None,
    ) -> None:
        self.bank, self.traits = bank, traits
        self.span_mm = rng.normal(89 - 30 * max(0.5 - traits.age, 0), 3.4)
        self.shape, sockets = _sculpt(bank, lids, traits.head, self.span_mm, rng)
        # A photograph's own lids suit its brows and folds, but their landmarks are noisy.
        lid_heights = (
            rng.normal(0.2 * USUAL_LIDS + 0.8 * worn.lid_heights, 0.4) if worn else rng.normal(USUAL_LIDS, 0.75)
        )
        self.eyes = Eyes(bank, lids, self.shape, sockets, lid_heights, traits.make_up, rng)
        self.eyes.sclera *= 1 - 0.4 * traits.darkness

        self.colour, hair = skin.skin_colour(traits.darkness, rng), attire.hair_colour(traits.age, rng)
        masculine = bank.femininity[traits.head] < 0.5 and not traits.child
        self.colours = self.colour * skin.lid_shades(lids, traits.make_up, rng)
        if worn is None:
            self.texture = skin.texture(hair / self.colour, traits.age, masculine and rng.random() < 0.5, rng)
            self.colours *= skin.face_shades(bank, lids, traits.make_up, rng)
        else:
            self.texture = cv2.merge([worn.texture] * 3)
        self.crease = bump(lids.margin_mm - rng.uniform(3, 7.5), 1.4) * lids.upper * rng.uniform(0, 0.55)
        # A photograph shows the lid in the shadow of its fold, but it comes out of that as it closes.
        columns, rows = skin.texels(bank.template).astype(int).clip(0, skin.TEXTURE_SIZE - 1).T
        lid = bump(lids.margin_mm - 4, 2.8) * lids.upper * bump(lids.across, 0.9)
        self.unfolded = (rng.uniform(0.6, 1.3) / self.texture[rows, columns, 1]).clip(1, 3) ** lid
        self.oiliness, self.gloss = log_uniform(rng, 0.006, 0.06), log_uniform(rng, 0.7, 3)
        # Light that scatters under the skin, or off it, fills the shadows.
        self.wrap, self.bounce = rng.uniform(0.05, 0.45), rng.uniform(0.03, 0.25)
        self.softness = int(rng.integers(4))
        self.lid_shadow = rng.uniform(0.3, 0.8)

        skull = attire.Skull.around(self.shape)
        attached = [self.eyes.balls()]
        if traits.fringe or not masculine or rng.random() < 0.82:
            attached.append(attire.hair(skull, hair, rng.random() < (0.12 if masculine else 0.65), traits.fringe, rng))
        if rng.random() < 0.06:
            attached.append(attire.hat(skull, rng))
        if traits.mask:
            attached.append(attire.mask(self.shape, skull, rng))
        self.glasses = attire.glasses(self.shape, skull, rng) if traits.glasses else None
        if self.glasses:
            attached.append(self.glasses.frame)
        self.attached = join(attached)

    def mesh(self, look: Look) -> Mesh:
        """The skin's vertices come first, and the lashes' last."""
        weights = np.array([look.expression.get(name, 0) for name in EXPRESSIONS], np.float32)
        vertices = self.shape + np.tensordot(weights, self.bank.expressions, 1)
        yaw, pitch = yaw_pitch(look.target_mm).tolist()
        upper, lower = self.eyes.lid_angles(pitch, look.closed, look.squint)
        self.eyes.move_lids(vertices, yaw, pitch, upper, lower)
        # The crease of the upper lid unfolds as the lid comes down.
        folded = np.clip(1 + 2 * (upper - self.eyes.upper_rest), 0.1, 1)
        colours = self.colours * ((1 - self.crease * folded) * self.unfolded ** (1 - folded))[:, None]
        face = Mesh(vertices, self.bank.triangles, colours.astype(np.float32), np.full(len(vertices), SKIN, np.uint8))
        return join([face, self.attached, self.eyes.lashes(vertices, upper)])

    @cached_property
    def sky_seen(self) -> Array:
        """Per vertex of `mesh`, with the lids half down: they then hide nothing that another look would show."""
        mesh = self.mesh(Look(np.array([0, 400, -1000])))
        outward = vertex_normals(mesh.vertices, mesh.triangles)
        outward[mesh.materials != SKIN] = 0
        probes = mesh.vertices + 1.3 * outward
        # Lids move over the eyeballs, so each eyeball takes the light just in front of it.
        for side, centre in enumerate(self.eyes.centres):
            ball = mesh.materials == LEFT_EYE + side
            offset = probes[ball] - centre
            probes[ball] = centre + offset * [0.9, 0.15, 0] + np.outer(np.minimum(offset[:, 2], -6) - 4, [0, 0, 1])
        solid = replace(mesh, triangles=mesh.triangles[: len(self.bank.triangles) + len(self.attached.triangles)])
        return sky_visibility(solid, probes)


def _sculpt(
    bank: HeadBank, lids: LidRegions, head: int, span_mm: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Sizes a head, and varies what the bank varies too little: the brow, the bridge and the depth of the eyes."""
    shape, sockets = bank.shapes[head].astype(np.float32), bank.sockets[head].copy()
    scale = span_mm / length(shape[bank.corners[0, 1]] - shape[bank.corners[1, 1]])
    shape, sockets = shape * scale, sockets * scale
    # MakeHuman's lids are twice as thick as a person's, and would hide the iris of a bowed head.
    outward = shape - sockets[lids.side, :3]
    beyond_socket = np.clip(np.linalg.norm(outward, axis=1) - sockets[0, 3], 0, 3.5)
    shape -= unit(outward) * (beyond_socket * rng.uniform(0.3, 0.7) * (1 - smoothstep(2, 11, lids.margin_mm)))[:, None]
    x, y, z = bank.template.T
    # The bank's faces are longer than people's, and vary more in length, which would pass for a tilt of the head.
    mouth = shape[bank.lips > 0.5, 1].mean()
    shape[:, 1] *= 1 + ((MOUTH_MM / mouth) ** 0.4 * 0.93 - 1) * smoothstep(8, 35, y)
    # Its outer corners also stand higher than people's.
    shape[:, 1] += 0.7 * lids.across.clip(-1, 1) * (1 - smoothstep(2, 14, lids.margin_mm))
    front = 1 - smoothstep(0, 25, z)
    shape[:, 2] -= bump(y + 20, 12) * front * smoothstep(4, 14, lids.margin_mm) * rng.uniform(-1.5, 6)
    shape[:, 2] -= bump(y - 10, 26) * bump(x, 9) * front * rng.uniform(-1.5, 5.5)
    above_lashes = lids.upper * bump(lids.across, 1) * smoothstep(2.5, 6, lids.margin_mm)
    hood = rng.uniform(-1.1, 0.9) * above_lashes * bump(lids.margin_mm - 8, 4)
    shape += np.outer(hood, [0, 2, -3])
    hollow = bump(lids.margin_mm - np.where(lids.upper, 10, 8), 3.5) * bump(lids.across + 0.3, 1) * (y > -14)
    shape[:, 2] += hollow * np.where(lids.upper, 1, 0.6) * max(rng.uniform(-4, 5), 0)  # sunken eyes
    depth = rng.uniform(-2, 4)
    shape[:, 2] += depth * (1 - smoothstep(5, 17, lids.margin_mm))
    sockets[:, 2] += depth
    shape[:, 2] += smoothstep(8, 30, lids.margin_mm) * y.clip(-70, 70) * rng.normal(0, 0.05)  # the profile's slope
    origin = shape[bank.corners.ravel()].mean(0)
    sockets[:, :3] -= origin
    return (shape - origin).astype(np.float32), sockets
