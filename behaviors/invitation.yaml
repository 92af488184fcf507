# Catches the eye of someone who stands near without taking part.
when: {visitor: lingers}
priority: 1
cooldown: 20
uninterrupted: true
steps:
  - leds: cyan
  - say:
      English: Over here! May I help you?
      French: Par ici ! Puis-je vous aider ?
      German: Hier bin ich! Darf ich Ihnen helfen?
      Spanish: ¡Por aquí! ¿Puedo ayudarle?
