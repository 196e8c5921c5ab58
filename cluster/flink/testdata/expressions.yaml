# Each expression is one on which Flink SQL, left to itself, would differ from the embedded engine.
parallelism: 2
operators:
  values:
    op: source
    path: values.csv
    fields: {id: long, name: string, i: int, x: double, day: date, at: timestamp, ok: bool}
  numbers:
    op: map
    input: values
    select:
      id: id
      "odd `name` \"*/\\u": id * 1000 + i - 1
      divided: i / 2
      by_zero: (id / i) > 1
      remainder: id % i
      negative: i % 4 + -i + abs(i)
      rounded: round(x, 2) + round(x)
      whole: CAST(x AS BIGINT)
      cut: trunc(x) + floor(x) * 10 + ceil(x) * 100 + sign(x)
      roots: sqrt(abs(x)) + ln(id) + log10(id) + log2(id) + exp(i) + power(i, 2)
      most: greatest(i, 1, NULL) + least(x, 0.1)
      flags: CAST(ok AS INT) + CAST(CAST(i AS BOOLEAN) AS INT)
      among: i IN (7, 0, NULL) OR NOT ok
      chosen: CASE WHEN ok THEN 'yes' WHEN x > 1 THEN 'n' END || '.'
  texts:
    op: map
    input: values
    select:
      id: id
      quoted: "name || '''; --\n\\u0041 é\"'"
      likes: concat(name LIKE 'a%c', name LIKE '%"_c', name LIKE '%\ ', name LIKE '%', name NOT LIKE 'it''s')
      cased: upper(name) || lower(name) || length(name)
      trimmed: concat('<', trim(name), ltrim(name, 'a-'), rtrim(name), '>')
      parts: concat(substring(name, 2, 3), '|', substring(name FROM 4), '|', left(name, 2), '|', right(name, 2), '|', split_part(name, '-', 2))
      padded: lpad(name, 7, 'xy') || rpad(name, 7, 'xy') || replace(name, 'a', '$1')
      found: concat(strpos(name, 'b'), contains(name, '%'), starts_with(name, 'a'), ends_with(name, 's'))
      spelled: concat(day, ' ', at, ' ', ok, ' ', coalesce(i, id))
  times:
    op: map
    input: values
    select:
      id: id
      days: concat(year(day), ' ', quarter(day), ' ', month(day), ' ', week(day), ' ', day(day), ' ', dayofweek(day), ' ', isodow(day), ' ', dayofyear(day))
      clock: concat(year(at), ' ', day(at), ' ', hour(at), ' ', minute(at), ' ', second(at))
      moved: day + i
      back: day - 1
      between: day - DATE '2000-01-01'
      next_month: day + INTERVAL 1 MONTH
      last_year: at - INTERVAL 1 YEAR
      later: at + INTERVAL (i) HOUR
      month_end: last_day(day)
      month_start: date_trunc('month', at)
      apart: date_diff('month', DATE '2000-02-15', at) * 100000 + date_diff('day', day, at)
      same_day: at >= day
      as_day: CAST(at AS DATE)
  totals:
    op: aggregate
    input: values
    keys: [ok]
    aggregates: {ids: sum(id), ints: sum(i), mean: avg(i), first: min(name), last: max(at), names: count(distinct name), xs: count(x), any: max(ok)}
  by_x: {op: sort, input: values, sort_by: [x desc]}
  ranked: {op: map, input: by_x, select: [id, name]}
  numbers_out: {op: sink, input: numbers, path: out/numbers.csv}
  texts_out: {op: sink, input: texts, path: out/texts.csv}
  times_out: {op: sink, input: times, path: out/times.csv}
  totals_out: {op: sink, input: totals, path: out/totals.csv}
  sorted_out: {op: sink, input: ranked, path: out/sorted.csv}
