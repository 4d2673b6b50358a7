-- One game's rolls in order. Follows lucky.sql.
SELECT seq, round, side, player, model, purpose, faces, needed, chance, passed, luck, variance
FROM lucky
ORDER BY seq
