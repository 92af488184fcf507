"""Rendered people in front of a still camera, with the truth about them."""

from dataclasses import replace

import cv2
import numpy as np

from pepper_app.geometry import Intrinsics, angle_between, unit
from pepper_app.kinematics import Joints
from pepper_app.site.model import Site
from pepper_app.vision.picture import Picture
from pepper_tools.render.person import Person
from pepper_tools.sim.scene import Scene
from pepper_tools.sim.visitor import Visitor, simulator_heads

JOINTS = Joints(head_pitch=-0.25)
TORSO_IN_NECK = np.array([0.038, 0, -0.1699])
PLAIN = {"glasses": False, "mask": False, "fringe": False}


class Stage:
    def __init__(self, *places, seed=0, **traits):
        rng = np.random.default_rng(seed)
        self.scene = Scene(Site(), rng)
        self.people = self.scene.visitors = [Visitor(np.array(place), 1.5, rng) for place in places]
        for visitor in self.people:
            visitor.person = Person(*simulator_heads(), replace(visitor.person.traits, **PLAIN | traits), rng)
            visitor.blinks = False
        self.look_at(JOINTS.robot_from_camera.translation)

    def look_at(self, point, head_share=0.55, t=-1):
        for visitor in self.people:
            visitor.look_at(t, np.array(point), head_share)
        return self

    def picture(self, t=0, joints=JOINTS):
        return Picture(self.scene.photograph(t, joints.robot_from_camera, np.zeros(2)), Intrinsics.pepper())

    def camera_from_head(self, t=0, who=0):
        return JOINTS.robot_from_camera.inverse() @ self.people[who].pose(t).robot_from_head

    def error_degrees(self, face, t=0):
        truth = self.camera_from_head(t).rotation @ unit(self.people[0].pose(t).look.target_mm)
        return np.degrees(angle_between(face.gaze, truth))

    def film(self, path, frames, fps=10):
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), fps, (640, 480))
        for frame in range(frames):
            writer.write(self.picture(frame / fps).image)
        writer.release()
        return path


def forearm_miss_degrees(world, target):
    _, elbow, wrist = (
        world.joints().robot_from_neck(point + TORSO_IN_NECK)
        for point in world.arms.points("R" if target[1] < 0 else "L")
    )
    return np.degrees(angle_between(wrist - elbow, target - elbow))


def write_dataset(folder, site, people=1, looks=6):
    """Rendered people who look at a site's objects in turn, and then at the camera."""
    folder.mkdir(exist_ok=True)
    rows = ["image,camera,subject,object,face_x,face_y,face_z,target_x,target_y,target_z"]
    things = [(thing.name, np.array(thing.position)) for thing in site.objects]
    for person in range(people):
        stage = Stage(site.visitor, seed=person)
        for index, (name, target) in enumerate([*things, ("", JOINTS.robot_from_camera.translation)][:looks]):
            cv2.imwrite(str(folder / f"{person}-{index}.png"), stage.look_at(target).picture().image)
            numbers = [*stage.camera_from_head().translation, *JOINTS.robot_from_camera.inverse()(target)]
            rows.append(",".join([f"{person}-{index}.png", "top", f"p{person}", name, *(f"{x:.4f}" for x in numbers)]))
    (folder / "labels.csv").write_text("\n".join(rows))
    (folder / "cameras.yaml").write_text("top: {width: 640, height: 480, fx: 598, fy: 598, cx: 319.5, cy: 239.5}")
    return folder
