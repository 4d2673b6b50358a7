"""The words of Necromunda's notation. Each rule declares those it needs, beside its code."""

from typing import Literal

from battlelog_schemas.catalogue.necromunda.entries import FIGHTER_KEYS, VEHICLE_KEYS
from battlelog_schemas.events import Scope
from battlelog_schemas.vocabulary import D6, Die, FactForm, Purpose, Setting, Verb, Vocabulary

ACTIVE, PINNED, ENGAGED = "active", "pinned", "engaged"
SERIOUSLY_INJURED, OUT_OF_ACTION, FLED = "seriously injured", "out of action", "fled"
STANDING = (ACTIVE, ENGAGED)
PRONE = (PINNED, SERIOUSLY_INJURED)
GONE = (OUT_OF_ACTION, FLED)
ON_THE_TABLE = STANDING + PRONE

FLESH_WOUND = "flesh wound"
OUT_OF_AMMO, SPENT = "out of ammo", "spent"

VOCABULARY = Vocabulary(
    verbs={},
    purposes={},
    facts={},
    statuses=(ACTIVE, PINNED, ENGAGED, SERIOUSLY_INJURED, OUT_OF_ACTION, FLED),
    down=(SERIOUSLY_INJURED,),
    lost=(OUT_OF_ACTION,),
    gone=GONE,
    conditions={},
    counters={FLESH_WOUND: "model"},
    weapon_conditions=(OUT_OF_AMMO, SPENT),
    phases=("end",),
    characteristics=tuple(dict.fromkeys(FIGHTER_KEYS + VEHICLE_KEYS)),
    rolled_against=("WS", "BS", "I", "Ld", "Cl", "Wil", "Int", "Hnd", "Sv"),
    synonyms={"WP": "Wil", "Will": "Wil", "reloaded": f"no longer {OUT_OF_AMMO}", "flees": FLED},
    other_modifiers=("actions",),
    lingering=("blaze",),
)


def _spelt(name: str, also: tuple[str, ...]) -> str:
    VOCABULARY.synonyms.update(dict.fromkeys(also, name))
    return name


def verb(name: str, form: Verb, *also: str) -> str:
    VOCABULARY.verbs[name] = form
    return _spelt(name, also)


def fact(name: str, form: FactForm = "flag", *also: str) -> str:
    VOCABULARY.facts[name] = form
    return _spelt(name, also)


def purpose(
    name: str,
    die: Die = D6,
    dice: tuple[int, ...] = (1,),
    role: Literal["hit", "wound", "save", "injury", "priority"] | None = None,
    also: tuple[str, ...] = (),
) -> str:
    VOCABULARY.purposes[name] = Purpose(die, dice, role in ("save", "injury"), role)
    return _spelt(name, also)


def condition(name: str, *also: str, scope: Scope = "model", ended: tuple[str, ...] = ()) -> str:
    """`ended` are words for its removal, such as "rallied"."""
    VOCABULARY.conditions[name] = scope
    _spelt(f"no longer {name}", (*ended, *(f"no longer {word}" for word in also)))
    return _spelt(name, also)


def setting(name: str, about: str, values: tuple[str, ...] = ("off", "on")) -> str:
    VOCABULARY.settings[name] = Setting(values, about)
    return name


BROKEN = condition("broken", ended=("rallied", "rallies"))
BOTTLED = condition("bottled", "bottles", "bottles out", "bottling", scope="side")

HIT, WOUND, SAVE = purpose("hit", role="hit"), purpose("wound", role="wound"), purpose("save", role="save")
INJURY = purpose("injury", Die("Injury", ("flesh",) * 2 + ("serious",) * 3 + ("out",)), role="injury")
INJURY_DIE_AS_PRINTED = Die("Injury (3 Flesh Wounds)", ("flesh",) * 3 + ("serious",) * 2 + ("out",))
# The book gives no hit counts for this die. These faces are from memory of the physical one, unverified.
FIREPOWER = purpose("firepower", Die("Firepower", ("ammo", 1, 1, 2, 2, 3)))
INITIATIVE = purpose("initiative")
COOL, NERVE = purpose("cool", dice=(2,)), purpose("nerve", dice=(2,))
LEADERSHIP, WILLPOWER = purpose("leadership", dice=(2,)), purpose("willpower", dice=(2,))
INTELLIGENCE = purpose("intelligence", dice=(2,))
STRENGTH, TOUGHNESS = purpose("strength"), purpose("toughness")

PARTIAL_COVER, FULL_COVER = fact("partial cover"), fact("full cover")
FROM_BEHIND = fact("from behind")
ASSISTS = fact("assists", "number", "assist")

INJURY_DIE = setting(
    "injury die",
    "The physical die has two Flesh Wound and three Serious Injury faces; p. 15 prints three and two.",
    ("physical", "book"),
)
