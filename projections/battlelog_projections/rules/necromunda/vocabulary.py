"""The statuses, rolls and facts that many rules share. Other words are declared beside their rule."""

from battlelog_projections.kernel import Declarations
from battlelog_schemas.catalogue.necromunda.entries import FIGHTER_KEYS, VEHICLE_KEYS
from battlelog_schemas.forces import IN_RESERVE as IN_RESERVE
from battlelog_schemas.vocabulary import SCENERY, WEAPON_FIGURES, Die, Vocabulary

declare = Declarations()

ACTIVE, PINNED, ENGAGED = "active", "pinned", "engaged"
SERIOUSLY_INJURED, OUT_OF_ACTION, FLED = "seriously injured", "out of action", "fled"
STANDING = (ACTIVE, ENGAGED)
PRONE = (PINNED, SERIOUSLY_INJURED)
LEFT = "left the battlefield"
ABSENT = (IN_RESERVE, LEFT)
GONE = (OUT_OF_ACTION, FLED, *ABSENT)
IN_PLAY = STANDING + PRONE
DOWN_OR_OUT = (SERIOUSLY_INJURED, OUT_OF_ACTION)

STATUSES = (ACTIVE, PINNED, ENGAGED, SERIOUSLY_INJURED, OUT_OF_ACTION, FLED, *ABSENT)

FLESH_WOUND = declare.counter("flesh wound")
OUT_OF_AMMO, SPENT = "out of ammo", "spent"

BASE = Vocabulary(
    statuses=STATUSES,
    down=(SERIOUSLY_INJURED,),
    lost=(OUT_OF_ACTION,),
    gone=GONE,
    weapon_conditions=(OUT_OF_AMMO, SPENT),
    phases=("end",),
    characteristics=tuple(dict.fromkeys(FIGHTER_KEYS + VEHICLE_KEYS)),
    rolled_against=("WS", "BS", "I", "Ld", "Cl", "Wil", "Int", "Hnd", "Sv"),
    other_modifiers=("actions",),
    weapon_figures=WEAPON_FIGURES,
    lingering=("blaze",),
    absent=ABSENT,
    objects=(*SCENERY, "ground", "floor", "point", "terrain", "tank", "target"),
    phrases={
        "climbs": "moves, climbing 0",
        "is the attacker": "chooses, attacker",
        "is the defender": "chooses, defender",
        "is attacking": "chooses, attacker",
        "is defending": "chooses, defender",
        "leaps": "moves, leaping",
        "jumps down": "moves, jumping down",
        **dict.fromkeys(("blind fires", "fires blind", "shoots blind"), "shoots, blind fire"),
        **dict.fromkeys(("runs", "sprints", "dashes", "advances", "double moves"), "moves, running"),
        **dict.fromkeys(
            ("dives for cover", "dives into cover", "dives behind cover"), "takes cover, running"
        ),
        "runs and guns": "shoots, run and gun",
        "follows": "moves, running, after",
        "overwatches": "shoots, overwatch",
        **{
            form.format(words): "tests bottle, voluntarily"
            for words in ("bottles", "bottles out", "fails bottle test")
            for form in ("voluntarily {}", "{} voluntarily", "{} by choice", "chooses to {}")
        },
    },
    rerolls={"parry": "hit"},
    own_dice={"charge": "first to the fray"},
    pistol_trait="Sidearm",
    headings=(
        "deployment", "priority phase", "action phase", "post-battle", "activates", "group activation",
        "activated", "group activates", "group activated", "game ends", "end of round", "end of turn",
    ),
)  # fmt: skip
"""The words that no module declares. A ruleset adds the rest."""
declare.synonyms("Wil", "WP", "Will")
declare.synonyms(f"no longer {OUT_OF_AMMO}", "reloaded")
declare.synonyms(FLED, "flees", "flees the battlefield", "flees the table", "flees the board", "runs away")
declare.synonyms(
    OUT_OF_ACTION, "OOA", "taken out", "taken out of action", "dead", "killed", "dies", "succumbs"
)
declare.synonyms(SERIOUSLY_INJURED, "serious injury", "SI", "seriously wounded")
declare.synonyms(ACTIVE, "standing", "no longer pinned", "no longer engaged", "unpinned", "disengaged")
declare.synonyms(LEFT, "left", "escaped")
declare.synonyms(
    OUT_OF_AMMO, "jammed", "jams", "empty", "runs out of ammo", "runs out", "runs dry", "used up",
    "out of grenades", "no grenades left", "no ammo left",
)  # fmt: skip
declare.synonyms(PINNED, "pinned down")
declare.synonyms("flesh", "flesh wound")
declare.synonyms(FLESH_WOUND, "FW")
declare.synonyms("serious", "seriously injured")
declare.synonyms("out", "out of action")


