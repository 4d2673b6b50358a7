"""The wyrd powers of Telepathy (p. 103), and those that only the cults have (pp. 407 and 454)."""

from collections.abc import Callable

from battlelog_projections.kernel import AbilityInstance, Flag, Note, Procedure
from ... import casualties, core, timings as when, vocabulary
from ...capabilities import WeaponCan
from ...declarations import Declarations
from ...fighters import Fighter
from ...state import Context
from ...timings import ActionContext, Attack, Check, Hit, Observed
from .. import common, conditions, hooks
from ..terrain import features
from . import effects, powers
from .casting import listed_power

declare = Declarations()

_COMPELLED = Flag("activation")
_ZEAL_SPENT_ON_LINE = Note("round", 0)

_FEARFUL_AURA = effects.discipline(
    declare, "Fearful Aura", 103, "The charger's `willpower 4+4`; a failure ends the line"
)
_MIND_CONTROL = listed_power(declare, "Mind Control", _FEARFUL_AURA)
_TERRIFY = listed_power(declare, "Terrify", _FEARFUL_AURA)
_INVISIBILITY = listed_power(declare, "Invisibility", _FEARFUL_AURA)
_ASSAULT = listed_power(declare, "Mental Assault", _FEARFUL_AURA)
_HALLUCINATIONS = listed_power(declare, "Hallucinations", _FEARFUL_AURA)
_UNBREAKABLE = listed_power(declare, "Unbreakable Will", _FEARFUL_AURA)

_WARP_STRENGTH = listed_power(declare, "Warp Strength")
effects.shields_friends(listed_power(declare, "Dark Shield"))
_MADDENING = listed_power(declare, "Maddening Visions")
_HYPNOSIS = listed_power(declare, "Hypnosis")
_HYPNOTISED = hooks.declare_marker(declare, "hypnotised", _HYPNOSIS.rule, for_the_round=True)
_HYPNOTISED.at(when.DECLARING)(hooks.move_is_basic)
_ZEALOT = listed_power(declare, "Zealot")


def require_ready(act: ActionContext, target: Fighter) -> None:
    rules_state = act.ctx.rules_state
    if rules_state.ordered and target.name not in rules_state.ready:
        act.ctx.fault(act.ctx.default_rule, f"{target.name} was not Ready.")


_HYPNOSIS.checks = require_ready


def compels(power: powers.Power, verb: str) -> Callable[[Context, Fighter], None]:
    """Lets a power's victim take one free action on the next line. Returns a function to pick the victim."""

    @power.ability.at(when.witnessed(when.INTERRUPTING))
    def obey(nearby: Observed[ActionContext], ability: AbilityInstance) -> None:
        act, name = nearby.of, nearby.of.fighter.name
        if act.action.verb == verb and _COMPELLED.get(act.ctx, ability.name, name):
            _COMPELLED.set(act.ctx, ability.name, name, to=False)
            common.make_free(act)
            act.any_side = act.any_target = act.when_broken = True

    return lambda ctx, victim: _COMPELLED.mark(ctx, power.ability.name, victim.name)


_take_over = compels(_MIND_CONTROL, "shoots")
_MIND_CONTROL.does(lambda act, target: _take_over(act.ctx, target))
_HALLUCINATIONS.does(lambda act, target: conditions.madden(act.ctx, target, _HALLUCINATIONS.rule))
_HYPNOSIS.does(lambda act, target: hooks.set_marker(act.ctx, target.name, _HYPNOTISED))


@_TERRIFY.does
def terrify(act: ActionContext, target: Fighter) -> None:
    danger = act.ctx.state.models[act.fighter.name].position
    casualties.check_nerve(act.ctx, target, danger, (_TERRIFY.ability.name, -3), even_prone=True)


@_INVISIBILITY.during(when.TARGETED)
def vanish(act: ActionContext, ability: AbilityInstance) -> None:
    aimed = not all(weapon.can(WeaponCan.TEMPLATE) or weapon.can(WeaponCan.BLAST) for weapon in act.weapons)
    if act.action.verb == "shoots" and aimed:
        act.ctx.fault(ability.rule, f"{act.action.target} is invisible, and cannot be shot at.")


@_INVISIBILITY.during(when.DECLARING)
def reappear(act: ActionContext, _: AbilityInstance) -> None:
    if act.action.verb not in ("moves", "maintains control", "passes"):
        _INVISIBILITY.end(act.ctx, act.fighter)


@Procedure
def overpowers(act: ActionContext, target: Fighter) -> bool:
    """Rolls the contest of a Mental Assault."""
    ctx, rule = act.ctx, _ASSAULT.rule
    mine, theirs = (ctx.number(vocabulary.WILLPOWER, rule, who.name, dice=2) for who in (act.fighter, target))
    return mine >= theirs


@_ASSAULT.does
def assault(act: ActionContext, target: Fighter) -> None:
    if overpowers(act, target):
        casualties.lose_ready(act.ctx, target.name, _ASSAULT.rule)
        common.pin(act.ctx, target.name, _ASSAULT.rule)


@_UNBREAKABLE.during(when.FRIEND_CHECKING)
def lend_will(nearby: Observed[Check], ability: AbilityInstance) -> None:
    if nearby.of.key == "Wil" or nearby.of.purpose == vocabulary.NERVE:
        hooks.lend_stat(nearby, ability, _UNBREAKABLE.inches)


@_FEARFUL_AURA.at(when.TARGETED)
def daunt(act: ActionContext, ability: AbilityInstance) -> None:
    ctx = act.ctx
    if act.action.verb == "charges" and effects.is_adept(ctx, core.fighter(ctx, act.action.target), ability):
        act.stopped |= not core.check(ctx, act.fighter, "Wil", ability.rule).passed


@_WARP_STRENGTH.during(when.HIT)
def hit_harder(hit: Hit, _: AbilityInstance) -> None:
    if hit.attack.melee and hit.strength is not None:
        hit.strength += 2
        hit.add_damage(1)


@_MADDENING.during(when.witnessed(when.ACTED))
def madden(nearby: Observed[ActionContext], ability: AbilityInstance) -> None:
    act = nearby.of
    exposed = features.ends_activation(act) and effects.affects_enemy(_MADDENING, nearby.bearer, act)
    if exposed and not core.check(act.ctx, act.fighter, "Wil", ability.rule).passed:
        conditions.madden(act.ctx, act.fighter, ability.rule)


@_ZEALOT.during(when.FRIEND_TO_HIT)
def inflame(nearby: Observed[Attack], ability: AbilityInstance) -> None:
    attack, ctx = nearby.of, nearby.of.ctx
    unused = _ZEAL_SPENT_ON_LINE.get(ctx, nearby.bearer.name) in (0, ctx.seq)
    fighting = attack.melee and not attack.reaction and not attack.reroll
    eligible = fighting and unused
    if eligible and common.may_be_near(ctx, nearby.bearer, attack.fighter, _ZEALOT.inches, ability.rule):
        attack.reroll = "ones"


@_ZEALOT.during(when.witnessed(when.HIT_ROLLED))
def spend_zeal(nearby: Observed[Attack], _: AbilityInstance) -> None:
    attack = nearby.of
    if attack.reroll == "ones" and attack.result and attack.result.replaced is False:
        _ZEAL_SPENT_ON_LINE.set(attack.ctx, nearby.bearer.name, to=attack.ctx.seq)
