pepper: {width: 640, height: 480, fx: 598.0, fy: 598.0, cx: 319.5, cy: 239.5}
