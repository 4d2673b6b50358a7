-- `brought` has a row for each weapon, skill or fighter of one $kind, and `used` one for each of its attacks.
-- A skill has no price, so it takes its bearer's.
, fielded AS (SELECT * FROM models SEMI JOIN chosen USING (game_id)),
spelt AS (
    SELECT rules, game_id, side, model, type AS name, cost FROM fielded WHERE $kind = 'type' AND type <> ''
    UNION ALL
    SELECT kit.rules, game_id, kit.side, model, name, if(kind = 'skill', fielded.cost, kit.cost)
    FROM kit JOIN fielded USING (game_id, model)
    WHERE kind = $kind
),
spellings AS (
    SELECT rules, lower(name) AS key, min(name) AS name
    FROM (
        SELECT rules, name FROM spelt
        UNION  -- Bare hands are in nobody's kit.
        SELECT rules, weapon FROM attacks SEMI JOIN chosen USING (game_id)
        WHERE $kind = 'weapon' AND weapon IS NOT NULL
    )
    GROUP BY ALL
),
brought AS (
    SELECT spelt.* REPLACE (spellings.name AS name)
    FROM spelt JOIN spellings ON spelt.rules = spellings.rules AND lower(spelt.name) = key
),
used AS (
    SELECT spellings.name, attacks.*
    FROM attacks
    SEMI JOIN chosen USING (game_id)
    JOIN spellings
        ON attacks.rules = spellings.rules AND lower(if($kind = 'weapon', weapon, attacks.type)) = key
    WHERE $kind <> 'skill'
    UNION ALL
    SELECT name, attacks.*
    FROM attacks JOIN (SELECT DISTINCT game_id, model, name FROM brought) USING (game_id, model)
    WHERE $kind = 'skill'
)
