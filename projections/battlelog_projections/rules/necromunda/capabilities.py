"""What a unit can switch on without a hook of its own."""

from enum import Enum, auto


class Arm(Enum):
    """Of a weapon."""

    MELEE = auto()
    SIDEARM = auto()
    REACH = auto()
    TWO_HANDED = auto()
    EXTRA_HITS = auto()
    BLAST = auto()
    TEMPLATE = auto()
    THROWN = auto()
    ONCE = auto()
    NO_PINNING = auto()
    ALWAYS_PINS = auto()
    RELOADS_FREELY = auto()
    NEVER_RELOADS = auto()
    AMMO_APART = auto()
    RISKY_IN_MELEE = auto()
    PARRIES = auto()
    BEATS_PARRY = auto()
    NEVER_PARRIED = auto()


class Can(Enum):
    """Of a fighter."""

    GROUP_ACTIVATION = auto()
    IGNORE_TARGET_PRIORITY = auto()
    PARRY = auto()
    DUAL_WIELD_ANYTHING = auto()
    KEEP_TOUGHNESS = auto()
    ACT_WHILE_BURNING = auto()
    ORDER = auto()
    BURN = auto()
    EXTRA_ARM = auto()
    ATTACK_FRIENDS = auto()
    STEADY_FRIENDS = auto()
