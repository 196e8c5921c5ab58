-- Each query has what an engine, left to itself, would compute differently from the embedded one. A query's name may
-- be followed by the only engine that runs it: the other must refuse it.

-- numbers
SELECT id, id * 1000 + i - 1 AS "odd `name` ""*/\u ${x}", i / 2 AS a, (id / i) > 1 AS "A", id % i, i % 4 + -i + abs(i), id // i, x // i,
  round(x, 2) + round(x), CAST(x AS BIGINT), trunc(x) + floor(x) * 10 + ceil(x) * 100 + sign(x),
  sqrt(abs(x)) + ln(id) + log10(id) + log2(id) + exp(i) + power(i, 2) + log(3, id), ceil(log2(536870912 + i * 0)),
  sin(i) + cos(i) + tan(i) + cot(id % 9 + 1) + asin(i / 9) + acos(i / 9) + atan(i) + atan2(i, 2), sinh(i) + cosh(i) + tanh(i) + degrees(i) + radians(i),
  greatest(i, 1, NULL) + least(x, 0.1), CAST(ok AS INT) + CAST(CAST(i AS BOOLEAN) AS INT), i IN (7, 0, NULL) OR NOT ok, x IN (0, 2.5),
  CASE WHEN ok THEN 'yes' WHEN x > 1 THEN 'n' END || '.', nullif(i, 7), i BETWEEN 0 AND 2, i IS DISTINCT FROM 7, isinf(1 / x), isnan(x),
  CASE WHEN id < 0 THEN error('never') ELSE day END, CAST(CAST(i AS VARCHAR) AS DOUBLE), CAST(x AS FLOAT) / 3 + i, CAST(x AS FLOAT) > 2.675, CAST(x AS FLOAT) = 2.675
FROM v;

-- decimals
SELECT k, b, b * b - 1.25, -b, b / 3, abs(b - 7), round(b / 4.0, 1), round(b * 0.25, 1), floor(b), ceil(-b), trunc(-b), CAST(b AS INT),
  CAST(b AS VARCHAR), CAST(k / 8 AS DECIMAL(5,2)), CAST(k AS DECIMAL(4,1)), b > k, b * 0.0000001, coalesce(b, k)
FROM r;

