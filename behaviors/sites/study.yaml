# The published study's layout: a row of objects, with Pepper and the person each a metre from it.
table: {height: 0.75}
visitor: [2.0, 0]
listen: true
objects:
  - {name: mug, position: [1.0, 0.5, 0.8]}
  - {name: apple, position: [1.0, 0.25, 0.8]}
  - {name: bottle, position: [1.0, 0, 0.8]}
  - {name: candle, position: [1.0, -0.25, 0.8]}
  - {name: vase, position: [1.0, -0.5, 0.8]}
