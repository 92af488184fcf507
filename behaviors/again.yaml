# A second look gets what has not been said.
when: {visitor: returns}
priority: 2
steps:
  - show: product
  - tell: {English: "{name} again. {description}"}
