# Says what Pepper does know, where products stand too close to be told apart.
when: {unsure: group}
priority: 2
steps:
  - show: choices
  - say: {English: "Something from {group}?"}
  - if_listening:
      - if_in_reach:
          - tell: {English: "Say its name, or touch it on my screen."}
      - if_not_in_reach:
          - tell: {English: "Tell me its name."}
  - if_not_listening:
      - tell: {English: "Touch it on my screen."}
  - point: product
  - wait: 5
