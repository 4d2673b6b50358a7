-- What each thing cost and took out, in the games that recorded casualties. Follows brought.sql.
, spent AS (
    SELECT brought.rules, game_id, name, count(*) AS copies, if(count(cost) = count(*), sum(cost), NULL) AS cost
    FROM brought JOIN chosen USING (game_id)
    WHERE detail <> 'result'
    GROUP BY ALL
),
felled AS (SELECT game_id, name, sum(out_of_action) AS casualties FROM used GROUP BY ALL),
worth AS (
    SELECT
        rules,
        name,
        count(*) AS games_logged,
        sum(copies) AS copies,
        sum(cost) / sum(copies) FILTER (cost IS NOT NULL) AS cost,
        sum(cost) FILTER (cost > 0) AS spent,
        sum(casualties) FILTER (cost > 0) AS casualties_priced
    FROM spent LEFT JOIN felled USING (game_id, name)
    GROUP BY ALL
)
SELECT
    rules,
    name,
    coalesce(games_logged, 0) AS games_logged,
    coalesce(copies, 0) AS copies,
    cost,
    coalesce(spent, 0) AS spent,
    coalesce(casualties_priced, 0) AS casualties_priced
FROM spellings LEFT JOIN worth USING (rules, name)
