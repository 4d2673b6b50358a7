-- The rollup `side_luck`. Follows lucky.sql.
SELECT game_id, rules, origin, side, count(*) AS rolls, sum(luck ORDER BY seq) AS luck, sum(variance ORDER BY seq) AS variance
FROM lucky
WHERE side IS NOT NULL
GROUP BY ALL
ORDER BY ALL
