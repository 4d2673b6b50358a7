-- The rollup `item_totals`. A skill has no price, so it takes its bearer's, and all its bearer's attacks.
WITH brought AS (
    SELECT game_id, side, model, 'type' AS kind, type AS name, cost FROM models WHERE type <> ''
    UNION ALL
    SELECT game_id, kit.side, model, kind, name, if(kind = 'skill', models.cost, kit.cost)
    FROM kit JOIN models USING (game_id, model)
    WHERE kind <> 'gear'
),
used AS (
    SELECT 'weapon' AS kind, lower(weapon) AS key, * FROM attacks WHERE weapon IS NOT NULL
    UNION ALL
    SELECT 'type', lower(type), * FROM attacks WHERE type <> ''
    UNION ALL
    SELECT 'skill', key, attacks.*
    FROM attacks
    JOIN (SELECT DISTINCT game_id, model, lower(name) AS key FROM kit WHERE kind = 'skill') USING (game_id, model)
),
costs AS (
    SELECT
        game_id, kind, lower(name) AS key, min(name) AS name,
        bit_or(1::BIGINT << seat) AS seats,
        count(*) AS copies,
        if(count(cost) = count(*), sum(cost), NULL) AS cost
    FROM brought JOIN sides USING (game_id, side)
    GROUP BY game_id, kind, key
),
uses AS (
    SELECT
        game_id, kind, key,
        min(CASE kind WHEN 'weapon' THEN weapon WHEN 'type' THEN type END) AS spelt,
        count(*) AS attacks,
        count(*) FILTER (dice_logged) AS attacks_with_dice,
        count(*) FILTER (dice_logged AND ran_dry) AS ran_dry,
        sum(COLUMNS('hit_rolls|hits|wound_rolls|wounds|expected_|serious_injuries|out_of_action'))
    FROM used
    GROUP BY game_id, kind, key
)
-- Bare hands are in nobody's kit, and a spare pistol may never be fired.
SELECT * REPLACE (least(name, spelt) AS name)
FROM costs FULL JOIN uses USING (game_id, kind, key)
JOIN (SELECT game_id, rules, origin FROM games) USING (game_id)
ORDER BY kind, game_id, key
