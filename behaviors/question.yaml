# Asks whether Pepper's guess is right. The question stays open until these steps are over.
when: {unsure: question}
priority: 2
steps:
  - show: choices
  - say: {English: "{name}, is that the one?"}
  - point: product
  - wait: 1.5
  - if_listening:
      - tell: {English: "Say yes or no, or nod."}
  - if_not_listening:
      - tell: {English: "Nod, or shake your head."}
  - wait: 2.5
