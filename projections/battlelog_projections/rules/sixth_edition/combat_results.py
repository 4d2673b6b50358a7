"""Who won a close combat, and what becomes of the losers."""

from battlelog_projections.kernel import CannotFollow, TargetNumber
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import casualties, citations, damage, dice, locks, morale, notes, vocabulary
from .actions import COMBAT, Declarations, why_barred
from .capabilities import Can
from .hits import critical
from .state import Context
from .units import Unit, stat

declare = Declarations()

INITIATIVE = declare.roll("initiative")
TESTS_MORALE = "tests morale"


def _lost(unit: Unit) -> int:
    """The Wounds that it has lost in this combat. Each unsaved hit on a vehicle counts as one."""
    ctx = unit.ctx
    if unit.is_vehicle:
        return notes.HITS_ON_ARMOUR.get(ctx, unit.name)
    before, alive = notes.WOUNDS_BEFORE_COMBAT.get(ctx), unit.alive
    left = {model.name: ctx.state.models[model.name].wounds for model in alive}
    return sum(before[m.name] - left.get(m.name, 0) for m in unit.members if m.name in before)


def margins(ctx: Context, unit_name: str) -> dict[str, int]:
    """By how much each unit in a combat has lost it. A side with no foe left has won."""
    if unit_name in notes.LOST_BY.get(ctx):
        return notes.LOST_BY.get(ctx)
    units = [Unit(ctx, name) for name in locks.combat_of(ctx, unit_name)]
    losses = {unit.side: sum(_lost(other) for other in units if other.side == unit.side) for unit in units}
    standing = {unit.side for unit in units if unit.alive}
    worst, least = max(losses.values()), min(losses.values())
    return {s.name: worst - least if losses[s.side] == worst and len(standing) > 1 else 0 for s in units}


def must_test(unit: Unit) -> bool:
    ctx = unit.ctx
    return (
        bool(unit.alive and (unit.foes or unit.name in notes.LOST_BY.get(ctx)))
        and not notes.ACTED.get(ctx, TESTS_MORALE, unit.name)
        and not unit.any_can(Can.INTRACTABLE)
        and margins(ctx, unit.name)[unit.name] > 0
    )


def _decide(ctx: Context, unit_name: str) -> None:
    """Fixes the margins of a unit's combat, so that later losses do not change them."""
    notes.LOST_BY.set(ctx, to=margins(ctx, unit_name) | notes.LOST_BY.get(ctx))


def _is_in_doubt(ctx: Context, combat: list[str]) -> bool:
    """Whether the log leaves the result in doubt."""
    units = [Unit(ctx, name) for name in combat]
    return not ctx.rules_state.fully_logged or any(
        notes.LOSSES_UNKNOWN.get(ctx, unit.name) or unit.has_doubtful_losses or unit.unknowns
        for unit in units
    )


@declare.action(
    TESTS_MORALE,
    Verb(facts=(vocabulary.EDGE,), role="aftermath"),
    citations.COMBAT_RESULT,
    vocabulary.ASSAULT,
    own_turn=False,
    once=True,
    offered=must_test,
    also=("loses the combat",),
)
def tests_morale(ctx: Context, declared: Declared) -> None:
    unit, rule = Unit(ctx, declared.actor), citations.COMBAT_RESULT
    combat = locks.combat_of(ctx, unit.name)
    # With every attack logged but no turns, only the margin is open: the blows may span two turns.
    open_margin = ctx.state.detail == "attacks" and unit.foes
    if _is_in_doubt(ctx, combat) and not open_margin:
        ctx.unsupported("A combat result that the log leaves in doubt")
    _decide(ctx, unit.name)
    margin, foes = notes.LOST_BY.get(ctx)[unit.name], unit.foes
    if open_margin:
        options = list(dict.fromkeys([margin or 1, *range(1, 11)]))
        margin = ctx.unknown(rule, "the log does not show where the turn began", options, presume=True)
    if ctx.rules_state.without_dice and unit.stated(vocabulary.BROKEN):
        notes.FELL_BACK.mark(ctx, unit.name)
        locks.release(ctx, lambda other: other.name == unit.name)
    if not margin or unit.any_can(Can.INTRACTABLE):
        ctx.fault(
            rule, f"{unit.name} did not lose a close combat, or is intractable, and has no test to take."
        )
    if morale.is_immune(unit, vocabulary.MORALE):
        _no_retreat(unit, margin, [Unit(ctx, name) for name in combat])
    elif not morale.holds(unit, vocabulary.MORALE, rule, ("lost by", -margin)):
        locks.release(ctx, lambda other: other.name == unit.name)
        if _is_caught(unit, foes):
            casualties.remove_all(unit, citations.SWEEPING)
        else:
            morale.rout(unit, rule)
            morale.flee(unit)


