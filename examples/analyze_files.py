"""Prints each face's gaze. Run it with pictures, videos or folders as its arguments."""

import sys

from pepper_app.analysis import Analyzer

for result in Analyzer().files(sys.argv[1:]):
    for face in result.faces:
        print(result.source, result.frame, face.gaze.round(2), f"eye contact: {face.eye_contact:.0%}")
