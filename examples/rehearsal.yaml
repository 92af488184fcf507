visitors:
  - does:
      - {look: robot, for: 5}
      - {look: coffee, for: 4}
      - {look: robot, for: 1}
      - {say: how much}
      - {look: robot, for: 3}
      - {look: honey, for: 5}
      - {look: coffee, for: 6}
