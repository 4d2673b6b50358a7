"""Blows in close combat. A line is one unit's attacks at one Initiative step."""

from collections.abc import Iterator, Sequence

from battlelog_projections.kernel.context import CannotFollow
from battlelog_projections.rules.sixth_edition import (
    charts,
    citations,
    damage,
    dice,
    locks,
    morale,
    notes,
    targeting,
    vocabulary,
)
from battlelog_projections.rules.sixth_edition.actions import COMBAT, Declarations, count_of
from battlelog_projections.rules.sixth_edition.arms import Arm, Kind, read_arm
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.hits import STRUCK, Hit, channelled, checkpoint
from battlelog_projections.rules.sixth_edition.line_ups import Call, Part, line_up, unused
from battlelog_projections.rules.sixth_edition.movement import enemy_target
from battlelog_projections.rules.sixth_edition.squads import Squad, stat
from battlelog_projections.rules.sixth_edition.state import Context
from battlelog_projections.rules.sixth_edition.strikers import FIRST, Strikers, step_name
from battlelog_projections.rules.sixth_edition.troopers import Trooper
from battlelog_schemas.events import Declared
from battlelog_schemas.forces import WeaponProfile
from battlelog_schemas.vocabulary import Verb

declare = Declarations()


ATTACKERS, DRILL, SPLITTING = (
    declare.fact("attackers", "number"),
    declare.fact("combat drill"),
    declare.fact("splitting"),
)
SWEEP = declare.roll("sweep")
_FACTS = (ATTACKERS, DRILL, SPLITTING, targeting.PREFERRED, *vocabulary.FACINGS)
_SMASH = WeaponProfile("", {"strength": "S", "ap": 2}, ("Combat", "Poison (4+)"))


def fallen_at(squad: Squad, step: int) -> list[Trooper]:
    """Its models that were killed no earlier than this step, and so still strike in it."""
    stood = {name for blows in notes.BLOWS.get(squad.ctx) if blows.step <= step for name in blows.standing}
    alive = squad.alive
    return [trooper for trooper in squad.troopers if trooper.name in stood and trooper not in alive]


def has_blows_left(squad: Squad) -> bool:
    steps = [
        blows.step
        for blows in notes.BLOWS.get(squad.ctx)
        if blows.unit in locks.combat_of(squad.ctx, squad.host)
    ]
    models = squad.alive + (fallen_at(squad, min(steps)) if steps else [])
    in_combat = any(
        squad.host in pair for pair in squad.ctx.rules_state.locks
    ) and squad.host not in notes.LOST_BY.get(squad.ctx)
    return in_combat and any(not notes.STRUCK.get(squad.ctx, trooper.name) for trooper in models)


@declare.action(
    "fights",
    Verb(target="required", weapon="with", facts=_FACTS, role="attack"),
    citations.ATTACKS,
    vocabulary.ASSAULT,
    types=(COMBAT,),
    own_turn=False,
    open_to=has_blows_left,
    also=("strikes", "attacks"),
)
def fights(ctx: Context, declared: Declared) -> None:
    squad, target = _meet(ctx, declared)
    if declared.fact(SPLITTING):
        ctx.unsupported(citations.SPLITTING.name)
    _counter_attack(squad)
    strikers = Strikers(squad, target)
    step, choices = _step(strikers, declared)
    _strike_at(squad, target, step)
    for parts in choices if not declared.fact(SPLITTING) else ():
        notes.STRUCK.mark(ctx, parts[0].trooper.name)
    hits = _hits(strikers, declared, _attackers(strikers, declared, choices))
    ctx.missed = not hits
    damage.inflict(target, hits)


