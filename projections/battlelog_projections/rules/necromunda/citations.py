"""The core rules by name, with their pages in the August 2022 compilation."""

from battlelog_projections.kernel import Rule


def cite(name: str, page: int) -> Rule:
    return Rule(name, f"Necromunda p. {page}")


STATUS = cite("Fighter status", 20)
BROKEN = cite("Broken", 21)
OUT_OF_AMMO = cite("Out of Ammo", 21)
ROUND = cite("Phases of a round", 27)
PRIORITY = cite("Priority", 28)
ACTIVATION = cite("Activating fighters", 29)
ACTION_TYPES = cite("Types of action", 29)
GROUP_ACTIVATION = cite("Group Activation", 29)
AIM = cite("Aim", 30)
CHARGE = cite("Charge", 30)
MOVE = cite("Move", 30)
COUP_DE_GRACE = cite("Coup de Grace", 30)
RELOAD = cite("Reload", 31)
RETREAT = cite("Retreat", 31)
TAKE_COVER = cite("Take Cover", 31)
BLIND_FIRE = cite("Blind Fire", 32)
CRAWL = cite("Crawl", 32)
STAND_UP = cite("Stand Up", 32)
RUNNING_FOR_COVER = cite("Running for Cover", 32)
ONE_INCH = cite('The 1" rule', 33)
SIGHT = cite("Line of sight", 18)
SHOOTING = cite("Ranged attacks", 36)
TARGET_PRIORITY = cite("Target priority", 36)
HIDING = cite("Fighters in hiding", 36)
RANGE = cite("Range", 36)
TO_HIT = cite("Ranged hit roll", 36)
IMPROBABLE = cite("Improbable shot", 36)
FIREPOWER = cite("Firepower die", 36)
AMMO = cite("Ammo check", 36)
TWIN_GUNS = cite("Twin Guns Blazing", 37)
STRAY_SHOTS = cite("Stray shots", 37)
PINNING = cite("Pinning", 37)
TO_WOUND = cite("Wound roll", 37)
SAVE = cite("Armour save", 37)
DAMAGE = cite("Damage", 38)
INJURY = cite("Injury dice", 38)
NERVE = cite("Nerve checks", 38)
BLAST = cite("Blast markers", 39)
TEMPLATE = cite("Flame templates", 39)
CLOSE_COMBAT = cite("Close combat", 40)
MELEE_HIT = cite("Close combat hit roll", 40)
REACTION = cite("Reaction attacks", 42)
CONSOLIDATE = cite("Consolidation", 42)
BOTTLE = cite("Bottle test", 50)
FLEEING = cite("Fleeing the battlefield", 50)
RECOVERY = cite("Recovery test", 50)
RALLY = cite("Rally test", 50)

NEEDS_DISTANCE = "the log does not give the distance"
NEEDS_POSITIONS = "it needs positions, which the log does not have"
