"""What the gaze network answers, in order. Angles are in the axes of the crop's view."""

import numpy as np

# Each name has the factor that a mirrored picture puts on it.
OUTPUTS = {
    "gaze_yaw": -1,
    "gaze_pitch": 1,
    "head_yaw": -1,
    "head_pitch": 1,
    "log_sigma_yaw": 1,
    "log_sigma_pitch": 1,
    "shift_right_px": -1,
    "shift_down_px": 1,
    "shift_log_zoom": 1,
    "shift_roll": -1,
    "log_size": 1,
    "eye_contact_logit": 1,
    "eyes_closed_logit": 1,
    "face_logit": 1,
}
MIRROR = np.array(list(OUTPUTS.values()), np.float32)
GAZE, HEAD, LOG_SIGMA, SHIFT = slice(0, 2), slice(2, 4), slice(4, 6), slice(6, 10)
LOG_SIZE, EYE_CONTACT, EYES_CLOSED, FACE = range(10, 14)
