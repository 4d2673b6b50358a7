"""The statuses, conditions, rolls, facts and settings that several of the draft's modules share."""

from functools import partial

from battlelog_projections.kernel import Declarations, common_actions
from battlelog_schemas.vocabulary import D3, SCENERY, STAYING_PUT, Die, Vocabulary

declare = Declarations()

ACTIVE, REMOVED, WRECKED, EXPLODED, WITHDRAWN = "active", "removed", "wrecked", "exploded", "withdrawn"
LOST = (REMOVED, WRECKED, EXPLODED)

declare.synonyms(REMOVED, "killed", "dead", "dies", "slain", "destroyed", "out of action")
declare.synonyms(EXPLODED, "explodes")

declare.synonyms("moves", "advances", "walks", "climbs", "jumps", "flies", "drives", "rides")
declare.synonyms("shoots", "fires", "opens fire", "throws", "rapid fires")
declare.synonyms("fights", "fights back", "strikes back", "hits back", "attacks back")
declare.synonyms("fights", "strikes first", "alpha strikes")
declare.synonyms("tests morale", "tests Ld")
declare.synonyms("embarks on", "starts in", "deploys in")
declare.synonyms("casts", "channels")
declare.synonyms("bids", "raises", "raises to")
declare.synonyms("bails out", "bails")
declare.synonyms("goes first", "takes first turn")
declare.synonyms("charges", "assaults")
declare.synonyms("waits in reserve", "in reserve", "is in reserve", "is held in reserve")
declare.synonyms("leaves the table", "leaves the battlefield")

_of_unit = partial(declare.condition, scope="unit")
SHAKEN, BROKEN = _of_unit("shaken"), _of_unit("broken", ended=("regrouped",))
STUNNED, IMMOBILE, LOCKED, EMBARKED = map(_of_unit, ("stunned", "immobile", "locked", "embarked"))
IN_RESERVE, DESTROYED = _of_unit("in reserve", ended=("arrives",)), _of_unit("destroyed")
MORALE_CONDITIONS = (SHAKEN, BROKEN, STUNNED)
IMMOBILISED = declare.synonyms(declare.condition("immobilised"), "immobilized")
KILLED = declare.counter("killed", "unit")
WEAPON_DAMAGE, CREW_LOST, POWER_CAST = map(declare.counter, ("weapon damage", "crew lost", "power cast"))
VICTORY_POINT = common_actions.VICTORY_POINT
KILL_POINT, STRATEGY_POINT = (declare.counter(f"{kind} point", "side") for kind in ("kill", "strategy"))
SPENT = "spent"
MOVEMENT, ASSAULT, SHOOTING, CONSOLIDATION = PHASES = ("movement", "assault", "shooting", "consolidation")

VOCABULARY = Vocabulary(
    statuses=(ACTIVE, *LOST, WITHDRAWN),
    down=(),
    lost=LOST,
    gone=(*LOST, WITHDRAWN),
    weapon_conditions=(SPENT,),
    model="model",
    objects=SCENERY,
    headings=STAYING_PUT,
    force="force",
    currency="points",
    phases=PHASES,
    weapon_figures={"range": (), "strength": ("S", "Str"), "ap": ()},
    characteristics=(
        *("WS", "BS", "S", "T", "W", "I", "A", "Ld", "Sv", "Inv", "M", "Type"),
        *("Front", "Side", "Rear", "AV", "Capacity", "Fire points", "Size", "Crew"),
    ),
    rolled_against=("Sv", "Inv"),
    dry=(),
)


