"""Wargear that moves its owner."""

from battlelog_projections.rules.necromunda import battle, casualties, hits, manoeuvres, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, Unit, gear
from battlelog_projections.rules.necromunda.timings import Attack, Deed, Movement
from battlelog_projections.rules.necromunda.units import common, patterns
from battlelog_projections.rules.necromunda.units.gear import accessories
from battlelog_schemas.vocabulary import D3, Verb

BOOSTING, OVERCHARGE = "boosting", words.purpose("jump booster", D3)
_TRAVEL = Verb(distance="direct")

_DROP_RIG = gear("drop rig", 179).written('`Vex descends 3"`, giving the horizontal distance')
_GRAPNEL = gear("grapnel launcher", 330).written('`Vex grapnels 12"`')
_BOOSTER = gear("jump booster", 217).needs(BOOSTING)
_BOOSTER.written("`boosting` on a move or a charge, with `jump booster 2` (a D3) if it is overcharged")
common.claimed_by(_BOOSTER, BOOSTING)
patterns.adjusts_once_noted(_BOOSTER, "M")
_CUTTER = patterns.never_pinned(patterns.adjusts(gear("grav-cutter", 253), M=2)).grants(
    Can.SLIP_PAST, Can.FLY
)
_CUTTER.written('Its Hit and Run is `Vex sweeps Holt at 7": hit 4, wound 4`, where 7" is the move')
_CUTTER.at(when.ATTACKED)(patterns.worsen_cover)
patterns.adjusts(gear("psychomancer's harness", 330), M=2).written("List its claws among the weapons")
patterns.adjusts(gear("servo harness (partial)", 217), S=2, T=1, M=-1, I=-1).at(when.DECLARING)(
    accessories.suspend
)
patterns.adjusts(gear("servo harness (full)", 217), S=2, T=1).at(when.DECLARING)(accessories.suspend)


def _go(deed: Deed, owner: Unit, inches: int) -> None:
    manoeuvres.travel(
        deed, Movement(deed.table, deed.fighter, deed.action.verb, inches, [owner.name]), owner.rule
    )


@patterns.unit_action(_DROP_RIG, "descends", "basic", _TRAVEL)
def descend(deed: Deed) -> None:
    _go(deed, _DROP_RIG, 3)


@patterns.unit_action(_GRAPNEL, "grapnels", "double", _TRAVEL)
def grapnel(deed: Deed) -> None:
    _go(deed, _GRAPNEL, 12)


@_BOOSTER.at(when.BEGINNING)
def boost(deed: Deed, held: Held) -> None:
    table, name, verb = deed.table, deed.fighter.name, deed.action.verb
    if not deed.action.fact(BOOSTING):
        return
    if verb not in ("moves", "charges") or not common.use_up(table, "activation", held, name, "fired"):
        table.fault(held.rule, "A jump booster is for one Move or Charge in an activation.")
    extra = table.number(OVERCHARGE, held.rule, name) if table.offered(OVERCHARGE, name, wise=False) else 0
    if extra == 1:
        deed.stopped = True
        casualties.set_status(table, name, words.PINNED, held.rule)
    else:
        table.memory.note("round", held.name, name, value=3 + extra)
        table.memory.note("round" if verb == "moves" else "activation", held.name, name, verb)


@_BOOSTER.at(when.ARMING)
def land_hard(attack: Attack, held: Held) -> None:
    memory, name, arms = attack.table.memory, attack.fighter.name, attack.arms
    if attack.charging and memory.noted(held.name, name, "charges"):
        attack.modifiers.append((held.name, 1))
        attack.strength_bonus += str(arms.stats.get("strength")).startswith("S")
    if memory.noted(held.name, name, "moves") and (arms.can(Arm.THROWN) or arms.can(Arm.TEMPLATE)):
        patterns.give_trait(attack, "Unstable")


@_CUTTER.at(when.DECLARING, late=True)
def remount(deed: Deed, _: Held) -> None:
    if deed.action.verb == "stands up":
        deed.cost = "double"


@patterns.unit_action(_CUTTER, "sweeps", "basic", Verb(target="required", distance="at", role="attack"))
def sweep(deed: Deed) -> None:
    table, who = deed.table, deed.fighter
    enemy = common.chosen_target(deed, _CUTTER.rule, None, friendly=False)
    manoeuvres.travel(deed, manoeuvres.allowance(table, who, deed.action.verb), _CUTTER.rule)
    arms = common.improvised(_CUTTER.name, 4, 0, 1).changed(add=("Concussion", "Knockback", "Melee"))
    rolled = table.test(words.HIT, _CUTTER.rule, battle.need_for(table, who, "WS", []), who.name, enemy.name)
    table.missed = not rolled.passed
    if rolled.passed:
        hits.resolve(table, hits.hits_on(Attack(table, who, arms, enemy.name, melee=True), enemy.name))
