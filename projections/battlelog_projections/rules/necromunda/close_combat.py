"""The actions that start, carry on and end a close combat (pp. 30-31 and 42)."""

import math
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from battlelog_projections.kernel import Flag, Procedure, Rule, TargetNumber, geometry
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import Point
from battlelog_schemas.vocabulary import D3, Verb
from . import board, casualties, citations, core, melee, targeting, timings as when, vocabulary
from .capabilities import Can, WeaponCan
from .declarations import Declarations
from .fighters import WieldedWeapon
from .general_actions import allowance, travel
from .state import Context, Melee
from .timings import ActionContext, Movement

declare = Declarations()

CHARGE_INTERRUPTED = Flag("round")
_DARED = Flag("activation")
"""A charger has passed, on the charge's line, the check that its Fight on a later line needs."""

CHARGE, RETREAT = declare.roll("charge", D3), declare.roll("retreat")
INTERRUPTED = declare.fact("interrupted")
ALSO_ENGAGING = declare.fact("also engaging", "models")
_ENGAGED = (vocabulary.ENGAGED,)
_MOVEMENT = Verb(distance="direct")
BLOWS = Verb(target="required", weapon="with", distance="at", facts=melee.FACTS, role="attack")
_IN_COMBAT = ("charges", "fights", "reacts against")


def reach(in_hand: list[WieldedWeapon]) -> int:
    return max(
        (weapon.number("range_long") or 0 for weapon in in_hand if weapon.can(WeaponCan.REACH)), default=0
    )


def in_contact(ctx: Context, one: str, other: str) -> bool:
    """Whether two fighters are Engaged with each other. Statuses decide if contacts are unknown."""
    if {ctx.status(one), ctx.status(other)} != {vocabulary.ENGAGED}:
        return False
    mine, theirs = ctx.state.models[one].contacts, ctx.state.models[other].contacts
    unsure = ctx.in_doubt(state_paths.status(one)) or ctx.in_doubt(state_paths.status(other))
    return other in mine or not mine or not theirs or unsure


def _check_enemy(act: ActionContext) -> str:
    ctx, target = act.ctx, core.fighter(act.ctx, act.action.target)
    any_side = act.any_side or core.can(ctx, act.fighter, Can.ATTACK_FRIENDS)
    if target.side == act.fighter.side and not any_side:
        ctx.fault(citations.CLOSE_COMBAT, f"{target.name} is not an enemy of {act.fighter.name}.")
    return target.name


def _fight(act: ActionContext, *, charging: bool = False, at_reach: bool = False) -> None:
    dared = charging and _DARED.get(act.ctx, act.fighter.name)
    if dared or not targeting.is_prevented(act, "fights"):
        open_reactions(act, melee.strike(act, charging=charging, at_reach=at_reach))


def open_reactions(act: ActionContext, misses: dict[str, int]) -> None:
    ctx, name, target = act.ctx, act.fighter.name, act.action.target
    may_react = dict.fromkeys([*ctx.state.models[name].contacts, *([target] if target else [])])
    behind = target if act.action.fact(vocabulary.FROM_BEHIND) else None
    ctx.rules_state.melee = Melee(name, tuple(may_react), True, behind, misses)


def _pick_for_charge(act: ActionContext) -> None:
    """A charge that is `interrupted` keeps its free Fight for a later line."""
    melee.pick_weapons(act)
    if act.action.fact(INTERRUPTED):
        CHARGE_INTERRUPTED.mark(act.ctx, act.fighter.name)


_CHARGING = replace(BLOWS, continued_by=("fights", INTERRUPTED), others=(("", ALSO_ENGAGING),))


