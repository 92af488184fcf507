"""The top camera. Each picture is paired with the joint angles read beside it."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pepper_app.geometry import Array, Intrinsics
from pepper_app.kinematics import HEAD, Joints
from pepper_app.robot.link import Link, RobotError
from pepper_app.vision.picture import Picture

TOP, VGA, YUV422 = 0, 2, 9
JOINTS = [*HEAD, "HipRoll", "HipPitch", "KneePitch"]
BLANK_LEVELS = 24
SILENT_FOR = 3.0  # then subscribe again
# Nobody knows which clock stamps frames, and the shutter rolls, so a picture is only trusted once the head is slow.
STEADY_SPEED, STEADY_FOR = 0.3, 0.09


@dataclass(frozen=True)
class Frame:
    t: float
    joints: Joints
    yuv: Array | None  # None when the camera had nothing new
    steady: bool

    def picture(self, lens: Intrinsics) -> Picture:
        """`lens` is at 640x480, and NAOqi may send another size than was asked."""
        assert self.yuv is not None
        zoom = self.yuv.shape[1] / 640
        return Picture(self.yuv, lens if zoom == 1 else lens.window(0, 0, zoom))

    def brightness(self) -> float:
        assert self.yuv is not None
        return float(np.median(self.yuv[::8, ::8, 0]))


class Camera:
    def __init__(self, link: Link, fps: int, clock: Callable[[], float], name: str = "pepper_app") -> None:
        self._link, self.fps, self.clock, self._name = link, fps, clock, name
        self._handle, self.base_yaw = "", 0.0  # the second is kept up to date from the odometry
        self._stamp: object = None
        self._sample = b""
        self._heard = self._asked = -math.inf
        self.failure: str | None = None  # why the camera gave no picture, if it raised an error
        self._recent: deque[tuple[float, Joints]] = deque()

    def open(self) -> None:
        self._heard = self.clock()
        self.close()
        self._handle = self._link.call("ALVideoDevice", "subscribeCamera", self._name, TOP, VGA, YUV422, self.fps)
        if not self._handle:
            raise RobotError("ALVideoDevice refused to open the camera")

    def close(self) -> None:
        """Frees the handles of earlier runs too: they outlive a crash, and one name may have only six."""
        self._handle = ""
        for handle in self._link.call("ALVideoDevice", "getSubscribers"):
            if handle.startswith(self._name):
                self._link.call("ALVideoDevice", "unsubscribe", handle)

    def read(self) -> Frame:
        """Raises RobotError only if the joints cannot be read. Without pictures, the head must still come back up."""
        # The joints come first: over Wi-Fi a picture takes 0.4 s to arrive, and shows the moment it was asked for.
        joints, t = Joints(*[*self._link.call("ALMotion", "getAngles", JOINTS, True), self.base_yaw]), self.clock()
        yuv = None
        try:
            if self._heard == -math.inf or self._asked - self._heard > SILENT_FOR:
                self.open()
            yuv = self._new_picture()
        except RobotError as error:
            self.failure = str(error)
        self._asked = t
        if yuv is not None:
            self._heard, self.failure = t, None
        return Frame(t, joints, yuv, self._is_steady(t, joints))

    def _new_picture(self) -> Array | None:
        reply = self._link.call("ALVideoDevice", "getImageRemote", self._handle) if self._handle else None
        if not reply or not reply[6] or tuple(reply[4:6]) == self._stamp:
            return None
        width, height, layers, colour_space = reply[:4]
        if colour_space != YUV422 or len(reply[6]) != width * height * layers:
            raise RobotError(f"ALVideoDevice sent {len(reply[6])} bytes in colour space {colour_space}, not YUV422")
        # A camera that has frozen may go on stamping its last picture. A live one has noise, unless it is blank.
        self._stamp, sample = tuple(reply[4:6]), bytes(reply[6][::101])
        if sample == self._sample and len(set(sample)) > BLANK_LEVELS:
            return None
        self._sample = sample
        return np.frombuffer(reply[6], np.uint8).reshape(height, width, layers)

    def _is_steady(self, t: float, joints: Joints) -> bool:
        while len(self._recent) > 1 and t - self._recent[1][0] >= STEADY_FOR:
            self._recent.popleft()
        self._recent.append((t, joints))
        then, before = self._recent[0]
        return math.dist(joints.head, before.head) <= STEADY_SPEED * (t - then)
