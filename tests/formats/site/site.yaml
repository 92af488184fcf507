format: 1
table: {height: 0.75}
visitor: [1.3, 0.0]
catalogue: products.csv
objects:
  - {name: mug, position: [0.60, 0.30, 0.80]}
behaviours: [greeting, wave.yaml]
language: French
hours: 09:00-18:30
tablet: {title: Bonjour}
timing: {dwell: 0.4, glance: 1.5}
camera: {fx: 596, fy: 597}
follow_unlisted: true
