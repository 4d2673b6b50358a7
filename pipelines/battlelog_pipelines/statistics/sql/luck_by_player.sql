-- Each named player's luck in all their games. Follows lucky.sql.
SELECT rules, player, sum(rolls) AS rolls, sum(luck) AS luck, sum(variance) AS variance
FROM lucky_sides
JOIN entrants USING (game_id, side)
WHERE player IS NOT NULL
GROUP BY rules, player
ORDER BY rules, lower(player)
