"""The words of Inquisitor's notation."""

from battlelog_projections.rules.inquisitor import tables
from battlelog_projections.rules.inquisitor.tables import LOCATIONS
from battlelog_schemas.vocabulary import D3, D6, FactForm, Purpose, Setting, Verb, Vocabulary, numbered

ACTIVE, OUT_OF_ACTION, DEAD = "active", "out of action", "dead"
GONE = (OUT_OF_ACTION, DEAD)
PRONE, PINNED, ARMS_LENGTH = "prone", "pinned", "at arm's length"
TOTAL, STUNNED, BLEEDING, BURNING = "injury total", "stunned", "bleeding", "burning"

D100 = numbered(100)
DAMAGE_DICE = {3: "damage d3", 6: "damage", 10: "damage d10"}
DEFENCES = ("parry", "dodge", "parry off-hand", "parry both")
RATES = {
    "sneaks": 2,
    "crawls": 2,
    "walks": 4,
    "evades": 5,
    "runs": 6,
    "sprints": 10,
    "drags": 1,
    "climbs": 2,
    "wades": 2,
    "swims": 3,
}
"""Yards an action."""

_SHOT_FACTS: dict[str, FactForm] = {
    "range modifier": "number",
    "shots": "number",
    "cover": "number",
    "combined": "flag",
    "rested": "flag",
    "off-hand": "flag",
    "both hands": "flag",
    "overwatch": "flag",
}
_BLOW_FACTS = ("higher", "lower", "off-hand", "both hands", "from the side", "from behind")
_GROUND = ("difficult ground", "uphill", "downhill")
_BLOW = Verb(target="required", weapon="with", facts=_BLOW_FACTS, role="attack")
_PERCENTILE = ("nerve", "initiative", "toughness", "shock", "willpower", "resistance", "stimm", "test")

VOCABULARY = Vocabulary(
    verbs={
        "declares": Verb(facts=("plan",)),
        "delays": Verb(facts=("speed",)),
        **dict.fromkeys(RATES, Verb(distance="direct", facts=_GROUND)),
        "jumps": Verb(distance="direct"),
        "vaults": Verb(facts=("high obstacle",)),
        "stands": Verb(),
        "drops prone": Verb(),
        "steadies": Verb(),
        "pauses": Verb(),
        "attempts": Verb(facts=("characteristic", "combined")),
        "aims": Verb(facts=("closer enemies",)),
        "watches": Verb(),
        "shoots": Verb(
            target="required", weapon="with", distance="at", facts=tuple(_SHOT_FACTS), role="attack"
        ),
        "charges": Verb(
            target="required", weapon="with", distance="at", facts=(ARMS_LENGTH, *_BLOW_FACTS), role="attack"
        ),
        **dict.fromkeys(("attacks", "advances on", "counters", "fires at"), _BLOW),
        "circles": Verb(),
        "steps back": Verb(),
        "breaks off": Verb(),
        "recovers": Verb(facts=("location",)),
        "helps": Verb(target="required"),
        "maintains": Verb(),
        "resists": Verb(),
        "endures": Verb(role="aftermath"),
    },
    purposes={
        "action": Purpose(D6),
        "hit": Purpose(D100, role="hit"),
        **dict.fromkeys(DEFENCES, Purpose(D100, concerns_target=True)),
        "location": Purpose(D100),
        **{
            name: Purpose(numbered(sides), (1, 2, 3, 4, 5, 6), role="injury")
            for sides, name in DAMAGE_DICE.items()
        },
        **dict.fromkeys((*_PERCENTILE, "flames", "spread"), Purpose(D100)),
        "dive": Purpose(D6),
        "healing": Purpose(D3),
        "bleeding": Purpose(D3),
    },
    facts={
        **dict.fromkeys((*_BLOW_FACTS, *_GROUND, ARMS_LENGTH, "high obstacle"), "flag"),
        **_SHOT_FACTS,
        **dict.fromkeys(("plan", "characteristic", "location"), "word"),
        **dict.fromkeys(("speed", "closer enemies"), "number"),
    },
    statuses=(ACTIVE, OUT_OF_ACTION, DEAD),
    down=(),
    lost=GONE,
    gone=GONE,
    conditions=dict.fromkeys((PRONE, PINNED, ARMS_LENGTH), "model"),
    counters=dict.fromkeys((TOTAL, *LOCATIONS, STUNNED, BLEEDING, BURNING), "model"),
    weapon_conditions=("out of ammo",),
    phases=("end",),
    distances="yards",
    force="warband",
    characteristics=("WS", "BS", "S", "T", "I", "Wp", "Sg", "Nv", "Ld", "Speed"),
    settings={
        "unconscious at": Setting(
            ("half", "more than half"),
            "The summary says half of Toughness, and the full rulebook more than half.",
        ),
        tables.HIT_LOCATIONS: Setting(
            ("",), "A club's table, as `1-15 right leg, 16-30 left leg`.", tables.hit_locations
        ),
        tables.RANGE_MODIFIERS: Setting(
            ("",), "A club's chart, as code, yards and modifier: `a 5 0, a 10 -10`.", tables.range_modifiers
        ),
        tables.INJURY_EFFECTS: Setting(
            ("",),
            "A club's effects, as `head 1 stunned 1, leg 2 prone, chest 3 bleeding`.",
            tables.injury_effects,
        ),
    },
    synonyms={"Str": "S", "stands up": "stands", "dies": DEAD, "unconscious": OUT_OF_ACTION},
)
