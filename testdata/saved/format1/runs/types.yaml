parallelism: 3
operators:
  readings:
    op: source
    path: data/readings.csv
    fields: {id: long, station: string, ok: bool, level: double, count: int, day: date, at: timestamp}
    stats: readings.stats.yaml
  stations: {op: source, path: data/stations.csv, delimiter: ";", skip_rows: 1, decimal_mark: ",", date_format: DD.MM.YYYY}
  derived:
    op: map
    input: readings
    select:
      id: id
      scaled: level * 1.5
      nonzero: nullif(count, 7)
      label: CASE count WHEN 3 THEN 'three' WHEN 7 THEN 'seven' ELSE upper(station) END
      inside: level BETWEEN 0 AND 1 OR NOT ok
      later: day + INTERVAL 1 MONTH
      month: date_trunc('month', at)
      text: id || '/' || coalesce(station, '-')
      listed: station IN ('north', 'west') AND station LIKE 'n%'
  placed: {op: join, type: full, left: readings, right: stations, left_keys: station, right_keys: name, select: [id, name, height, opened]}
  quiet: {op: join, type: anti, left: stations, right: readings, left_keys: name, right_keys: station}
  totals:
    op: aggregate
    input: readings
    keys: station
    aggregates: {n: count(*), kinds: count(distinct count), total: sum(count), mean: avg(count), low: min(level), last: max(day)}
  means: {op: aggregate, input: readings, keys: ok, aggregates: {total: sum(id), mean: avg(count), seen: count(at)}}
  top: {op: sort, input: readings, sort_by: [level desc, id], limit: 3}
  days: {op: map, input: readings, select: {day: "coalesce(day, DATE '2020-01-31')"}}
  opened: {op: map, input: stations, select: [opened AS day]}
  all_days: {op: union, inputs: [days, opened]}
  calendar: {op: distinct, input: all_days}
  derived_out: {op: sink, input: derived, path: out/types-derived.csv}
  placed_out: {op: sink, input: placed, path: out/types-placed.csv}
  quiet_out: {op: sink, input: quiet, path: out/types-quiet.csv}
  totals_out: {op: sink, input: totals, path: out/types-totals.csv}
  means_out: {op: sink, input: means, path: out/types-means.csv}
  top_out: {op: sink, input: top, path: out/types-top.csv}
  calendar_out: {op: sink, input: calendar, path: out/types-calendar.csv}
