SELECT
    game_id,
    any_value(games.detail) AS detail,
    any_value(games.events) AS events,
    any_value(sides.side) FILTER (sides.first_priority) AS first_side
FROM games
JOIN sides USING (game_id)
WHERE games.logged AND list_contains($games, game_id)
GROUP BY game_id
