-- The latest games in which a side was, or brought, $name. A game is one row, even if every side did.
, ours AS (
    SELECT game_id, bit_or(1::BIGINT << seat) AS seats
    FROM entrants
    WHERE CASE $kind WHEN 'gang' THEN gang WHEN 'player' THEN player END = $name
    GROUP BY game_id
    UNION ALL
    SELECT game_id, seats FROM item_totals WHERE kind = $kind AND key = lower($name) AND copies > 0
),
latest AS (
    SELECT game_id, seats, logged, label, date, event, event_round, count(*) OVER () AS total
    FROM ours JOIN chosen USING (game_id)
    ORDER BY date DESC NULLS LAST, event, event_round, game_id
    LIMIT $most
),
seated AS (SELECT *, (seats >> seat) & 1 = 1 AS is_ours FROM latest JOIN entrants USING (game_id))
SELECT
    game_id, logged, label, date, event, event_round, total,
    string_agg(player, ', ' ORDER BY seat) FILTER (is_ours) AS player,
    string_agg(gang, ', ' ORDER BY seat) FILTER (is_ours) AS gang,
    string_agg(coalesce(gang, side), ', ' ORDER BY seat) FILTER (NOT is_ours) AS against,
    string_agg(coalesce(outcome, 'unfinished'), ', ' ORDER BY seat) FILTER (is_ours) AS outcome
FROM seated
GROUP BY ALL
ORDER BY date DESC NULLS LAST, event, event_round, game_id
