-- The latest games in which a side was, or brought, $name. Follows brought.sql.
, ours AS (
    SELECT * FROM entrants WHERE CASE $kind WHEN 'gang' THEN gang WHEN 'player' THEN player END = $name
    UNION ALL
    SELECT * FROM entrants SEMI JOIN (SELECT * FROM brought WHERE name = $name) USING (game_id, side)
),
against AS (
    SELECT ours.game_id, ours.side, string_agg(coalesce(theirs.gang, theirs.side), ', ' ORDER BY theirs.seat) AS against
    FROM ours JOIN entrants AS theirs ON ours.game_id = theirs.game_id AND ours.side <> theirs.side
    GROUP BY ALL
)
SELECT
    game_id, logged, label, date, event, event_round, player, gang, against,
    coalesce(outcome, 'unfinished') AS outcome,
    count(*) OVER () AS total
FROM ours JOIN chosen USING (game_id) LEFT JOIN against USING (game_id, side)
ORDER BY date DESC NULLS LAST, event, event_round, game_id, seat
LIMIT $most
