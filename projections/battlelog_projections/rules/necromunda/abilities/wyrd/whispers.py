"""House Delaque's wyrd powers, the Psychoteric Whispers (pp. 319-320)."""

from battlelog_projections.kernel import AbilityInstance, Flag, TestResult
from battlelog_schemas.events import Declared
from ... import blasts, casualties, citations, core, hits, targeting, timings as when, vocabulary
from ...capabilities import Can
from ...declarations import Declarations
from ...fighters import Fighter, unarmed
from ...timings import ActionContext, Attack, Check, HookContext, Observed
from .. import common, conditions, hooks
from ..terrain import doors_and_loot, features
from . import casting, effects, powers, telepathy
from .casting import listed_power

declare = Declarations()

_LURED = Flag("round")
_BEWILDERED = Flag("activation")

_BARRAGE = listed_power(declare, "Existential Barrage")
_TRUTHS = listed_power(declare, "Terrible Truths")
_LURE = listed_power(declare, "Psychoteric Lure")
_GAZE = listed_power(declare, "Cyclopean Gaze")
_HOWL = listed_power(declare, "Craven Howl")
_UTTERANCE = listed_power(declare, "Unrememberable Utterance")
_LURE.checks = _GAZE.checks = telepathy.require_ready

_PSYCHOSIS = listed_power(declare, "Spatial Psychosis")
_UNSEEN = listed_power(declare, "Seen Unseen")
_UNSEEN.trace = hooks.declare_marker(declare, "friendless", _UNSEEN.rule).grants(
    Can.ATTACK_FRIENDS, Can.ACT_ALONE, Can.SHUN_FRIENDS
)
_GHOST = listed_power(declare, "Ghost and Shadow")
_DECEIT = listed_power(declare, "Deceitful Thoughts")
_EMBRACE = listed_power(declare, "Suicidal Embrace")
_CURSE = listed_power(declare, "Opprobrious Curse")

_CACOPHONY = listed_power(declare, "Cacophony of Silence")
_PENUMBRAL = listed_power(declare, "Penumbral Mirror")
_VOID = listed_power(declare, "A Perfect Void")
_SLUMBER = listed_power(declare, "Eternal Slumber")
_CLOAK = listed_power(declare, "Cloak of Whispers")
_CLOAK.ability.recorded_only("its casting is checked, but tactics cards are taken as given")
_BLIGHT = listed_power(declare, "Sight Blight")


def _succumbs(act: ActionContext, target: Fighter) -> bool:
    ctx = act.ctx
    choir = (casting.CHOIR, -powers.CHOIR_VOICES.get(ctx, act.fighter.name))
    return not core.check(ctx, target, "Int", ctx.default_rule, choir).passed


@_BARRAGE.does
def barrage(act: ActionContext, target: Fighter) -> None:
    ctx = act.ctx
    if _succumbs(act, target):
        casualties.break_and_run(ctx, target, ctx.state.models[act.fighter.name].position)
        others = [name for name in core.enemies(ctx, act.fighter) if name != target.name]
        hooks.unnerve(ctx, target, hooks.around(ctx, target.name, 5, _BARRAGE.rule, others))


@_TRUTHS.does
def tell_truths(act: ActionContext, target: Fighter) -> None:
    if _succumbs(act, target):
        conditions.madden(act.ctx, target, _TRUTHS.rule)


@_LURE.does
def lure(act: ActionContext, target: Fighter) -> None:
    _LURED.mark(act.ctx, target.name)
    hooks.set_marker(act.ctx, target.name, hooks.ALOOF)


@_LURE.ability.at(when.witnessed(when.ACTIVATED))
def come_first(nearby: Observed[HookContext], ability: AbilityInstance) -> None:
    ctx, who = nearby.of.ctx, nearby.of.fighter
    _LURED.set(ctx, who.name, to=False)
    for name in core.friends(ctx, who):
        if _LURED.get(ctx, name) and name in ctx.rules_state.ready and ctx.rules_state.ordered:
            _LURED.set(ctx, name, to=False)
            ctx.fault(ability.rule, f"{name} had been lured, and had to activate before {who.name}.")


@_GAZE.does
def gaze(act: ActionContext, target: Fighter) -> None:
    casualties.lose_ready(act.ctx, target.name, _GAZE.rule)


@_HOWL.during(when.witnessed(when.CHECKING))
def howl(nearby: Observed[Check], ability: AbilityInstance) -> None:
    check = nearby.of
    if check.rule == citations.RALLY and effects.affects_enemy(_HOWL, nearby.bearer, check):
        if check.ctx.optional_roll(check.purpose, check.fighter.name, advisable=False):
            check.ctx.fault(ability.rule, f"{check.fighter.name} was too near {nearby.bearer.name} to Rally.")
        else:
            check.result = TestResult(False, 0)


@_UTTERANCE.during(when.witnessed(when.DECLARING))
def bewilder(nearby: Observed[ActionContext], _: AbilityInstance) -> None:
    act = nearby.of
    if not act.interrupts and not common.taken(act) and effects.affects_enemy(_UTTERANCE, nearby.bearer, act):
        _BEWILDERED.mark(nearby.of.ctx, act.fighter.name)
    if act.cost != "free" and _BEWILDERED.get(nearby.of.ctx, act.fighter.name):
        act.cost = "double"


