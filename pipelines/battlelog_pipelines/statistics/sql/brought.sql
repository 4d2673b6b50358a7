-- The things of one $kind that were brought to each game, and from which seats.
SELECT game_id, key, seats FROM item_totals SEMI JOIN chosen USING (game_id) WHERE kind = $kind AND copies > 0
