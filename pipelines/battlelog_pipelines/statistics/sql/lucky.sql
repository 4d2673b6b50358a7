-- What each roll gave its side beyond what was to be expected, in models. A re-rolled die counts twice, once
-- for each throw. $stakes has a row for passing each purpose, or for each face of a die that cannot pass.
-- A face's gain is for the model concerned, so it is reversed for whoever rolls it against an enemy.
-- It can be narrowed to one $game.
WITH stakes AS (
    SELECT unnest(
        $stakes::STRUCT(rules TEXT, purpose TEXT, face TEXT, gain DOUBLE, variance DOUBLE)[], recursive := true
    )
),
thrown AS NOT MATERIALIZED (
    SELECT * FROM rolls
    WHERE ($game::TEXT IS NULL OR game_id = $game) AND (total IS NOT NULL OR NOT list_contains(faces, '?'))
),
lucky AS (
    SELECT
        thrown.*,
        gain * (passed::INT - chance + coalesce(first_passed::INT - chance, 0)) AS luck,
        gain ** 2 * chance * (1 - chance) * (1 + (first_passed IS NOT NULL)::INT) AS variance
    FROM thrown JOIN stakes USING (rules, purpose)
    WHERE face IS NULL AND passed IS NOT NULL AND chance IS NOT NULL
    UNION ALL
    SELECT thrown.*, if(concerned.side <> thrown.side, -gain, gain), variance
    FROM thrown JOIN stakes USING (rules, purpose)
    LEFT JOIN (SELECT game_id, side, model FROM models WHERE $game::TEXT IS NULL OR game_id = $game) AS concerned
        ON concerned.game_id = thrown.game_id AND concerned.model = thrown.about
    WHERE face = coalesce(first_faces[1], faces[1]) AND len(faces) = 1 AND die IS NOT NULL
)
