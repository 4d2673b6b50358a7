"""Weapon traits that govern how a weapon is used, fired and reloaded (pp. 43-49)."""

from battlelog_projections.rules.necromunda import casualties, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Arm
from battlelog_projections.rules.necromunda.effects import Held, trait

trait("Blast", 43).grants(Arm.BLAST).needs("catching, or positions")
trait("Grenade", 45).grants(Arm.THROWN, Arm.NEVER_RELOADS)
trait("Limited", 46).grants(Arm.NEVER_RELOADS)
trait("Melee", 46).grants(Arm.MELEE)
trait("Parry", 46).grants(Arm.PARRIES)
trait("Plentiful", 47).grants(Arm.RELOADS_FREELY)
trait("Rapid Fire", 47).grants(Arm.EXTRA_HITS)
trait("Scarce", 48).grants(Arm.NEVER_RELOADS)
trait("Sidearm", 48).grants(Arm.SIDEARM)
trait("Single Shot", 48).grants(Arm.ONCE)
trait("Template", 49).grants(Arm.TEMPLATE).needs("catching, or positions")
trait("Versatile", 49).grants(Arm.REACH)


@trait("Combi", 44).grants(Arm.AMMO_APART).at(when.CHECKING_AMMO)
def combi(ammo: when.Ammo, _: Held) -> None:
    ammo.twice = True


@trait("Unstable", 49).grants(Arm.RISKY_IN_MELEE).at(when.AMMO_CHECKED)
def unstable(ammo: when.Ammo, held: Held) -> None:
    if ammo.result and ammo.result.natural <= 3:
        casualties.set_status(ammo.table, ammo.fighter.name, words.OUT_OF_ACTION, held.rule)


@trait("Unwieldy", 49).grants(Arm.TWO_HANDED).at(when.DECLARING)
def unwieldy(deed: when.Deed, _: Held) -> None:
    if deed.action.verb == "shoots":
        deed.cost = "double"
