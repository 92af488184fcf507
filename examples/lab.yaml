screen: {centre: [-0.575, 0, 1.55], size: [1.43, 0.81]}  # of the lit area
spots: [[1.16, -0.42], [1.16, 0], [1.16, 0.42]]          # the default has these at 2.16 and 3.16 too
second_camera: {device: 1, position: [0.05, 0, 1.3], pitch: -10,  # a webcam that faces forward; degrees down
  width: 3840, height: 2160, fx: 2900, fy: 2900, cx: 1920, cy: 1080}
