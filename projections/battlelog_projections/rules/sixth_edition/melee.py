"""Attacks in close combat. A line of the log is one unit's attacks at one Initiative step."""

from collections.abc import Iterator, Sequence

from battlelog_projections.kernel import CannotFollow, Reroll
from battlelog_schemas.events import Declared
from battlelog_schemas.forces import WeaponProfile
from battlelog_schemas.vocabulary import Verb
from . import charts, citations, damage, dice, locks, morale, notes, targeting, vocabulary
from .actions import COMBAT, Declarations, count_of
from .capabilities import Can
from .hits import STRUCK, Hit, channelled, checkpoint, hits_scored, to_hit
from .melee_attacks import FIRST, MeleeAttacks, may_strike, step_name
from .models import Model
from .movement import enemy_target
from .participants import Candidates, Participant, line_up, unused
from .state import Context
from .units import Unit, stat
from .vocabulary import HIT
from .weapons import Weapon, WeaponType, read_weapon

declare = Declarations()

ATTACKERS = declare.fact("attackers", "number")
DRILL, SPLITTING = declare.fact("combat drill"), declare.fact("splitting")
SWEEP = declare.roll("sweep")
_FACTS = (ATTACKERS, DRILL, SPLITTING, targeting.PREFERRED, *vocabulary.FACINGS)
_UNNAMED = "Earlier casualties that the log did not name"
_SMASH = WeaponProfile("", {"strength": "S", "ap": 2}, ("Combat", "Poison (4+)"))


def fallen_at(unit: Unit, step: int) -> list[Model]:
    """Its models that were killed no earlier than this step, and so still strike in it."""
    stood = {name for blows in notes.BLOWS.get(unit.ctx) if blows.step <= step for name in blows.standing}
    alive = unit.alive
    return [model for model in unit.members if model.name in stood and model not in alive]


def has_blows_left(unit: Unit) -> bool:
    combat = locks.combat_of(unit.ctx, unit.host)
    steps = [blows.step for blows in notes.BLOWS.get(unit.ctx) if blows.unit in combat]
    models = unit.alive + (fallen_at(unit, min(steps)) if steps else [])
    locked = any(unit.host in pair for pair in unit.ctx.rules_state.locks)
    in_combat = locked and unit.host not in notes.LOST_BY.get(unit.ctx)
    enemies = [part for foe in unit.foes for part in foe.parts]
    return in_combat and any(
        any(may_strike(unit.ctx, model, enemy) for enemy in enemies or [""]) for model in models
    )


@declare.action(
    "fights",
    Verb(
        target="required",
        weapon="with",
        facts=_FACTS,
        role="attack",
        follows=("charges", "engages", "fights"),
    ),
    citations.ATTACKS,
    vocabulary.ASSAULT,
    types=(COMBAT,),
    own_turn=False,
    offered=has_blows_left,
    also=("strikes", "attacks"),
)
def fights(ctx: Context, declared: Declared) -> None:
    unit, target = _begin_attack(ctx, declared)
    if declared.fact(SPLITTING):
        ctx.unsupported(citations.SPLITTING.name)
    _counter_attack(unit)
    strikers = MeleeAttacks(unit, target)
    step, choices = _step(strikers, declared)
    _record_step(unit, target, step)
    spent = not declared.fact(SPLITTING)
    for parts in choices if spent else ():
        notes.HELD_BACK.mark(ctx, parts[0].model.name, target.name)
    attackers = _attackers(strikers, declared, choices)
    # Without dice, the log does not show who struck, and the rest may be fighting another enemy.
    for part in attackers if spent and not ctx.rules_state.without_dice else ():
        notes.STRUCK.mark(ctx, part.model.name)
    hits = _hits(strikers, declared, attackers)
    ctx.missed = not hits
    damage.inflict(target, hits)


