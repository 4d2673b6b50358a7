"""Flags and numbers that an ability grants to a weapon or a fighter, and that the core rules read."""

from enum import auto

from battlelog_projections.kernel import Capability


class WeaponCan(Capability):
    """A capability of a weapon."""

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
    HANDS_FREE = auto()
    INDISCRIMINATE = auto()
    SILENT = auto()
    IGNORES_ARMOUR = auto()
    """Worn armour and fields alike."""
    BREAKS_SHIELDS = auto()
    """A field's save is the lower of two dice."""
    LEAVES_SMOKE = auto()
    LEAVES_FLARE = auto()
    BURROWS = auto()
    DEMOLISHES = auto()


class Can(Capability):
    """A capability of a fighter."""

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
    GIVE_NO_ORDERS = auto()
    """Under a Chem or a Falsehood, for the house rule on Group Activations."""
    STAND_FIRM = auto()
    """No skill or trait moves it."""
    KEEP_SANE = auto()
    SEE_ALL_ROUND = auto()
    SEE_IN_THE_DARK = auto()
    SEE_FURTHER = auto()
    GLOW = auto()
    SURVIVE_COUP = auto()
    HEADBUTT = auto()
    HURL = auto()
    INFILTRATE = auto()
    MENTOR = auto()
    CHALLENGE = auto()
    SOMERSAULT = auto()
    TANK = auto()
    FLEX = auto()
    SIGNAL = auto()
    RESTRAIN = auto()
    FLOCK = auto()
    HIDE = auto()
    MARK = auto()
    SLIP_PAST = auto()
    SPRINT = auto()
    ACT_ALONE = auto()
    """It neither leads nor joins a Group Activation."""
    CALL_FURTHER = auto()
    """Inches added to the reach of its Group Activations."""
    IGNORE_LEADERS = auto()
    NEVER_BREAK = auto()
    NEVER_BURN = auto()
    SMOTHER_FLAMES = auto()
    RESIST_RADIATION = auto()
    BEAR_FLESH_WOUNDS = auto()
    FLEE_UNHARMED = auto()
    """Once it has fled, it is no casualty for a Bottle test."""
    AVOID_STRAYS = auto()
    NEVER_CLOSEST = auto()
    FOLLOW_OWNER = auto()
    """It does not count towards its crew."""
    ACT_FROM_AFAR = auto()
    """Its abilities still act once it has left the battlefield."""
    ROAM = auto()
    """Inches added to how far it may stray from its owner."""
    PRAY = auto()
    CARRY_CHEMS = auto()
    REUSE_CHEMS = auto()
    FOIL_PARRIES = auto()
    IGNORE_DARKNESS = auto()
    CLAMBER = auto()
    CATFALL = auto()
    LEAP = auto()
    """Inches of a gap that do not count."""
    FLY = auto()
    RIDE = auto()
    DRIVE = auto()
    """It is a vehicle, which is never Prone and has no flesh to wound."""
    PASS_CLOSE = auto()
    """It may move within an inch of an enemy."""
    DISRUPT = auto()
    DISRUPT_WHEN_TARGETED = auto()
    REROLL_POWERS = auto()
    TURN = auto()
    TURN_ONCE = auto()
    """A further turn in one move of a round."""
    SHOOT_AT_SPEED = auto()
    SPARE_DRIVE = auto()
    T_BONE = auto()
    SHUN_FRIENDS = auto()
    """No friend's ability helps it."""
