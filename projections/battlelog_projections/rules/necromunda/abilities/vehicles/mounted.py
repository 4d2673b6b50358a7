"""The Mounted condition (p. 23), and the Lance trait (p. 46)."""

import math

from battlelog_projections.kernel import AbilityInstance, Flag, Note, Rule
from ... import core, timings as when, vocabulary
from ...capabilities import Can, WeaponCan
from ...declarations import Declarations
from ...state import Context
from ...timings import ActionContext, Check, Fight, Hit, HookContext, Observed, StatLookup
from .. import common, hooks
from ..terrain import features

declare = Declarations()

_MOVE_UNMEASURED = Flag("game")
_TENTHS_MOVED = Note("game", 0)
_UNSEATED = Flag("game")
RIDE_BY_SPEED = Note("activation", 0)

RIDE_BY = declare.fact("ride by", "number")
_KNOCKS = ((3, 0, 1), (5, -1, 1), (7, -2, 2))

MOUNTED = declare.cited("condition", "Mounted", 23).grants(Can.RIDE, Can.PASS_CLOSE)
MOUNTED.written(
    "Comes with a mount, or `skills: Mounted`. After a ranged hit, `initiative Holt 2`; a failure adds a"
    " `wound` and pins, and `stands up` then rolls `initiative`. A Ride By is `Vex fights Holt with axe,"
    " ride by 6`, with the inches moved so far, on the line after her `moves`"
)
MOUNTED.at(when.CHECKING)(hooks.retreat_quickly)
MOUNTED.at(when.PINNING)(hooks.stay_up)
declare.special_rule("Mounted", 23).brings(MOUNTED).written("The condition, as a roster lists it")
_DIRTBIKE = declare.gear("waster's dirtbike", 105).brings(MOUNTED).written('Mounted, with Movement 8"')
_HELAMITE = declare.gear("dustback helamite", None).brings(MOUNTED).grants(Can.LEAP, amount=2)
_HELAMITE.written('Mounted, with Movement 8" and Mighty Leap')
_RIDGE_WALKER = declare.gear("ridge walker", None).brings(MOUNTED)
_RIDGE_WALKER.written('Mounted, with Movement 9" and +1 to Initiative checks')


@_DIRTBIKE.at(when.STAT_LOOKUP)
@_HELAMITE.at(when.STAT_LOOKUP)
@_RIDGE_WALKER.at(when.STAT_LOOKUP)
def ride(reading: StatLookup, ability: AbilityInstance) -> None:
    if reading.key == "M":
        reading.base = 9 if ability.definition is _RIDGE_WALKER else 8


@_RIDGE_WALKER.at(when.CHECKING)
def improve_initiative(check: Check, ability: AbilityInstance) -> None:
    if check.key == "I":
        check.modifiers.append((ability.name, 1))


@MOUNTED.at(when.ACTIVATED)
def set_out(trigger: HookContext, _: AbilityInstance) -> None:
    _TENTHS_MOVED.clear(trigger.ctx, trigger.fighter.name)
    _MOVE_UNMEASURED.clear(trigger.ctx, trigger.fighter.name)


@MOUNTED.at(when.DECLARING)
def count_the_inches(act: ActionContext, _: AbilityInstance) -> None:
    name, gone = act.fighter.name, act.action.distance
    if act.action.verb not in common.MOVING_VERBS:
        return
    if gone is None or act.action.verb == "charges":
        _MOVE_UNMEASURED.mark(act.ctx, name)
    else:
        _TENTHS_MOVED.add(act.ctx, name, by=round(gone * 10))


@MOUNTED.at(when.AFTER_ATTACKED)
def knock_down(hit: Hit, ability: AbilityInstance) -> None:
    ctx, who, attack = hit.ctx, hit.target, hit.attack
    shot = not attack.melee and not attack.hazard
    if shot and not attack.weapon.can(WeaponCan.NO_PINNING) and common.is_active(ctx, who):
        test_balance(hit, ability)


