"""Helpers for declaring a terrain feature and applying its effects: hits, pinning and Strength rolls."""

from collections.abc import Callable

from battlelog_projections.kernel import Ability, AbilityInstance, Modifier, Rule, TargetNumber
from battlelog_schemas.vocabulary import D3, FactForm, Verb
from ... import casualties, core, hits, timings as when, vocabulary
from ...actions import end_activation
from ...declarations import Declarations, Handler
from ...fighters import Fighter
from ...state import Context
from ...timings import ActionContext, Attack
from .. import common, hooks

declare = Declarations()

Hook = Callable[[ActionContext, AbilityInstance], None]
PUSH = declare.roll("push", D3)
_IMPACTS = ((10, (9, -3, 3)), (8, (7, -2, 2)), (6, (5, -1, 1)), (3, (3, 0, 1)))


def feature(
    declare: Declarations, name: str, page: int, hint: str, fact: str = "", form: FactForm = "flag"
) -> Ability:
    """Declares a terrain feature, which applies to any line that has its name, or `fact`, as a fact."""
    word = declare.fact(fact or name.lower(), form)
    return declare.cited("terrain", name, page, word).needs(word).written(hint)


def free_action(
    declare: Declarations, verb: str, form: Verb, rule: Rule, statuses: tuple[str, ...]
) -> Callable[[Handler], Handler]:
    """Declares an action that costs nothing and starts no activation, and that a recorder never suggests."""
    return declare.action(
        verb, form, rule, "free", statuses, prepare=common.make_free, when_broken=True, prompted=False
    )


def inches(ctx: Context, fact: str) -> float:
    found = ctx.fact(fact)
    return max(found.numbers[0], 0) if found else 0


def impact(distance: float) -> tuple[int, int, int] | None:
    """The Strength, AP and Damage of a fall (p. 35) or a collision (p. 110)."""
    return next((hit for least, hit in _IMPACTS if distance >= least), None)


def stop(ctx: Context, who: Fighter) -> None:
    """Ends the current activation if it is this fighter's."""
    if ctx.rules_state.activation and ctx.rules_state.activation.fighter == who.name:
        end_activation(ctx)


def take_out(ctx: Context, who: Fighter, rule: Rule) -> None:
    casualties.set_status(ctx, who.name, vocabulary.OUT_OF_ACTION, rule)
    stop(ctx, who)
    casualties.nerve_checks(ctx, who)


def strike(
    ctx: Context, who: Fighter, cause: str, profile: tuple[int, int, int], *traits: str, count: int = 1
) -> None:
    """Inflicts automatic hits that have no attacker. `profile` is their Strength, AP and Damage."""
    if core.in_play(ctx, who.name):
        weapon = common.improvised(ctx, cause, *profile).changed(add=traits)
        hits.resolve(ctx, hits.hits_on(Attack(ctx, who, weapon, who.name, hazard=True), who.name, count))


def wound_outright(ctx: Context, who: Fighter, damage: int) -> None:
    if dice := hits.lose_wounds(ctx, who, damage):
        hooks.roll_injury(ctx, who, dice)


def roll_plus_strength(
    act: ActionContext, purpose: str, rule: Rule, total: int, *modifiers: Modifier
) -> bool:
    ctx, who = act.ctx, act.fighter
    strength = ("Strength", core.value(ctx, who, "S"))
    target_number = TargetNumber(total, f"a total of {total}", (strength, *modifiers))
    return ctx.test(purpose, rule, target_number, who.name).passed


def ends_activation(act: ActionContext) -> bool:
    """Whether the activation ends with this line, even if the player had an action left."""
    ctx = act.ctx
    if act.interrupts or not core.in_play(ctx, act.fighter.name):
        return False
    return common.is_last(act) or hooks.choose_once(ctx, "the activation ends here", likely=False)


def on_the_last_line(owner: Ability) -> Callable[[Hook], Hook]:
    """Registers a hook for the end of an activation. Declaring the feature on a line ends it there."""

    def register(hook: Hook) -> Hook:
        @owner.at(when.ACTED, late=True)
        def at_the_end(act: ActionContext, ability: AbilityInstance) -> None:
            ctx, who = act.ctx, act.fighter
            if (act.action.fact(owner.facts_needed) or ends_activation(act)) and core.in_play(ctx, who.name):
                stop(ctx, who)
                hook(act, ability)

        return hook

    return register


def short_of_breath(act: ActionContext, ability: AbilityInstance) -> None:
    if not any("respirator" in found.name for found in act.fighter.abilities.instances):
        hooks.move_is_basic(act, ability)


def is_cultist(ctx: Context, who: Fighter, *cults: str) -> bool:
    """Whether the fighter's gang is one of `cults`: by default, Helots or a Genestealer Cult."""
    gang = next(side.gang or "" for side in ctx.state.opened.sides if side.name == who.side)
    return any(cult in gang.lower() for cult in cults or ("helot", "genestealer"))
