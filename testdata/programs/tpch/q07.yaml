# TPC-H Q7, volume shipping.
# The statistics are those of TPC-H scale factor 1.
name: q07
parallelism: 16
operators:
  supplier:
    op: source
    path: data/supplier.csv
    fields: {s_suppkey: long, s_nationkey: long}
    stats:
      rows: 10000
      unique: [[s_suppkey]]
      columns:
        s_suppkey: {distinct: 10000, min: 1, max: 10000}
        s_nationkey: {distinct: 25, min: 0, max: 24}
  lineitem:
    op: source
    path: data/lineitem.csv
    fields: {l_orderkey: long, l_suppkey: long, l_extendedprice: double, l_discount: double, l_shipdate: date}
    stats:
      rows: 6001215
      columns:
        l_orderkey: {distinct: 1500000, min: 1, max: 6000000}
        l_suppkey: {distinct: 10000, min: 1, max: 10000}
        l_extendedprice: {distinct: 933900, min: 901.0, max: 104949.5}
        l_discount: {distinct: 11, min: 0.0, max: 0.1}
        l_shipdate: {distinct: 2526, min: 1992-01-02, max: 1998-12-01}
  orders:
    op: source
    path: data/orders.csv
    fields: {o_orderkey: long, o_custkey: long}
    stats:
      rows: 1500000
      unique: [[o_orderkey]]
      columns:
        o_orderkey: {distinct: 1500000, min: 1, max: 6000000}
        o_custkey: {distinct: 99996, min: 1, max: 149999}
  customer:
    op: source
    path: data/customer.csv
    fields: {c_custkey: long, c_nationkey: long}
    stats:
      rows: 150000
      unique: [[c_custkey]]
      columns:
        c_custkey: {distinct: 150000, min: 1, max: 150000}
        c_nationkey: {distinct: 25, min: 0, max: 24}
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
  two_years:
    op: filter
    input: lineitem
    where: l_shipdate BETWEEN DATE '1995-01-01' AND DATE '1996-12-31'
  with_lines:
    op: join
    left: supplier
    right: two_years
    left_keys: [s_suppkey]
    right_keys: [l_suppkey]
    select: [s_nationkey, l_orderkey, l_extendedprice, l_discount, l_shipdate]
  with_orders:
    op: join
    left: with_lines
    right: orders
    left_keys: [l_orderkey]
    right_keys: [o_orderkey]
    select: [s_nationkey, o_custkey, l_extendedprice, l_discount, l_shipdate]
  with_customer:
    op: join
    left: with_orders
    right: customer
    left_keys: [o_custkey]
    right_keys: [c_custkey]
    select: [s_nationkey, c_nationkey, l_extendedprice, l_discount, l_shipdate]
  with_supp_nation:
    op: join
    left: with_customer
    right: nation
    left_keys: [s_nationkey]
    right_keys: [n_nationkey]
    select:
      supp_nation: n_name
      c_nationkey: c_nationkey
      l_year: EXTRACT(YEAR FROM l_shipdate)
      volume: l_extendedprice * (1 - l_discount)
  shipping:
    op: join
    left: with_supp_nation
    right: nation
    left_keys: [c_nationkey]
    right_keys: [n_nationkey]
    where: (supp_nation = 'FRANCE' AND n_name = 'GERMANY') OR (supp_nation = 'GERMANY' AND n_name = 'FRANCE')
    select: {supp_nation: supp_nation, cust_nation: n_name, l_year: l_year, volume: volume}
  revenue:
    op: aggregate
    input: shipping
    keys: [supp_nation, cust_nation, l_year]
    aggregates: {revenue: sum(volume)}
  sorted:
    op: sort
    input: revenue
    sort_by: [supp_nation, cust_nation, l_year]
  result:
    op: sink
    input: sorted
    path: out/q07.csv