@declare.action("charges", _CHARGING, citations.CHARGE, "double", prepare=_pick_for_charge)
def charge(act: ActionContext) -> None:
    ctx, name, target = act.ctx, act.fighter.name, _check_enemy(act)
    gap = targeting.distance_to_target(act, citations.CHARGE)
    movement = allowance(ctx, act.fighter, "charges")
    movement.inches -= act.extra_inches
    made_contact, covered = _close_in(act, movement, gap)
    in_reach = gap is not None and gap - covered <= reach(act.weapons)
    ctx.move(name, covered, citations.CHARGE, lambda: _end_of_charge(act, covered, made_contact))
    if not made_contact:
        if in_reach and reach(act.weapons) and ctx.choose("strike from out of contact", (True, False)):
            _fight(act, charging=True, at_reach=True)
        else:
            ctx.missed = True
    elif ctx.status(target) != vocabulary.SERIOUSLY_INJURED:
        _engage_and_fight(act, [target, *_also_engaged(act)])
    elif act.action.fact(ALSO_ENGAGING) and (others := _also_engaged(act)):
        # The Seriously Injured are never Engaged, so the fight is with the others.
        _engage_and_fight(replace(act, action=replace(act.action, target=others[0])), others)
    else:
        ctx.rules_state.melee = Melee(name, ())
        if ctx.choose("coup de grace as part of the charge", (False, True)):
            _finish_off(act, target)


def _engage_and_fight(act: ActionContext, enemies: list[str]) -> None:
    for enemy in enemies:
        casualties.engage(act.ctx, act.fighter.name, enemy, citations.CHARGE)
    if not act.action.fact(INTERRUPTED):
        _fight(act, charging=True)
    elif act.ctx.dice_left(vocabulary.WILLPOWER) and not targeting.is_prevented(act, "fights"):
        _DARED.mark(act.ctx, act.fighter.name)


def _also_engaged(act: ActionContext) -> list[str]:
    """The other enemies that a charger Engages, as named in the log."""
    ctx = act.ctx
    able = core.not_seriously_injured(ctx, core.enemies(ctx, act.fighter))
    if fact := act.action.fact(ALSO_ENGAGING):
        return [name for name in fact.names if name in able]
    named = [name for name in ctx.named_in_log() if name in able and name != act.action.target]
    return [name for name in named if ctx.choose(f"{name} is Engaged too", (False, True))]


def _close_in_without_die(
    ctx: Context, name: str, movement: Movement, gap: float | None
) -> tuple[bool, float]:
    """The die is part of the move, so a log that leaves moves out may lack it."""
    rule, why = citations.CHARGE, "its die was not logged"
    ctx.unchecked(rule, why)
    inches = movement.inches + sum(by for _, by in ctx.effect_modifiers(CHARGE, name))
    furthest = inches + len(ctx.ruleset.die(ctx.state, movement.die or CHARGE).faces)
    if gap is not None and gap > furthest:
        too_far = f'{name} could charge at most {furthest:g}", and had {gap:g}" to cover.'
        ctx.explain_roll_count(vocabulary.HIT, rule, lambda: too_far)
        return False, furthest
    sure = gap is not None and gap <= inches + 1
    return sure or ctx.unknown(rule, why, (True, False)), furthest


def _close_in(act: ActionContext, movement: Movement, gap: float | None) -> tuple[bool, float]:
    """Whether the charge makes base contact, and how far it could go."""
    ctx, name = act.ctx, act.fighter.name
    die = movement.die or CHARGE
    if movement.rolls and ctx.state.detail != "every roll" and ctx.dice_left(die) == 0:
        return _close_in_without_die(ctx, name, movement, gap)
    if gap is None:
        extra = ctx.number(die, citations.CHARGE, name) if movement.rolls else 0
        made_contact = ctx.unknown(citations.CHARGE, citations.NEEDS_DISTANCE, (True, False))
        return made_contact, movement.inches + extra
    if not movement.rolls:
        return gap <= movement.inches, movement.inches
    label = f'{gap:g}" to cover, {", ".join(movement.notes)}'
    shortfall = max(math.ceil(gap - movement.inches), 1)
    needed = TargetNumber(shortfall, label, words=("reaching the target", "falling short"))
    rolled = ctx.test(die, citations.CHARGE, needed, name, reroll=movement.reroll)
    covered = movement.inches + rolled.natural + sum(by for _, by in ctx.effect_modifiers(CHARGE, name))
    return rolled.passed, covered


def _end_of_charge(act: ActionContext, inches: float, made_contact: bool) -> Point:
    """Where a charger stops: in base contact, or an inch short."""
    start = act.ctx.state.models[act.fighter.name].position or (0.0, 0.0)
    end = act.ctx.state.models[act.action.target or ""].position or start
    wanted = geometry.distance(start, end) - board.BASE - (0 if made_contact else 1)
    return geometry.rounded(geometry.ahead(start, geometry.bearing(start, end), max(min(wanted, inches), 0)))


