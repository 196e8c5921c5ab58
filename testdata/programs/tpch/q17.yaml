# TPC-H Q17, small-quantity-order revenue.
# The statistics are those of TPC-H scale factor 1.
name: q17
parallelism: 16
operators:
  lineitem:
    op: source
    path: data/lineitem.csv
    fields: {l_partkey: long, l_quantity: double, l_extendedprice: double}
    stats:
      rows: 6001215
      columns:
        l_partkey: {distinct: 200000, min: 1, max: 200000}
        l_quantity: {distinct: 50, min: 1, max: 50}
        l_extendedprice: {distinct: 933900, min: 901.0, max: 104949.5}
  part:
    op: source
    path: data/part.csv
    fields: {p_partkey: long, p_brand: string, p_container: string}
    stats:
      rows: 200000
      unique: [[p_partkey]]
      columns:
        p_partkey: {distinct: 200000, min: 1, max: 200000}
        p_brand: {distinct: 25, min: "Brand#11", max: "Brand#55", width: 8}
        p_container: {distinct: 40, min: "JUMBO BAG", max: "WRAP PKG", width: 7.6}
  boxes:
    op: filter
    input: part
    where: p_brand = 'Brand#23' AND p_container = 'MED BOX'
  with_part:
    op: join
    left: lineitem
    right: boxes
    left_keys: [l_partkey]
    right_keys: [p_partkey]
    select: [p_partkey, l_quantity, l_extendedprice]
  averages:
    op: aggregate
    input: lineitem
    keys: [l_partkey]
    aggregates: {avg_quantity: avg(l_quantity)}
  small:
    op: join
    left: with_part
    right: averages
    left_keys: [p_partkey]
    right_keys: [l_partkey]
    where: l_quantity < 0.2 * avg_quantity
    select: [l_extendedprice]
  total:
    op: aggregate
    input: small
    aggregates: {total: sum(l_extendedprice)}
  yearly:
    op: map
    input: total
    select: {avg_yearly: total / 7.0}
  result:
    op: sink
    input: yearly
    path: out/q17.csv
