# The sources that every case in this folder may read.
parallelism: 16
operators:
  sales:
    op: source
    path: sales.csv
    fields: {sale: long, buyer: long, shop: int, price: double, rate: double, count: int, code: string}
    stats:
      rows: 100M
      unique: [[sale]]
      columns: {buyer: {distinct: 10M}, shop: {distinct: 1k}, count: {distinct: 100, min: 1, max: 100}, code: {distinct: 50, width: 12}}
  buyers:
    op: source
    path: buyers.csv
    fields: {buyer: long, name: string, age: int, land: int}
    stats:
      rows: 10M
      unique: [[buyer]]
      columns: {name: {distinct: 9M, width: 200}, age: {distinct: 100, min: 1, max: 100}, land: {distinct: 20}}
  shops:
    op: source
    path: shops.csv
    fields: {shop: int, city: string, kind: int}
    stats: {rows: 1k, unique: [[shop]], columns: {city: {distinct: 100, width: 10}, kind: {distinct: 50}}}