def _no_retreat(unit: Unit, margin: int, combat: list[Unit]) -> None:
    """Inflicts No Retreat hits. The side's units that cannot break share them, one a model at most."""
    ctx = unit.ctx
    if ctx.rules_state.without_dice:
        raise CannotFollow
    friends = [other for other in combat if other.side == unit.side]
    others = [other for other in friends if must_test(other) and morale.is_immune(other, vocabulary.MORALE)]
    left = margin - sum(notes.NO_RETREAT_HITS.get(ctx, other.name) for other in friends)
    most = max(min(left, len(unit.alive)), 0)
    least = min(max(left - sum(len(other.alive) for other in others), 0), most)
    count = ctx.choose("no retreat", range(most, least - 1, -1))
    notes.NO_RETREAT_HITS.add(ctx, unit.name, by=count)
    ctx.default_rule = citations.NO_RETREAT
    damage.inflict(unit, critical(unit.name, count))


def _is_caught(unit: Unit, foes: list[Unit]) -> bool:
    """Rolls for a sweeping advance. The winners need not pursue, so a log may leave the roll out."""
    ctx = unit.ctx
    fought = [blows.unit for blows in notes.BLOWS.get(ctx)]
    pursuers = [foe for foe in foes if foe.name in fought and not foe.foes and not why_barred(foe, COMBAT)]
    pursuers = pursuers if ctx.rules_state.fully_logged else foes
    if not pursuers or not ctx.optional_roll(vocabulary.ESCAPE, unit.name):
        return False
    quicker = unit.of_leader("I") > max(foe.of_leader("I") for foe in pursuers)
    label = "higher Initiative than every pursuer" if quicker else "no higher Initiative"
    if ctx.setting(vocabulary.ESCAPES_ON) == "high escapes":
        to_pass = TargetNumber(4 if quicker else 5, label, words=("escaped", "caught"))
    else:
        to_pass = TargetNumber(5 if quicker else 4, label, under=True, words=("escaped", "caught"))
    return not dice.test(ctx, vocabulary.ESCAPE, citations.SWEEPING, to_pass, unit.name).passed


@declare.action(
    "breaks off",
    Verb(),
    citations.LOCKED,
    vocabulary.ASSAULT,
    once=True,
    needs=Can.HIT_AND_RUN,
    offered=lambda unit: unit.foes,
)
def breaks_off(ctx: Context, declared: Declared) -> None:
    unit, rule = Unit(ctx, declared.actor), citations.LOCKED
    if ctx.rules_state.fully_logged and (not unit.foes or must_test(unit)):
        ctx.fault(rule, f"{unit.name} can break off only from a combat, after any Morale check.")
    _decide(ctx, unit.name)
    value = unit.of_leader("I")
    to_pass = TargetNumber(
        value, f"I {value}", under=True, always_fails=(6,), always_passes=(1,) * bool(value)
    )
    without_dice = ctx.rules_state.without_dice
    rolled = None if without_dice else dice.test(ctx, INITIATIVE, rule, to_pass, unit.name)
    if not rolled or not rolled.faces:
        locks.put_in_doubt(ctx, unit.host)
    if not rolled or rolled.passed:
        locks.release(ctx, lambda other: other.name == unit.name)


def _can_strike(unit: Unit) -> bool:
    able = any(stat(unit.ctx, model, "A") for model in unit.alive)
    stunned = unit.shows(vocabulary.STUNNED) or unit.in_doubt(vocabulary.STUNNED)
    return able and not unit.any_can(Can.INTRACTABLE) and not stunned


def _had_to_fight(combat: list[Unit]) -> bool:
    """Blows at a vehicle may be too futile to write down."""
    return any(map(_can_strike, combat)) and not any(unit.is_vehicle for unit in combat)


def finish_assault(ctx: Context) -> None:
    """Reports combats that were not fought and losers that did not test, as the Assault phase ends."""
    fought, rule = {blows.unit for blows in notes.BLOWS.get(ctx)}, citations.COMBAT_RESULT
    for combat in locks.combats(ctx):
        units = [Unit(ctx, name) for name in combat]
        if _is_in_doubt(ctx, combat) or (ctx.rules_state.had_gap and not set(combat) & fought):
            ctx.unchecked(rule, "the log leaves a combat's result in doubt")
            if not any(notes.ACTED.get(ctx, TESTS_MORALE, name) for name in combat):
                locks.put_in_doubt(ctx, combat[0])
        elif not set(combat) & (fought | ctx.rules_state.combat_in_doubt) and _had_to_fight(units):
            if not notes.DID_NOT_FIGHT.get(ctx, combat[0]):
                ctx.late_fault(
                    citations.ATTACKS, f"{' and '.join(combat)} are locked in combat, and did not fight."
                )
            notes.DID_NOT_FIGHT.mark(ctx, combat[0])
        elif loser := next(filter(_owes_a_test, units), None):
            margin = margins(ctx, loser.name)[loser.name]
            ctx.late_fault(rule, f'{loser.name} lost a combat by {margin}, and has no "{TESTS_MORALE}" line.')
    if ctx.rules_state.locks or ctx.rules_state.had_gap:
        locks.release(ctx, lambda unit: unit.any_can(Can.INTRACTABLE))


def _owes_a_test(unit: Unit) -> bool:
    return must_test(unit) and not unit.can(Can.COLD_BLOODED)
