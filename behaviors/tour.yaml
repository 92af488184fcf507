# Presents everything on display in turn.
when:
  tap: {English: Take the tour}
priority: 5
steps:
  - each:
      - show: product
      - look: product
      - point: product
      - look: visitor
      - say: {English: "{name}, {price}. {summary}"}
  - say: {English: That is everything.}
