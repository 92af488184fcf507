"""Times the fastest peer: MediaPipe's tracking face mesh, then Intel's head-pose and gaze networks on OpenVINO.

It runs as a script in an environment of its own, because the mediapipe library pins numpy and brings a second OpenCV.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import cv2
import mediapipe
import numpy as np

sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # it would report usage
import openvino  # noqa: E402

OUTLINE, EYES = [10, 152, 234, 454], ([33, 133], [362, 263])


def square(image: np.ndarray, centre: np.ndarray, side: float) -> np.ndarray:
    patch = cv2.getRectSubPix(image, (max(int(side), 2),) * 2, centre.tolist())
    return cv2.resize(patch, (60, 60)).transpose(2, 0, 1)[None].astype(np.float32)


def run(frames: np.ndarray, head: Any, gaze: Any, most_faces: int, separate: bool = False) -> tuple[float, int]:
    faces = 0
    with mediapipe.solutions.face_mesh.FaceMesh(static_image_mode=separate, max_num_faces=most_faces) as mesh:
        started = time.process_time()
        for image in frames:
            for face in mesh.process(cv2.cvtColor(image, cv2.COLOR_BGR2RGB)).multi_face_landmarks or ():
                outline, right, left = (
                    np.array([(face.landmark[i].x, face.landmark[i].y) for i in part]) * image.shape[1::-1]
                    for part in (OUTLINE, *EYES)
                )
                pose = head(square(image, outline.mean(0), 1.2 * np.ptp(outline, axis=0).max()))
                eyes = [
                    square(image, eye.mean(0), 1.8 * float(np.linalg.norm(eye[1] - eye[0]))) for eye in (left, right)
                ]
                angles = np.array([[pose[f"angle_{axis}_fc"].item() for axis in "ypr"]], np.float32)
                gaze({"left_eye_image": eyes[0], "right_eye_image": eyes[1], "head_pose_angles": angles})
                faces += 1
        return time.process_time() - started, faces


def main(frames_path: str, models: str, repeats: str) -> None:
    cv2.setNumThreads(1)
    core, frames = openvino.Core(), np.load(frames_path)
    head, gaze = (
        core.compile_model(Path(models) / f"{name}.xml", "CPU", {"INFERENCE_NUM_THREADS": 1})
        for name in ("head-pose-estimation-adas-0001", "gaze-estimation-adas-0002")
    )
    # Its best case: told how many faces to expect, it stops detecting once it has them.
    expected = max(round(run(frames, head, gaze, 10)[1] / len(frames)), 1)
    seconds, faces = min(run(frames, head, gaze, expected) for _ in range(int(repeats)))
    alone, _ = min(run(frames[::5], head, gaze, expected, separate=True) for _ in range(int(repeats)))
    figures = {"peer_ms": seconds * 1000 / len(frames), "peer_untracked_ms": alone * 1000 / len(frames[::5])}
    print(json.dumps(figures | {"peer_faces": faces / len(frames)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
