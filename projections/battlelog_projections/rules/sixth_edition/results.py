"""Who won a close combat, and what becomes of the losers."""

from battlelog_projections.kernel.context import CannotFollow
from battlelog_projections.kernel.target_numbers import TargetNumber
from battlelog_projections.rules.sixth_edition import (
    casualties,
    citations,
    damage,
    dice,
    locks,
    morale,
    notes,
    vocabulary,
)
from battlelog_projections.rules.sixth_edition.actions import COMBAT, Declarations, bars
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.hits import critical
from battlelog_projections.rules.sixth_edition.squads import Squad, stat
from battlelog_projections.rules.sixth_edition.state import Context
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

declare = Declarations()


INITIATIVE = declare.roll("initiative")
TESTS_MORALE = "tests morale"


def _lost(squad: Squad) -> int:
    """The Wounds that it has lost in this combat. Each unsaved hit on a vehicle counts as one."""
    ctx = squad.ctx
    if squad.is_vehicle:
        return notes.HITS_ON_ARMOUR.get(ctx, squad.name)
    before, alive = notes.WOUNDS_BEFORE_COMBAT.get(ctx), squad.alive
    left = {trooper.name: ctx.state.models[trooper.name].wounds for trooper in alive}
    return sum(before[t.name] - left.get(t.name, 0) for t in squad.troopers if t.name in before)


def margins(ctx: Context, unit: str) -> dict[str, int]:
    """By how much each unit in a combat has lost it. A side with no foe left has won."""
    if unit in notes.LOST_BY.get(ctx):
        return notes.LOST_BY.get(ctx)
    squads = [Squad(ctx, name) for name in locks.combat_of(ctx, unit)]
    losses = {
        squad.side: sum(_lost(other) for other in squads if other.side == squad.side) for squad in squads
    }
    standing = {squad.side for squad in squads if squad.alive}
    worst, least = max(losses.values()), min(losses.values())
    return {s.name: worst - least if losses[s.side] == worst and len(standing) > 1 else 0 for s in squads}


def must_test(squad: Squad) -> bool:
    ctx = squad.ctx
    return (
        bool(squad.alive and (squad.foes or squad.name in notes.LOST_BY.get(ctx)))
        and not notes.ACTED.get(ctx, TESTS_MORALE, squad.name)
        and not squad.any_can(Can.INTRACTABLE)
        and margins(ctx, squad.name)[squad.name] > 0
    )


def _decide(ctx: Context, unit: str) -> None:
    notes.LOST_BY.set(ctx, to=margins(ctx, unit) | notes.LOST_BY.get(ctx))


def _is_hazy(ctx: Context, combat: list[str]) -> bool:
    """Whether the log leaves the result in doubt."""
    squads = [Squad(ctx, name) for name in combat]
    return not ctx.rules_state.fully_logged or any(
        notes.LOSSES_UNKNOWN.get(ctx, squad.name) or squad.has_doubtful_losses or squad.unknowns
        for squad in squads
    )


@declare.action(
    TESTS_MORALE,
    Verb(facts=(vocabulary.EDGE,), role="aftermath"),
    citations.COMBAT_RESULT,
    vocabulary.ASSAULT,
    own_turn=False,
    once=True,
    open_to=must_test,
    also=("loses the combat",),
)
def tests_morale(ctx: Context, declared: Declared) -> None:
    squad, rule = Squad(ctx, declared.actor), citations.COMBAT_RESULT
    combat = locks.combat_of(ctx, squad.name)
    if _is_hazy(ctx, combat):
        ctx.unsupported("A combat result that the log leaves in doubt")
    _decide(ctx, squad.name)
    margin, foes = notes.LOST_BY.get(ctx)[squad.name], squad.foes
    if ctx.rules_state.dry and squad.stated(vocabulary.BROKEN):
        notes.ACTED.mark(ctx, "falls back", squad.name)
        locks.release(ctx, lambda other: other.name == squad.name)
    if not margin or squad.any_can(Can.INTRACTABLE):
        ctx.fault(
            rule, f"{squad.name} did not lose a close combat, or is intractable, and has no test to take."
        )
    if morale.is_immune(squad, vocabulary.MORALE):
        _no_retreat(squad, margin, [Squad(ctx, name) for name in combat])
    elif not morale.holds(squad, vocabulary.MORALE, rule, ("lost by", -margin)):
        locks.release(ctx, lambda other: other.name == squad.name)
        if _is_caught(squad, foes):
            casualties.remove_all(squad, citations.SWEEPING)
        else:
            morale.rout(squad, rule)
            morale.flee(squad)


