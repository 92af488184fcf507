# Presents everything on display in turn.
when:
  tap: {English: Take the tour, French: Visite guidée, German: Rundgang, Spanish: Visita guiada}
priority: 5
steps:
  - each:
      - show: product
      - look: product
      - point: product
      - look: visitor
      - say: "{name}. {description} {price}"
  - say: {English: That is everything., French: Voilà tout., German: Das war alles., Spanish: Eso es todo.}
