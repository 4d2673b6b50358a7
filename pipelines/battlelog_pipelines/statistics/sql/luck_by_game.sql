-- Each side's luck in each game, oldest first. Follows lucky.sql.
SELECT rules, game_id, label, date, side, player, outcome, rolls, luck, variance
FROM lucky_sides
JOIN (SELECT game_id, side, seat, player, outcome FROM entrants) USING (game_id, side)
JOIN chosen USING (game_id)
WHERE $player::TEXT IS NULL OR player = $player
ORDER BY date NULLS FIRST, event, event_round, label, game_id, seat
