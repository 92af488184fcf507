# Goes on while the visitor's eyes stay on the product.
when: {visitor: keeps looking}
priority: 2
steps:
  - show: product
  - tell: "{description}"
