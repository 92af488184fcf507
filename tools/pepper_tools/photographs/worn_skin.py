"""Lays a photographed face out as the renderer's skin texture: its brows, sockets and wrinkles, without its eyes."""

from functools import cache

import cv2
import numpy as np

from pepper_app.geometry import Array
from pepper_tools.photographs.faces import head_angles, lid_heights
from pepper_tools.render import skin
from pepper_tools.render.framing import to_pixels
from pepper_tools.render.mesh import smoothstep

# Where the average rendered head has its lids, in millimetres: at shares of the way from the inner corner outwards.
SHARES = np.array([0, 0.15, 0.32, 0.5, 0.68, 0.85, 1])
LID_X = 19.3 + 24.2 * SHARES
UPPER_Y, LOWER_Y = [2.8, -0.2, -1.9, -2.7, -2.6, -1.6, 1.5], [2.8, 5.3, 5.8, 6, 5.9, 4.9, 1.5]
EYE = np.c_[[*LID_X, *LID_X[-2:0:-1]], [*UPPER_Y, *LOWER_Y[-2:0:-1]]]
# The same for landmarks of the mesh. Brows are not among them, so that they keep their own place.
FEATURES = {
    **{2: (0, 52), 129: (-19, 43), 358: (19, 43)},  # the nose
    **{0: (0, 64), 17: (0, 85), 61: (-27, 73), 291: (27, 73)},  # the mouth
    **{152: (0, 119), 234: (-69, 18), 454: (69, 18), 58: (-62, 72), 288: (62, 72)},  # the chin and the jaw
}
MOST_YAW, MOST_PITCH = np.radians([20, 18])
LEAST_SHARPNESS, LEAST_BRIGHTNESS, LEAST_OPENING_MM = 0.15, 35, 5.5
SPECTACLE_EDGE = 0.13  # a step in log brightness across the bridge of the nose
MOST_CONTRAST = 0.55
SIZE = (skin.TEXTURE_SIZE, skin.TEXTURE_SIZE)


def wearability(face: np.void) -> float:
    """How often to wear a face. It must be frontal, sharp and without glasses, and is best adult and unsmiling."""
    mesh, opening = face["mesh"], lid_heights(face["eyes"]).sum()
    bridge = np.log(face["image"][80:110, 91:101] + 10.0).mean(1)
    if (
        (abs(head_angles(mesh)) > (MOST_YAW, MOST_PITCH)).any()
        or face["sharpness"] < LEAST_SHARPNESS
        or face["image"][88:119, 44:148].mean() < LEAST_BRIGHTNESS
        or opening < LEAST_OPENING_MM
        or abs(bridge[2:] - bridge[:-2]).max() > SPECTACLE_EDGE
    ):
        return 0
    smiling, chin = mesh[291, 0] - mesh[61, 0] > 56, mesh[152, 1]
    return float((0.4 if smiling else 1) * np.clip((chin - 82) / 20, 0.2, 1) * np.clip(opening / 4 - 1, 0.3, 1.3))


def worn_skin(face: np.void, rng: np.random.Generator) -> skin.WornSkin:
    spline, from_the_eyes = _layout()
    places = np.r_[_lids(face["eyes"][0]), _lids(face["eyes"][1]) * (-1, 1), face["mesh"][list(FEATURES), :2]]
    source = cv2.resize(spline @ to_pixels(places).astype(np.float32), SIZE)
    light = cv2.remap(face["image"], source, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    light = 2.2 * np.log(light + np.float32(8))

    outline = cv2.convexHull(to_pixels(face["mesh"]).astype(np.int32))
    inside = cv2.remap(cv2.fillConvexPoly(np.zeros_like(face["image"]), outline, 255), source, None, cv2.INTER_LINEAR)
    on_face = smoothstep(0.4, 0.95, _blurred(inside / np.float32(255), 6))
    trusted = (on_face * smoothstep(0.3, rng.uniform(1.2, 3), from_the_eyes)).astype(np.float32)

    def spread(values: Array, sigma: float) -> Array:
        return _blurred(values * trusted, sigma) / (_blurred(trusted, sigma) + 1e-5)

    # The renderer brings its own light, so light from one side and the overall level come off.
    light -= spread((light - light[:, ::-1]) / 2 * trusted[:, ::-1], 12)
    light -= spread(light, 45)
    light = light * trusted + spread(light, 4) * (on_face - trusted) + spread(light, 16) * (1 - on_face)
    light *= min(rng.uniform(0.6, 1), MOST_CONTRAST / light[95:190, 75:233].std())
    texture = np.exp(np.minimum(light[:, :: rng.choice([1, -1])], 0.6)).astype(np.float32)
    return skin.WornSkin(texture, lid_heights(face["eyes"]))


def _lids(eye: Array) -> Array:
    """The points of a photographed eye that match those of `EYE`."""
    outwards = eye[0] - eye[8]
    shares = (eye - eye[8]) @ outwards / (outwards @ outwards)
    upper, lower = (
        np.transpose([np.interp(SHARES, shares[lid], axis) for axis in eye[lid].T])
        for lid in ([8, *range(15, 8, -1), 0], [*range(8, -1, -1)])
    )
    return np.r_[upper, lower[-2:0:-1]]


@cache
def _layout() -> tuple[Array, Array]:
    """The spline that carries matched points to every second texel, and each texel's millimetres from an eye."""
    eyes = [EYE * (-1, 1), EYE]
    anchors = np.vstack([*eyes, list(FEATURES.values())])

    def basis(points: Array) -> Array:
        apart = np.linalg.norm(points[:, None] - anchors, axis=-1)
        return np.c_[np.exp(-apart / 9) + np.exp(-((apart / 45) ** 2)), points / 50, np.ones(len(points))]

    count, half = len(anchors), skin.TEXTURE_SIZE // 2
    fitted = basis(anchors) + 0.01 * np.eye(count, count + 3)
    system = np.r_[fitted, np.c_[fitted[:, count:].T, np.zeros((3, 3))]]
    texels = np.indices((half, half))[::-1].reshape(2, -1).T * 2 + 0.5
    spline = basis(texels / skin.TEXELS_PER_MM + skin.TEXTURE_ORIGIN_MM) @ np.linalg.inv(system)[:, :count]
    sixteenths = [(skin.texels(eye) * 16).astype(np.int32) for eye in eyes]
    outside = cv2.fillPoly(np.full(SIZE, 255, np.uint8), sixteenths, 0, shift=4)
    from_the_eyes = cv2.distanceTransform(outside, cv2.DIST_L2, 5) / skin.TEXELS_PER_MM
    return spline.reshape(half, half, count).astype(np.float32), from_the_eyes


def _blurred(values: Array, sigma: float) -> Array:
    """A wide blur is done on a small copy."""
    step = 7 if sigma > 8 else 1
    small = cv2.resize(values, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    return cv2.resize(cv2.GaussianBlur(small, (0, 0), sigma / step), SIZE)
