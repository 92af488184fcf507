table: {height: 0.75}
objects:
  - {name: mug, position: [0.60, 0.30, 0.80]}
