-- Two tables for a dashboard: the revenue of each country, and its ten best customers.
CREATE VIEW spending AS
SELECT /*+ BROADCAST(customers) */ country, customer, sum(total) AS revenue
FROM orders JOIN customers USING (customer)
WHERE placed >= DATE '2024-01-01'
GROUP BY ALL;

CREATE TABLE by_country AS
SELECT country, count(*) AS buyers, sum(revenue) AS revenue FROM spending GROUP BY ALL;

CREATE TABLE best_customers AS
SELECT * FROM spending QUALIFY rank() OVER (PARTITION BY country ORDER BY revenue DESC) <= 10;
