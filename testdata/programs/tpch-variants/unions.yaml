# Two kinds of lines in a union, joined and filtered afterwards.
# The statistics are those of TPC-H scale factor 1.
name: unions
parallelism: 16
operators:
  lineitem:
    op: source
    path: data/lineitem.csv
    fields:
      l_orderkey: long
      l_partkey: long
      l_extendedprice: double
      l_discount: double
      l_returnflag: string
      l_shipdate: date
      l_receiptdate: date
    stats:
      rows: 6001215
      columns:
        l_orderkey: {distinct: 1500000, min: 1, max: 6000000}
        l_partkey: {distinct: 200000, min: 1, max: 200000}
        l_extendedprice: {distinct: 933900, min: 901.0, max: 104949.5}
        l_discount: {distinct: 11, min: 0.0, max: 0.1}
        l_returnflag: {distinct: 3, min: "A", max: "R", width: 1}
        l_shipdate: {distinct: 2526, min: 1992-01-02, max: 1998-12-01}
        l_receiptdate: {distinct: 2554, min: 1992-01-04, max: 1998-12-31}
  part:
    op: source
    path: data/part.csv
    fields: {p_partkey: long, p_brand: string, p_size: int, p_name: string}
    stats:
      rows: 200000
      unique: [[p_partkey]]
      columns:
        p_partkey: {distinct: 200000, min: 1, max: 200000}
        p_brand: {distinct: 25, min: "Brand#11", max: "Brand#55", width: 8}
        p_size: {distinct: 50, min: 1, max: 50}
        p_name: {distinct: 199997, min: "almond antique blue royal burnished", max: "yellow white seashell lavender black", width: 32.8}
  returned:
    op: filter
    input: lineitem
    where: l_returnflag = 'R'
  refunds:
    op: map
    input: returned
    select: {part: l_partkey, day: l_receiptdate, amount: -l_extendedprice * (1 - l_discount), id: l_orderkey}
  sales:
    op: map
    input: lineitem
    select: {day: l_shipdate, part: l_partkey, id: l_orderkey, amount: l_extendedprice * (1 - l_discount)}
  ledger:
    op: union
    inputs: [sales, refunds]
  with_part:
    op: join
    left: ledger
    right: part
    left_keys: [part]
    right_keys: [p_partkey]
  wanted:
    op: filter
    input: with_part
    where: day >= DATE '1994-01-01' AND day < DATE '1995-01-01' AND p_size <= 10
  net:
    op: aggregate
    input: wanted
    keys: [p_brand]
    aggregates: {net: sum(amount), entries: count(*)}
  result:
    op: sink
    input: net
    path: out/unions.csv
