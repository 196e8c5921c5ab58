# Three reports from one join.
# The statistics are those of TPC-H scale factor 1.
name: several_sinks
parallelism: 16
operators:
  orders:
    op: source
    path: data/orders.csv
    fields: {o_orderkey: long, o_custkey: long, o_orderdate: date, o_orderpriority: string, o_clerk: string}
    stats:
      rows: 1500000
      unique: [[o_orderkey]]
      columns:
        o_orderkey: {distinct: 1500000, min: 1, max: 6000000}
        o_custkey: {distinct: 99996, min: 1, max: 149999}
        o_orderdate: {distinct: 2406, min: 1992-01-01, max: 1998-08-02}
        o_orderpriority: {distinct: 5, min: "1-URGENT", max: "5-LOW", width: 8.4}
        o_clerk: {distinct: 1000, min: "Clerk#000000001", max: "Clerk#000001000", width: 15}
  lineitem:
    op: source
    path: data/lineitem.csv
    fields:
      l_orderkey: long
      l_suppkey: long
      l_quantity: double
      l_extendedprice: double
      l_discount: double
      l_shipmode: string
    stats:
      rows: 6001215
      columns:
        l_orderkey: {distinct: 1500000, min: 1, max: 6000000}
        l_suppkey: {distinct: 10000, min: 1, max: 10000}
        l_quantity: {distinct: 50, min: 1, max: 50}
        l_extendedprice: {distinct: 933900, min: 901.0, max: 104949.5}
        l_discount: {distinct: 11, min: 0.0, max: 0.1}
        l_shipmode: {distinct: 7, min: "AIR", max: "TRUCK", width: 4.3}
  lines:
    op: join
    left: orders
    right: lineitem
    left_keys: [o_orderkey]
    right_keys: [l_orderkey]
  year:
    op: filter
    input: lines
    where: o_orderdate >= DATE '1998-01-01'
  by_mode:
    op: aggregate
    input: year
    keys: [l_shipmode]
    aggregates: {revenue: sum(l_extendedprice * (1 - l_discount))}
  urgent:
    op: filter
    input: lines
    where: o_orderdate >= DATE '1998-01-01' AND o_orderpriority = '1-URGENT'
  by_customer:
    op: aggregate
    input: urgent
    keys: [o_custkey]
    aggregates: {quantity: sum(l_quantity)}
  suppliers:
    op: aggregate
    input: lineitem
    keys: [l_shipmode]
    aggregates: {suppliers: count(distinct l_suppkey)}
  by_mode_out:
    op: sink
    input: by_mode
    path: out/by_mode.csv
  by_customer_out:
    op: sink
    input: by_customer
    path: out/by_customer.csv
  suppliers_out:
    op: sink
    input: suppliers
    path: out/suppliers.csv