def test_balance(hit: Hit, ability: AbilityInstance) -> None:
    """Throws a rider who fails an Initiative check after a hit."""
    ctx, who = hit.ctx, hit.target
    jolt = ("Blast or Knockback", -hooks.has_trait(hit, "Blast", "Knockback"))
    if not core.check(ctx, who, "I", ability.rule, jolt).passed:
        common.pin(ctx, who.name, ability.rule)
        _UNSEATED.mark(ctx, who.name)
        features.strike(ctx, who, "knocked down", _knock(ctx, who.name, ability.rule))


def _knock(ctx: Context, name: str, rule: Rule) -> tuple[int, int, int]:
    inches = math.ceil(_TENTHS_MOVED.get(ctx, name) / 10)
    row = (inches > 5) + (inches > 9)
    if ctx.state.detail != "every roll" or not ctx.state.round:
        options = (*_KNOCKS[row:], *_KNOCKS[:row])
        return ctx.unknown(rule, "the log may not show the last move", options, presume=True)
    # A charge's path is the player's own, and at least as long as the log shows.
    if _MOVE_UNMEASURED.get(ctx, name):
        return ctx.choose("how fast the rider was going", _KNOCKS[row:])
    return _KNOCKS[row]


@MOUNTED.at(when.BEGINNING)
def remount(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, who = act.ctx, act.fighter
    if act.action.verb == "stands up" and _UNSEATED.get(ctx, who.name):
        act.stopped = not core.check(ctx, who, "I", ability.rule).passed
        _UNSEATED.set(ctx, who.name, to=act.stopped)


@MOUNTED.at(when.FIGHTING)
def keep_a_hand_on_the_reins(fight: Fight, ability: AbilityInstance) -> None:
    if len(fight.weapons) > 1:
        fight.ctx.fault(ability.rule, f"{fight.fighter.name} is Mounted, and fights with one weapon at most.")


@MOUNTED.at(when.INTERRUPTING)
def ride_by(act: ActionContext, ability: AbilityInstance) -> None:
    ctx, name, activation = act.ctx, act.fighter.name, act.ctx.rules_state.activation
    if act.action.verb != "fights" or not act.action.fact(RIDE_BY):
        return
    moves = activation.taken.count("moves") if activation and activation.fighter == name else 0
    unused = moves and common.USED_THIS_ACTIVATION.use(ctx, ability.name, RIDE_BY, str(moves))
    if not unused and ctx.state.detail == "every roll":
        ctx.fault(ability.rule, "A Ride By is one attack in a move, on the line after it.")
    common.make_free(act)
    act.statuses, act.touching, act.single_attack = (vocabulary.ACTIVE,), True, True
    speed = math.ceil(features.inches(ctx, RIDE_BY))
    RIDE_BY_SPEED.set(ctx, name, act.action.target or "", to=speed)


@declare.when_declared(RIDE_BY)
def require_a_mount(act: ActionContext) -> None:
    if not core.can(act.ctx, act.fighter, Can.RIDE):
        act.ctx.fault(MOUNTED.rule, f"{act.fighter.name} is not Mounted.")


@MOUNTED.at(when.witnessed(when.DECLARING))
def answer_a_ride_by(nearby: Observed[ActionContext], _: AbilityInstance) -> None:
    act = nearby.of
    answers = act.action.verb == common.REACTS and act.action.target == nearby.bearer.name
    if answers and RIDE_BY_SPEED.get(act.ctx, nearby.bearer.name, act.fighter.name):
        act.touching = act.single_attack = True


@MOUNTED.at(when.STRUCK)
def ride_into_the_blow(hit: Hit, _: AbilityInstance) -> None:
    speed = RIDE_BY_SPEED.get(hit.ctx, hit.target.name, hit.attacker.name)
    if hit.attack.reaction and speed and hit.strength is not None:
        hit.strength = speed


@declare.trait("Lance", 46).written("+1 Strength for a Mounted fighter's charge or `ride by`").at(when.HIT)
def lance(hit: Hit, _: AbilityInstance) -> None:
    at_speed = hit.attack.charging or hit.ctx.fact(RIDE_BY)
    if at_speed and hit.strength is not None and core.can(hit.ctx, hit.attacker, Can.RIDE):
        hit.strength += 1
