# TPC-H Q3, with whole rows joined first and all filters written last.
# The statistics are those of TPC-H scale factor 1.
name: filters_last
parallelism: 16
operators:
  customer:
    op: source
    path: data/customer.csv
    fields: {c_custkey: long, c_name: string, c_mktsegment: string, c_comment: string}
    stats:
      rows: 150000
      unique: [[c_custkey]]
      columns:
        c_custkey: {distinct: 150000, min: 1, max: 150000}
        c_name: {distinct: 150000, min: "Customer#000000001", max: "Customer#000150000", width: 18}
        c_mktsegment: {distinct: 5, min: "AUTOMOBILE", max: "MACHINERY", width: 9}
        c_comment: {distinct: 149968, min: " Tiresias according to the slyly blithe instructions detect quickly at the slyly express courts. express dinos wake ", max: "zzle. blithely regular instructions cajol", width: 72.5}
  orders:
    op: source
    path: data/orders.csv
    fields: {o_orderkey: long, o_custkey: long, o_orderdate: date, o_shippriority: int, o_clerk: string}
    stats:
      rows: 1500000
      unique: [[o_orderkey]]
      columns:
        o_orderkey: {distinct: 1500000, min: 1, max: 6000000}
        o_custkey: {distinct: 99996, min: 1, max: 149999}
        o_orderdate: {distinct: 2406, min: 1992-01-01, max: 1998-08-02}
        o_shippriority: {distinct: 1, min: 0, max: 0}
        o_clerk: {distinct: 1000, min: "Clerk#000000001", max: "Clerk#000001000", width: 15}
  lineitem:
    op: source
    path: data/lineitem.csv
    fields: {l_orderkey: long, l_extendedprice: double, l_discount: double, l_shipdate: date, l_shipmode: string}
    stats:
      rows: 6001215
      columns:
        l_orderkey: {distinct: 1500000, min: 1, max: 6000000}
        l_extendedprice: {distinct: 933900, min: 901.0, max: 104949.5}
        l_discount: {distinct: 11, min: 0.0, max: 0.1}
        l_shipdate: {distinct: 2526, min: 1992-01-02, max: 1998-12-01}
        l_shipmode: {distinct: 7, min: "AIR", max: "TRUCK", width: 4.3}
  with_orders:
    op: join
    left: lineitem
    right: orders
    left_keys: [l_orderkey]
    right_keys: [o_orderkey]
  with_customer:
    op: join
    left: with_orders
    right: customer
    left_keys: [o_custkey]
    right_keys: [c_custkey]
  wanted:
    op: filter
    input: with_customer
    where: c_mktsegment = 'BUILDING' AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15'
  revenue:
    op: aggregate
    input: wanted
    keys: [l_orderkey, o_orderdate, o_shippriority]
    aggregates: {revenue: sum(l_extendedprice * (1 - l_discount))}
  top:
    op: sort
    input: revenue
    sort_by: [revenue desc, o_orderdate]
    limit: 10
  result:
    op: sink
    input: top
    path: out/filters_last.csv
