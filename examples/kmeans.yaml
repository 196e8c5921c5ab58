# K-means: the static points are cached, and the centres reach every task as a broadcast set in each round.
name: kmeans
parallelism: 32
operators:
  points:
    op: source
    path: data/points.csv
    fields: {x: double, y: double}
    stats: {rows: 800M, size: 12800MB}
  seeds:
    op: source
    path: data/seeds.csv
    fields: {centre: int, x: double, y: double}
    stats: {rows: 50, size: 1kB}
  centres:
    op: bulk_iteration
    input: seeds
    as: current
    max_iterations: 20
    next: moved
    stats: {rows: 50, size: 1kB}
    body:
      nearest:
        op: map
        input: points
        fn: nearest_centre
        fields: {centre: int, x: double, y: double, n: long}
        forwards: [x, y]
        broadcast: {centres: current}
        stats: {rows: 800M, size: 22400MB}
      sums:
        op: reduce
        input: nearest
        keys: [centre]
        fn: add_points
        forwards: [centre]
        stats: {rows: 50, size: 1400B}
      moved:
        op: map
        input: sums
        fn: divide_by_count
        fields: {centre: int, x: double, y: double}
        forwards: [centre]
        stats: {rows: 50, size: 1kB}
  labelled:
    op: map
    input: points
    fn: nearest_centre
    fields: {centre: int, x: double, y: double}
    forwards: [x, y]
    broadcast: {centres: centres}
    stats: {rows: 800M, size: 16GB}
  out:
    op: sink
    input: labelled
    path: out/labelled.csv
    stats: {rows: 800M, size: 16GB}
