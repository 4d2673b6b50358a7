-- Each side of each game that counts, with the things of one $kind that it brought. Follows brought.sql.
SELECT rules, game_id, gang, player, points, rating, models > 0 AS listed, coalesce(items, []) AS items
FROM entrants
LEFT JOIN (SELECT game_id, side, list(DISTINCT name) AS items FROM brought GROUP BY ALL) USING (game_id, side)
WHERE counted
ORDER BY rules, game_id, seat
