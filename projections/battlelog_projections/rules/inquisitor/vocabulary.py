"""The words of Inquisitor's notation, except the verbs, which are declared with their actions."""

from battlelog_projections.kernel.declarations import PURPOSES, SETTINGS, Declarations
from battlelog_schemas.vocabulary import (
    ARRIVALS_UNCHECKED,
    D3,
    DOES,
    SCENERY,
    FactForm,
    Purpose,
    Setting,
    Vocabulary,
    numbered,
)
from . import charts

declare = Declarations()

ACTIVE, OUT_OF_ACTION, DEAD = "active", "out of action", "dead"
GONE = (OUT_OF_ACTION, DEAD)
PRONE, PINNED, ARMS_LENGTH = map(declare.condition, ("prone", "pinned", "at arm's length"))
TOTAL = declare.counter("injury total")
for location in charts.LOCATIONS:
    declare.counter(location)
STUNNED, BLEEDING, BURNING = map(declare.counter, ("stunned", "bleeding", "burning"))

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
"""The yards that each kind of movement covers in one action."""

_SHOT_NUMBERS = ("range modifier", "shots", "cover")
_SHOT_FLAGS = ("combined", "rested", "off-hand", "both hands", "overwatch")
SHOT_FACTS = (*_SHOT_NUMBERS, *_SHOT_FLAGS)
BLOW_FACTS = ("higher", "lower", "off-hand", "both hands", "from the side", "from behind")
GROUND_FACTS = ("difficult ground", "uphill", "downhill")

declare.roll("action")
declare.roll("hit", D100, role="hit")
for name in DEFENCES:
    declare.roll(name, D100, concerns_target=True)
declare.add(PURPOSES, "location", Purpose(D100, results=tuple(charts.LOCATIONS)))
for sides, name in DAMAGE_DICE.items():
    declare.roll(name, numbered(sides), (1, 2, 3, 4, 5, 6), role="injury")
for name in ("nerve", "initiative", "toughness", "shock", "willpower", "resistance", "stimm", "test"):
    declare.roll(name, D100)
declare.roll("flames", D100)
declare.roll("spread", D100)
declare.roll("dive")
declare.roll("healing", D3)
declare.roll("bleeding", D3)

_FACTS: dict[str, FactForm] = {
    **dict.fromkeys((*BLOW_FACTS, *GROUND_FACTS, ARMS_LENGTH, "high obstacle"), "flag"),
    **dict.fromkeys(_SHOT_NUMBERS, "number"),
    **dict.fromkeys(_SHOT_FLAGS, "flag"),
    **dict.fromkeys(("plan", "characteristic", "location"), "word"),
    **dict.fromkeys(("speed", "closer enemies"), "number"),
}
for name, form in _FACTS.items():
    declare.fact(name, form)

UNCONSCIOUS_AT = declare.setting(
    "unconscious at",
    "The summary says half of Toughness, and the full rulebook more than half.",
    "half",
    "more than half",
)
for name, about, parse in (
    (charts.HIT_LOCATIONS, "table, as `1-15 right leg, 16-30 left leg`", charts.hit_locations),
    (charts.RANGE_MODIFIERS, "chart, as code, yards and modifier: `a 5 0, a 10 -10`", charts.range_modifiers),
    (
        charts.INJURY_EFFECTS,
        "effects, as `head 1 stunned 1, leg 2 prone, chest 3 bleeding`",
        charts.injury_effects,
    ),
):
    declare.add(SETTINGS, name, Setting(("",), f"A club's {about}.", parse))

declare.synonyms("S", "Str")
declare.synonyms("stands", "stands up", "gets up")
declare.synonyms("crouches", "kneels")
declare.synonyms("drops prone", "goes prone", "lies down")
declare.synonyms("shoots", "shoots at", "fires", "throws")
declare.synonyms("attacks", "fights", "strikes", "swings")
declare.synonyms("declares", "actions", "rolls actions", "rolls for actions")
declare.synonyms("recovers", "tests recovery")
declare.synonyms("counters", "counter-attacks", "counterattacks", "ripostes")
declare.synonyms("watches", "goes on overwatch", "sets overwatch", "overwatches")
declare.synonyms("steadies", "recovers from pinning", "recovers from being pinned", "unpins")
declare.synonyms("advances on", "advances and attacks", "closes on")
declare.synonyms("aims", "takes aim")
declare.synonyms("pauses", "pauses for breath")
declare.synonyms(DEAD, "dies")
declare.synonyms(OUT_OF_ACTION, "unconscious", "knocked out", "KO")
declare.synonyms("end phase", "end of turn", "between turns")
declare.synonyms(ARMS_LENGTH, "arm's length", "arms length", "at arms length")
declare.synonyms("location", "loc", "hit location")
declare.synonyms("damage", "dmg")
declare.synonyms("shock", "system shock")
declare.synonyms("initiative", "init")
declare.synonyms("healing", "heals")
for location in charts.LOCATIONS:
    if " " in location:
        declare.synonyms(location, f"{location[0].upper()} {location.split()[1]}")

VOCABULARY = Vocabulary(
    statuses=(ACTIVE, OUT_OF_ACTION, DEAD),
    down=(),
    lost=GONE,
    gone=GONE,
    weapon_conditions=("out of ammo",),
    phases=("end",),
    distances="yards",
    model="character",
    objects=SCENERY,
    # What a move costs depends on its gait.
    phrases=ARRIVALS_UNCHECKED | {"moves": f'{DOES}, "moves"'},
    force="warband",
    damage_total=TOTAL,
    headings=("is stunned and misses", "misses his turn", "misses her turn", "misses the turn"),
    weapon_figures={
        **dict.fromkeys(("range", "shots", "reach"), ()),
        **{"accuracy": ("Acc",), "damage": ("Dam",), "weight": ("Wt",), "parry": ("parry penalty",)},
    },
    characteristics=("WS", "BS", "S", "T", "I", "Wp", "Sg", "Nv", "Ld", "Speed"),
)
