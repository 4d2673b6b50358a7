"""The Blaze trait (p. 43) and condition (p. 21): catching fire, burning and putting out the flames."""

from battlelog_projections.kernel import AbilityInstance, Procedure, TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_schemas.vocabulary import Verb
from .. import casualties, core, hits, timings as when, vocabulary
from ..actions import end_activation
from ..capabilities import Can
from ..declarations import Declarations
from ..state import Context
from ..timings import ActionContext, Hit
from . import common, conditions

declare = Declarations()

BLAZE = declare.condition(
    declare.roll("blaze"),
    "on fire",
    "ablaze",
    "burning",
    "catches fire",
    "set on fire",
    ended=("extinguished", "fire out", "put out", "flames put out"),
)
EXTINGUISH = declare.roll("extinguish")
BURNS = "burns"
BURNING = declare.cited("condition", "Blaze", 21).grants(Can.BURN)
BURNING.written(
    "`-> Holt on fire`. The activation begins `Holt burns: wound 3, save 2, injury flesh, extinguish 6`;"
    " `assists N` are the Active friends within an inch"
)
_BLAZE_TRAIT = declare.trait("Blaze", 43)
_BLAZE_TRAIT.written("`blaze 4` for each hit, until one sets the target `on fire`")


@_BLAZE_TRAIT.at(when.AFTER_HIT)
def ignite(hit: Hit, ability: AbilityInstance) -> None:
    ctx, name = hit.ctx, hit.target.name
    idle = not core.in_play(ctx, name) or BLAZE in ctx.state.models[name].conditions
    idle = idle or bool(core.can(ctx, hit.target, Can.NEVER_BURN) or hit.quenched)
    if idle and not ctx.optional_roll(BLAZE, name, advisable=False):
        return
    gunked = conditions.GUNKED in ctx.state.models[name].conditions
    needed, why = (2, "Blaze on the Gunked") if gunked else (4, "Blaze")
    target_number = TargetNumber(needed, why, words=("catching fire", "not catching fire"))
    if ctx.test(BLAZE, ability.rule, target_number, hit.attacker.name, name).passed and not idle:
        ctx.set(state_paths.condition(name, BLAZE), True, ability.rule)
        ctx.set(state_paths.condition(name, conditions.GUNKED), False, ability.rule)


@BURNING.at(when.DECLARING)
def must_burn_first(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, name, activation = act.ctx, act.fighter.name, act.ctx.rules_state.activation
    starting = activation is not None and not act.interrupts and not activation.taken
    if starting and act.action.verb != BURNS and ctx.state.detail == "every roll" and ctx.has(name, BLAZE):
        message = f'{name} is on fire, so the activation begins with "{name} {BURNS}".'
        ctx.fault(ability.rule, message, doubt=state_paths.condition(name, BLAZE))


@Procedure
def drops_to_extinguish(ctx: Context) -> bool:
    """Whether a burning fighter who has run goes Prone to put out the flames."""
    return True


_FORM = Verb(facts=(vocabulary.ASSISTS,), role="aftermath")


@declare.action(BURNS, _FORM, BURNING.rule, "free", vocabulary.IN_PLAY, needs=Can.BURN, when_broken=True)
def burn(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    hits.hazard_hit(ctx, who, "fire", strength=3, ap=-1, damage=1)
    if core.can(ctx, who, Can.ACT_WHILE_BURNING):
        return
    end_activation(ctx)
    if not core.in_play(ctx, who.name):
        return
    if ctx.status(who.name) in (vocabulary.ACTIVE, vocabulary.PINNED):
        casualties.set_status(ctx, who.name, vocabulary.ACTIVE, BURNING.rule)
        if ctx.state.models[who.name].position or ctx.optional_roll(casualties.RUN, who.name):
            inches = ctx.number(casualties.RUN, BURNING.rule, who.name, dice=2)
            common.move_at_random(ctx, who.name, inches, BURNING.rule)
        if not ctx.optional_roll(EXTINGUISH, who.name):
            return
        if drops_to_extinguish(ctx):
            casualties.set_status(ctx, who.name, vocabulary.PINNED, BURNING.rule)
    helpers = ('friends within 1"', core.declared_count(ctx, vocabulary.ASSISTS) or 0)
    prone = ("prone", 2 * (ctx.status(who.name) in vocabulary.PRONE))
    kit = ("fireproof kit", core.can(ctx, who, Can.SMOTHER_FLAMES))
    target_number = TargetNumber(6, "to put out the flames", (helpers, prone, kit))
    if ctx.test(EXTINGUISH, BURNING.rule, target_number, who.name).passed:
        ctx.set(state_paths.condition(who.name, BLAZE), False, BURNING.rule)
