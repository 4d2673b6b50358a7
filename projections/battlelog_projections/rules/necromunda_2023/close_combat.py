"""Charges, Retreats and Reaction attacks."""

from collections.abc import Sequence

from battlelog_projections.kernel import AbilityInstance, Flag, Note
from battlelog_projections.replay import state_paths
from ..necromunda import close_combat, core, melee, timings as when, vocabulary
from ..necromunda.abilities import common
from ..necromunda.abilities.vehicles import mounted
from ..necromunda.capabilities import WeaponCan
from ..necromunda.timings import ActionContext, Attack, Fight, Hit
from .declarations import Declarations

declare = Declarations()

_WAS_PINNED = Note[tuple[bool, ...]]("activation", (False,))
"""Whether a fighter was Pinned when the charge began: both answers, if that is in doubt."""
_CHARGED_BLIND = Flag("activation")
_RAN_FROM = Note[tuple[str, ...]]("activation", ())

UNSEEN = declare.fact("unseen", "flag", "out of sight", "no line of sight")
declare.offer("charges", UNSEEN)

_PINNED = declare.core_rule("Charged While Pinned", "Close Combat")
_UNSEEN = declare.core_rule("Charging the Unseen", "Close Combat").needs(f"{UNSEEN}, or positions")
_UNSEEN.written('`Vex charges Holt at 5", unseen`')
_RETREAT = declare.core_rule("Retreat", "Fighter Actions")
_RETREAT.written("`Vex retreats: initiative 4, initiative Holt 2, retreat 3`. Holt need not roll")
_RUNNING = declare.core_rule("Running From Combat", "Fighter Actions")
_RUNNING.written(
    "`Vex runs for cover: initiative 4, initiative Holt 5, run 3+4`, and Holt `reacts against` her"
)
_SIDEARM = declare.amend("trait", "Sidearm").written(
    "In close combat, Rapid Fire may score its hits or only one"
)
_MOUNTED = declare.amend("condition", "Mounted", mounted.ride_into_the_blow)


@_PINNED.at(when.DECLARING)
def note_the_pinned(act: ActionContext, _: AbilityInstance) -> None:
    ctx = act.ctx
    for name in core.enemies(ctx, act.fighter) if act.action.verb == "charges" else ():
        pinned = ctx.state.models[name].status == vocabulary.PINNED
        if ctx.in_doubt(state_paths.status(name)):
            _WAS_PINNED.set(ctx, name, to=(pinned, not pinned))
        elif pinned:
            _WAS_PINNED.set(ctx, name, to=(True,))


@_PINNED.at(when.FIGHTING)
def count_as_turning(fight: Fight, ability: AbilityInstance) -> None:
    ctx, turning = fight.ctx, (melee.TURNING, -1)
    if fight.reaction and turning not in fight.modifiers:
        options = _WAS_PINNED.get(ctx, fight.fighter.name)
        if ctx.unknown(ability.rule, "the log does not show who was Pinned", options, presume=True):
            fight.modifiers.append(turning)


@_UNSEEN.at(when.DECLARING)
def look_before_charging(act: ActionContext, _: AbilityInstance) -> None:
    ctx, name, target = act.ctx, act.fighter.name, act.action.target or ""
    if act.action.verb == "charges" and (ctx.fact(UNSEEN) or not common.in_sight(ctx, name, target)):
        _CHARGED_BLIND.mark(ctx, name)


@_UNSEEN.at(when.FIGHTING)
def swing_blindly(fight: Fight, _: AbilityInstance) -> None:
    if fight.charging and _CHARGED_BLIND.get(fight.ctx, fight.fighter.name):
        fight.modifiers.append((UNSEEN, -1))


def _offer_parting_blows(act: ActionContext, opponents: Sequence[str]) -> None:
    willing = (name for name in opponents if act.ctx.optional_roll(vocabulary.INITIATIVE, name))
    close_combat.test_for_parting_blows(act, willing)


@declare.override(close_combat.resolve_retreat)
def resolve_retreat(act: ActionContext, opponents: Sequence[str]) -> None:
    close_combat.break_away(act, opponents)
    _offer_parting_blows(act, opponents)


@_RUNNING.at(when.BEGINNING)
def note_the_opponents(act: ActionContext, _: AbilityInstance) -> None:
    piece = act.ctx.state.models[act.fighter.name]
    if vocabulary.BROKEN in piece.conditions and act.action.verb in common.MOVING_VERBS:
        _RAN_FROM.set(act.ctx, act.fighter.name, to=piece.contacts)


@_RUNNING.at(when.ACTED)
def strike_at_the_runner(act: ActionContext, _: AbilityInstance) -> None:
    ctx, name = act.ctx, act.fighter.name
    if opponents := _RAN_FROM.get(ctx, name):
        _RAN_FROM.clear(ctx, name)
        if not ctx.state.models[name].contacts:
            _offer_parting_blows(act, opponents)


@_SIDEARM.at(when.ARMING)
def perhaps_one_hit(attack: Attack, _: AbilityInstance) -> None:
    """The rules do not say whether Rapid Fire works in close combat."""
    rapid = attack.melee and attack.weapon.can(WeaponCan.EXTRA_HITS)
    if rapid and attack.ctx.choose("no Rapid Fire in close combat", (False, True)):
        attack.weapon = attack.weapon.changed(remove=("Rapid Fire",))


@_MOUNTED.at(when.AFTER_ATTACKED)
def unseat_by_reaction(hit: Hit, ability: AbilityInstance) -> None:
    """The rules imply that a reaction to a Ride By can knock the rider down, without demanding the test."""
    ctx, name = hit.ctx, hit.target.name
    riding_by = hit.attack.reaction and mounted.RIDE_BY_SPEED.get(ctx, name, hit.attacker.name)
    if riding_by and common.is_active(ctx, hit.target) and ctx.optional_roll(vocabulary.INITIATIVE, name):
        mounted.test_balance(hit, ability)
