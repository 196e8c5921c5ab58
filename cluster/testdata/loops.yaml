parallelism: 2
operators:
  l: {op: source, path: left.csv, fields: {k: int, a: long}}
  halved:
    op: bulk_iteration
    input: l
    as: current
    max_iterations: 9
    body:
      halves: {op: map, input: current, select: [k, a // 2 AS a]}
      large: {op: filter, input: halves, where: a > 9}
    next: halves
    until_empty: large
  halved_out: {op: sink, input: halved, path: out/halved.csv}