def _pick_for_fight(act: ActionContext) -> None:
    melee.pick_weapons(act)
    if CHARGE_INTERRUPTED.get(act.ctx, act.fighter.name):
        act.cost = "free"
    if reach(act.weapons):
        act.statuses = vocabulary.STANDING


def _within_reach(act: ActionContext, inches: int, rule: Rule) -> None:
    ctx, name, target = act.ctx, act.fighter.name, act.action.target
    gap = targeting.distance_to_target(act, rule)
    if not inches:
        ctx.fault(rule, f"{name} is not Engaged with {target}.", doubt=state_paths.status(name))
    elif gap is None:
        ctx.unchecked(rule, citations.NEEDS_DISTANCE)
    elif gap > inches:
        ctx.fault(rule, f'{target} was {gap:g}" away, beyond {name}\'s reach of {inches}".')


@declare.action(
    "fights",
    replace(BLOWS, follows=_IN_COMBAT),
    citations.CLOSE_COMBAT,
    "basic",
    _ENGAGED,
    also=("attacks", "strikes", "swings at", "stabs", "punches"),
    prepare=_pick_for_fight,
)
def fight(act: ActionContext) -> None:
    ctx, name, target = act.ctx, act.fighter.name, _check_enemy(act)
    touching = in_contact(ctx, name, target)
    if not touching and not act.touching:
        _within_reach(act, reach(act.weapons), citations.CLOSE_COMBAT)
        # With nothing to reach with, the table was playing them as Engaged.
        touching = not reach(act.weapons) and ctx.status(target) in (*vocabulary.STANDING, vocabulary.PINNED)
    if touching:
        casualties.engage(ctx, name, target, citations.CLOSE_COMBAT)
    charging = bool(CHARGE_INTERRUPTED.get(ctx, name))
    if charging:
        CHARGE_INTERRUPTED.set(ctx, name, to=False)
    _fight(act, charging=charging, at_reach=not touching and bool(reach(act.weapons)))


@Procedure
def sidearms_react_from_afar(ctx: Context) -> bool:
    """Whether a Sidearm may answer a Versatile attack from out of contact (p. 49)."""
    return True


def _pick_for_reaction(act: ActionContext) -> None:
    act.interrupts = True
    melee.pick_weapons(act)


@declare.action(
    "reacts against", replace(BLOWS, follows=(*_IN_COMBAT, "retreats")), citations.REACTION, "free",
    vocabulary.STANDING,
    also=(
        "reacts to", "reacts", "fights back", "strikes back", "hits back", "attacks back", "swings back",
        "retaliates", "counter-attacks", "reaction", "reaction attacks",
    ),
    prepare=_pick_for_reaction, when_broken=True,
)  # fmt: skip
def react(act: ActionContext) -> None:
    ctx, name, attacker = act.ctx, act.fighter.name, _check_enemy(act)
    last = ctx.rules_state.melee
    if not ctx.rules_state.after_gap and not (last and last.attacker == attacker and name in last.may_react):
        ctx.fault(citations.REACTION, f"{name} had no reaction to make: it follows {attacker}'s fight, once.")
    touching = in_contact(ctx, name, attacker) or bool(last and last.parting) or act.touching
    sidearm = next((weapon for weapon in act.weapons if weapon.shoots), None)
    if not touching and sidearm and not reach(act.weapons) and sidearms_react_from_afar(ctx):
        act.weapons, act.single_attack = [sidearm], True
    elif not touching:
        _within_reach(act, reach(act.weapons), citations.REACTION)
    melee.strike(act, reaction=True, at_reach=not touching)
    if last:
        still_to_react = tuple(other for other in last.may_react if other != name)
        ctx.rules_state.melee = replace(last, may_react=still_to_react)


def free_after_a_fight(act: ActionContext) -> None:
    last = act.ctx.rules_state.melee
    if last and last.attacker == act.fighter.name and last.may_finish:
        act.cost, act.interrupts = "free", True
        act.ctx.rules_state.melee = replace(last, may_finish=False)


