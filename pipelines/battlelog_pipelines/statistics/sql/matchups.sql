-- Each gang's record against each other gang, in games of two sides.
SELECT ours.rules, ours.gang, theirs.gang AS opponent, count(*) AS games, sum(ours.points) AS points
FROM entrants AS ours
JOIN entrants AS theirs ON ours.game_id = theirs.game_id AND ours.gang <> theirs.gang
JOIN chosen ON chosen.game_id = ours.game_id
WHERE chosen.counted AND chosen.sides = 2
GROUP BY ALL
ORDER BY ALL
