# Four regions each join their orders with their customers, and a union collects the results.
# The four hash tables do not fit the cluster's memory together, so it pays to start them in phases.
name: regions
parallelism: 8
cluster: {workers: 2, slots: 4, memory: 8GiB}
operators:
  north_orders: {op: source, path: data/north/orders.csv, fields: &order {customer: long, item: string}, stats: {rows: 500M, size: 20GB}}
  north_customers: {op: source, path: data/north/customers.csv, fields: &customer {customer: long, address: string}, stats: {rows: 100M, size: 12GB}}
  north: {op: join, left: north_orders, right: north_customers, keys: [customer], fn: bill, stats: {rows: 5M}, hints: {strategy: hash_build_right}}
  east_orders: {op: source, path: data/east/orders.csv, fields: *order, stats: {rows: 500M, size: 20GB}}
  east_customers: {op: source, path: data/east/customers.csv, fields: *customer, stats: {rows: 100M, size: 12GB}}
  east: {op: join, left: east_orders, right: east_customers, keys: [customer], fn: bill, stats: {rows: 5M}, hints: {strategy: hash_build_right}}
  south_orders: {op: source, path: data/south/orders.csv, fields: *order, stats: {rows: 500M, size: 20GB}}
  south_customers: {op: source, path: data/south/customers.csv, fields: *customer, stats: {rows: 100M, size: 12GB}}
  south: {op: join, left: south_orders, right: south_customers, keys: [customer], fn: bill, stats: {rows: 5M}, hints: {strategy: hash_build_right}}
  west_orders: {op: source, path: data/west/orders.csv, fields: *order, stats: {rows: 500M, size: 20GB}}
  west_customers: {op: source, path: data/west/customers.csv, fields: *customer, stats: {rows: 100M, size: 12GB}}
  west: {op: join, left: west_orders, right: west_customers, keys: [customer], fn: bill, stats: {rows: 5M}, hints: {strategy: hash_build_right}}
  bills: {op: union, inputs: [north, east, south, west]}
  report: {op: sink, input: bills, path: out/bills.csv}
