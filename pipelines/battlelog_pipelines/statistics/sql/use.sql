-- What attacks did, in all or split $by range or target. The dice columns are null where dice were not
-- logged, so their sums leave those attacks out. Follows brought.sql.
, banded AS (SELECT *, greatest(ceil(range / $band) - 1, 0)::INT * $band AS near FROM used)
SELECT
    rules,
    name,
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
FROM banded
WHERE $name::TEXT IS NULL OR name = $name
GROUP BY rules, name, part
ORDER BY rules, name, if($by = 'range', min(range), -count(*)) NULLS LAST, part