def _meet(ctx: Context, declared: Declared) -> tuple[Squad, Squad]:
    squad, target = Squad(ctx, declared.actor, apart=True), enemy_target(ctx, declared, apart=True)
    rules_state = ctx.rules_state
    squad.admit_unknowns()
    target.admit_unknowns()
    if not rules_state.fully_logged:
        ctx.unsupported("A close combat whose assault moves may not have been logged")
    if (
        declared.actor in rules_state.presumed
        and ctx.state.models[declared.actor].status != vocabulary.ACTIVE
    ):
        ctx.unsupported("Earlier casualties that the log did not name")
    if target.host not in locks.combat_of(ctx, squad.host):
        if not rules_state.had_gap and not {squad.host, target.host} <= rules_state.loose:
            ctx.fault(citations.LOCKED, f"{squad.name} is not locked in combat with {target.name}.")
        locks.lock(squad, target)
    rules_state.loose -= {squad.host, target.host}
    if squad.host in notes.LOST_BY.get(ctx):
        ctx.fault(citations.COMBAT_RESULT, "This combat's result has already been decided.")
    if rules_state.dry:
        notes.LOSSES_UNKNOWN.mark(ctx, squad.host)
    for unit in locks.combat_of(ctx, squad.host):
        pieces = ctx.state.models
        wounds = {trooper.name: pieces[trooper.name].wounds for trooper in Squad(ctx, unit).alive}
        notes.WOUNDS_BEFORE_COMBAT.set(ctx, to=wounds | notes.WOUNDS_BEFORE_COMBAT.get(ctx))
    return squad, target


def _counter_attack(squad: Squad) -> None:
    ctx, host = squad.ctx, Squad(squad.ctx, squad.host)
    if not host.can(Can.COUNTER_ATTACK) or not notes.WAS_ASSAULTED.get(ctx, host.name):
        return
    if ctx.rules_state.dry or notes.COUNTER_ATTACK_TESTED.get(ctx, host.name):
        return
    notes.COUNTER_ATTACK_TESTED.mark(ctx, host.name)
    untested = ctx.setting(vocabulary.COUNTER_TEST) == "no test"
    if untested or morale.holds(host, vocabulary.LEADERSHIP, citations.ATTACKS):
        notes.COUNTER_ATTACKS.mark(ctx, host.name)


def _step(strikers: Strikers, declared: Declared) -> tuple[int, list[list[Part]]]:
    """The Initiative step of this line, and each striking model's possible weapons."""
    ctx, squad, named = strikers.ctx, strikers.squad, declared.weapons
    models = [trooper for trooper in squad.troopers if trooper.name == declared.actor] or squad.troopers
    present = [t for t in squad.alive + fallen_at(squad, FIRST) if t in models]
    waiting = strikers.waiting(present)
    if not waiting:
        why = "has already struck in this phase" if present else "has no model left to strike"
        ctx.fault(citations.ATTACKS, f"{declared.actor} {why}.")
        waiting = present or models
    alpha = strikers.may_alpha_strike and ctx.choose("alpha strike", (True, False))
    armed = {trooper.name: strikers.weapons(trooper, named) for trooper in waiting}
    timed = [(strikers.step(t, arm, alpha=alpha), Part(t, (arm,))) for t in waiting for arm in armed[t.name]]
    steps = sorted({step for step, _ in timed}, reverse=True)
    weapons = [use.weapon for use in named]
    whole = [step for step in steps if not _idle(weapons, [part for at, part in timed if at == step])]
    drill = bool(declared.fact(DRILL)) or not whole
    named_steps = {step_name(step): step for step in whole}
    step = steps[-1] if drill else named_steps[ctx.choose("who strikes", list(named_steps))]
    able = squad.alive + fallen_at(squad, step)
    choices = [
        parts
        for trooper in waiting
        if (parts := [part for at, part in timed if part.trooper is trooper and (drill or at == step)])
    ]
    standing = [parts for parts in choices if parts[0].trooper in able]
    if not standing:
        ctx.fault(
            citations.STRIKE_ORDER, f"{declared.actor} fell before its turn to strike {step_name(step)}."
        )
    return step, standing or choices


