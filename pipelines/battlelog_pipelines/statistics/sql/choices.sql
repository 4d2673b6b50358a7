-- What there is to filter by.
WITH ratings AS (SELECT game_id, min(rating) AS lowest, max(rating) AS highest FROM sides GROUP BY game_id)
SELECT
    rules,
    origin = 'simulated' AS simulated,
    count(*) AS games,
    coalesce(list(DISTINCT event ORDER BY event) FILTER (event IS NOT NULL), []) AS events,
    coalesce(list(DISTINCT scenario ORDER BY scenario) FILTER (scenario IS NOT NULL), []) AS scenarios,
    min(date) AS first_day,
    max(date) AS last_day,
    min(lowest) AS lowest_rating,
    max(highest) AS highest_rating
FROM games LEFT JOIN ratings USING (game_id)
WHERE NOT void AND NOT bye
GROUP BY ALL
ORDER BY simulated, games DESC, rules
