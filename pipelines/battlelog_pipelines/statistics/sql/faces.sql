-- How often each player threw each face. The rolls of unnamed players are taken together.
SELECT faces.rules, entrants.player, die, face, sum(count) AS count
FROM faces JOIN entrants USING (game_id, side)
GROUP BY ALL
