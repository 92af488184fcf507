# In place of the pitch, for a product that the catalogue says is out of stock.
when: {stock: out}
priority: 2
steps:
  - tell: {English: "{name} is sold out, I am afraid."}
