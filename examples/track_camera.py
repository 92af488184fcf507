"""Prints each face's gaze as a webcam sees it. Run it with the webcam's number, or with a stream's address."""

import sys
import time

import cv2

from pepper_app.analysis import Analyzer

source = sys.argv[1] if sys.argv[1:] else "0"
camera = cv2.VideoCapture(int(source)) if source.isdigit() else cv2.VideoCapture(source)
if not camera.isOpened():
    sys.exit(f"Cannot open camera {source}. Try another number, or close the program that uses it.")

tracker = Analyzer().tracker()
while camera.grab():
    t = time.monotonic()
    for face in tracker.update(camera.retrieve()[1], t).as_json()["faces"]:
        print(f"{t:.2f} s, face {face['track']}: yaw {face['yaw']:.2f}, pitch {face['pitch']:.2f}, {face['looking']}")
