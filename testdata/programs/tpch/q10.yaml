# TPC-H Q10, returned item reporting.
# The statistics are those of TPC-H scale factor 1.
name: q10
parallelism: 16
operators:
  customer:
    op: source
    path: data/customer.csv
    fields:
      c_custkey: long
      c_name: string
      c_address: string
      c_nationkey: long
      c_phone: string
      c_acctbal: double
      c_comment: string
    stats:
      rows: 150000
      unique: [[c_custkey]]
      columns:
        c_custkey: {distinct: 150000, min: 1, max: 150000}
        c_name: {distinct: 150000, min: "Customer#000000001", max: "Customer#000150000", width: 18}
        c_address: {distinct: 150000, min: "   2uZwVhQvwA", max: "zzxGktzXTMKS1BxZlgQ9nqQ", width: 25.1}
        c_nationkey: {distinct: 25, min: 0, max: 24}
        c_phone: {distinct: 150000, min: "10-100-106-1617", max: "34-999-618-6881", width: 15}
        c_acctbal: {distinct: 140187, min: -999.99, max: 9999.99}
        c_comment: {distinct: 149968, min: " Tiresias according to the slyly blithe instructions detect quickly at the slyly express courts. express dinos wake ", max: "zzle. blithely regular instructions cajol", width: 72.5}
  orders:
    op: source
    path: data/orders.csv
    fields: {o_orderkey: long, o_custkey: long, o_orderdate: date}
    stats:
      rows: 1500000
      unique: [[o_orderkey]]
      columns:
        o_orderkey: {distinct: 1500000, min: 1, max: 6000000}
        o_custkey: {distinct: 99996, min: 1, max: 149999}
        o_orderdate: {distinct: 2406, min: 1992-01-01, max: 1998-08-02}
  lineitem:
    op: source
    path: data/lineitem.csv
    fields: {l_orderkey: long, l_extendedprice: double, l_discount: double, l_returnflag: string}
    stats:
      rows: 6001215
      columns:
        l_orderkey: {distinct: 1500000, min: 1, max: 6000000}
        l_extendedprice: {distinct: 933900, min: 901.0, max: 104949.5}
        l_discount: {distinct: 11, min: 0.0, max: 0.1}
        l_returnflag: {distinct: 3, min: "A", max: "R", width: 1}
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
  quarter:
    op: filter
    input: orders
    where: o_orderdate >= DATE '1993-10-01' AND o_orderdate < DATE '1994-01-01'
  returned:
    op: filter
    input: lineitem
    where: l_returnflag = 'R'
  with_orders:
    op: join
    left: customer
    right: quarter
    left_keys: [c_custkey]
    right_keys: [o_custkey]
    select: [c_custkey, c_name, c_address, c_nationkey, c_phone, c_acctbal, c_comment, o_orderkey]
  with_lines:
    op: join
    left: with_orders
    right: returned
    left_keys: [o_orderkey]
    right_keys: [l_orderkey]
    select: [c_custkey, c_name, c_address, c_nationkey, c_phone, c_acctbal, c_comment, l_extendedprice, l_discount]
  with_nation:
    op: join
    left: with_lines
    right: nation
    left_keys: [c_nationkey]
    right_keys: [n_nationkey]
  revenue:
    op: aggregate
    input: with_nation
    keys: [c_custkey, c_name, c_acctbal, c_phone, n_name, c_address, c_comment]
    aggregates: {revenue: sum(l_extendedprice * (1 - l_discount))}
  report:
    op: map
    input: revenue
    select: [c_custkey, c_name, revenue, c_acctbal, n_name, c_address, c_phone, c_comment]
  top:
    op: sort
    input: report
    sort_by: [revenue desc]
    limit: 20
  result:
    op: sink
    input: top
    path: out/q10.csv
