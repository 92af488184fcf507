"""From a picture to faces, each with its eye position and gaze ray."""