def _begin_attack(ctx: Context, declared: Declared) -> tuple[Unit, Unit]:
    """Checks that two units are in combat, and notes their Wounds for its result."""
    unit, target = Unit(ctx, declared.actor, apart=True), enemy_target(ctx, declared, apart=True)
    rules_state = ctx.rules_state
    unit.report_unknowns()
    target.report_unknowns()
    actor = declared.actor or ""
    if notes.GUESSED_CASUALTY.get(ctx, actor) and ctx.state.models[actor].status != vocabulary.ACTIVE:
        ctx.unsupported(_UNNAMED)
    if target.host not in locks.combat_of(ctx, unit.host):
        if (
            rules_state.fully_logged
            and not rules_state.had_gap
            and not {unit.host, target.host} <= rules_state.combat_in_doubt
        ):
            ctx.fault(citations.LOCKED, f"{unit.name} is not locked in combat with {target.name}.")
        locks.lock(unit, target)
    rules_state.combat_in_doubt -= {unit.host, target.host}
    if rules_state.fully_logged and unit.host in notes.LOST_BY.get(ctx):
        ctx.fault(citations.COMBAT_RESULT, "This combat's result has already been decided.")
    if rules_state.without_dice:
        notes.LOSSES_UNKNOWN.mark(ctx, unit.host)
    for unit_name in locks.combat_of(ctx, unit.host):
        pieces = ctx.state.models
        wounds = {model.name: pieces[model.name].wounds for model in Unit(ctx, unit_name).alive}
        notes.WOUNDS_BEFORE_COMBAT.set(ctx, to=wounds | notes.WOUNDS_BEFORE_COMBAT.get(ctx))
    return unit, target


def _counter_attack(unit: Unit) -> None:
    ctx, host = unit.ctx, Unit(unit.ctx, unit.host)
    if not host.can(Can.COUNTER_ATTACK):
        return
    if not notes.WAS_ASSAULTED.get(ctx, host.name) and (
        ctx.rules_state.fully_logged or not ctx.dice_left(vocabulary.LEADERSHIP)
    ):
        return
    if ctx.rules_state.without_dice or notes.COUNTER_ATTACK_TESTED.get(ctx, host.name):
        return
    notes.COUNTER_ATTACK_TESTED.mark(ctx, host.name)
    untested = ctx.setting(vocabulary.COUNTER_TEST) == "no test"
    if untested or morale.holds(host, vocabulary.LEADERSHIP, citations.ATTACKS):
        notes.COUNTER_ATTACKS.mark(ctx, host.name)


def _step(strikers: MeleeAttacks, declared: Declared) -> tuple[int, list[list[Participant]]]:
    """The Initiative step of this line, and each striking model's possible weapons."""
    ctx, unit, named = strikers.ctx, strikers.unit, declared.weapons
    models = [model for model in unit.members if model.name == declared.actor] or unit.members
    present = [m for m in unit.alive + fallen_at(unit, FIRST) if m in models]
    waiting = strikers.waiting(present)
    if not waiting:
        why = "has already struck in this phase" if present else "has no model left to strike"
        ctx.fault(citations.ATTACKS, f"{declared.actor} {why}.")
        waiting = present or models
    alpha = strikers.may_alpha_strike and ctx.choose("alpha strike", (True, False))
    armed = {model.name: strikers.primary_weapons(model, named) for model in waiting}
    timed = [
        (strikers.step(m, weapon, alpha=alpha), Participant(m, (weapon,)))
        for m in waiting
        for weapon in armed[m.name]
    ]
    steps = sorted({step for step, _ in timed}, reverse=True)
    weapon_names = [use.weapon for use in named]
    whole = [step for step in steps if not _idle(weapon_names, [part for at, part in timed if at == step])]
    drill = bool(declared.fact(DRILL)) or not whole
    named_steps = {step_name(step): step for step in whole}
    step = steps[-1] if drill else named_steps[ctx.choose("who strikes", list(named_steps))]
    able = unit.alive + fallen_at(unit, step if ctx.rules_state.fully_logged else FIRST)
    choices = [
        parts
        for model in waiting
        if (parts := [part for at, part in timed if part.model is model and (drill or at == step)])
    ]
    standing = [parts for parts in choices if parts[0].model in able]
    if not standing:
        ctx.fault(
            citations.STRIKE_ORDER, f"{declared.actor} fell before its turn to strike {step_name(step)}."
        )
    return step, standing or choices


