-- The start of every query: the games that the filters pick, and their sides. Byes and void games are never
-- among them. Names that differ only in letter case take one spelling.
WITH chosen AS (
    SELECT *
    FROM games
    WHERE origin = $origin
        AND NOT void AND NOT bye
        AND ($rules::TEXT IS NULL OR lower(rules) = lower($rules))
        AND ($event::TEXT IS NULL OR lower(event) = lower($event))
        AND ($scenario::TEXT IS NULL OR lower(scenario) = lower($scenario))
        AND ($since::DATE IS NULL OR date >= $since)
        AND ($until::DATE IS NULL OR date <= $until)
        AND (coalesce($min_rating::INT, $max_rating::INT) IS NULL OR game_id IN (
            SELECT game_id
            FROM sides
            GROUP BY game_id
            HAVING count(rating) = count(*)
                AND min(rating) >= coalesce($min_rating, min(rating))
                AND max(rating) <= coalesce($max_rating, max(rating))
        ))
),
taking_part AS (SELECT * FROM sides SEMI JOIN chosen USING (game_id)),
gangs AS (
    SELECT *, min(gang) OVER (PARTITION BY rules, lower(gang)) AS spelt FROM (SELECT DISTINCT rules, gang FROM taking_part)
),
players AS (
    SELECT *, min(player) OVER (PARTITION BY lower(player)) AS spelt FROM (SELECT DISTINCT player FROM taking_part)
),
entrants AS (
    SELECT taking_part.* REPLACE (gangs.spelt AS gang, players.spelt AS player)
    FROM taking_part LEFT JOIN gangs USING (rules, gang) LEFT JOIN players USING (player)
)
