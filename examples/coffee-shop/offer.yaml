when: {object: coffee}
priority: 3
cooldown: 30
steps:
  - show: product
  - say: {English: "{name} is on offer, at {price}.", French: "{name} est en promotion, à {price}."}
