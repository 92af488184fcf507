# Presents the likeliest product when doubt remains, and says so.
when: {unsure: guess}
priority: 2
steps:
  - show: product
  - tell: {English: "{name}, I think, at {price}. {summary}"}
  - wait: 1.5
  - if_listening:
      - tell: {English: "If I am wrong, just say no."}
  - if_not_listening:
      - tell: {English: "If I am wrong, shake your head."}
