"""The special rules and wargear of Chaos Helots, Corpse Grinders and Genestealer Cults (pp. 402-450)."""

from battlelog_projections.kernel import AbilityInstance, TargetNumber, TestResult
from battlelog_schemas.vocabulary import DOES
from ... import casualties, melee, timings as when
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...fighters import unarmed
from ...scenarios.system import LEAVES
from ...timings import ActionContext, Attack, Check, Fight, Injury, Observed
from .. import common, hooks
from ..skills.ferocity import fearsome, roll_every_die

declare = Declarations()

INSTABILITY = declare.roll("instability", dice=(2,))
_COWED = "The attacker's `willpower 4+4` in a `shoots` or `fights` line. A failure ends the line"
_MINDLESS_VERBS = ("moves", "charges", "fights", "finishes", "consolidates", common.REACTS, DOES, LEAVES)

declare.special_rule("Inured to Insanity", 402).grants(Can.KEEP_SANE)
hooks.charges_a_d6(declare, declare.special_rule("First to the Fray", 426)).written(
    "`first to the fray 5`, or `charge 5`"
)
hooks.terrifies(declare.special_rule("Terrifying", 409), ends_activation=False).written(_COWED)
hooks.lessens_damage(declare.gear("undulating skin", 409), least=1)
hooks.fixed_save(hooks.terrifies(declare.gear("butcher's mask", 426), ends_activation=True), 6).written(
    _COWED
)
hooks.terrifies(declare.gear("cutter's mask", 427), ends_activation=True).written(_COWED)
declare.gear("skinner's mask", 428).written("The charger's `willpower 4+4`").at(when.TARGETED)(fearsome)
declare.gear("initiate's mask", 429)

_MONSTROSITY = declare.special_rule("Warped Monstrosity", 406).grants(Can.NEVER_BREAK, Can.KEEP_SANE)
hooks.never_pinned(_MONSTROSITY).written("It rolls no `cool`, `nerve` or other mental check")
_INSTABILITY = declare.special_rule("Instability", 409).written(
    "End phase: `Horror tests instability: instability 1+2`"
)
_INSTABILITY.at(when.END_PHASE)(hooks.owe_roll)
_ARMS = (declare.special_rule("Third Arm", 449), declare.gear("third arm", 450))
_DERVISH = declare.special_rule("Dervish", 427).needs(melee.TURNING).written("`turning` costs nothing")


@declare.special_rule("Devotion", 402).at(when.FRIEND_CHECKING)
def devotion(nearby: Observed[Check], ability: AbilityInstance) -> None:
    check = nearby.of
    if check.key in ("Cl", "Wil") and common.in_sight(check.ctx, nearby.bearer.name, check.fighter.name):
        hooks.lend_stat(nearby, ability, 9)


@declare.special_rule("Mindless Beast", 406).at(when.DECLARING)
def mindless(act: ActionContext, ability: AbilityInstance) -> None:
    if act.action.verb not in _MINDLESS_VERBS and not common.is_incidental(act):
        act.ctx.fault(ability.rule, f"{act.fighter.name} can only move, charge, fight and finish off.")


@_MONSTROSITY.at(when.CHECKING)
def skip_mental_checks(check: Check, _: AbilityInstance) -> None:
    if check.key in ("Cl", "Wil", "Ld", "Int"):
        check.result = TestResult(check.key in ("Cl", "Wil"), 0)


_MONSTROSITY.at(when.FACING_INJURY)(roll_every_die)


@_MONSTROSITY.at(when.INJURY_TAKEN)
def ignore_lesser_injuries(injury: Injury, _: AbilityInstance) -> None:
    injury.results = [result for result in injury.results if result == "out"]


@hooks.end_phase_roll(declare, _INSTABILITY, "tests instability")
def test_instability(act: ActionContext) -> None:
    ctx = act.ctx
    target_number = TargetNumber(ctx.state.round + 1, f"more than round {ctx.state.round}", dice=2)
    if not ctx.test(INSTABILITY, _INSTABILITY.rule, target_number, act.fighter.name).passed:
        casualties.flesh_wound(ctx, act.fighter, _INSTABILITY.rule)


@_DERVISH.at(when.FIGHTING)
def dervish(fight: Fight, _: AbilityInstance) -> None:
    if not fight.reaction and any(weapon.can(WeaponCan.REACH) for weapon in fight.weapons):
        fight.modifiers = common.without(fight.modifiers, melee.TURNING)


def steady_the_gun(attack: Attack, _: AbilityInstance) -> None:
    if attack.weapon.shoots:
        attack.weapon = attack.weapon.changed(remove=("Unwieldy",))


def strike_thrice(fight: Fight, ability: AbilityInstance) -> None:
    if len(fight.weapons) > 2:
        fight.bonuses[ability.name] = 1
    elif not fight.weapons and not fight.only:
        fight.extras.append(unarmed(fight.ruleset.abilities).changed(add=("Rending",)))


for arm in _ARMS:
    arm.grants(Can.EXTRA_ARM).written(
        "`with axe and flail and stub gun`. Unarmed, the Rending die comes last"
    )
    arm.at(when.ARMING)(steady_the_gun)
    arm.at(when.FIGHTING)(strike_thrice)
