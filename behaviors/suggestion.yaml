# Joint attention the other way round: Pepper leads, and notices whether the visitor follows.
when:
  tap: {English: Surprise me, French: Surprenez-moi, German: Überrasch mich, Spanish: Sorpréndeme}
priority: 5
steps:
  - any:
      - look: product
      - point: product
      - say: {English: Have a look at this., French: Regardez ceci., German: Schauen Sie mal., Spanish: Mire esto.}
      - look: visitor
      - if_followed:
          - show: product
          - say:
              English: "Yes, that one! {name}. {description} {price}"
              French: "Oui, c'est ça ! {name}. {description} {price}"
              German: "Ja, genau! {name}. {description} {price}"
              Spanish: "¡Sí, eso es! {name}. {description} {price}"
      - if_not_followed:
          - show: product
          - say: {English: "I meant {name}.", French: "Je parlais de {name}.", German: "Ich meinte {name}.", Spanish: "Me refería a {name}."}
