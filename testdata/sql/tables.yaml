parallelism: 3
tables:
  staff: {path: tables/staff.csv, fields: {id: long, name: string, dept: int, boss: long, salary: int, hired: date}}
  depts: {path: tables/depts.csv, fields: {dept: long, title: string, city: string, budget: "decimal(10,2)"}}
  sales: {path: tables/sales.csv, fields: {seller: long, day: date, item: string, units: int}}
  edges: {path: tables/edges.csv, fields: {a: int, b: int}}
functions:
  geoip: {returns: string}
