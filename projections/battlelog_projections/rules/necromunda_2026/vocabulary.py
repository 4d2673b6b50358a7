"""The words of the 2026 edition's notation."""

from battlelog_projections.kernel import Declarations
from battlelog_schemas.catalogue.necromunda_2026 import FIGHTER_KEYS
from battlelog_schemas.forces import IN_RESERVE as IN_RESERVE
from battlelog_schemas.vocabulary import ARRIVES, D3, D66, SCENERY, WEAPON_FIGURES, Die, Verb, Vocabulary

declare = Declarations()

ACTIVE, SUPPRESSED, ENGAGED = "active", "suppressed", "engaged"
SERIOUSLY_INJURED, OUT_OF_ACTION, FLED = "seriously injured", "out of action", "fled"
LEFT = "left the battlefield"
UNENGAGED = (ACTIVE, SUPPRESSED)
STANDING = (*UNENGAGED, ENGAGED)
IN_PLAY = (*STANDING, SERIOUSLY_INJURED)
GONE = (OUT_OF_ACTION, FLED, IN_RESERVE, LEFT)
OUT_OF_AMMO, JAMMED = "out of ammo", "jammed"

declare.synonyms(ACTIVE, "no longer suppressed", "no longer engaged", "disengaged", "recovered")
declare.synonyms(SUPPRESSED, "pinned")
# Not "serious injury", which would swallow the two dice of "injury serious injured".
declare.synonyms(SERIOUSLY_INJURED, "SI", "seriously wounded")
declare.synonyms(OUT_OF_ACTION, "OOA", "taken out", "taken out of action", "dead", "killed")
declare.synonyms(FLED, "flees")
declare.synonyms(OUT_OF_AMMO, "empty", "runs out of ammo")
declare.synonyms(f"no longer {OUT_OF_AMMO}", "reloaded")
declare.synonyms("Wil", "WP", "Will")

INJURED = declare.condition("injured", "flesh", "flesh wound")
WEBBED, CONCUSSED, RAD_POISONED = map(declare.condition, ("webbed", "concussed", "rad poisoned"))
BLIND, INSANE = declare.condition("blind", "blinded"), declare.condition("insane", "insanity")
BURNT_OUT = declare.condition("field burnt out", "field burned out")
declare.condition("ready", "readied")  # Only a card's line writes it.

# Rolls

PRIORITY = declare.roll("priority", role="priority")
HIT = declare.roll("hit", role="hit")
WOUND = declare.roll("wound", role="wound", concerns_target=True)
SAVE = declare.roll("save", role="save", concerns_target=True, also=("armour save", "invulnerable save"))
INJURY_DIE = Die("Injury (2026)", ("injured",) * 2 + ("serious",) * 3 + ("out",))
INJURY = declare.roll("injury", INJURY_DIE, role="injury", concerns_target=True, also=("recovery",))
declare.synonyms("serious", "seriously injured")
declare.synonyms("out", "out of action")
FIREPOWER = declare.roll("firepower", Die("Firepower", ("ammo", 1, 1, 2, 2, 3)), also=("FP",))
SCATTER = declare.roll("scatter", Die("Scatter", ("hit",) * 2 + ("arrow",) * 4))
AMMO, SCARCE, UNSTABLE, DISTANCE = map(declare.roll, ("ammo", "scarce", "unstable", "distance"))
CHARGE = declare.roll("charge", also=("engage",))
COUP, AGILITY, DANGER, ESCAPE = map(declare.roll, ("coup", "agility", "danger", "escape"))
DODGE, KNOCKBACK, DRAG, STRENGTH, INITIATIVE, SUCCUMB = (
    declare.roll(name, concerns_target=True)
    for name in ("dodge", "knockback", "drag", "strength", "initiative", "succumb")
)
DRAGGED = declare.roll("dragged", D3, concerns_target=True)
LEADERSHIP, WILLPOWER, INTELLIGENCE, NERVE, BOTTLE, UNSTOPPABLE = (
    declare.roll(name, dice=(2,))
    for name in ("leadership", "willpower", "intelligence", "nerve", "bottle", "unstoppable")
)
COOL = declare.roll("cool", dice=(2,), concerns_target=True)
LASTING = declare.roll("lasting", D66, concerns_target=True, also=("lasting injury",))
LESSON = declare.roll("lesson", D3, concerns_target=True)

# Facts

COVER = declare.fact("cover", "flag", "partial cover", "full cover", "light cover", "heavy cover")
SHORT_RANGE, LONG_RANGE = declare.fact("short range"), declare.fact("long range")
AIMED = declare.fact("aimed", "flag", "aimed shot")
declare.fact("braced", "flag", "braced shot")  # It changes nothing: every shot with a Heavy weapon is one.
OVERWATCH, UNSEEN, BLOCKED, CHOIR = map(declare.fact, ("overwatch", "unseen", "blocked", "choir"))
ASSIST, INTERFERENCE = declare.fact("assist", "flag", "assisted"), declare.fact("interference")
ENEMY_NEAR, RAILING = declare.fact("enemy near"), declare.fact("railing")
DANGEROUS = declare.fact("dangerous terrain")
DIFFICULT = declare.fact("difficult terrain", "number", "difficult ground")
CLIMBING, ATTACKS = declare.fact("climbing", "number"), declare.fact("attacks", "number")
CATCHING, LEADING = declare.fact("catching", "models"), declare.fact("leading", "models")
HELPED_BY, LED_BY = declare.fact("helped by", "models", "assisted by"), declare.fact("led by", "models")

