"""Lights a person and photographs their head."""

import cv2
import numpy as np

from pepper_app.geometry import Array, Intrinsics, Transform, unit
from pepper_tools.render import skin
from pepper_tools.render.attire import Glasses
from pepper_tools.render.eyes import along
from pepper_tools.render.light import SKY, Lighting, reach
from pepper_tools.render.mesh import GLOSSY, LEFT_EYE, SKIN, Mesh, smoothstep
from pepper_tools.render.person import Look, Person
from pepper_tools.render.raster import blurred, interpolate, rasterise, vertex_normals


class Portrait:
    """One view of one person. `lighting` is in camera axes, and `camera_from_head` in metres."""

    def __init__(
        self, person: Person, camera_from_head: Transform, lighting: Lighting, camera: Intrinsics, size: tuple[int, int]
    ) -> None:
        self.person, self.camera, self.size = person, camera, size
        self.camera_from_head = Transform(camera_from_head.rotation, camera_from_head.translation * 1000)
        self.viewpoint = self.camera_from_head.inverse().translation.astype(np.float32)
        self.lighting = lighting.turned(camera_from_head.rotation.T)

    def draw(self, look: Look, background: Array) -> tuple[Array, Array]:
        """The head over `background`, in linear RGB, and each pixel's depth in metres."""
        mesh = self.person.mesh(look)
        pixels = self._project(mesh.vertices)
        nearest, depths = rasterise(pixels, mesh.triangles, *self.size, mesh.one_sided)

        def spread(attributes: Array) -> Array:
            return interpolate(pixels, mesh.triangles, nearest, np.ascontiguousarray(attributes, np.float32))

        diffuse, shine, lamp = self._light(mesh)
        texels = np.zeros((len(pixels), 2))
        texels[: len(self.person.shape)] = skin.texels(self.person.bank.template)
        marks = cv2.remap(self.person.texture, spread(texels), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        materials = np.where(nearest < 0, -1, mesh.materials[mesh.triangles[:, 0]].astype(np.int8)[nearest])
        surface = spread(mesh.colours * diffuse + shine[:, None])
        picture = cv2.copyTo(surface * marks, (materials == SKIN).view(np.uint8), surface)

        in_eye = np.nonzero(materials >= LEFT_EYE)
        points = self._unproject(in_eye, depths)
        light = spread(np.c_[diffuse[:, 1], lamp])[in_eye]
        picture[in_eye] = self._eyeballs(mesh, look, points, materials[in_eye] - LEFT_EYE, light)

        picture = cv2.copyTo(background, (nearest < 0).view(np.uint8), picture)
        if self.person.glasses:
            self._see_through(self.person.glasses, picture, depths)
        return picture, depths / 1000

    def _project(self, points: Array) -> Array:
        seen = self.camera_from_head(points)
        return np.c_[self.camera.project(seen), seen[:, 2]].astype(np.float32)

    def _unproject(self, where: tuple[Array, ...], depths: Array) -> Array:
        rays = self.camera.rays(np.stack(where[::-1], -1))
        return self.camera_from_head.inverse()(rays * (depths[where] / rays[:, 2])[:, None])

    def _light(self, mesh: Mesh) -> tuple[Array, Array, Array]:
        """Per vertex: the light that falls on it, the light that glances off it, and how much of the lamp it sees."""
        person, lighting = self.person, self.lighting
        view = self.viewpoint / np.linalg.norm(self.viewpoint)
        normals = vertex_normals(mesh.vertices, mesh.triangles)
        facing = normals @ view
        normals[(facing < 0) & (mesh.materials != SKIN)] *= -1  # cloth and hair have two sides

        sky = np.maximum(normals @ SKY.T + 0.1, 0) * (lighting.radiance(SKY) / 11)
        unblocked, direct = sky.sum(1), np.einsum("ij,ij->i", sky, person.sky_seen)
        lamp = reach(lighting.lamp, mesh, mesh.vertices + 1.2 * normals, 180)
        lamp_light = lighting.lamp_power * np.maximum(normals @ lighting.lamp + person.wrap, 0) / (1 + person.wrap)
        blocked = unblocked - direct + 0.4 * lamp_light * (1 - lamp)
        diffuse = (
            np.outer(direct + lamp_light * lamp, lighting.tint) + np.outer(blocked, [1.3, 0.9, 0.8]) * person.bounce
        )
        for _ in range(person.softness):
            diffuse[: len(person.shape)] = blurred(diffuse[: len(person.shape)], person.bank.triangles)

        mirrored = 2 * (normals @ view)[:, None] * normals - view
        glare = lighting.radiance(mirrored, person.gloss) * direct / (unblocked + 1e-4)
        glare += lamp_light * lamp * 8 * person.gloss * np.exp(5 * person.gloss * (mirrored @ lighting.lamp - 1))
        darkened = np.minimum(mesh.colours[:, 1] / person.colour[1], 1)
        sheen = np.select([mesh.materials == SKIN, mesh.materials == GLOSSY], [person.oiliness * darkened, 0.008])
        return diffuse, glare * sheen * (1 + 2 * (1 - abs(facing)) ** 4), lamp

    def _eyeballs(self, mesh: Mesh, look: Look, points: Array, side: Array, light: Array) -> Array:
        person, lighting = self.person, self.lighting
        rays = unit(points - self.viewpoint)
        colour, normal = person.eyes.trace(points, rays, side, person.eyes.axes(look.target_mm), look.pupil_mm)

        def below(lids: Array) -> Array:
            margins = np.concatenate([along(mesh.vertices[lid], np.linspace(0, 1, 12)) for lid in lids])
            x, y, _ = margins[margins[:, 0].argsort()].T
            return points[:, 1] - np.interp(points[:, 0], x, y)

        exposed = 1 - person.lid_shadow * (1 - smoothstep(0, 4, below(person.bank.upper_lids)))
        exposed *= 1 - 0.3 * (1 - smoothstep(0, 2, -below(person.bank.lower_lids)))
        exposed *= 1 - 0.6 * person.lid_shadow * smoothstep(5, 13, abs(points[:, 0] - person.eyes.centres[side, 0]))
        mirrored = rays - 2 * (rays * normal).sum(1, keepdims=True) * normal
        glint = 0.012 * lighting.radiance(mirrored, 3) * smoothstep(-0.85, -0.4, mirrored[:, 1])
        glint += 1.5 * lighting.lamp_power * light[:, 1] * smoothstep(0.955, 0.99, mirrored @ lighting.lamp)
        return (colour * light[:, :1] * lighting.tint + person.eyes.wetness * glint[:, None]) * exposed[:, None]

    def _see_through(self, glasses: Glasses, picture: Array, depths: Array) -> None:
        """Lenses shrink or enlarge what is behind them, dim it, and mirror the room."""
        lenses = glasses.lenses
        pixels = self._project(lenses.vertices)
        nearest, lens_depths = rasterise(pixels, lenses.triangles, *self.size, 0)
        rows, columns = where = np.nonzero(lens_depths < depths - 2)
        normal = interpolate(pixels, lenses.triangles, nearest, vertex_normals(lenses.vertices, lenses.triangles))[
            where
        ]
        rays = unit(self._unproject(where, lens_depths) - self.viewpoint)
        mirrored = rays - 2 * (rays * normal).sum(1, keepdims=True) * normal
        glare = self.lighting.radiance(mirrored, 5)
        glare += 60 * self.lighting.lamp_power * smoothstep(0.99, 0.997, mirrored @ self.lighting.lamp)

        centres = self._project(glasses.lens_centres)[nearest[where] * 2 // len(lenses.triangles), :2]
        source = centres + (np.c_[columns, rows] - centres) / glasses.magnification
        x, y = np.clip(source.round(), 0, np.subtract(self.size, 1)).astype(int).T
        behind = np.where((depths[y, x] > lens_depths[where] + 4)[:, None], picture[y, x], picture[where])
        picture[where] = behind * glasses.transmission + glasses.reflectance * glare[:, None]
