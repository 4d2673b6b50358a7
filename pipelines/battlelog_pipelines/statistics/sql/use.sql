-- What the attacks of one thing did, split $by range or target. The dice columns are null where dice were not
-- logged, so their sums leave those attacks out.
, used AS (
    SELECT *, greatest(ceil(range / $band) - 1, 0)::INT * $band AS near
    FROM (
        SELECT * FROM attacks WHERE $kind = 'weapon' AND lower(weapon) = lower($name)
        UNION ALL
        SELECT * FROM attacks WHERE $kind = 'type' AND lower(type) = lower($name)
        UNION ALL
        SELECT *
        FROM attacks
        SEMI JOIN (SELECT * FROM kit WHERE kind = 'skill' AND lower(name) = lower($name)) USING (game_id, model)
        WHERE $kind = 'skill'
    )
    SEMI JOIN chosen USING (game_id)
)
SELECT
    rules,
    $name AS name,
    CASE $by
        WHEN 'range' THEN if(range IS NULL, 'Not noted', near || ' to ' || (near + $band))
        WHEN 'target' THEN coalesce(nullif(target_type, ''), 'Not noted')
    END AS part,
    count(*) AS attacks,
    count(*) FILTER (dice_logged) AS attacks_with_dice,
    coalesce(sum(COLUMNS([
        'hit_rolls', 'hits', 'expected_hits', 'wound_rolls', 'wounds', 'expected_wounds',
        'unsaved_wounds', 'expected_unsaved', 'serious_injuries', 'out_of_action'
    ])), 0),
    count(*) FILTER (dice_logged AND ran_dry) AS ran_dry
FROM used
GROUP BY rules, part
ORDER BY rules, if($by = 'range', min(range), -count(*)) NULLS LAST, part