# Verbs, in the order in which they are offered

_GROUND = (CLIMBING, DIFFICULT, DANGEROUS)
_MOVE, _STEP = Verb(distance="direct", facts=_GROUND), Verb(distance="direct")
_BLOW_FACTS = (ASSIST, INTERFERENCE, BLOCKED, ATTACKS)
_IN_COMBAT = ("charges", "engages", "fights", "strikes back at")
_BLOWS = Verb(target="required", weapon="with", facts=_BLOW_FACTS, role="attack", follows=_IN_COMBAT)
_CHARGE = Verb(target="required", weapon="with", distance="at", facts=(UNSEEN, *_BLOW_FACTS), role="attack")
_SHOT_FACTS = (COVER, AIMED, SHORT_RANGE, LONG_RANGE, CATCHING, OVERWATCH)
_SHOT = Verb(
    target="required", weapon="with", distance="at", facts=_SHOT_FACTS, role="attack", object="optional"
)
_RECOVERY_FACTS = (HELPED_BY, ENEMY_NEAR)

declare.verb(PRIORITY, Verb(actor="nobody"))
MOVES = declare.verb("moves", _MOVE, "walks", "advances")
SHOOTS = declare.verb("shoots", _SHOT, "shoots at", "fires", "fires at", "throws")
CHARGES, ENGAGES = declare.verb("charges", _CHARGE), declare.verb("engages", _CHARGE)
FIGHTS = declare.verb("fights", _BLOWS, "strikes")
STRIKES_BACK = declare.verb(
    "strikes back at", _BLOWS, "strikes back", "fights back against", "fights back", "reacts against",
    "reacts",
)  # fmt: skip
DASHES, SPRINTS = declare.verb("dashes", _MOVE, "runs"), declare.verb("sprints", _MOVE)
RETREATS, CRAWLS = declare.verb("retreats", _MOVE), declare.verb("crawls", _MOVE)
CONSOLIDATES = declare.verb("consolidates", _STEP)
FINISHES = declare.verb(
    "finishes", Verb(target="required", role="finish", roll=COUP, follows=_IN_COMBAT), "coup de grace"
)
RELOADS, AIMS = declare.verb("reloads", Verb(weapon="direct", roll=SCARCE)), declare.verb("aims", Verb())
GROUP_ACTIVATES = declare.verb("group activates", Verb(facts=(LEADING, CHOIR), roll=LEADERSHIP))
TREATS = declare.verb("treats", Verb(target="required", facts=_RECOVERY_FACTS, role="aftermath", roll=INJURY))
HEALS = declare.verb("heals", Verb(target="required"))
DISTRIBUTES = declare.verb("distributes ammo", Verb(roll=INTELLIGENCE))
INTERACTS, DUCTWAY = declare.verb("interacts", Verb()), declare.verb("crawls through ductway", Verb())
DESCENDS, GRAPNELS = declare.verb("descends", _STEP), declare.verb("grapnels", _STEP)
TENDS = declare.verb("tends wounds", Verb(facts=_RECOVERY_FACTS, role="aftermath", roll=INJURY))
ESCAPES = declare.verb("escapes", Verb(role="flight", roll=ESCAPE), "makes a desperate escape")
RECOVERS = declare.verb(
    "recovers", Verb(facts=_RECOVERY_FACTS, role="aftermath", roll=INJURY), "tests recovery"
)
PASSES = declare.verb("passes", Verb(), "does nothing", "waits", "holds")
STRUGGLES = declare.verb("struggles", Verb(roll=STRENGTH), "tests strength")
STEADIES = declare.verb("steadies", Verb(facts=(CHOIR,), roll=WILLPOWER), "tests willpower")
FALLS = declare.verb("falls", Verb(distance="direct", facts=(RAILING,)))
JUMPS_DOWN = declare.verb("jumps down", Verb(distance="direct", roll=AGILITY))
LEAPS = declare.verb("leaps", Verb(distance="direct", roll=AGILITY))
TESTS_NERVE = declare.verb("tests nerve", Verb(facts=(LED_BY,), roll=NERVE))
TESTS_BOTTLE = declare.verb("tests bottle", Verb(actor="side", facts=(CHOIR,), role="flight", roll=BOTTLE))
FLEES = declare.verb("flees", Verb(role="flight"), "flees the battlefield")
declare.verb(ARRIVES, Verb(), "arrives from reserve", "comes on")
LEAVES = declare.verb("leaves the battlefield", Verb(), "leaves", "exits")
CONVALESCES = declare.verb("convalesces", Verb(after_the_game=True))

VOCABULARY = Vocabulary(
    statuses=(*IN_PLAY, *GONE),
    down=(SERIOUSLY_INJURED,),
    lost=(OUT_OF_ACTION,),
    gone=GONE,
    absent=(IN_RESERVE, LEFT),
    weapon_conditions=(OUT_OF_AMMO, JAMMED),
    phases=("end",),
    characteristics=FIGHTER_KEYS,
    rolled_against=("WS", "BS", "Sv"),
    other_modifiers=("actions",),
    weapon_figures=WEAPON_FIGURES,
    objects=(*SCENERY, "ground", "point"),
    phrases={"climbs": "moves, climbing 0", "takes an aimed shot at": "shoots, aimed"},
    headings=("deployment", "priority phase", "action phase", "post-battle", "activates", "game ends"),
)
