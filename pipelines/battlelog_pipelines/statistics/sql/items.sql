-- What each thing of one $kind did, and what it cost in the games that recorded casualties.
, items AS (
    SELECT item_totals.*, detail <> 'result' AND copies > 0 AS recorded
    FROM item_totals JOIN chosen USING (game_id)
    WHERE kind = $kind
)
SELECT
    rules,
    key,
    min(name) AS name,
    coalesce(sum(COLUMNS([
        'attacks', 'attacks_with_dice', 'hit_rolls', 'hits', 'expected_hits', 'wound_rolls', 'wounds',
        'expected_wounds', 'unsaved_wounds', 'expected_unsaved', 'serious_injuries', 'out_of_action', 'ran_dry'
    ])), 0),
    count(*) FILTER (recorded) AS games_logged,
    coalesce(sum(copies) FILTER (recorded), 0) AS copies,
    sum(cost) FILTER (recorded) / sum(copies) FILTER (recorded AND cost IS NOT NULL) AS cost,
    coalesce(sum(cost) FILTER (recorded AND cost > 0), 0) AS spent,
    coalesce(sum(out_of_action) FILTER (recorded AND cost > 0), 0) AS casualties_priced
FROM items
GROUP BY rules, key
