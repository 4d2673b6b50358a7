SELECT
    attacks.model AS name,
    coalesce(sides.player, attacks.side) AS player,
    count(DISTINCT attacks.game_id) AS games,
    count(*) AS attacks,
    coalesce(sum(attacks.serious_injuries), 0) AS serious_injuries,
    coalesce(sum(attacks.out_of_action), 0) AS out_of_action
FROM attacks
JOIN sides USING (game_id, side)
WHERE list_contains($games, attacks.game_id) AND attacks.model IS NOT NULL
GROUP BY ALL
HAVING sum(attacks.out_of_action) > 0 OR sum(attacks.serious_injuries) > 0
ORDER BY 6 DESC, 5 DESC, 4, 1, 2
LIMIT $most
