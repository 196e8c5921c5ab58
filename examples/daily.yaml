# A daily job: one day of gzipped logs becomes that day's partitions of a Parquet table.
# Run it for another day with --param day=2027-01-02. Running a day again replaces it, and leaves the others.
params: {day: 2027-01-01}
operators:
  logs:
    op: source
    path: data/logs # day=2027-01-01/web-1.jsonl.gz, and so on
    fields: {at: timestamptz, country: string, page: string, status: int, bytes: long, day: date}
  that_day:
    op: filter
    input: logs
    where: day = $day
  traffic:
    op: aggregate
    input: that_day
    keys: [day, country, page]
    aggregates:
      requests: count(*)
      errors: count(*) FILTER (WHERE status >= 500)
      bytes: sum(bytes)
  table:
    op: sink
    input: traffic
    path: out/traffic
    format: parquet
    partition_by: [day, country]
