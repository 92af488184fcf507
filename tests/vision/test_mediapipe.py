import json
import os
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest
from staging import Stage

from pepper_app.vision.detector import Detector, windows
from pepper_app.vision.mesh import FaceMesh
from pepper_app.vision.region import Region

PYTHON = os.environ.get("MEDIAPIPE_PYTHON")


@pytest.mark.skipif(
    not PYTHON, reason="MEDIAPIPE_PYTHON names no interpreter with mediapipe 0.10.21; .ci/run sets one up"
)
@pytest.mark.parametrize("seed", range(3))
def test_our_engine_gives_the_librarys_landmarks(tmp_path, seed):
    # Large, because the library's mesh starts from the short-range detector; and the detector's own size, so that
    # neither side resamples.
    image = Stage((1.0, 0), seed=seed).look_at([0, 0.4 - 0.4 * seed, 1.1]).picture().image[110:302, 224:416].copy()
    cv2.imwrite(path := str(tmp_path / "face.png"), image)
    theirs = json.loads(subprocess.check_output([PYTHON, Path(__file__).with_name("mediapipe_reference.py"), path]))

    (detection,) = Detector()(image, windows(192, 192)[0])
    assert detection.score == pytest.approx(theirs["score"], abs=1e-3)
    assert detection.eyes == pytest.approx(np.array(theirs["eyes"]), abs=1)

    # Each side settles on the region of its own landmarks, since they start from different detectors.
    mesh, region = FaceMesh(), detection.region
    for _ in range(3):
        points = (ours := mesh(image, region)).pixels
        low, high = points.min(0), points.max(0)
        region = Region.around_face((low + high) / 2, max(high - low), points[263] - points[33])
    gaps = np.linalg.norm(np.column_stack([ours.pixels, ours.depths]) - theirs["landmarks"], axis=1)
    assert gaps.mean() < 0.02 * np.linalg.norm(ours.pixels[33] - ours.pixels[263])
