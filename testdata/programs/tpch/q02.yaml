# TPC-H Q2, minimum cost supplier.
# The statistics are those of TPC-H scale factor 1.
name: q02
parallelism: 16
operators:
  part:
    op: source
    path: data/part.csv
    fields: {p_partkey: long, p_mfgr: string, p_type: string, p_size: int}
    stats:
      rows: 200000
      unique: [[p_partkey]]
      columns:
        p_partkey: {distinct: 200000, min: 1, max: 200000}
        p_mfgr: {distinct: 5, min: "Manufacturer#1", max: "Manufacturer#5", width: 14}
        p_type: {distinct: 150, min: "ECONOMY ANODIZED BRASS", max: "STANDARD POLISHED TIN", width: 20.6}
        p_size: {distinct: 50, min: 1, max: 50}
  supplier:
    op: source
    path: data/supplier.csv
    fields:
      s_suppkey: long
      s_name: string
      s_address: string
      s_nationkey: long
      s_phone: string
      s_acctbal: double
      s_comment: string
    stats:
      rows: 10000
      unique: [[s_suppkey]]
      columns:
        s_suppkey: {distinct: 10000, min: 1, max: 10000}
        s_name: {distinct: 10000, min: "Supplier#000000001", max: "Supplier#000010000", width: 18}
        s_address: {distinct: 10000, min: "  9aW1wwnBJJPnCx,nox0MA48Y0zpI1IeVfYZ", max: "zzfDhdtZcvmVzA8rNFU,Yctj1zBN", width: 25}
        s_nationkey: {distinct: 25, min: 0, max: 24}
        s_phone: {distinct: 10000, min: "10-102-116-6785", max: "34-998-900-4911", width: 15}
        s_acctbal: {distinct: 9955, min: -998.22, max: 9999.72}
        s_comment: {distinct: 10000, min: " about the blithely express foxes. bli", max: "zzle furiously. bold accounts haggle furiously ironic excuses. fur", width: 62.6}
  partsupp:
    op: source
    path: data/partsupp.csv
    fields: {ps_partkey: long, ps_suppkey: long, ps_supplycost: double}
    stats:
      rows: 800000
      unique: [[ps_partkey, ps_suppkey]]
      columns:
        ps_partkey: {distinct: 200000, min: 1, max: 200000}
        ps_suppkey: {distinct: 10000, min: 1, max: 10000}
        ps_supplycost: {distinct: 99865, min: 1.0, max: 1000.0}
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
  brass:
    op: filter
    input: part
    where: p_size = 15 AND p_type LIKE '%BRASS'
  europe:
    op: filter
    input: region
    where: r_name = 'EUROPE'
  with_supplier:
    op: join
    left: partsupp
    right: supplier
    left_keys: [ps_suppkey]
    right_keys: [s_suppkey]
  with_nation:
    op: join
    left: with_supplier
    right: nation
    left_keys: [s_nationkey]
    right_keys: [n_nationkey]
  offers:
    op: join
    left: with_nation
    right: europe
    left_keys: [n_regionkey]
    right_keys: [r_regionkey]
  cheapest:
    op: aggregate
    input: offers
    keys: [ps_partkey]
    aggregates: {min_cost: min(ps_supplycost)}
  with_offers:
    op: join
    left: brass
    right: offers
    left_keys: [p_partkey]
    right_keys: [ps_partkey]
  best:
    op: join
    left: with_offers
    right: cheapest
    left_keys: [p_partkey, ps_supplycost]
    right_keys: [ps_partkey, min_cost]
    select: [s_acctbal, s_name, n_name, p_partkey, p_mfgr, s_address, s_phone, s_comment]
  top:
    op: sort
    input: best
    sort_by: [s_acctbal desc, n_name, s_name, p_partkey]
    limit: 100
  result:
    op: sink
    input: top
    path: out/q02.csv
