# Welcomes each visitor once. A look at a product ends it after the sentence that Pepper is saying.
when: {state: mutual_gaze}
priority: 1
once_per_visit: true
cooldown: 15
steps:
  - say: {English: "Hello! Look at anything here, and I will tell you about it."}
