SELECT
    weapon AS name,
    count(DISTINCT game_id) AS games,
    count(*) AS attacks,
    coalesce(sum(serious_injuries), 0) AS serious_injuries,
    coalesce(sum(out_of_action), 0) AS out_of_action
FROM attacks
WHERE list_contains($games, game_id) AND weapon IS NOT NULL
GROUP BY ALL
HAVING sum(attacks.out_of_action) > 0 OR sum(attacks.serious_injuries) > 0
ORDER BY 5 DESC, 4 DESC, 3, 1
LIMIT $most
