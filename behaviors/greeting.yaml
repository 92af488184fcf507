# Welcomes each visitor once.
when: {state: mutual_gaze}
priority: 1
once_per_visit: true
cooldown: 15
uninterrupted: true
steps:
  - say:
      English: Hello! Look at anything here, and I will tell you about it.
      French: Bonjour ! Regardez un produit, et je vous en parlerai.
      German: Hallo! Schauen Sie ein Produkt an, und ich erzähle Ihnen davon.
      Spanish: ¡Hola! Mire un producto y le hablaré de él.
