format: 3
language: Japanese
timezone: Asia/Tokyo
catalogue: products.csv
encoding: cp932
columns:
  品目: name
  英語名: name_en
  お支払額: price
  特別価格: sale_price
  期間: sale_period
  棚: group
  原価: unused
currency: 円
listen: true
groups: {食器: [湯のみ]}
tablet: {title: {Japanese: ようこそ, English: Welcome to Uji}}
behaviours: [pitch]
objects:
  - {name: 抹茶, position: [0.6, 0.3, 0.8]}
  - {name: 湯のみ, position: [0.6, -0.3, 0.8]}
