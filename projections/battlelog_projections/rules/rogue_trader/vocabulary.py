"""The statuses, conditions, rolls, facts and settings that several Rogue Trader modules share."""

from functools import partial

from battlelog_projections.kernel import Declarations
from battlelog_schemas.vocabulary import ARRIVALS_UNCHECKED, SCENERY, STAYING_PUT, Vocabulary, numbered

declare = Declarations()

ACTIVE, REMOVED, FLED, WITHDRAWN = "active", "removed", "fled", "withdrawn"
PHASES = ("movement", "shooting", "hand-to-hand", "reserves", "psionics", "rallying")
MOVEMENT, SHOOTING, COMBAT, RESERVES, PSIONICS, RALLYING = PHASES

declare.synonyms(REMOVED, "killed", "slain", "dead", "destroyed", "dies", "collapses", "out of action")

declare.synonyms(COMBAT, "combat", "close combat")
declare.synonyms(PSIONICS, "psychic")
declare.synonyms(RALLYING, "rally")
declare.synonyms("moves", "advances", "walks", "climbs", "follows")
declare.synonyms("drives", "accelerates to", "slows to")
declare.synonyms("reserve moves", "reserves")
declare.synonyms("flees", "runs away")
declare.synonyms("is pushed back", "pushed back")
declare.synonyms("shoots", "shoots at", "fires at", "fires", "opens fire", "throws")
declare.synonyms("fights", "attacks", "fights back", "strikes back", "hits back", "attacks back")
declare.synonyms("strikes at", "free hack", "free strike")
declare.synonyms("checks damage", "tests special damage")
declare.synonyms(
    "stands and fires at", "stands and shoots at", "stands and shoots", "stands and fires", "stands & fires"
)
declare.synonyms("gets out", "disembarks", "dismounts")
declare.synonyms("boards", "embarks on", "embarks")
declare.synonyms("gets up", "stands up")
declare.synonyms("withdraws", "leaves the battlefield", "leaves the table")
declare.synonyms("rallies", "tests rally")

_of_unit = partial(declare.condition, scope="unit")
ENGAGED, ROUTING = _of_unit("engaged"), _of_unit("routing", ended=("rallied",))
REGROUPING, PURSUING, OFF_TABLE = map(_of_unit, ("regrouping", "pursuing", "off table"))
HIDING, PRONE, SPLIT, CHANGED_SIDES = map(_of_unit, ("hiding", "prone", "split", "changed sides"))
CONFUSED, FRENZIED, HATING, AFRAID = map(_of_unit, ("confused", "frenzied", "hating", "afraid"))
declare.synonyms(ROUTING, "routs", "routed")
declare.synonyms(HIDING, "hidden")
MINDLESS, IN_STASIS, HAMMERHAND = map(declare.condition, ("mindless", "in stasis", "hammerhand"))
IMMUNE, JINXED, OUT_OF_CONTROL = map(declare.condition, ("immune", "jinxed", "out of control"))
HALTED, BURNING = map(declare.condition, ("halted", "burning"))
JAMMED, UNCOORDINATED = map(declare.condition, ("jammed", "uncoordinated"))
TREASURE, CALLED_BASE = (declare.condition(name, scope="side") for name in ("has treasure", "called base"))
PSI_USED, AURA, POWER_LOSS = map(declare.counter, ("psi used", "aura", "power loss"))
SYSTEM_LOST, SLOWED = map(declare.counter, ("system lost", "slowed"))

PROFILE = ("M", "WS", "BS", "S", "T", "W", "I", "A", "Ld", "Int", "Cl", "WP")
_OF_VEHICLES = ("Speed", "Acc", "Air", "Min", "AirAcc", "TRR", "Cp", "Eq", "Mounts")
VOCABULARY = Vocabulary(
    statuses=(ACTIVE, REMOVED, FLED, WITHDRAWN),
    down=(),
    lost=(REMOVED,),
    gone=(REMOVED, FLED, WITHDRAWN),
    weapon_conditions=(),
    model="model",
    objects=SCENERY,
    phrases=ARRIVALS_UNCHECKED,
    headings=STAYING_PUT,
    force="force",
    currency="points",
    phases=PHASES,
    characteristics=(*PROFILE, "Sv", "D", "Mastery", "Psi", *_OF_VEHICLES),
    rolled_against=("Sv",),
    dry=(),
)


HIT, WOUND = declare.roll("hit", role="hit"), declare.roll("wound", role="wound")
SAVE, CONFIRM = declare.roll("save", concerns_target=True, role="save"), declare.roll("confirm")
declare.synonyms(SAVE, "armour save", "Sv")
declare.synonyms("will", "psychic save")
declare.synonyms("covering", "covers", "under the template", "under the marker")
DAMAGE = {
    sides: declare.roll("damage" if sides == 6 else f"d{sides} damage", numbered(sides), (1, 2, 3, 4))
    for sides in (6, 3, 4, 8, 10, 12, 20)
}
ROUT, LEADERSHIP = declare.roll("rout", dice=(2,)), declare.roll("leadership", dice=(2,))

MODELS, UNENGAGED = declare.fact("models", "number"), declare.fact("unengaged")
ENEMY, IMPROVISED = declare.fact("enemy", "number"), declare.fact("improvised")
CATCHING, LEAVING = declare.fact("catching", "models"), declare.fact("off table")
SHORT_RANGE, LONG_RANGE = declare.fact("short range"), declare.fact("long range")
TOUGHNESS = declare.fact("toughness", "number")

OVER_SIX = declare.setting(
    "shots needing 7 to 9", "The book leaves them to the gamesmaster.", "allowed", "ignored"
)
RANGE_BOUNDARY = declare.setting(
    "range boundary", "Short and long range share an end point.", "short", "long"
)
COMBAT_WOUNDS = declare.setting(
    "combat wounds", "Which wounds decide a round of combat.", "after saves", "before saves"
)
CURRENT_STRENGTH = declare.setting(
    "current strength", "The size of which a third brings a rout test.", "start of turn", "survivors"
)
RALLY_PENALTIES = declare.setting("rally penalties", "A lone straggler has two of them.", "worst", "both")
MOUNTED_WEAPONS = declare.setting(
    "mounted weapons", "Do they take the -1 for a moving vehicle?", "stabilised", "-1"
)
DAMAGED_MACHINES = declare.setting(
    "damaged machines", "Do they take the -1 for a wounded firer?", "no penalty", "-1"
)
POWERS_A_TURN = declare.setting("powers a turn", "The book sets no clear limit for a psyker.", "any", "one")
PSYCHOLOGY = declare.setting("psychology", "The gamesmaster may do without it.", "on", "off")
RESERVES_ALLOWED = declare.setting("reserves", "The gamesmaster may do without them.", "on", "off")
