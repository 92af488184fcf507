# Asks which of two products the visitor meant. The question stays open until these steps are over.
when: {unsure: question}
priority: 2
steps:
  - show: both
  - say:
      English: "{name}, or {runner_up}?"
      French: "{name}, ou {runner_up} ?"
      German: "{name} oder {runner_up}?"
      Spanish: "¿{name} o {runner_up}?"
  - wait: 4
