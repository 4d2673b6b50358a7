-- Each side of each game that counts, in order. With a $kind, only games in which every side's models are known.
SELECT game_id, seat, gang, player, points, rating
FROM entrants
WHERE counted
    AND ($kind::TEXT IS NULL OR game_id NOT IN (SELECT game_id FROM taking_part WHERE coalesce(models, 0) = 0))
ORDER BY game_id, seat
