-- Each named player's luck in all their games.
SELECT side_luck.rules, player, sum(rolls) AS rolls, sum(luck) AS luck, sum(variance) AS variance
FROM side_luck
JOIN entrants USING (game_id, side)
WHERE player IS NOT NULL
GROUP BY side_luck.rules, player
ORDER BY side_luck.rules, lower(player)
