"""Traits that leave their target with a condition, or shaken."""

from battlelog_projections.kernel.needs import Need
from battlelog_projections.rules.necromunda import battle, casualties, hits, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, trait, unit
from battlelog_projections.rules.necromunda.timings import Deed, Fight, Hit, Injury, Moment
from battlelog_projections.rules.necromunda.units import common, conditions

RAD_PHAGE = words.purpose("rad-phage", also=("rad phage", "radphage"))
DISARMED, ENTANGLED = words.condition("disarmed"), words.condition("entangled")
_DISARMED = unit("condition", "Disarmed", 44).written(
    "`-> Holt disarmed`: Holt `reacts against` with no weapon"
)
_ENTANGLED = unit("condition", "Entangled", 44).written("`-> Holt entangled`: Holt's reaction is at -2")
common.ends_with_the_round(_DISARMED, DISARMED)
common.ends_with_the_round(_ENTANGLED, ENTANGLED)


@trait("Concussion", 44).written("`-> Holt concussed`").at(when.AFTER_HIT)
def concussion(hit: Hit, held: Held) -> None:
    common.set_condition(hit.table, hit.target.name, conditions.CONCUSSION, held.rule)


@trait("Cursed", 44).written("`willpower Holt 2+3 -> Holt insane`").at(when.AFTER_HIT)
def cursed(hit: Hit, held: Held) -> None:
    table, who = hit.table, hit.target
    sane = conditions.INSANITY not in table.state.models[who.name].conditions
    matters = sane and battle.on_table(table, who.name) and not battle.can(table, who, Can.KEEP_SANE)
    rolled = matters or table.offered(words.WILLPOWER, who.name, wise=False)
    if rolled and not battle.check(table, who, "Wil", held.rule).passed:
        conditions.madden(table, who, held.rule)


def _hinder_reaction(hit: Hit, condition: str, held: Held) -> None:
    if hit.attack.melee and not hit.attack.reaction:
        common.set_condition(hit.table, hit.target.name, condition, held.rule)
        hit.table.memory.note("activation", condition, hit.target.name)


def _still(moment: Moment, condition: str) -> bool:
    """It hinders only the reaction to the attacks that caused it."""
    return bool(moment.table.memory.noted(condition, moment.fighter.name))


@trait("Disarm", 44).written("`-> Holt disarmed`").at(when.HIT)
def disarm(hit: Hit, held: Held) -> None:
    if hit.natural >= (held.x if held.argument else 6):
        _hinder_reaction(hit, DISARMED, held)


@_DISARMED.at(when.DECLARING)
def fight_bare_handed(deed: Deed, held: Held) -> None:
    if deed.action.verb == common.REACTS and deed.arms and _still(deed, DISARMED):
        deed.table.fault(held.rule, f"{deed.fighter.name} was disarmed and could only react unarmed.")


@trait("Entangle", 44).grants(Arm.NEVER_PARRIED).written("`-> Holt entangled`").at(when.HIT)
def entangle(hit: Hit, held: Held) -> None:
    if hit.natural == 6:
        _hinder_reaction(hit, ENTANGLED, held)


@_ENTANGLED.at(when.FIGHTING)
def struggle(fight: Fight, held: Held) -> None:
    if fight.reaction and _still(fight, ENTANGLED):
        fight.modifiers.append((held.name, -2))


@_DISARMED.at(when.ACTED)
@_ENTANGLED.at(when.ACTED)
def recover_poise(deed: Deed, held: Held) -> None:
    common.set_condition(deed.table, deed.fighter.name, held.name.lower(), held.rule, on=False)


@trait("Fear", 44).written("`nerve Holt 2+3 -> Holt broken` in place of `injury`").at(when.INJURING)
def fear(injury: Injury, held: Held) -> None:
    table, who, hit = injury.table, injury.fighter, injury.hit
    injury.dice = 0
    if hit and battle.on_table(table, who.name):
        danger = table.state.models[hit.attacker.name].position
        casualties.check_nerve(table, who, danger, (held.name, -2), even_prone=True)


@trait("Flash", 45).written("`initiative Holt 2 -> Holt blind` in place of `wound`").at(when.HIT)
def flash(hit: Hit, held: Held) -> None:
    def dazzle(hit: Hit) -> bool:
        reflexes = "Hnd" if hit.target.base("Hnd") else "I"
        if not battle.check(hit.table, hit.target, reflexes, held.rule).passed:
            conditions.blind(hit.table, hit.target.name, held.rule)
        return False

    hit.wounding = dazzle


@trait("Gunk", 45).written("`-> Holt gunked`").at(when.AFTER_HIT)
def gunk(hit: Hit, held: Held) -> None:
    common.set_condition(hit.table, hit.target.name, conditions.GUNKED, held.rule)


@trait("Rad-Phage", 47).written("`rad-phage 4` for each hit").at(when.AFTER_HIT)
def rad_phage(hit: Hit, held: Held) -> None:
    table, who = hit.table, hit.target
    present = battle.on_table(table, who.name) and not battle.can(table, who, Can.RESIST_RADIATION)
    if not present and not table.offered(RAD_PHAGE, who.name, wise=False):
        return
    if table.test(RAD_PHAGE, held.rule, Need(4, held.name), hit.attacker.name, who.name).passed and present:
        (common.shed_flesh_wound if who.effects.has("Rad-Phaged") else casualties.flesh_wound)(
            table, who, held.rule
        )


@trait("Web", 49).written("`wound 4 -> Holt webbed`, with no `save` or `injury`").at(when.HIT)
def web(hit: Hit, held: Held) -> None:
    hit.wounding = hit.wounding or hits.roll_to_wound
    hit.no_save = "a Web weapon allows none"
    hit.harm = lambda hit: conditions.web(hit.table, hit.target.name, held.rule)
