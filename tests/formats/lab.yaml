screen: {centre: [-0.5, 0, 1.5], size: [1.2, 0.68]}
spots: [[1.1, 0], [2.1, 0.4]]
second_camera: {device: 2, position: [0, 0, 1.3], pitch: -10, width: 3840, height: 2160, fx: 2900, fy: 2900, cx: 1920, cy: 1080}
