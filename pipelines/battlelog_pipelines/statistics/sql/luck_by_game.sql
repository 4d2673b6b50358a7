-- Each side's luck in each game, oldest first. It can be narrowed to one $player, or to the $latest games.
, latest AS (
    SELECT * FROM chosen SEMI JOIN side_luck USING (game_id)
    ORDER BY date DESC NULLS LAST, (event, event_round, label, game_id) DESC
    LIMIT $latest
)
SELECT side_luck.rules, game_id, label, date, side, player, outcome, rolls, luck, variance
FROM side_luck
JOIN (SELECT game_id, side, seat, player, outcome FROM entrants) USING (game_id, side)
JOIN latest USING (game_id)
WHERE $player::TEXT IS NULL OR player = $player
ORDER BY date NULLS FIRST, event, event_round, label, game_id, seat
