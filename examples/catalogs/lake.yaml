# A catalog of tables that are not on this machine. Their sizes are enough to plan a query.
parallelism: 200
tables:
  orders:
    path: s3://lake/orders
    format: parquet
    fields: {order_id: long, customer: long, total: "decimal(12,2)", placed: date}
    stats:
      rows: 4G
      columns:
        customer: {distinct: 60M}
        placed: {min: 2020-01-01, max: 2024-12-31}
  customers:
    path: s3://lake/customers
    format: parquet
    fields: {customer: long, name: string, country: string}
    stats:
      rows: 60M
      unique: [[customer]]
      columns:
        country: {distinct: 120, width: 9}
