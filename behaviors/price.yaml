# The product is the one that Pepper has just spoken of, or whose card is shown.
when:
  heard: {English: "how much | how much is it | what does it cost"}
priority: 2
steps:
  - show: product
  - say: {English: "{name} costs {price}."}
  - if_silent:
      - say: {English: "I have no price for that. Our team can tell you."}
