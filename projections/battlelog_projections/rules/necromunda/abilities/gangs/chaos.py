"""The Dark Gods' favours and the mutations of Chaos Helots and Corpse Grinders (pp. 401 and 425)."""

from collections.abc import Callable

from battlelog_projections.kernel import Ability, AbilityInstance, C, Timing
from ... import core, timings as when, turns, vocabulary
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...fighters import Fighter
from ...state import Context
from ...timings import ActionContext, Attack, Hit, HookContext, Injury, Movement, Observed
from .. import common

declare = Declarations()


def _favour(god: str, hint: str) -> Ability:
    favour = declare.special_rule(f"Favour of the {god}", 401).grants(Can.ACT_FROM_AFAR)
    return favour.written(
        f"Listed among the leader's skills; its gifts go in the statline. Once a round, {hint}"
    )


def _for_the_gang(
    favour: Ability, timing: Timing[C]
) -> Callable[[Callable[[C, Fighter, AbilityInstance], None]], None]:
    """Registers a hook that runs for any fighter, and passes it the fighter who has the favour."""

    def register(hook: Callable[[C, Fighter, AbilityInstance], None]) -> None:
        favour.at(when.witnessed(timing))(lambda nearby, ability: hook(nearby.of, nearby.bearer, ability))
        favour.at(timing)(lambda context, ability: hook(context, _subject(context), ability))

    return register


def _subject(context: object) -> Fighter:
    assert isinstance(context, Hit | HookContext)
    return context.attacker if isinstance(context, Hit) else context.fighter


def _is_claimed(ctx: Context, who: Fighter, bearer: Fighter, ability: AbilityInstance, fact: str) -> bool:
    if who.side != bearer.side or not ctx.fact(fact):
        return False
    first_on_line = common.USED_THIS_ROUND.use(ctx, ability.name, who.side, str(ctx.seq))
    if first_on_line and not common.USED_THIS_ROUND.use(ctx, ability.name, who.side):
        ctx.fault(ability.rule, f"The {ability.name} had already been used in this round.")
    return True


BLOOD_GOD, PLAGUE_LORD = declare.fact("blood god"), declare.fact("plague lord")
DARK_PRINCE, ARCHITECT = declare.fact("dark prince"), declare.fact("architect of fate")
_PLAGUE_FAVOUR = _favour("Plague Lord", "`Tim recovers, plague lord: injury out>flesh`")
_PRINCE_FAVOUR = _favour("Dark Prince", "`dark prince` on the first line of a second fighter in a row")


@_for_the_gang(_favour("Blood God", "`blood god` allows `wound 1>5`").needs(BLOOD_GOD), when.HIT)
def wound_again(hit: Hit, bearer: Fighter, ability: AbilityInstance) -> None:
    if _is_claimed(hit.ctx, hit.attacker, bearer, ability, BLOOD_GOD) and not hit.wound_reroll:
        hit.wound_reroll, hit.single_reroll = "failed", True


@_for_the_gang(_PLAGUE_FAVOUR.needs(PLAGUE_LORD), when.RECOVERING)
def recover_again(injury: Injury, bearer: Fighter, ability: AbilityInstance) -> None:
    if _is_claimed(injury.ctx, injury.fighter, bearer, ability, PLAGUE_LORD):
        injury.reroll = ("out", "serious")


@_for_the_gang(_PRINCE_FAVOUR.needs(DARK_PRINCE), when.INTERRUPTING)
def follow_at_once(act: ActionContext, bearer: Fighter, ability: AbilityInstance) -> None:
    rules_state, name = act.ctx.rules_state, act.fighter.name
    if _is_claimed(act.ctx, act.fighter, bearer, ability, DARK_PRINCE) and name in rules_state.ready:
        turns.grant_activation(act.ctx, name)
        rules_state.ready -= {name}


@_for_the_gang(_favour("Architect of Fate", "`architect of fate` on a shot").needs(ARCHITECT), when.TO_HIT)
def shoot_true(attack: Attack, bearer: Fighter, ability: AbilityInstance) -> None:
    if not attack.melee and _is_claimed(attack.ctx, attack.fighter, bearer, ability, ARCHITECT):
        attack.modifiers = [modifier for modifier in attack.modifiers if modifier[1] > 0]


declare.special_rule("Bestial Senses", 401).grants(Can.ACT_ALONE)
declare.special_rule("Dark Madness", 401).recorded_only(
    "its dice choose the fighter's first action", may_change_anything=True
)
_TWISTED = declare.special_rule("Twisted Flesh", 401).written(
    "A Flesh Wound goes on each activation's first line"
)
_DISTURBING_APPENDAGE = declare.special_rule("Disturbing Appendage", 401)
_DISTURBING_APPENDAGE.written("List its fighting knife as a weapon")
_WARPED_LIMBS = declare.special_rule("Warped Limbs", 401)
_WARPED_LIMBS.written("Write the highest `charge` die. Its Movement is in the statline")


@declare.special_rule("Hungering Pride", 401).at(when.witnessed(when.ACTIVATED))
def hungering_pride(nearby: Observed[HookContext], ability: AbilityInstance) -> None:
    ctx, who, proud = nearby.of.ctx, nearby.of.fighter, nearby.bearer
    waiting = ctx.rules_state.ordered and proud.name in ctx.rules_state.ready and who.side == proud.side
    able = ctx.state.models[proud.name].status != vocabulary.SERIOUSLY_INJURED
    overtaken = waiting and able and not who.abilities.has(ability.name)
    if overtaken and common.USED_THIS_ROUND.use(ctx, ability.name, proud.name):
        ctx.fault(ability.rule, f"{proud.name} had to be the first of the gang to activate.")


@_DISTURBING_APPENDAGE.at(when.TO_HIT)
def disturbing_appendage(attack: Attack, ability: AbilityInstance) -> None:
    attack.modifiers.append((ability.name, -attack.weapon.can(WeaponCan.TWO_HANDED)))


@_WARPED_LIMBS.at(when.MOVING)
def warped_limbs(movement: Movement, _: AbilityInstance) -> None:
    movement.reroll = "either"


@declare.special_rule("Crooked Body", 401).at(when.ATTACKED)
def crooked_body(attack: Attack, ability: AbilityInstance) -> None:
    if not attack.melee and attack.band == "long":
        attack.modifiers.append((ability.name, -1))


@_TWISTED.at(when.ACTIVATED)
def knit_together(trigger: HookContext, ability: AbilityInstance) -> None:
    common.shed_flesh_wound(trigger.ctx, trigger.fighter, ability.rule)


@_TWISTED.at(when.RECOVERING)
def refuse_help(injury: Injury, ability: AbilityInstance) -> None:
    if core.declared_count(injury.ctx, vocabulary.ASSISTS):
        injury.ctx.fault(ability.rule, f"{injury.fighter.name} cannot be assisted in a Recovery test.")
