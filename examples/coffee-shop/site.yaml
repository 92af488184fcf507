catalogue: products.csv
behaviours: [greeting, pitch, offer.yaml]
hours: 09:00-18:30
objects:
  - {name: coffee, position: [0.55, -0.30, 0.80]}
  - {name: tea, position: [0.55, 0.30, 0.80]}
