# Six objects on a table between Pepper and a person.
# Metres from the floor under Pepper: x forward, y to its left, z up.
table: {height: 0.75}
visitor: [1.3, 0]
listen: true
objects:
  - {name: mug, position: [0.55, 0.3, 0.8]}
  - {name: apple, position: [0.55, 0, 0.8]}
  - {name: bottle, position: [0.55, -0.3, 0.8]}
  - {name: candle, position: [0.85, 0.3, 0.8]}
  - {name: vase, position: [0.85, 0, 0.8]}
  - {name: jar, position: [0.85, -0.3, 0.8]}
