# Shelves on both sides of Pepper, so that the visitor can reach its tablet.
visitor: [0.9, 0]
listen: true
catalogue: products.csv
objects:
  - {name: coffee, position: [0.2, 0.55, 1.25]}
  - {name: tea, position: [0.2, 0.55, 0.85]}
  - {name: honey, position: [0.2, -0.55, 1.25]}
  - {name: jam, position: [0.2, -0.55, 0.85]}
