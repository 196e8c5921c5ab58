parallelism: 2
operators:
  l: {op: source, path: left.csv, fields: {k: int, a: long}}
  r: {op: source, path: right.csv, delimiter: ";", decimal_mark: ",", fields: {k: long, b: double}}
  left: {op: join, type: left, left: l, right: r, keys: k, where: a > b, hints: {right_ship: broadcast}}
  right: {op: join, type: right, left: l, right: r, keys: k, hints: {strategy: merge}}
  full: {op: join, type: full, left: l, right: r, keys: k}
  pairs: {op: cross, left: l, right: r, where: a < b, select: [right.k, a, b]}
  outer: {op: union, inputs: [right, full, pairs]}
  semi: {op: join, type: semi, left: l, right: r, keys: k, hints: {right_ship: broadcast}}
  anti: {op: join, type: anti, left: l, right: r, keys: k, hints: {right_ship: broadcast}}
  unmatched: {op: join, type: anti, left: l, right: r, keys: k, where: b > a + 4.5, hints: {left_ship: hash, right_ship: hash}}
  twice: {op: union, inputs: [l, l]}
  matched: {op: join, type: semi, left: twice, right: r, keys: k, where: b < a + 5}
  unshared: {op: source, path: left.csv, fields: {k: long, a: long}}
  least: {op: join, type: anti, left: l, right: unshared, keys: k, where: right.a < left.a}
  picked: {op: union, inputs: [semi, anti, unmatched, matched, least]}
  counts: {op: aggregate, input: picked, keys: [k, a], aggregates: {n: count(*)}}
  once: {op: distinct, input: l, keys: k}
  keys: {op: map, input: once, select: [k]}
  top: {op: sort, input: keys, sort_by: k desc, limit: 3}
  left_out: {op: sink, input: left, path: out/left.csv}
  outer_out: {op: sink, input: outer, path: out/outer.csv}
  counts_out: {op: sink, input: counts, path: out/counts.csv}
  sorted_out: {op: sink, input: top, path: out/sorted.csv}
