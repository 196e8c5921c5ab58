# Outer joins, of which a later filter tightens one.
# The statistics are those of TPC-H scale factor 1.
name: outer_joins
parallelism: 16
operators:
  customer:
    op: source
    path: data/customer.csv
    fields: {c_custkey: long, c_name: string, c_nationkey: long, c_acctbal: double}
    stats:
      rows: 150000
      unique: [[c_custkey]]
      columns:
        c_custkey: {distinct: 150000, min: 1, max: 150000}
        c_name: {distinct: 150000, min: "Customer#000000001", max: "Customer#000150000", width: 18}
        c_nationkey: {distinct: 25, min: 0, max: 24}
        c_acctbal: {distinct: 140187, min: -999.99, max: 9999.99}
  orders:
    op: source
    path: data/orders.csv
    fields: {o_orderkey: long, o_custkey: long, o_totalprice: double, o_orderdate: date, o_clerk: string}
    stats:
      rows: 1500000
      unique: [[o_orderkey]]
      columns:
        o_orderkey: {distinct: 1500000, min: 1, max: 6000000}
        o_custkey: {distinct: 99996, min: 1, max: 149999}
        o_totalprice: {distinct: 1464556, min: 857.71, max: 555285.16}
        o_orderdate: {distinct: 2406, min: 1992-01-01, max: 1998-08-02}
        o_clerk: {distinct: 1000, min: "Clerk#000000001", max: "Clerk#000001000", width: 15}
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
  with_orders:
    op: join
    type: right
    left: orders
    right: customer
    left_keys: [o_custkey]
    right_keys: [c_custkey]
    where: o_orderdate >= DATE '1997-01-01'
  with_nation:
    op: join
    type: full
    left: with_orders
    right: nation
    left_keys: [c_nationkey]
    right_keys: [n_nationkey]
  wanted:
    op: filter
    input: with_nation
    where: n_name IN ('PERU', 'KENYA') AND c_acctbal > 0
  totals:
    op: aggregate
    input: wanted
    keys: [c_name]
    aggregates: {orders: count(o_orderkey), lines: count(*), mean: avg(o_totalprice)}
  result:
    op: sink
    input: totals
    path: out/outer_joins.csv
