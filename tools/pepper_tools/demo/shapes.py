"""The simulator's own meshes and poses, as JSON for the page's 3D view."""

import base64
from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from pepper_app.geometry import Array, Transform
from pepper_app.site.model import Site
from pepper_tools.render import skin
from pepper_tools.render.mesh import GLOSSY, LEFT_EYE, Mesh, join
from pepper_tools.render.person import Look
from pepper_tools.sim.body import Body
from pepper_tools.sim.display import supports, things_on_display
from pepper_tools.sim.visitor import Visitor
from pepper_tools.sim.world import World

NECK_FROM_TORSO = np.array([0.038, 0, -0.1699])


def display_shapes(site: Site) -> dict[str, Any]:
    return {
        "things": [_packed(mesh) for mesh in things_on_display(site)],
        "supports": [_packed(join(parts))] if (parts := supports(site)) else [],
    }


def person_shapes(visitor: Visitor, body: Body) -> dict[str, Any]:
    """The head is in its own frame, and has its skin's texture in its vertices. The rest is in the body's frame."""
    person = body.wearer(Transform(np.eye(3), np.zeros(3)))
    head = person.mesh(Look(np.array([0, 0, -1000.0]), expression={"smile": visitor.smile}))
    texels = skin.texels(person.bank.template).astype(np.float32)[None]
    marks = cv2.remap(cv2.blur(person.texture, (5, 5)), texels, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    colours = head.colours.copy()
    colours[: len(person.shape)] *= marks[0]
    colours[head.materials >= LEFT_EYE] = 0.7
    # Hair is made to be seen from the front, and the scalp shows through it behind.
    _, y, z = person.bank.template.T
    if len(hair := head.colours[(head.materials == GLOSSY) & (head.vertices[:, 1] < -60)]):
        colours[np.nonzero((y < 0.9 * z - 95) & (y < 55))] = np.median(hair, 0)
    return {
        "head": _packed(replace(head, vertices=head.vertices / 1000, colours=colours)),
        "eyes": (person.eyes.centres / 1000).tolist(),
        "torso": _packed(body.torso()),
        "arms": [_packed(mesh) for mesh in body.arms()],
        "legs": [_packed(mesh) for mesh in body.legs()],
    }


def person_pose(visitor: Visitor, t: float) -> dict[str, Any]:
    pose = visitor.pose(t)
    return {
        "body": _matrix(pose.robot_from_body),
        "head": _matrix(pose.robot_from_head),
        "target": pose.robot_from_head(pose.look.target_mm / 1000).tolist(),
        "walking": visitor.is_walking(t),
    }


def robot_pose(world: World) -> dict[str, Any]:
    joints, arms = world.joints(), world.arms
    return {
        "head": _matrix(joints.robot_from_head),
        "arms": [joints.robot_from_neck(arms.points(side) + NECK_FROM_TORSO).tolist() for side in "LR"],
        "eyes": f"#{world.eye_colour:06x}",
    }


def _matrix(transform: Transform) -> list[float]:
    """Column by column, as three.js keeps one."""
    return np.r_[np.c_[transform.rotation, transform.translation], [[0, 0, 0, 1]]].T.ravel().tolist()


def _packed(mesh: Mesh) -> dict[str, str]:
    def text(array: Array, kind: str) -> str:
        return base64.b64encode(array.astype(kind).tobytes()).decode()

    return {
        "vertices": text(mesh.vertices, "<f4"),
        "colours": text(mesh.colours, "<f4"),
        "triangles": text(mesh.triangles, "<u4"),
    }
