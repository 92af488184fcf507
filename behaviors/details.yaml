when:
  heard: {English: "tell me more | more | go on"}
priority: 2
steps:
  - show: product
  - tell: "{description}"
  - if_silent:
      - say: {English: "That is all I know about it."}
