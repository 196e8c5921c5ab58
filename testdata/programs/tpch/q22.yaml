# TPC-H Q22, global sales opportunity.
# The statistics are those of TPC-H scale factor 1.
name: q22
parallelism: 16
operators:
  customer:
    op: source
    path: data/customer.csv
    fields: {c_custkey: long, c_phone: string, c_acctbal: double}
    stats:
      rows: 150000
      unique: [[c_custkey]]
      columns:
        c_custkey: {distinct: 150000, min: 1, max: 150000}
        c_phone: {distinct: 150000, min: "10-100-106-1617", max: "34-999-618-6881", width: 15}
        c_acctbal: {distinct: 140187, min: -999.99, max: 9999.99}
  orders:
    op: source
    path: data/orders.csv
    fields: {o_custkey: long}
    stats:
      rows: 1500000
      columns:
        o_custkey: {distinct: 99996, min: 1, max: 149999}
  coded:
    op: map
    input: customer
    select:
      c_custkey: c_custkey
      cntrycode: SUBSTRING(c_phone FROM 1 FOR 2)
      c_acctbal: c_acctbal
  chosen:
    op: filter
    input: coded
    where: cntrycode IN ('13', '31', '23', '29', '30', '18', '17')
  positive:
    op: filter
    input: chosen
    where: c_acctbal > 0.0
  average:
    op: aggregate
    input: positive
    aggregates: {avg_acctbal: avg(c_acctbal)}
  rich:
    op: cross
    left: chosen
    right: average
    where: c_acctbal > avg_acctbal
    select: [c_custkey, cntrycode, c_acctbal]
  idle:
    op: join
    type: anti
    left: rich
    right: orders
    left_keys: [c_custkey]
    right_keys: [o_custkey]
    select: [cntrycode, c_acctbal]
  totals:
    op: aggregate
    input: idle
    keys: [cntrycode]
    aggregates: {numcust: count(*), totacctbal: sum(c_acctbal)}
  sorted:
    op: sort
    input: totals
    sort_by: [cntrycode]
  result:
    op: sink
    input: sorted
    path: out/q22.csv
