"""Injury dice, Nerve, Recovery and Rally."""

from battlelog_projections.kernel import AbilityInstance
from battlelog_schemas.events import Face
from ..necromunda import casualties, core, end_phase, post_battle, timings as when, vocabulary
from ..necromunda.abilities import conditions
from ..necromunda.fighters import Fighter
from ..necromunda.state import Context
from ..necromunda.timings import Injury
from .declarations import Declarations

declare = Declarations()

HELPER = declare.fact(post_battle.HELPED_BY, "models", "helper")
declare.offer(end_phase.RECOVER, HELPER)

_FURTHER_INJURY = declare.core_rule("Further Serious Injury", "Resolve Hits").rule
declare.core_rule("Who Breaks", "Resolve Hits")
_RECOVERY = declare.core_rule("Recovery", "The End Phase").rule
_ASSISTANCE = declare.core_rule("Assisted Recovery", "The End Phase")
_ASSISTANCE.written(
    "`Holt recovers, helped by Dace: injury out flesh`. With `assists 1`, nobody earns the XP"
)
_RALLY = declare.core_rule("Rally", "The End Phase")


@declare.override(casualties.apply_injury)
def apply_injury(injury: Injury, result: Face) -> None:
    if result == "serious" and injury.ctx.status(injury.fighter.name) == vocabulary.SERIOUSLY_INJURED:
        casualties.flesh_wound(injury.ctx, injury.fighter, _FURTHER_INJURY)
    else:
        casualties.apply_injury.original(injury, result)


@declare.override(casualties.statuses_that_break)
def statuses_that_break(ctx: Context) -> tuple[str, ...]:
    return vocabulary.IN_PLAY


@declare.override(end_phase.recovery_helpers)
def recovery_helpers(ctx: Context) -> int:
    named = ctx.fact(HELPER)
    return max(end_phase.recovery_helpers.original(ctx), len(named.names) if named else 0)


@_ASSISTANCE.at(when.RECOVERING)
def one_helper(injury: Injury, ability: AbilityInstance) -> None:
    ctx, who, named = injury.ctx, injury.fighter, injury.ctx.fact(HELPER)
    if (count := recovery_helpers(ctx)) > 1:
        ctx.fault(ability.rule, f"One friend may assist {who.name}'s Recovery test, not {count}.")
    for name in named.names if named else ():
        if name not in core.friends(ctx, who) or ctx.status(name) != vocabulary.ACTIVE:
            ctx.fault(ability.rule, f"{name} is not an Active friend of {who.name}.")
        elif ctx.rules_state.ordered and (HELPER, name) in ctx.rules_state.tested:
            ctx.fault(ability.rule, f"{name} had already assisted a Recovery test in this round.")
        ctx.rules_state.tested |= {(HELPER, name)}


@declare.override(end_phase.apply_recovery)
def apply_recovery(injury: Injury, result: Face) -> None:
    ctx, who, assisted = injury.ctx, injury.fighter, recovery_helpers(injury.ctx)
    if result == "flesh" and assisted:
        casualties.set_status(ctx, who.name, vocabulary.PINNED, _ASSISTANCE.rule)
    elif result == "serious" and not assisted and not ctx.has(who.name, conditions.WEBBED):
        casualties.flesh_wound(ctx, who, _RECOVERY)
    else:
        end_phase.apply_recovery.original(injury, result)


@declare.override(end_phase.rally_helpers)
def rally_helpers(ctx: Context, who: Fighter) -> list[str]:
    friends = end_phase.rally_helpers.original(ctx, who)
    broken = [name for name in friends if vocabulary.BROKEN in ctx.state.models[name].conditions]
    sure = [name for name in broken if not ctx.in_doubt(ctx.condition_path(name, vocabulary.BROKEN))]
    claimed = core.declared_count(ctx, vocabulary.ASSISTS) or 0
    if sure and claimed > len(friends) - len(sure):
        ctx.fault(
            _RALLY.rule, f"Broken friends do not help, so {who.name} could not have {claimed} assisting."
        )
    return [name for name in friends if name not in broken]
