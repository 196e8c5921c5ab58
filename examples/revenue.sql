-- Revenue by country since 2024.
SELECT country, count(*) AS orders, sum(total) AS revenue
FROM orders JOIN customers USING (customer)
WHERE placed >= DATE '2024-01-01'
GROUP BY country
ORDER BY revenue DESC