BROKEN = declare.condition(
    "broken", "breaks", "panics", "broken and flees", "breaks and flees", ended=("rallied", "rallies")
)
READY = declare.condition("ready", "readied", ended=("loses ready", "loses ready marker"))
"""Written after a card that gives or takes a Ready marker. Ordinary readiness is not logged."""
BOTTLED = declare.condition("bottled", "bottles", "bottles out", "bottling", scope="side")

HIT, WOUND = declare.roll("hit", role="hit"), declare.roll("wound", role="wound")
SAVE = declare.roll("save", role="save", concerns_target=True)
INJURY = declare.roll(
    "injury", Die("Injury", ("flesh",) * 2 + ("serious",) * 3 + ("out",)), role="injury", concerns_target=True
)
INJURY_DIE_AS_PRINTED = Die("Injury (3 Flesh Wounds)", ("flesh",) * 3 + ("serious",) * 2 + ("out",))
# The book gives no hit counts for this die. These are from the 2026 rules, p. 4 (outside reference).
FIREPOWER = declare.roll("firepower", Die("Firepower", ("ammo", 1, 1, 2, 2, 3)))
INITIATIVE = declare.roll("initiative")
COOL, NERVE = declare.roll("cool", dice=(2,)), declare.roll("nerve", dice=(2,))
LEADERSHIP, WILLPOWER = declare.roll("leadership", dice=(2,)), declare.roll("willpower", dice=(2,))
INTELLIGENCE = declare.roll("intelligence", dice=(2,))
STRENGTH, TOUGHNESS = declare.roll("strength"), declare.roll("toughness")

PARTIAL_COVER, FULL_COVER = declare.fact("partial cover"), declare.fact("full cover")
COVERED = declare.fact("covered", "flag", "cover")
"""Cover that the log does not call partial or full."""
COVER = {1: PARTIAL_COVER, 2: FULL_COVER}
SHORT_RANGE, LONG_RANGE = declare.fact("short range"), declare.fact("long range")
FROM_BEHIND = declare.fact("from behind", "flag", "in the back", "from the rear")
ASSISTS = declare.fact("assists", "number", "assist", "assisted by", "assisting", "helping", "helped by")
declare.synonyms(PARTIAL_COVER, "light cover", "half cover", "part cover", "soft cover", "partial")
declare.synonyms(FULL_COVER, "heavy cover", "hard cover")
declare.synonyms(SAVE, "armour save", "armour")
declare.synonyms(FIREPOWER, "FP", "rapid fire")
declare.synonyms(INJURY, "inj")
declare.synonyms(INITIATIVE, "init", "spring up", "step aside")
declare.synonyms(COOL, "target priority", "nerves of steel")

INJURY_DIE = declare.setting(
    "injury die",
    "The physical die has two Flesh Wound and three Serious Injury faces; p. 15 prints three and two.",
    "physical",
    "book",
)


def in_words(status: str) -> str:
    """A status as it follows a fighter's name in a finding."""
    if status in (OUT_OF_ACTION, FLED):
        return f"is {status} and no longer on the battlefield"
    return f"has {status}" if status == LEFT else f"is {status}"
