-- duckdb < duckdb.sql
COPY (
    SELECT -3::TINYINT AS tiny, [1, 2] AS list, 4294967295::UINTEGER AS unsigned, true AS flag, 1.5::FLOAT AS single,
        -12.34::DECIMAL(9, 2) AS price, -12345678901234567890123.5::DECIMAL(38, 1) AS wide,
        -9007199254740993::DECIMAL(38, 0) AS key, DATE '1969-12-31' AS day,
        '2024-01-02 03:04:05.678'::TIMESTAMP_MS AS millis, '2024-01-02 03:04:05.123456789'::TIMESTAMP_NS AS nanos,
        '00112233-4455-6677-8899-aabbccddeeff'::UUID AS id, 'é' AS text,
        18446744073709551615::UBIGINT AS huge, TIMESTAMPTZ '2024-06-01 12:00:00+02' AS zoned, 'infinity'::DATE AS never
    UNION ALL BY NAME SELECT NULL AS tiny
) TO 'duckdb.parquet' (COMPRESSION zstd);
COPY (
    SELECT CASE WHEN i % 3 > 0 THEN 'v' || i % 2 END AS text, CASE WHEN i = 4999 THEN 5000000000 ELSE 1 END AS big
    FROM range(5000) AS rows (i)
) TO 'dictionary.parquet';
