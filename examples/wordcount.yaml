# Word count: a flat_map feeds a pairwise reduce, which gets a combiner before its shuffle.
name: wordcount
parallelism: 16
operators:
  lines:
    op: source
    path: data/lines.csv
    fields: {line: string}
    stats: {rows: 200M, size: 6400MB}
  words:
    op: flat_map
    input: lines
    fn: split_words
    fields: {word: string, n: long}
    stats: {rows: 2G, size: 80GB}
  counts:
    op: reduce
    input: words
    keys: [word]
    fn: add_counts
    forwards: [word]
    stats: {rows: 3M, size: 120MB}
  out:
    op: sink
    input: counts
    path: out/counts.csv
    stats: {rows: 3M, size: 120MB}
