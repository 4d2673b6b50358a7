"""The words of the draft's notation. Verbs are added by `actions.action`, beside their rules."""

from typing import Literal

from battlelog_schemas.vocabulary import D3, D6, Die, FactForm, Purpose, Setting, Vocabulary

ACTIVE, REMOVED, WRECKED, EXPLODED, WITHDRAWN = "active", "removed", "wrecked", "exploded", "withdrawn"
LOST = (REMOVED, WRECKED, EXPLODED)

SHAKEN, BROKEN, STUNNED, IMMOBILE = "shaken", "broken", "stunned", "immobile"
LOCKED, EMBARKED, IN_RESERVE, DESTROYED = "locked", "embarked", "in reserve", "destroyed"
IMMOBILISED = "immobilised"
KILLED, WEAPON_DAMAGE, CREW_LOST, POWER_CAST = "killed", "weapon damage", "crew lost", "power cast"
VICTORY_POINT, KILL_POINT, STRATEGY_POINT = "victory point", "kill point", "strategy point"
SPENT = "spent"
MOVEMENT, ASSAULT, SHOOTING, CONSOLIDATION = PHASES = ("movement", "assault", "shooting", "consolidation")

VOCABULARY = Vocabulary(
    verbs={},
    purposes={},
    facts={},
    statuses=(ACTIVE, *LOST, WITHDRAWN),
    down=(),
    lost=LOST,
    gone=(*LOST, WITHDRAWN),
    conditions={
        **dict.fromkeys((SHAKEN, BROKEN, STUNNED, IMMOBILE, LOCKED, EMBARKED, IN_RESERVE, DESTROYED), "unit"),
        IMMOBILISED: "model",
    },
    counters={
        KILLED: "unit",
        **dict.fromkeys((WEAPON_DAMAGE, CREW_LOST, POWER_CAST), "model"),
        **dict.fromkeys((VICTORY_POINT, KILL_POINT, STRATEGY_POINT), "side"),
    },
    weapon_conditions=(SPENT,),
    force="force",
    phases=PHASES,
    characteristics=(
        *("WS", "BS", "S", "T", "W", "I", "A", "Ld", "Sv", "Inv", "M", "Type"),
        *("Front", "Side", "Rear", "AV", "Capacity", "Fire points", "Size", "Crew"),
    ),
    rolled_against=("Sv", "Inv"),
    synonyms={
        **dict.fromkeys(("killed", "dead", "destroyed", "out of action"), REMOVED),
        "explodes": EXPLODED,
        "immobilized": IMMOBILISED,
        "regrouped": f"no longer {BROKEN}",
        "arrives": f"no longer {IN_RESERVE}",
    },
    dry=(),
)


def fact(name: str, form: FactForm = "flag") -> str:
    VOCABULARY.facts[name] = form
    return name


def purpose(
    name: str,
    dice: tuple[int, ...] = (1,),
    die: Die = D6,
    role: Literal["hit", "wound", "save", "injury"] | None = None,
    *,
    of_target: bool = False,
) -> str:
    VOCABULARY.purposes[name] = Purpose(die, dice, of_target, role)
    return name


def setting(name: str, about: str, *values: str) -> str:
    VOCABULARY.settings[name] = Setting(values, about)
    return name


HIT, WOUND = purpose("hit", role="hit"), purpose("wound", role="wound")
SAVE, RIGID = purpose("save", role="save", of_target=True), purpose("rigid", role="save", of_target=True)
PENETRATION = purpose("penetration", (1, 2), role="wound")
DAMAGE = purpose("damage", role="injury", of_target=True)
MORALE, PINNING = purpose("morale", (2,), of_target=True), purpose("pinning", (2,), of_target=True)
FALL_BACK, ESCAPE = purpose("fall back", of_target=True), purpose("escape")
EXPLOSION, DEBRIS = purpose("explosion", of_target=True), purpose("debris", of_target=True)
RENDING, TEMPLATE, PASSENGER_HITS = (purpose(name, die=D3) for name in ("rending", "template", "passengers"))
DISTANCE, LEADERSHIP = purpose("distance", (2,)), purpose("leadership", (2,))

DIFFICULT, DANGEROUS = fact("difficult terrain"), fact("dangerous terrain")
COVERING, EDGE = fact("covering", "number"), fact("edge", "number")
FACINGS = {fact(f"{facing.lower()} armour"): facing for facing in ("Front", "Side", "Rear")}

ESCAPES_ON = setting(
    "sweeping advance",
    "As printed, both results destroy the fleeing unit. Does the high roll mean escape or capture?",
    "high escapes",
    "high is caught",
)
CRITICAL_SAVES = setting(
    "critical hit saves",
    "The draft gives three answers on saves against them.",
    "invulnerable",
    "none",
    "any",
)
DANGER_ON = setting(
    "dangerous terrain", "The test fails on a 6 as printed, yet harsher ones on 1-2.", "6", "1"
)
ETERNAL = setting(
    "eternal warrior", "It is given both as three levels and as total immunity.", "levels", "total"
)
FALLS_BACK = setting(
    "fall back",
    "A unit falls back on breaking, in its Consolidation phases, or both.",
    "both",
    "on breaking",
    "consolidation",
)
RENDS = setting(
    "rending", "Its text seems swapped with that of twin-linked templates.", "wounds on 6", "rerolls wounds"
)
MELTA_DICE = setting("melta", "As printed it keeps the higher die, just as ordnance does.", "higher", "added")
HOT_DIE = setting("gets hot", "It has a die of its own, or goes by the hit roll.", "own die", "hit roll")
HULL_BREACH = setting("hull breach", "Its definition is lost. On, a repeated result moves up.", "on", "off")
SALVO = setting(
    "blast salvo", "Blasts of one kind share a hit roll, or each has one.", "one roll", "each rolls"
)
STUNNED_MOVES = setting("stunned units", "One passage says that they cannot move.", "may move", "cannot move")
LEADERS = setting("squad leaders", "Are they characters, who can regroup a unit?", "as listed", "characters")
UNIVERSAL = setting(
    "universal rules", "How many models must have one for the unit to.", "one model", "all models"
)
COUNTER_TEST = setting("counter attack", "A test for it is stranded under another rule.", "test", "no test")
LOSERS_POINTS = setting("bid", "What the loser of the bid may spend.", "winning bid", "quarter of own bid")
LENGTH = setting(
    "game length", "Six game cycles, Random Game Length, or as agreed.", "six", "random", "agreed"
)
NIGHT = setting("night fighting", "The mission rule, for the whole game.", "off", "on")