def _idle(weapon_names: Sequence[str], parts: Sequence[Participant]) -> list[str]:
    """The weapons named that nobody uses, even in the other hand."""
    idle = unused(weapon_names, parts)
    guns = {weapon.name for part in parts for weapon in part.model.weapons if weapon.ranged}
    return idle if len(idle) == len(weapon_names) else [name for name in idle if name not in guns]


def _record_step(unit: Unit, target: Unit, step: int) -> None:
    """Records the Initiative step of a line, and reports it if it is out of order."""
    ctx, earlier = unit.ctx, notes.BLOWS.get(unit.ctx)
    combat = locks.combat_of(ctx, unit.host)
    early = [blows for blows in earlier if blows.unit in combat and blows.step < step]
    if early and ctx.rules_state.fully_logged and not notes.STRUCK_TOO_EARLY.get(ctx, early[0].unit):
        theirs = f"{early[0].unit} struck {step_name(early[0].step)}"
        ctx.fault(citations.STRIKE_ORDER, f"{unit.name} strikes {step_name(step)}, and so before {theirs}.")
        notes.STRUCK_TOO_EARLY.mark(ctx, early[0].unit)
    blows = notes.Blows(unit.host, step, tuple(model.name for model in target.alive))
    notes.BLOWS.set(ctx, to=(*earlier, blows))


def _attackers(
    strikers: MeleeAttacks, declared: Declared, choices: list[list[Participant]]
) -> list[Participant]:
    ctx, unit = strikers.ctx, strikers.unit
    everyone = [part for parts in choices for part in parts]
    weapon_names = [use.weapon for use in declared.weapons]
    for name in _idle(weapon_names, everyone):
        weapons = [(m, weapon) for m in unit.members for weapon in m.weapons if weapon.name == name]
        why = strikers.objection(*weapons[0]) if weapons else None
        if ctx.rules_state.presumes_any(model for model, _ in weapons):
            ctx.unsupported(_UNNAMED)
        ctx.fault(citations.ATTACKS, f"The {name} {why or 'has no bearer left to strike with it'}.")
        raise CannotFollow

    def hit_dice(parts: Sequence[Participant]) -> range:
        count = sum(_dice_of(strikers, part) for part in parts)
        return range(count, count + 1)

    primaries = [name for name in weapon_names if name not in unused(weapon_names, everyone)]
    candidates = Candidates(choices, [], primaries, count_of(declared, ATTACKERS), hit_dice)
    parts = line_up(ctx, candidates, len(choices))
    if ctx.rules_state.presumes_any(unit.members) and ctx.dice_left(HIT) not in (None, *hit_dice(parts)):
        ctx.unsupported(_UNNAMED)
    if (candidates.models or 0) > len(parts):
        ctx.fault(citations.ATTACKS, f"Only {len(parts)} of the models in {unit.name} could strike now.")
    order = [*weapon_names, *(part.weapons[0].name for part in parts)]
    return sorted(parts, key=lambda part: order.index(part.weapons[0].name))


def _defence(target: Unit) -> list[int]:
    """The Weapon Skills that a unit may defend with, the highest first."""
    if target.any_can(Can.INTRACTABLE):
        return [0 if target.is_sitting_target else 10]
    return charts.majorities([stat(target.ctx, model, "WS") for model in target.models])


def _dice_of(strikers: MeleeAttacks, part: Participant) -> int:
    model, (weapon,) = part
    ctx, target = strikers.ctx, strikers.target
    unrolled = weapon.can(Can.TEMPLATE) or not _defence(target)[0] or not stat(ctx, model, "WS")
    return 0 if unrolled else strikers.attacks(model, weapon)


