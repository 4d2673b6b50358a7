-- Each player's record.
SELECT
    rules,
    player,
    count(*) AS games,
    count(*) FILTER (points = 1) AS wins,
    count(*) FILTER (points = 0) AS losses,
    sum(points) AS points,
    coalesce(list(DISTINCT gang ORDER BY gang) FILTER (gang IS NOT NULL), []) AS gangs
FROM entrants
WHERE counted AND player IS NOT NULL
GROUP BY ALL
