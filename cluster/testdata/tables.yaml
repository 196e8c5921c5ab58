parallelism: 2
tables:
  v: {path: values.csv, fields: {id: long, name: string, i: int, x: double, day: date, at: timestamp, ok: bool}}
  l: {path: left.csv, fields: {k: int, a: long}}
  r: {path: right.csv, delimiter: ";", decimal_mark: ",", fields: {k: long, b: "decimal(9,2)"}}
