operators:
  orders:
    op: source
    path: data/orders.csv
    fields: {order_id: long, customer: long, total: double, placed: date}
  customers:
    op: source
    path: data/customers.csv
    fields: {customer: long, country: string}
    stats: {rows: 5, unique: [[customer]]}
  with_country:
    op: join
    left: orders
    right: customers
    keys: customer
  recent:
    op: filter
    input: with_country
    where: placed >= DATE '2024-01-01'
  by_country:
    op: aggregate
    input: recent
    keys: country
    aggregates: {orders: count(*), revenue: sum(total)}
  ranked:
    op: sort
    input: by_country
    sort_by: revenue desc
  report:
    op: sink
    input: ranked
    path: out/report.csv
