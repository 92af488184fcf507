# Goes on with Pepper's guess after a question that nobody answered.
when: {unsure: unanswered}
priority: 2
steps:
  - show: product
  - tell: {English: "If so, it costs {price}. {summary}"}
