-- The rollup `side_luck`. Follows lucky.sql.
SELECT game_id, rules, origin, side, count(*) AS rolls, sum(luck) AS luck, sum(variance) AS variance
FROM lucky
WHERE side IS NOT NULL
GROUP BY ALL
ORDER BY ALL