-- texts
SELECT id, name || '''; --
\u0041 ${y} é"', name LIKE 'a%c', name LIKE '%"_c', name LIKE '%\ ', name LIKE '%', name NOT LIKE 'it''s', name LIKE '%!%%' ESCAPE '!',
  upper(name), lower(name), length(name), trim(name), ltrim(name, 'a-'), rtrim(name), left(name, 0),
  substring(name, 2, 3), substring(name FROM 4), left(name, 2), right(name, 2), split_part(name, '-', 2),
  lpad(name, 7, 'xy'), rpad(name, 7, 'xy'), replace(name, 'a', '$1'), repeat(name, 2), concat_ws('-', name, i),
  strpos(name, 'b'), contains(name, '%'), starts_with(name, 'a'), ends_with(name, 's'), md5(name), sha1(name), sha256(name),
  regexp_matches(name, '"$'), regexp_matches(name, '(?m)"$'), regexp_full_match(name, 'A.[B-C&&]\S*', 'i'), regexp_matches(name, '\bb\b'),
  concat(day, ' ', at, ' ', ok, ' ', coalesce(i, id))
FROM v;

-- times
SELECT id, year(day), quarter(day), month(day), week(day), day(day), dayofweek(day), isodow(day), dayofyear(day), year(at), day(at),
  hour(at), minute(at), second(at), day + i, day - 1, day - DATE '2000-01-01', day + INTERVAL 1 MONTH, at - INTERVAL 1 YEAR,
  at + INTERVAL (i) HOUR, last_day(day), date_trunc('month', at), date_diff('month', DATE '2000-02-15', at), date_diff('day', day, at),
  at >= day, CAST(at AS DATE), CAST(at AS TIMESTAMPTZ), CAST(CAST(at AS TIMESTAMPTZ) AS VARCHAR), at < TIMESTAMP '2024-01-31 13:14:15.2',
  strftime(at, 'at %d.%m.%Y %H:%M:%S.%f'), dayname(day), monthname(day), now() > at, current_date > day
FROM v;

-- aggregates
SELECT ok, sum(id), sum(i), avg(i), min(name), max(at), count(DISTINCT name), count(x), count(DISTINCT x), bool_or(i > 0), count_if(i > 0),
  sum(i) FILTER (WHERE x > 0), avg(CAST(i AS DECIMAL(5,2)) * 0.1), sum(DISTINCT i)
FROM v GROUP BY ok;

-- zeros as keys
SELECT abs(x), count(*) FROM v GROUP BY x
UNION ALL SELECT a.id, b.id FROM v AS a JOIN v AS b ON a.x = b.x WHERE a.id < 10
UNION ALL SELECT 1 / x, 0 FROM (SELECT DISTINCT x FROM v WHERE id = 6);

-- windows
SELECT k, a, row_number() OVER w, rank() OVER (ORDER BY k), dense_rank() OVER (ORDER BY k DESC NULLS FIRST), percent_rank() OVER w,
  cume_dist() OVER w, ntile(2) OVER w, lag(a) OVER w, lead(a, 1, 0) OVER w, sum(a) OVER w, count(*) OVER (),
  avg(a) FILTER (WHERE a > 20) OVER (PARTITION BY k), max(a) OVER (ORDER BY a ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING),
  count(*) OVER (ORDER BY a RANGE 9 PRECEDING)
FROM l WINDOW w AS (PARTITION BY k ORDER BY a);

-- top of each, grouping sets and values
SELECT k, a, 'top' FROM l QUALIFY rank() OVER (PARTITION BY k ORDER BY a DESC) <= 1
UNION ALL SELECT k, sum(a), 'rollup ' || grouping(k) FROM l GROUP BY ROLLUP (k)
UNION ALL SELECT * FROM (VALUES (1, 2, 'a'), (NULL, 3, 'longer'), (4, 5, ''))
UNION ALL SELECT count(*), 0, NULL FROM (SELECT * FROM l LIMIT 2 OFFSET 1);

-- null-safe and keyless joins
SELECT l.k, r.k FROM l JOIN r ON l.k IS NOT DISTINCT FROM r.k
UNION ALL (SELECT k, 0 FROM l EXCEPT SELECT k, 0 FROM r)
UNION ALL SELECT l.k, r.k FROM l LEFT JOIN r ON a < b
UNION ALL SELECT k, (SELECT max(k) FROM r) FROM l WHERE a NOT IN (SELECT k * 10 FROM r WHERE k > 0) AND EXISTS (SELECT 1 FROM r WHERE b < a);

-- ordered
SELECT name FROM (SELECT id, name, x FROM v ORDER BY x DESC, id LIMIT 5 OFFSET 1) ORDER BY x NULLS FIRST, id DESC;

-- more scalars; spark
SELECT id, id & 6 | i, xor(id, 5), ~i, 1 << abs(i), id >> i, x % 2, x % 0, 0 / x, cbrt(x), isfinite(1 / x), CAST(i AS DECIMAL(4,1)) % 1.5,
  reverse(name), translate(name, 'ab', 'x'), ascii(name), unicode(name), strlen(name), hex(name), to_hex(i),
  TRY_CAST(name AS INT), TRY_CAST(i || '' AS DOUBLE), TRY_CAST(name AS DATE),
  regexp_extract(name, '(\w)-(\w)', 2), regexp_replace(name, '(\w)-', '\1$1'), regexp_replace(name, '[a-c]', '<\0>', 'g'),
  millisecond(at), microsecond(at), isoyear(day), epoch(at), epoch_ms(at), epoch_us(at), make_date(2020, abs(i) + 1, 1),
  date_trunc('week', at), date_trunc('quarter', day), date_diff('hour', day, at), date_diff('quarter', at, day), date_diff('week', at, day),
  at + INTERVAL 1500 MILLISECOND
FROM v;

-- more aggregates; spark
SELECT ok, bit_and(i), bit_or(id), bit_xor(i), first(name ORDER BY id), last(name ORDER BY id DESC), any_value(name ORDER BY id),
  arg_min(name, id), arg_max(i, id), string_agg(name, '|' ORDER BY id), var_samp(i), var_pop(i), stddev(i), stddev_pop(i),
  covar_samp(i, day(at)), covar_pop(i, day(at)), corr(i, day(at)), median(i), quantile_cont(i, 0.3), quantile_disc(i, 0.3), mode(ok)
FROM v GROUP BY ok;

-- more windows; spark
SELECT id, first_value(name) OVER w, last_value(name IGNORE NULLS) OVER w, nth_value(name, 2) OVER w, lag(i IGNORE NULLS) OVER w,
  count(*) OVER (ORDER BY day RANGE INTERVAL 400 DAY PRECEDING)
FROM v WINDOW w AS (ORDER BY id) ORDER BY id OFFSET 1;

-- recursion; spark
WITH RECURSIVE chain(k, n) AS (SELECT k, 0 FROM l UNION ALL SELECT k, n + 1 FROM chain WHERE n < k AND n < 2)
SELECT * FROM chain;
