# TPC-H Q20, potential part promotion.
# The statistics are those of TPC-H scale factor 1.
name: q20
parallelism: 16
operators:
  supplier:
    op: source
    path: data/supplier.csv
    fields: {s_suppkey: long, s_name: string, s_address: string, s_nationkey: long}
    stats:
      rows: 10000
      unique: [[s_suppkey]]
      columns:
        s_suppkey: {distinct: 10000, min: 1, max: 10000}
        s_name: {distinct: 10000, min: "Supplier#000000001", max: "Supplier#000010000", width: 18}
        s_address: {distinct: 10000, min: "  9aW1wwnBJJPnCx,nox0MA48Y0zpI1IeVfYZ", max: "zzfDhdtZcvmVzA8rNFU,Yctj1zBN", width: 25}
        s_nationkey: {distinct: 25, min: 0, max: 24}
  nation:
    op: source
    path: data/nation.csv
    fields: {n_nationkey: long, n_name: string}
    stats:
      rows: 25
      unique: [[n_nationkey]]
      columns:
        n_nationkey: {distinct: 25, min: 0, max: 24}
        n_name: {distinct: 25, min: "ALGERIA", max: "VIETNAM", width: 7.1}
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
  part:
    op: source
    path: data/part.csv
    fields: {p_partkey: long, p_name: string}
    stats:
      rows: 200000
      unique: [[p_partkey]]
      columns:
        p_partkey: {distinct: 200000, min: 1, max: 200000}
        p_name: {distinct: 199997, min: "almond antique blue royal burnished", max: "yellow white seashell lavender black", width: 32.8}
  lineitem:
    op: source
    path: data/lineitem.csv
    fields: {l_partkey: long, l_suppkey: long, l_quantity: double, l_shipdate: date}
    stats:
      rows: 6001215
      columns:
        l_partkey: {distinct: 200000, min: 1, max: 200000}
        l_suppkey: {distinct: 10000, min: 1, max: 10000}
        l_quantity: {distinct: 50, min: 1, max: 50}
        l_shipdate: {distinct: 2526, min: 1992-01-02, max: 1998-12-01}
  forest:
    op: filter
    input: part
    where: p_name LIKE 'forest%'
  canada:
    op: filter
    input: nation
    where: n_name = 'CANADA'
  lines_1994:
    op: filter
    input: lineitem
    where: l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
  shipped:
    op: aggregate
    input: lines_1994
    keys: [l_partkey, l_suppkey]
    aggregates: {quantity: sum(l_quantity)}
  forest_stock:
    op: join
    type: semi
    left: partsupp
    right: forest
    left_keys: [ps_partkey]
    right_keys: [p_partkey]
  excess:
    op: join
    left: forest_stock
    right: shipped
    left_keys: [ps_partkey, ps_suppkey]
    right_keys: [l_partkey, l_suppkey]
    where: ps_availqty > 0.5 * quantity
    select: [ps_suppkey]
  with_nation:
    op: join
    left: supplier
    right: canada
    left_keys: [s_nationkey]
    right_keys: [n_nationkey]
    select: [s_suppkey, s_name, s_address]
  candidates:
    op: join
    type: semi
    left: with_nation
    right: excess
    left_keys: [s_suppkey]
    right_keys: [ps_suppkey]
    select: [s_name, s_address]
  sorted:
    op: sort
    input: candidates
    sort_by: [s_name]
  result:
    op: sink
    input: sorted
    path: out/q20.csv