def _idle(weapons: Sequence[str], parts: Sequence[Part]) -> list[str]:
    """The weapons named that nobody uses, even in the other hand."""
    idle = unused(weapons, parts)
    guns = {arm.use.weapon for part in parts for arm in part.trooper.arms if arm.kind is not Kind.COMBAT}
    return idle if len(idle) == len(weapons) else [weapon for weapon in idle if weapon not in guns]


def _strike_at(squad: Squad, target: Squad, step: int) -> None:
    ctx, earlier = squad.ctx, notes.BLOWS.get(squad.ctx)
    combat = locks.combat_of(ctx, squad.host)
    early = [blows for blows in earlier if blows.unit in combat and blows.step < step]
    if early and not notes.STRUCK_TOO_EARLY.get(ctx, early[0].unit):
        theirs = f"{early[0].unit} struck {step_name(early[0].step)}"
        ctx.fault(citations.STRIKE_ORDER, f"{squad.name} strikes {step_name(step)}, and so before {theirs}.")
        notes.STRUCK_TOO_EARLY.mark(ctx, early[0].unit)
    blows = notes.Blows(squad.host, step, tuple(trooper.name for trooper in target.alive))
    notes.BLOWS.set(ctx, to=(*earlier, blows))


def _attackers(strikers: Strikers, declared: Declared, choices: list[list[Part]]) -> list[Part]:
    ctx, squad = strikers.ctx, strikers.squad
    everyone = [part for parts in choices for part in parts]
    weapons = [use.weapon for use in declared.weapons]
    for weapon in _idle(weapons, everyone):
        arms = [(t, arm) for t in squad.troopers for arm in t.arms if arm.use.weapon == weapon]
        why = strikers.objection(*arms[0]) if arms else None
        if ctx.rules_state.presumed.intersection(trooper.name for trooper, _ in arms):
            ctx.unsupported("Earlier casualties that the log did not name")
        ctx.fault(citations.ATTACKS, f"The {weapon} {why or 'has no bearer left to strike with it'}.")
        raise CannotFollow

    def hit_dice(parts: Sequence[Part]) -> range:
        count = sum(_dice_of(strikers, part) for part in parts)
        return range(count, count + 1)

    primaries = [weapon for weapon in weapons if weapon not in unused(weapons, everyone)]
    call = Call(choices, [], primaries, count_of(declared, ATTACKERS), hit_dice)
    parts = line_up(ctx, call, len(choices))
    if ctx.rules_state.presumed.intersection(t.name for t in squad.troopers) and not _fits(
        ctx, hit_dice(parts)
    ):
        ctx.unsupported("Earlier casualties that the log did not name")
    if (call.models or 0) > len(parts):
        ctx.fault(citations.ATTACKS, f"Only {len(parts)} of the models in {squad.name} could strike now.")
    order = [*weapons, *(part.arms[0].use.weapon for part in parts)]
    return sorted(parts, key=lambda part: order.index(part.arms[0].use.weapon))


def _fits(ctx: Context, due: range) -> bool:
    return ctx.dice_left(vocabulary.HIT) in (None, *due)


def _defence(target: Squad) -> list[int]:
    if target.any_can(Can.INTRACTABLE):
        return [0 if target.is_sitting_target else 10]
    return charts.majorities([stat(target.ctx, trooper, "WS") for trooper in target.models])


def _dice_of(strikers: Strikers, part: Part) -> int:
    trooper, (arm,) = part
    unrolled = (
        arm.can(Can.TEMPLATE) or not _defence(strikers.target)[0] or not stat(strikers.ctx, trooper, "WS")
    )
    return 0 if unrolled else strikers.attacks(trooper, arm)


