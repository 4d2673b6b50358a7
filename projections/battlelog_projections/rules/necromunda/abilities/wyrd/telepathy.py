"""The wyrd powers of Telepathy (p. 103), and those that only the cults have (pp. 407 and 454)."""

from collections.abc import Callable

from battlelog_projections.kernel import AbilityInstance, Flag, Note
from ... import casualties, core, timings as when, vocabulary
from ...capabilities import WeaponCan
from ...declarations import Declarations
from ...fighters import Fighter
from ...state import Context
from ...timings import ActionContext, Attack, Check, Hit, Observed
from .. import common, conditions, hooks
from ..terrain import features
from . import effects, powers
from .casting import power

declare = Declarations()

_COMPELLED = Flag("activation")
_ZEAL_SPENT_ON_LINE = Note("round", 0)

_MIND_CONTROL = power(
    declare, "Mind Control", 103, "basic",
    "Holt's free `shoots` is the next line, and may be at his own gang", target="enemy", inches=9,
)  # fmt: skip
_TERRIFY = power(declare, "Terrify", 103, "double", "Then `nerve Holt 3+3`", target="enemy", inches=18)
_INVISIBILITY = power(declare, "Invisibility", 103, "double", lasts="maintained")
_ASSAULT = power(
    declare, "Mental Assault", 103, "basic", "Then a second `willpower`, and `willpower Holt 3+3`",
    target="enemy", inches=12, sight=True,
)  # fmt: skip
_HALLUCINATIONS = power(declare, "Hallucinations", 103, "basic", target="enemy", inches=12)
_UNBREAKABLE = power(declare, "Unbreakable Will", 103, "basic", lasts="maintained", inches=9)
_FEARFUL_AURA = effects.discipline(
    declare, "Fearful Aura", 103, "The charger's `willpower 4+4`; a failure ends the line",
    _MIND_CONTROL, _TERRIFY, _INVISIBILITY, _ASSAULT, _HALLUCINATIONS, _UNBREAKABLE,
)  # fmt: skip

_WARP_STRENGTH = power(declare, "Warp Strength", 407, "simple", lasts="maintained")
effects.shields_friends(power(declare, "Dark Shield", 407, "simple", lasts="round", inches=6))
_MADDENING = power(
    declare, "Maddening Visions", 407, "basic",
    "`willpower` on the last line of an enemy who ends near", lasts="round", inches=3,
)  # fmt: skip
_HYPNOSIS = power(
    declare, "Hypnosis", 454, "basic", "`-> Holt hypnotised`", target="enemy", inches=9, sight=True
)
_HYPNOTISED = hooks.declare_marker(declare, "hypnotised", _HYPNOSIS.rule, for_the_round=True)
_HYPNOTISED.at(when.DECLARING)(hooks.move_is_basic)
_ZEALOT = power(
    declare, "Zealot", 454, "double",
    "A friend's `hit 1>4`, in one fight a round", lasts="maintained", inches=9,
)  # fmt: skip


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
    aimed = not all(arms.can(WeaponCan.TEMPLATE) or arms.can(WeaponCan.BLAST) for arms in act.weapons)
    if act.action.verb == "shoots" and aimed:
        act.ctx.fault(ability.rule, f"{act.action.target} is invisible, and cannot be shot at.")


@_INVISIBILITY.during(when.DECLARING)
def reappear(act: ActionContext, _: AbilityInstance) -> None:
    if act.action.verb not in ("moves", "maintains control", "passes"):
        _INVISIBILITY.end(act.ctx, act.fighter)


@_ASSAULT.does
def assault(act: ActionContext, target: Fighter) -> None:
    ctx, rule = act.ctx, _ASSAULT.rule
    mine, theirs = (ctx.number(vocabulary.WILLPOWER, rule, who.name, dice=2) for who in (act.fighter, target))
    if mine >= theirs:
        ctx.rules_state.ready -= {target.name}
        features.pin(ctx, target.name, rule)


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
    if (
        fighting
        and unused
        and common.may_be_near(ctx, nearby.bearer, attack.fighter, _ZEALOT.inches, ability.rule)
    ):
        attack.reroll = "ones"


@_ZEALOT.during(when.witnessed(when.HIT_ROLLED))
def spend_zeal(nearby: Observed[Attack], _: AbilityInstance) -> None:
    attack = nearby.of
    if attack.reroll == "ones" and attack.result and attack.result.replaced is False:
        _ZEAL_SPENT_ON_LINE.set(attack.ctx, nearby.bearer.name, to=attack.ctx.seq)
