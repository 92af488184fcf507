# What `pepper-app plan --table 120x60 --products mug apple bottle candle vase jar` prints.
# Pepper should read 88% of first looks rightly.
# Park Pepper behind the middle of the table, facing it, with its own middle 40 cm from the edge.
# Visitors stand opposite, 30 cm from the table. They cannot reach the tablet from there.
visitor: [1.3, 0]
listen: true
table:
  height: 0.75
objects:
  - {name: mug, position: [0.95, -0.55, 0.8]}
  - {name: apple, position: [0.45, -0.5, 0.8]}
  - {name: bottle, position: [0.95, -0.1, 0.8]}
  - {name: candle, position: [0.95, 0.1, 0.8]}
  - {name: vase, position: [0.45, 0.5, 0.8]}
  - {name: jar, position: [0.95, 0.55, 0.8]}
