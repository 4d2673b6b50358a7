"""The 2026 edition's core rules by name, each with its page and how far it is enforced."""

from battlelog_projections.kernel import Declarations, Rule, Section
from battlelog_projections.kernel.coverage import CoverageEntry, status_of

declare = Declarations()

CITED_RULES = Section[str, CoverageEntry]("rule")


def source(page: int) -> str:
    """Cites a page of the rules or, if it is negative, of the gang lists."""
    return f"2026 {'rules' if page > 0 else 'gang lists'} p. {abs(page)}, outside reference, provisional"


def _rule(name: str, page: int, *, given: str = "", recorded: str = "") -> Rule:
    """Cites a rule. `given` names the facts it depends on; `recorded` says why it is not enforced."""
    entry = CoverageEntry("rule", name, source(page), status_of(given, recorded), recorded or given)
    declare.add(CITED_RULES, name, entry)
    return Rule(name, entry.page)


PRIORITY = _rule("Priority", 12)
ACTIVATION = _rule("Activation", 12)
ACTIONS = _rule("Actions", 13)
SUPPRESSION = _rule("Suppressed", 5)
GROUP_ACTIVATION = _rule("Group Activation", 13, given="leading")
MOVEMENT = _rule("Movement", 13, given="the distance")
TERRAIN = _rule("Terrain", 15, given="climbing, difficult terrain, dangerous terrain")
FALLING = _rule("Falling", 16, given="the distance")
LEAPING = _rule("Leaping gaps", 16, given="the distance")
SHOOTING = _rule("Shooting", 17)
RANGE = _rule("Range", 17, given="the distance")
AIMED_SHOT = _rule("Aimed Shot", 13, given="aimed")
AMMUNITION = _rule("Out of Ammo", 17)
CHARGE = _rule("Charge", 13)
ENGAGE = _rule("Engage", 13)
FIGHT = _rule("Attack dice", 18)
INITIATIVE = _rule("Initiative order", 18)
MELEE_HIT = _rule("Hitting in close combat", 19, given="assist, interference, unseen")
CONSOLIDATE = _rule("Consolidate", 19)
COUP = _rule("Coup de Grace", 13)
WOUND = _rule("Wound roll", 19)
SAVE = _rule("Save roll", 20)
COVER = _rule("Cover", 20, given="cover")
INJURY = _rule("Injury dice", 20)
INJURED = _rule("Injured", 8)
NERVE = _rule("Nerve check", 20, given='who was within 3"')
RECOVERY = _rule("Recovery test", 14)
ESCAPE = _rule("Desperate Escape", 14)
WEBBED = _rule("Webbed", 8)
BOTTLE = _rule("Bottle check", 22)
LASTING_INJURIES = _rule("Lasting Injuries", 25)
_rule("Wargear bonuses", 48)

INSANITY = _rule("Insanity", 8, recorded="the table is not followed, so a mistake is only a query")
REINFORCEMENTS = _rule("Reinforcements", 22, recorded="the scenario says who comes and goes, when and where")
_rule("Line of sight", 2, recorded="only the table can see it")
_rule("Positions", 15, recorded='they are kept, but the 1" rule and ranges are not worked out from them')
_rule("Vehicles", 7, recorded="a vehicle is followed like a fighter, and its mistakes are only queries")
_rule("Wyrd powers", 22, recorded="log a power with `does`, and what it changes with `effect`")
_rule("Gang Tactics", 41, recorded="log one with `effect`")
_rule("Scenarios", 37, recorded="the generator, objectives and victory are taken as written")
_rule("Voluntary flight", 22, recorded="`concedes` is accepted at any time")
_rule("Arbitrator's toolkit", 17, recorded="stray shots, target priority and walking fire need an `effect`")
