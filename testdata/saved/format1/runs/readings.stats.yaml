# fields: {id: long, station: string, ok: bool, level: double, count: long, day: date, at: timestamp}
rows: 6
size: 254
columns:
  id: {distinct: 6, min: 1, max: 6, nulls: 0}
  station: {distinct: 3, min: "north", max: "south", nulls: 1, width: 5.34}
  ok: {distinct: 2, min: false, max: true, nulls: 1}
  level: {distinct: 5, min: -1.25, max: 10000000000.0, nulls: 1}
  count: {distinct: 3, min: -2, max: 7, nulls: 1}
  day: {distinct: 4, min: 2023-12-31, max: 2024-02-29, nulls: 1}
  at: {distinct: 5, min: '2023-12-31 23:59:59', max: '2024-03-01 00:00:00', nulls: 1}
