# A tile on each product's card.
when:
  tap: {English: Show me, French: Montrez-moi, German: Zeig es mir, Spanish: Muéstramelo}
priority: 5
steps:
  - show: product
  - look: product
  - point: product
  - say: {English: "{name} is here.", French: "{name}, c'est ici.", German: "{name} ist hier.", Spanish: "{name} está aquí."}
  - wait: 1