def _no_retreat(squad: Squad, margin: int, combat: list[Squad]) -> None:
    """The hits are shared among the side's units that cannot break, one a model at most."""
    ctx = squad.ctx
    if ctx.rules_state.dry:
        raise CannotFollow
    others = [
        o for o in combat if o.side == squad.side and must_test(o) and morale.is_immune(o, vocabulary.MORALE)
    ]
    left = margin - sum(
        notes.NO_RETREAT_HITS.get(ctx, other.name) for other in combat if other.side == squad.side
    )
    most = max(min(left, len(squad.alive)), 0)
    least = min(max(left - sum(len(other.alive) for other in others), 0), most)
    count = ctx.choose("no retreat", range(most, least - 1, -1))
    notes.NO_RETREAT_HITS.add(ctx, squad.name, by=count)
    ctx.governing = citations.NO_RETREAT
    damage.inflict(squad, critical(squad.name, count))


def _is_caught(squad: Squad, foes: list[Squad]) -> bool:
    """The winners need not pursue, and a log with no escape roll says that they did not."""
    ctx = squad.ctx
    fought = [blows.unit for blows in notes.BLOWS.get(ctx)]
    pursuers = [
        foe
        for foe in foes
        if foe.name in fought and not foe.foes and not next(bars(foe, frozenset({COMBAT})), None)
    ]
    if not pursuers or not ctx.offered(vocabulary.ESCAPE, squad.name):
        return False
    quicker = squad.of_leader("I") > max(foe.of_leader("I") for foe in pursuers)
    label = "higher Initiative than every pursuer" if quicker else "no higher Initiative"
    if ctx.setting(vocabulary.ESCAPES_ON) == "high escapes":
        need = TargetNumber(4 if quicker else 5, label, words=("escaped", "caught"))
    else:
        need = TargetNumber(5 if quicker else 4, label, under=True, words=("escaped", "caught"))
    return not dice.test(ctx, vocabulary.ESCAPE, citations.SWEEPING, need, squad.name).passed


@declare.action(
    "breaks off",
    Verb(),
    citations.LOCKED,
    vocabulary.ASSAULT,
    once=True,
    needs=Can.BREAK_OFF,
    open_to=lambda squad: squad.foes,
)
def breaks_off(ctx: Context, declared: Declared) -> None:
    squad = Squad(ctx, declared.actor)
    if ctx.rules_state.fully_logged and (not squad.foes or must_test(squad)):
        ctx.fault(citations.LOCKED, f"{squad.name} can break off only from a combat, after any Morale check.")
    _decide(ctx, squad.name)
    value = squad.of_leader("I")
    need = TargetNumber(value, f"I {value}", under=True, always_fails=(6,), always_passes=(1,) * bool(value))
    rolled = None if ctx.rules_state.dry else dice.test(ctx, INITIATIVE, citations.LOCKED, need, squad.name)
    if not rolled or not rolled.faces:
        locks.loosen(ctx, squad.host)
    if not rolled or rolled.passed:
        locks.release(ctx, lambda other: other.name == squad.name)


def _can_strike(squad: Squad) -> bool:
    able = any(stat(squad.ctx, trooper, "A") for trooper in squad.alive)
    return (
        able
        and not squad.any_can(Can.INTRACTABLE)
        and not (squad.shows(vocabulary.STUNNED) or squad.doubted(vocabulary.STUNNED))
    )


def _had_to_fight(combat: list[Squad]) -> bool:
    """Blows at a vehicle may be too futile to write down."""
    return any(map(_can_strike, combat)) and not any(squad.is_vehicle for squad in combat)


def finish_assault(ctx: Context) -> None:
    """Every combat had to be fought, and its losers had to test."""
    fought = [blows.unit for blows in notes.BLOWS.get(ctx)]
    for combat in locks.combats(ctx):
        squads = [Squad(ctx, name) for name in combat]
        if _is_hazy(ctx, combat) or (ctx.rules_state.had_gap and not set(combat) & set(fought)):
            ctx.unchecked(citations.COMBAT_RESULT, "the log leaves a combat's result in doubt")
            if not any(notes.ACTED.get(ctx, TESTS_MORALE, name) for name in combat):
                locks.loosen(ctx, combat[0])
        elif not set(combat) & (set(fought) | ctx.rules_state.loose) and _had_to_fight(squads):
            if not notes.DID_NOT_FIGHT.get(ctx, combat[0]):
                ctx.overdue(
                    citations.ATTACKS, f"{' and '.join(combat)} are locked in combat, and did not fight."
                )
            notes.DID_NOT_FIGHT.mark(ctx, combat[0])
        elif loser := next(filter(_owes_a_test, squads), None):
            margin = margins(ctx, loser.name)[loser.name]
            ctx.overdue(
                citations.COMBAT_RESULT,
                f'{loser.name} lost a combat by {margin}, and has no "{TESTS_MORALE}" line.',
            )
    if ctx.rules_state.locks or ctx.rules_state.had_gap:
        locks.release(ctx, lambda squad: squad.any_can(Can.INTRACTABLE))


def _owes_a_test(squad: Squad) -> bool:
    return must_test(squad) and not squad.can(Can.COLD_BLOODED)
