format: 2
name: Lyon
logo: dot.png
colour: '#8a2b3d'
contact: Accueil
language: French
catalogue: products.csv
currency: €
card: [allergens]
pictures: {Thé vert: dot.png}
objects:
  - {name: Thé vert, position: [0.6, -0.2, 0.8], instead_of: [0.6, -0.3, 0.8]}
off_display: [Mug]
hours:
  mon-fri: 09:00-12:30, 14:00-19:00
  saturday: 09:00-19:00
retention_days: 90
