# Presents whatever the visitor looks at. The rest of the description waits for their interest.
when: {object: any}
priority: 2
steps:
  - show: product
  - tell: {English: "{name}, {price}. {summary}"}
