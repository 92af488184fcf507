# Presents the likelier product when doubt remains, and says that it is a guess.
when: {unsure: guess}
priority: 2
steps:
  - show: product
  - say:
      English: "I think you mean {name}. {description} {price}"
      French: "Je pense à ce produit : {name}. {description} {price}"
      German: "Ich glaube, Sie meinen {name}. {description} {price}"
      Spanish: "Creo que se refiere a {name}. {description} {price}"