def _require_active(act: ActionContext, target: Fighter) -> None:
    if not common.is_active(act.ctx, target):
        act.ctx.fault(_PSYCHOSIS.rule, f"{target.name} was not Standing and Active.")


_PSYCHOSIS.checks = _require_active
_PSYCHOSIS.does(lambda act, target: common.pin(act.ctx, target.name, _PSYCHOSIS.rule))
_mislead = telepathy.compels(_DECEIT, "moves")


@_DECEIT.does
def deceive(act: ActionContext, target: Fighter) -> None:
    if _succumbs(act, target):
        _mislead(act.ctx, target)


@_EMBRACE.does
def embrace(act: ActionContext, target: Fighter) -> None:
    if _succumbs(act, target):
        blades = {weapon.name: weapon for weapon in target.all_weapons() if common.is_blade(weapon)}
        blades = blades or {"fists": unarmed(act.ruleset.abilities)}
        weapon = blades[act.ctx.choose("the weapon drawn at random", list(blades))]
        attack = Attack(act.ctx, target, weapon, target.name, melee=True, hazard=True)
        hits.resolve(act.ctx, hits.hits_on(attack, target.name))


@_CURSE.does
def curse(act: ActionContext, target: Fighter) -> None:
    if not core.check(act.ctx, target, "T", _CURSE.rule).passed:
        casualties.flesh_wound(act.ctx, target, _CURSE.rule)


def _is_near(power: powers.Power, psyker: Fighter, trigger: HookContext) -> bool:
    """Whether an attacking enemy is in range, by the distance on its line if the psyker is its target."""
    ctx, marker = trigger.ctx, trigger.ctx.marker
    if isinstance(marker, Declared) and marker.target == psyker.name and marker.distance is not None:
        reach = power.inches + powers.CHOIR_VOICES.get(ctx, psyker.name)
        return trigger.fighter.side != psyker.side and marker.distance <= reach
    return effects.affects_enemy(power, psyker, trigger)


@_CACOPHONY.during(when.witnessed(when.TO_HIT))
def deafen(nearby: Observed[Attack], _: AbilityInstance) -> None:
    attack = nearby.of
    if not attack.melee and _is_near(_CACOPHONY, nearby.bearer, attack):
        attack.reroll = "either" if attack.reroll else "passed"
        attack.must_reroll = True


@_CACOPHONY.during(when.witnessed(when.HIT_ROLLED))
def insist(nearby: Observed[Attack], ability: AbilityInstance) -> None:
    attack, rolled = nearby.of, nearby.of.result
    if attack.must_reroll and rolled and rolled.faces and rolled.passed and rolled.replaced is None:
        attack.ctx.fault(ability.rule, f"{attack.fighter.name}'s hit had to be rolled again.")


@_PENUMBRAL.does
def mirror(act: ActionContext, target: Fighter) -> None:
    ctx, fact = act.ctx, act.action.fact(blasts.CATCHING)
    for name in fact.names[:1] if fact else ():
        friend = core.fighter(ctx, name)
        is_friend = friend.side == act.fighter.side
        if not is_friend or not common.may_be_near(ctx, act.fighter, friend, 5, _PENUMBRAL.rule):
            ctx.fault(_PENUMBRAL.rule, f'{name} was not a friend within 5".')
        doors_and_loot.reappear(ctx, name, _PENUMBRAL.rule)
        if not common.may_be_near(ctx, target, friend, 5, _PENUMBRAL.rule):
            ctx.fault(_PENUMBRAL.rule, f'{name} was put more than 5" from {target.name}.')
        if ctx.choose("Engaged by the move", (False, True)):
            casualties.engage(ctx, name, target.name, _PENUMBRAL.rule)


@_VOID.during(when.ATTACKED)
def hide_in_the_void(attack: Attack, ability: AbilityInstance) -> None:
    psyker = core.fighter(attack.ctx, attack.target)
    if not attack.melee and attack.cover < 2 and _is_near(_VOID, psyker, attack):
        attack.modifiers.append((ability.name, attack.cover - 2))


@_SLUMBER.does
def slumber(act: ActionContext, _: Fighter) -> None:
    ctx = act.ctx
    down = [n for n in core.enemies(ctx, act.fighter) if ctx.status(n) == vocabulary.SERIOUSLY_INJURED]
    for name in effects.nearby(act, _SLUMBER, down):
        features.take_out(ctx, core.fighter(ctx, name), _SLUMBER.rule)


@_BLIGHT.during(when.witnessed(when.BEGINNING))
def blight(nearby: Observed[ActionContext], ability: AbilityInstance) -> None:
    act, ctx = nearby.of, nearby.of.ctx
    if act.action.verb not in ("shoots", "charges") or core.can(ctx, act.fighter, Can.IGNORE_DARKNESS):
        return
    sight = 12 if core.can(ctx, act.fighter, Can.SEE_IN_THE_DARK) else 3
    gap = targeting.distance_to_target(act, ability.rule) or 0
    if gap > sight and _is_near(_BLIGHT, nearby.bearer, act):
        ctx.fault(ability.rule, f'{act.fighter.name} could see only {sight}".')
