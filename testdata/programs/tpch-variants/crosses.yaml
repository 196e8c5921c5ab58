# Suppliers and customers of one nation, as crosses with one where.
# The statistics are those of TPC-H scale factor 1.
name: crosses
parallelism: 16
operators:
  supplier:
    op: source
    path: data/supplier.csv
    fields: {s_suppkey: long, s_name: string, s_nationkey: long, s_acctbal: double}
    stats:
      rows: 10000
      unique: [[s_suppkey]]
      columns:
        s_suppkey: {distinct: 10000, min: 1, max: 10000}
        s_name: {distinct: 10000, min: "Supplier#000000001", max: "Supplier#000010000", width: 18}
        s_nationkey: {distinct: 25, min: 0, max: 24}
        s_acctbal: {distinct: 9955, min: -998.22, max: 9999.72}
  nation:
    op: source
    path: data/nation.csv
    fields: {n_nationkey: long, n_name: string, n_regionkey: long}
    stats:
      rows: 25
      unique: [[n_nationkey]]
      columns:
        n_nationkey: {distinct: 25, min: 0, max: 24}
        n_name: {distinct: 25, min: "ALGERIA", max: "VIETNAM", width: 7.1}
        n_regionkey: {distinct: 5, min: 0, max: 4}
  region:
    op: source
    path: data/region.csv
    fields: {r_regionkey: long, r_name: string}
    stats:
      rows: 5
      unique: [[r_regionkey]]
      columns:
        r_regionkey: {distinct: 5, min: 0, max: 4}
        r_name: {distinct: 5, min: "AFRICA", max: "MIDDLE EAST", width: 6.8}
  partsupp:
    op: source
    path: data/partsupp.csv
    fields: {ps_partkey: long, ps_suppkey: long, ps_availqty: int}
    stats:
      rows: 800000
      unique: [[ps_partkey, ps_suppkey]]
      columns:
        ps_partkey: {distinct: 200000, min: 1, max: 200000}
        ps_suppkey: {distinct: 10000, min: 1, max: 10000}
        ps_availqty: {distinct: 9999, min: 1, max: 9999}
  with_region:
    op: cross
    left: nation
    right: region
  with_supplier:
    op: cross
    left: supplier
    right: with_region
  stock:
    op: cross
    left: with_supplier
    right: partsupp
    where: >-
      s_suppkey = ps_suppkey AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey AND r_name = 'ASIA' AND
      s_acctbal > 9000
  totals:
    op: aggregate
    input: stock
    keys: [n_name]
    aggregates: {available: sum(ps_availqty), parts: count(distinct ps_partkey)}
  result:
    op: sink
    input: totals
    path: out/crosses.csv
