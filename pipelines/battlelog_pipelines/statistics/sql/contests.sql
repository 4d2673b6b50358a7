-- Each side of each game that counts, in order. With a $kind, only games in which every side's models are known.
SELECT game_id, seat, gang, player, points, rating
FROM entrants
WHERE counted
QUALIFY $kind::TEXT IS NULL OR bool_and(coalesce(models, 0) > 0) OVER (PARTITION BY game_id)
ORDER BY game_id, seat
