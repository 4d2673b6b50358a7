"""Aiming, target priority, Blasts, stray shots and Visibility."""

import sys

from battlelog_projections.kernel import AbilityInstance
from battlelog_projections.replay import state_paths
from ..necromunda import actions, blasts, board, core, shooting, targeting, timings as when, vocabulary
from ..necromunda.abilities import visibility
from ..necromunda.capabilities import Can, WeaponCan
from ..necromunda.fighters import Fighter
from ..necromunda.state import Context
from ..necromunda.timings import ActionContext, Attack
from .declarations import Declarations

declare = Declarations()

AT_A_POINT = declare.fact("at a point", "flag", "at the ground", "at a spot")
declare.offer("shoots", AT_A_POINT)
_RANGES = ("3", "6", "12", "24")
VISIBILITY = declare.setting(
    "visibility",
    "The inches at which a Hidden fighter can be targeted. It needs no `pitch black`.",
    "off",
    *_RANGES,
)

declare.core_rule("Aim", "Fighter Actions")
declare.core_rule("Target Priority", "Shooting").needs("positions")
_BLASTS = declare.core_rule("Blast Targets", "Shooting")
_BLASTS.written("A shot that names a fighter is at that fighter, unless it is `at a point` or `aimed at X Y`")
declare.core_rule("Stray Shots", "Shooting").written("`stray Lyra 4` for each who is Engaged with the target")
_VISIBILITY = declare.core_rule("Visibility", "Scenario Rules").brings(visibility.DARKNESS)
_VISIBILITY.written("`setting: visibility = 6`")


@declare.override(actions.keeps_aim)
def keeps_aim(act: ActionContext) -> bool:
    return not actions.is_attack(act)


def _hit_modifier(act: ActionContext, name: str, cover: int) -> int:
    """What a target's cover, status and range do to the first weapon's hit roll."""
    state, weapon = act.ctx.state, act.weapons[0]
    status, gap = state.models[name].status, board.gap(state, act.fighter.name, name) or 0
    band = "short" if gap <= (weapon.number("range_short") or 0) else "long"
    awkward = status == vocabulary.ENGAGED or (status in vocabulary.PRONE and band == "long")
    return min(weapon.number(f"acc_{band}") or 0, 0) - cover - awkward


@declare.override(targeting.rival_targets)
def rival_targets(act: ActionContext, target: Fighter) -> list[str]:
    """Leaves out those who are harder to hit than the target, or whose abilities may make them so."""
    ctx, rivals = act.ctx, targeting.rival_targets.original(act, target)
    everyone = board.places(ctx.state)
    if not everyone or act.fighter.name not in everyone or target.name not in everyone:
        return rivals
    chosen = _hit_modifier(act, target.name, targeting.declared_cover(ctx))
    return [
        name
        for name in rivals
        if when.ATTACKED not in core.fighter(ctx, name).abilities.hooks
        and _hit_modifier(act, name, board.cover(ctx.state, everyone[act.fighter.name], everyone[name]))
        >= chosen
    ]


@declare.override(targeting.aims_at_a_model)
def aims_at_a_model(attack: Attack) -> bool:
    ctx, weapon, target = attack.ctx, attack.weapon, attack.target
    if target is None or not attack.area:
        return target is not None
    if any(map(weapon.can, (WeaponCan.TEMPLATE, WeaponCan.LEAVES_SMOKE))):
        return False
    # A shot that names someone who cannot be targeted can only be at the ground beneath them.
    hiding = attack.cover and ctx.status(target) in vocabulary.PRONE
    return not (hiding or ctx.fact(AT_A_POINT) or ctx.fact(blasts.AIMED_AT))


@_BLASTS.at(when.TO_HIT)
def penalise_a_point(attack: Attack, _: AbilityInstance) -> None:
    if attack.area and not attack.weapon.can(WeaponCan.LEAVES_SMOKE) and not aims_at_a_model(attack):
        attack.modifiers.append((AT_A_POINT, -2))


@declare.override(shooting.at_risk_of_strays)
def at_risk_of_strays(attack: Attack) -> dict[str, bool]:
    ctx, name, target = attack.ctx, attack.fighter.name, attack.target or ""
    certain = not ctx.in_doubt(state_paths.status(target))
    engaged = {other: certain for other in ctx.state.models[target].contacts if other != name}
    at_risk = shooting.at_risk_of_strays.original(attack) | engaged
    return {
        other: at_risk[other] for other in sorted(at_risk, key=lambda n: board.gap(ctx.state, name, n) or 0)
    }


@declare.override(visibility.starts_dark)
def starts_dark(ctx: Context) -> bool:
    return visibility.starts_dark.original(ctx) or ctx.setting(VISIBILITY) != "off"


@declare.override(visibility.sight_range)
def sight_range(ctx: Context, who: Fighter) -> int:
    if not visibility.is_dark(ctx):
        return visibility.sight_range.original(ctx, who)
    if core.can(ctx, who, Can.IGNORE_DARKNESS):
        return sys.maxsize
    inches = ctx.setting(VISIBILITY)
    if inches == "off":
        inches = _RANGES[-1]
        ctx.unchecked(_VISIBILITY.rule, 'the log has no "setting: visibility", so the longest is allowed')
    aided = core.can(ctx, who, Can.SEE_IN_THE_DARK) or core.can(ctx, who, Can.SEE_FURTHER)
    return int(inches) + 9 * bool(aided)


@_VISIBILITY.at(when.TARGETED)
def charge_only_the_seen(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, name, target = act.ctx, act.fighter.name, core.fighter(act.ctx, act.action.target)
    if act.action.verb != "charges" or not visibility.is_dark(ctx) or not visibility.is_hidden(ctx, target):
        return
    if target.abilities.has("refractor field") or ctx.in_doubt(state_paths.status(target.name)):
        return
    gap, sight = targeting.distance_to_target(act, ability.rule), sight_range(ctx, act.fighter)
    if gap is not None and gap > sight:
        ctx.fault(
            ability.rule, f'{target.name} was Hidden and {gap:.3g}" away, and {name} could see {sight}".'
        )
