# A tile on each product's card.
when:
  tap: {English: Show me}
priority: 5
steps:
  - show: product
  - look: product
  - point: product
  - say: {English: "{name} is here."}
  - wait: 1
