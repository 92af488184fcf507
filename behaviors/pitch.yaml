# Presents whatever the visitor looks at.
when: {object: any}
priority: 2
steps:
  - show: product
  - say: "{name}. {description} {price}"
