-- How often each player threw each face. The rolls of unnamed players are taken together.
SELECT faces.rules, entrants.player, die, die_faces AS sides, face, sum(count) AS times
FROM faces JOIN entrants USING (game_id, side)
GROUP BY ALL
