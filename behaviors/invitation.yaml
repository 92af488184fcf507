# Catches the eye of someone who stands near without taking part.
when: {visitor: lingers}
priority: 1
cooldown: 20
steps:
  - leds: cyan
  - say: {English: "Over here! May I help you?"}
