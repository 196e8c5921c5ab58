# TPC-H Q14, promotion effect.
# The statistics are those of TPC-H scale factor 1.
name: q14
parallelism: 16
operators:
  lineitem:
    op: source
    path: data/lineitem.csv
    fields: {l_partkey: long, l_extendedprice: double, l_discount: double, l_shipdate: date}
    stats:
      rows: 6001215
      columns:
        l_partkey: {distinct: 200000, min: 1, max: 200000}
        l_extendedprice: {distinct: 933900, min: 901.0, max: 104949.5}
        l_discount: {distinct: 11, min: 0.0, max: 0.1}
        l_shipdate: {distinct: 2526, min: 1992-01-02, max: 1998-12-01}
  part:
    op: source
    path: data/part.csv
    fields: {p_partkey: long, p_type: string}
    stats:
      rows: 200000
      unique: [[p_partkey]]
      columns:
        p_partkey: {distinct: 200000, min: 1, max: 200000}
        p_type: {distinct: 150, min: "ECONOMY ANODIZED BRASS", max: "STANDARD POLISHED TIN", width: 20.6}
  september:
    op: filter
    input: lineitem
    where: l_shipdate >= DATE '1995-09-01' AND l_shipdate < DATE '1995-10-01'
  with_part:
    op: join
    left: september
    right: part
    left_keys: [l_partkey]
    right_keys: [p_partkey]
    select: [p_type, l_extendedprice, l_discount]
  sums:
    op: aggregate
    input: with_part
    aggregates:
      promo: sum(CASE WHEN p_type LIKE 'PROMO%' THEN l_extendedprice * (1 - l_discount) ELSE 0 END)
      total: sum(l_extendedprice * (1 - l_discount))
  share:
    op: map
    input: sums
    select: {promo_revenue: 100.0 * promo / total}
  result:
    op: sink
    input: share
    path: out/q14.csv
