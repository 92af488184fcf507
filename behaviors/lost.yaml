# For when the visitor has refused all that Pepper offered.
when: {unsure: lost}
priority: 2
steps:
  - if_listening:
      - say: {English: "Sorry, I missed it. What is it called?"}
  - if_not_listening:
      - if_in_reach:
          - say: {English: "Sorry, I missed it. You can find it on my screen."}
      - if_not_in_reach:
          - say: {English: "Sorry, I missed it. Look at me, and then at it again."}
