# Joint attention the other way round: Pepper leads, and notices whether the visitor follows.
when:
  tap: {English: Surprise me}
priority: 5
steps:
  - any:
      - look: product
      - point: product
      - say: {English: Have a look at this.}
      - look: visitor
      - if_followed:
          - show: product
          - say: {English: "Yes, that one! {name}, {price}. {summary}"}
      - if_not_followed:
          - show: product
          - say: {English: "I meant {name}."}
