# For a visitor whom Pepper has spoken to.
when: {visitor: leaves}
priority: 1
once_per_visit: true
steps:
  - say: {English: "Goodbye!"}