def _hits(strikers: Strikers, declared: Declared, parts: list[Part]) -> list[Hit]:
    ctx, squad, target = strikers.ctx, strikers.squad, strikers.target
    defence = ctx.choose("majority Weapon Skill", _defence(target))
    if not defence:
        # With no hit dice to count, only the dice that follow show how many models were in reach.
        stated = count_of(declared, ATTACKERS) is not None
        parts = parts if stated else parts[: ctx.choose("models in reach", range(len(parts), 0, -1))]
    due, logged = sum(_dice_of(strikers, part) for part in parts), ctx.dice_left(vocabulary.HIT)
    surplus = max((logged or 0) - due, 0)
    hated, hits = targeting.hates(Squad(ctx, squad.host), target, declared), list[Hit]()
    for _, (arm,) in parts:
        _admit_weapon(ctx, arm, defence)
    if surplus:
        ctx.fault(citations.ATTACKS, f"{declared.actor} had {due} hit dice to roll, and rolled {logged}.")
    for trooper, (arm,) in parts:
        strength = min(arm.strength(stat(ctx, trooper, "S")) + strikers.furious, 10)
        hit = Hit(
            trooper.name, STRUCK, arm, strength, instant_death=channelled(ctx, trooper, arm), close=True
        )
        attacks, surplus = strikers.attacks(trooper, arm) + (surplus if defence else 0), 0
        for count in _blows(target, hit, attacks, defence, hated=hated):
            hits.extend([hit] * count)
            if count:
                ctx.tally("hits", target.name, count)
            if not arm.can(Can.REROLL_ONE_HIT):
                checkpoint(ctx, hits)
    return hits


def _admit_weapon(ctx: Context, arm: Arm, defence: int) -> None:
    for what in arm.unknown:
        ctx.unsupported(what)
    if arm.kind is Kind.PISTOL and not arm.can(Can.TEMPLATE):
        ctx.unsupported(citations.PISTOLS.name)
    if arm.can(Can.GRENADE) and defence:
        ctx.unsupported(citations.GRENADES.name)


def _blows(target: Squad, hit: Hit, attacks: int, defence: int, *, hated: bool) -> Iterator[int]:
    """How many hits each attack scores."""
    ctx = target.ctx
    ctx.wielding = hit.use
    if hit.can(Can.TEMPLATE):
        yield dice.number(ctx, SWEEP, citations.ATTACKS, hit.by, target.name)
        return
    skill = stat(ctx, ctx.rules_state.troopers[hit.by], "WS")
    needed, label = charts.to_strike(skill, defence), f"WS {skill} against WS {defence}"
    if hated and 3 < needed < charts.NEVER:
        needed, label = 3, "Preferred Enemy"
    need = dice.handful(needed, label, "a hit", "a miss")
    once = bool(hit.can(Can.REROLL_ONE_HIT))
    for _ in range(attacks):
        again = once or hit.can(Can.REROLL_HITS)
        tested = dice.off_chart(
            ctx, vocabulary.HIT, citations.MELEE_HIT, need, hit.by, target.name, "failed" if again else None
        )
        once = once and tested.replaced is None
        yield tested.passed * (3 if tested.natural == 6 and hit.can(Can.ARC) else 1)


@declare.action(
    "smashes",
    Verb(target="required", facts=(vocabulary.COVERING,), role="attack"),
    citations.ATTACKS,
    vocabulary.ASSAULT,
    types=(COMBAT,),
    own_turn=False,
    once=True,
    needs=Can.SMASH,
    open_to=has_blows_left,
)
def smashes(ctx: Context, declared: Declared) -> None:
    """One automatic hit on each enemy that is engaged with it."""
    squad, target = _meet(ctx, declared)
    _strike_at(squad, target, FIRST)
    count, most = count_of(declared, vocabulary.COVERING), 0 if target.is_vehicle else len(target.alive)
    if count is None:
        count = ctx.unknown(
            citations.ATTACKS, "the log does not say how many were engaged", range(most, -1, -1)
        )
    elif count > most:
        ctx.fault(
            citations.ATTACKS, f"A Cleansing Smash could hit {most} models of {target.name}, not {count}."
        )
    hit = Hit(squad.models[0].name, STRUCK, read_arm(ctx.ruleset, "Cleansing Smash", _SMASH, ()))
    ctx.wielding = hit.use
    ctx.tally("hits", target.name, count)
    damage.inflict(target, [hit] * count)
