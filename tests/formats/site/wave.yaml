when: {object: mug}
priority: 3
cooldown: 10
steps:
  - look: product
  - say: {English: "{name} costs {price}.", French: "{name} coûte {price}."}
  - if_followed: [{show: product}, {wait: 1}]
