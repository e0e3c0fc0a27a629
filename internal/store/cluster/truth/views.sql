-- For people. Laurel itself never reads these views.

-- A key of the Boards space is 0x01 and the board's id. Its value is the
-- incarnation, 24 further bytes and the definition.
CREATE OR REPLACE VIEW laurel_boards AS
SELECT CONVERT(SUBSTRING(k, 2) USING utf8mb4) COLLATE utf8mb4_bin AS board,
       CAST(CONV(HEX(LEFT(v, 8)), 16, 10) AS UNSIGNED) AS incarnation,
       CONVERT(SUBSTRING(v, 33) USING utf8mb4) AS definition
FROM laurel_state WHERE k >= x'01' AND k < x'02';

-- A score starts with its first field, as eight bytes that sort best first.
CREATE OR REPLACE VIEW laurel_entries AS
SELECT board, period_id, partition_id, member_id,
       CASE WHEN NOT is_float THEN
         CAST(units * CAST(CONCAT('1e-', decimals) AS DECIMAL(19, 18)) AS DECIMAL(37, 18))
       END AS score,
       CASE WHEN is_float AND ABS(units) >> 52 < 2047 THEN
         POW(2, -52) * SIGN(units) * ((ABS(units) & 4503599627370495) + (ABS(units) >> 52 > 0) * 4503599627370496)
           * POW(2, GREATEST(CAST(ABS(units) >> 52 AS SIGNED), 1) - 1023)
       END AS float_score,
       sort_key
FROM (
  SELECT b.board,
         CONVERT(t.period_id USING utf8mb4) COLLATE utf8mb4_bin AS period_id,
         CONVERT(t.partition_id USING utf8mb4) COLLATE utf8mb4_bin AS partition_id,
         CONVERT(TRIM(TRAILING x'FF' FROM r.k) USING utf8mb4) COLLATE utf8mb4_bin AS member_id,
         b.is_float, b.decimals,
         IF(b.ascending, 1, -1) * (CAST(CONV(HEX(SUBSTRING(r.v, 5, 8)), 16, 10) AS DECIMAL(20)) - 9223372036854775807) - b.ascending AS units,
         SUBSTRING(r.v, 5, (ASCII(r.v) & 127) + (ASCII(r.v) >> 7) * 8 + LENGTH(r.k)) AS sort_key
  FROM (
    SELECT DISTINCT board, incarnation,
           JSON_UNQUOTE(JSON_EXTRACT(definition, '$.fields[0].order')) <=> 'asc' AS ascending,
           JSON_UNQUOTE(JSON_EXTRACT(definition, '$.fields[0].type')) <=> 'float' AS is_float,
           COALESCE(CAST(JSON_UNQUOTE(JSON_EXTRACT(definition, '$.fields[0].decimals')) AS UNSIGNED), 0) AS decimals
    FROM laurel_boards
  ) b
  JOIN laurel_tables t ON t.board = b.incarnation AND t.period_id <> 'guard'
  JOIN laurel_rows r ON r.owner = t.id
) decoded
