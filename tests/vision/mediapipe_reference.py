"""Prints the mediapipe library's own detection and landmarks for a picture. It runs in an environment of its own."""

import json
import sys

import cv2
import mediapipe

image = cv2.cvtColor(cv2.imread(sys.argv[1]), cv2.COLOR_BGR2RGB)
height, width = image.shape[:2]
(detection,) = mediapipe.solutions.face_detection.FaceDetection(model_selection=1).process(image).detections
tracker = mediapipe.solutions.face_mesh.FaceMesh()
*_, (mesh,) = [tracker.process(image).multi_face_landmarks for _ in range(3)]
eyes = [[point.x * width - 0.5, point.y * height - 0.5] for point in detection.location_data.relative_keypoints[:2]]
landmarks = [[point.x * width - 0.5, point.y * height - 0.5, point.z * width] for point in mesh.landmark]
print(json.dumps({"score": detection.score[0], "eyes": eyes, "landmarks": landmarks}))
