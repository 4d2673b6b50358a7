-- Each player's record. Someone who played two sides of one game has the average of their results.
, played AS (
    SELECT rules, player, avg(points) AS points, list(gang) AS gangs
    FROM entrants
    WHERE counted AND player IS NOT NULL
    GROUP BY rules, player, game_id
)
SELECT
    rules,
    player,
    count(*) AS games,
    count(*) FILTER (points = 1) AS wins,
    count(*) FILTER (points = 0) AS losses,
    sum(points) AS points,
    list_sort(list_distinct(flatten(list(gangs)))) AS gangs
FROM played
GROUP BY ALL