HIT, WOUND = declare.roll("hit", role="hit"), declare.roll("wound", role="wound")
_targets_roll = partial(declare.roll, concerns_target=True)
SAVE, RIGID = _targets_roll("save", role="save"), _targets_roll("rigid", role="save")
PENETRATION = declare.roll("penetration", dice=(1, 2), role="wound")
DAMAGE = _targets_roll("damage", role="injury")
MORALE, PINNING = _targets_roll("morale", dice=(2,)), _targets_roll("pinning", dice=(2,))
FALL_BACK, ESCAPE = _targets_roll("fall back"), declare.roll("escape")
EXPLOSION, DEBRIS = _targets_roll("explosion"), _targets_roll("debris")
RENDING, TEMPLATE, PASSENGER_HITS = (declare.roll(name, D3) for name in ("rending", "template", "passengers"))
DISTANCE, LEADERSHIP = declare.roll("distance", dice=(2,)), declare.roll("leadership", dice=(2,))
declare.synonyms(SAVE, "armour save", "cover save", "invulnerable save", "inv save", "inv", "Sv")
declare.synonyms(PENETRATION, "armour penetration", "pen")
declare.synonyms(ESCAPE, "sweeping advance")
SCATTER = declare.roll("scatter", die=Die("Scatter", ("hit",) * 2 + ("arrow",) * 4))

DIFFICULT, DANGEROUS = declare.fact("difficult terrain"), declare.fact("dangerous terrain")
COVERING, EDGE = declare.fact("covering", "number"), declare.fact("edge", "number")
declare.synonyms(COVERING, "covers", "under the template", "under the blast", "under the marker")
declare.synonyms("stake", "SP")
declare.synonyms(WEAPON_DAMAGE, "weapon damaged")
CONTINUED = declare.fact("continued")
FACINGS = {declare.fact(f"{facing.lower()} armour"): facing for facing in ("Front", "Side", "Rear")}

ESCAPES_ON = declare.setting(
    "sweeping advance",
    "As printed, both results destroy the fleeing unit. Does the high roll mean escape or capture?",
    "high escapes",
    "high is caught",
)
CRITICAL_SAVES = declare.setting(
    "critical hit saves",
    "The draft gives three answers on saves against them.",
    "invulnerable",
    "none",
    "any",
)
DANGER_ON = declare.setting(
    "dangerous terrain", "The test fails on a 6 as printed, yet harsher ones on 1-2.", "6", "1"
)
ETERNAL = declare.setting(
    "eternal warrior", "It is given both as three levels and as total immunity.", "levels", "total"
)
FALLS_BACK = declare.setting(
    "fall back",
    "A unit falls back on breaking, in its Consolidation phases, or both.",
    "both",
    "on breaking",
    "consolidation",
)
RENDS = declare.setting(
    "rending", "Its text seems swapped with that of twin-linked templates.", "wounds on 6", "rerolls wounds"
)
MELTA_DICE = declare.setting(
    "melta", "As printed it keeps the higher die, just as ordnance does.", "higher", "added"
)
HOT_DIE = declare.setting(
    "gets hot", "It has a die of its own, or goes by the hit roll.", "own die", "hit roll"
)
HULL_BREACH = declare.setting(
    "hull breach", "Its definition is lost. On, a repeated result moves up.", "on", "off"
)
SALVO = declare.setting(
    "blast salvo", "Blasts of one kind share a hit roll, or each has one.", "one roll", "each rolls"
)
STUNNED_MOVES = declare.setting(
    "stunned units", "One passage says that they cannot move.", "may move", "cannot move"
)
LEADERS = declare.setting(
    "squad leaders", "Are they characters, who can regroup a unit?", "as listed", "characters"
)
UNIVERSAL = declare.setting(
    "universal rules", "How many models must have one for the unit to.", "one model", "all models"
)
COUNTER_TEST = declare.setting(
    "counter attack", "A test for it is stranded under another rule.", "test", "no test"
)
LOSERS_POINTS = declare.setting(
    "bid", "What the loser of the bid may spend.", "winning bid", "quarter of own bid"
)
LENGTH = declare.setting(
    "game length", "Six game cycles, Random Game Length, or as agreed.", "six", "random", "agreed"
)
NIGHT = declare.setting("night fighting", "The mission rule, for the whole game.")