FINISHING = Verb(target="required", distance="at", role="finish")


@declare.action(
    "finishes",
    replace(FINISHING, follows=_IN_COMBAT),
    citations.COUP_DE_GRACE,
    "simple",
    also=("finishes off", "coup de grace", "coups de grace", "coup de grâce", "coups", "CdG", "executes"),
    prepare=free_after_a_fight,
)
def finish(act: ActionContext) -> None:
    ctx, target = act.ctx, _check_enemy(act)
    if (status := ctx.status(target)) != vocabulary.SERIOUSLY_INJURED:
        ctx.fault(citations.COUP_DE_GRACE, f"{target} is {status}, not Seriously Injured.")
    gap = targeting.distance_to_target(act, citations.COUP_DE_GRACE)
    if gap is not None and gap > 1 + geometry.TOLERANCE:
        ctx.fault(citations.COUP_DE_GRACE, f'{target} was {gap:.1f}" away, not within 1".')
    elif gap is None and not act.interrupts:
        ctx.unchecked(citations.COUP_DE_GRACE, citations.NEEDS_POSITIONS)
    _finish_off(act, target)


def _finish_off(act: ActionContext, target: str) -> None:
    ctx = act.ctx
    if targeting.is_prevented(act, "finishes"):
        return
    if core.can(ctx, core.fighter(ctx, target), Can.SURVIVE_COUP):
        ctx.fault(citations.COUP_DE_GRACE, f"{target} is immune to a coup de grace.")
    casualties.set_status(ctx, target, vocabulary.OUT_OF_ACTION, citations.COUP_DE_GRACE)
    casualties.nerve_checks(ctx, core.fighter(ctx, target))
    core.fire(ctx, act.fighter, when.GAVE_COUP_DE_GRACE, when.HookContext(ctx, act.fighter))


@declare.action("consolidates", _MOVEMENT, citations.CONSOLIDATE, "free", prepare=free_after_a_fight)
def consolidate(act: ActionContext) -> None:
    if not act.interrupts:
        message = "A fighter consolidates straight after a fight, in place of a coup de grace."
        act.ctx.fault(citations.CONSOLIDATE, message)
    movement = allowance(act.ctx, act.fighter, "consolidates", 2)
    movement.notes[0] = "a consolidation"
    travel(act, movement, citations.CONSOLIDATE)


@declare.action(
    "retreats",
    _MOVEMENT,
    citations.RETREAT,
    "basic",
    _ENGAGED,
    also=("falls back", "disengages", "breaks off"),
)
def retreat(act: ActionContext) -> None:
    ctx, who = act.ctx, act.fighter
    contacts = ctx.state.models[who.name].contacts
    resolve_retreat(act, contacts or ctx.who_rolls(vocabulary.INITIATIVE, core.enemies(ctx, who)))


@Procedure
def resolve_retreat(act: ActionContext, opponents: Sequence[str]) -> None:
    """The book puts reaction attacks first, but a log has them on later lines."""
    test_for_parting_blows(act, opponents)
    break_away(act, opponents)


def test_for_parting_blows(act: ActionContext, opponents: Iterable[str]) -> None:
    """Lets each opponent who passes an Initiative check react against a fighter who is leaving."""
    ctx, rule = act.ctx, citations.RETREAT
    quick = [name for name in opponents if core.check(ctx, core.fighter(ctx, name), "I", rule).passed]
    ctx.rules_state.melee = Melee(act.fighter.name, tuple(quick), may_finish=False, parting=True)


def break_away(act: ActionContext, opponents: Sequence[str]) -> None:
    ctx, who, rule = act.ctx, act.fighter, citations.RETREAT
    if core.check(ctx, who, "I", rule).passed:
        inches = ctx.number(RETREAT, rule, who.name)
        casualties.set_status(ctx, who.name, vocabulary.ACTIVE, rule)
        threat = ctx.state.models[opponents[0]].position if opponents else None
        if act.action.distance is not None and act.action.distance > inches:
            ctx.fault(rule, f'{who.name} retreated {act.action.distance:g}", having rolled {inches}.')
        ctx.move(who.name, inches, rule, lambda: board.away(ctx.state, who.name, threat, inches))