def _hits(strikers: MeleeAttacks, declared: Declared, parts: list[Participant]) -> list[Hit]:
    ctx, unit, target = strikers.ctx, strikers.unit, strikers.target
    defence = ctx.choose("majority Weapon Skill", _defence(target))
    if not defence:
        # With no hit dice to count, only the dice that follow show how many models were in reach.
        stated = count_of(declared, ATTACKERS) is not None
        parts = parts if stated else parts[: ctx.choose("models in reach", range(len(parts), 0, -1))]
    due, logged = sum(_dice_of(strikers, part) for part in parts), ctx.dice_left(HIT)
    surplus = max((logged or 0) - due, 0)
    hated, hits = targeting.hates(Unit(ctx, unit.host), target, declared), list[Hit]()
    for _, (weapon,) in parts:
        _report_unsupported_weapon(ctx, weapon, defence)
    if surplus:
        ctx.fault(citations.ATTACKS, f"{declared.actor} had {due} hit dice to roll, and rolled {logged}.")
    for model, (weapon,) in parts:
        strength = min(weapon.strength(stat(ctx, model, "S")) + strikers.furious, 10)
        level = channelled(ctx, model, weapon)
        hit = Hit(model.name, STRUCK, weapon, strength, instant_death=level, close=True)
        attacks, surplus = strikers.attacks(model, weapon) + (surplus if defence else 0), 0
        for count in _blows(target, hit, attacks, defence, hated=hated):
            hits.extend([hit] * count)
            if count:
                ctx.tally("hits", target.name, count)
            if not weapon.can(Can.MASTER_CRAFTED):
                checkpoint(ctx, hits)
    return hits


def _report_unsupported_weapon(ctx: Context, weapon: Weapon, defence: int) -> None:
    for what in weapon.unknown:
        ctx.unsupported(what)
    if weapon.kind is WeaponType.PISTOL and not weapon.can(Can.TEMPLATE):
        ctx.unsupported(citations.PISTOLS.name)
    if weapon.can(Can.GRENADE) and defence:
        ctx.unsupported(citations.GRENADES.name)


def _blows(target: Unit, hit: Hit, attacks: int, defence: int, *, hated: bool) -> Iterator[int]:
    """How many hits each attack scores."""
    ctx = target.ctx
    ctx.current_weapon = hit.use
    if hit.can(Can.TEMPLATE):
        yield dice.number(ctx, SWEEP, citations.ATTACKS, hit.by, target.name)
        return
    skill = stat(ctx, ctx.rules_state.models[hit.by], "WS")
    needed, label = charts.to_strike(skill, defence), f"WS {skill} against WS {defence}"
    to_pass = to_hit(needed, label, hated=hated)
    once = bool(hit.can(Can.MASTER_CRAFTED))
    for _ in range(attacks):
        reroll: Reroll = "failed" if once or hit.can(Can.TWIN_LINKED) else None
        tested = dice.test_on_chart(ctx, HIT, citations.MELEE_HIT, to_pass, hit.by, target.name, reroll)
        once = once and tested.replaced is None
        yield hits_scored(tested, hit.weapon)


@declare.action(
    "smashes",
    Verb(target="required", facts=(vocabulary.COVERING,), role="attack"),
    citations.ATTACKS,
    vocabulary.ASSAULT,
    types=(COMBAT,),
    own_turn=False,
    once=True,
    needs=Can.CLEANSING_SMASH,
    offered=has_blows_left,
)
def smashes(ctx: Context, declared: Declared) -> None:
    """One automatic hit on each enemy that is engaged with it."""
    unit, target = _begin_attack(ctx, declared)
    _record_step(unit, target, FIRST)
    count, most = count_of(declared, vocabulary.COVERING), 0 if target.is_vehicle else len(target.alive)
    rule = citations.ATTACKS
    if count is None:
        count = ctx.unknown(rule, "the log does not say how many were engaged", range(most, -1, -1))
    elif count > most:
        ctx.fault(rule, f"A Cleansing Smash could hit {most} models of {target.name}, not {count}.")
    hit = Hit(unit.models[0].name, STRUCK, read_weapon(ctx.ruleset, "Cleansing Smash", _SMASH, ()))
    ctx.current_weapon = hit.use
    ctx.tally("hits", target.name, count)
    damage.inflict(target, [hit] * count)
