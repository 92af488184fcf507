# For a visitor who goes back and forth between two products.
when: {visitor: compares}
priority: 2
steps:
  - show: product
  - tell: {English: "{name} or {other} is a hard choice. {cheaper} costs less."}
