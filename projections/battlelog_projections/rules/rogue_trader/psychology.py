"""Confusion, frenzy, fear and hatred. Each takes hold when a test against Cool is failed."""

from battlelog_projections.kernel import Rule
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from . import citations, morale, notes, vocabulary
from .actions import Declarations
from .models import Can
from .units import Unit

declare = Declarations()

COOL, FEAR = declare.roll("cool", dice=(2,)), declare.roll("fear", dice=(2,))
TESTS_CONFUSION = "tests confusion"
# Each test's verb, the condition that a failure brings, its rule, and the special rule that calls for it.
_STATES = {
    TESTS_CONFUSION: (vocabulary.CONFUSED, citations.CONFUSION, ""),
    "tests frenzy": (vocabulary.FRENZIED, citations.FRENZY, "Frenzy"),
    "tests fear": ("", citations.FEAR, "Fears"),
    "tests hatred": (vocabulary.HATING, citations.HATRED, "Hates"),
}


def _ignores_psychology(unit: Unit) -> bool:
    immune = bool(unit.can(Can.IGNORES_PSYCHOLOGY))
    return immune or unit.has(vocabulary.CONFUSED) or unit.has(vocabulary.FRENZIED)


def fears(unit: Unit, other: Unit) -> bool:
    ctx, dreads = unit.ctx, unit.feels_towards(other, Can.FEARS)
    wits = unit.first.printed("Int") or 0
    daunted = other.can(Can.CAUSES_FEAR) and wits >= other.can(Can.CAUSES_FEAR)
    afraid = dreads or daunted or unit.has(vocabulary.AFRAID)
    return bool(afraid) and ctx.setting(vocabulary.PSYCHOLOGY) == "on" and not _ignores_psychology(unit)


def loses_nerve(unit: Unit, other: Unit) -> bool:
    """Whether it fails a fear test, on charging what it fears or being charged by it."""
    return fears(unit, other) and not unit.passes(FEAR, citations.FEAR, "Cl")


def _subside(unit: Unit, state: str, rule: Rule) -> None:
    if unit.shows(state) and not (state == vocabulary.FRENZIED and unit.foes):
        unit.lose(state, rule)


def calm_down(unit: Unit) -> None:
    """Ends frenzy and hatred as a unit's turn begins.

    In a log without phase lines, a test just before the turn may belong to it, so its result is kept.
    """
    for state, rule in ((vocabulary.FRENZIED, citations.FRENZY), (vocabulary.HATING, citations.HATRED)):
        if notes.ROUSED_IN.get(unit.ctx, state, unit.name) != unit.ctx.rules_state.turn - 1:
            _subside(unit, state, rule)


def _tests(unit: Unit, declared: Declared) -> None:
    ctx, (state, rule, _) = unit.ctx, _STATES[declared.verb]
    overriding = state in (vocabulary.CONFUSED, vocabulary.FRENZIED)
    retest = state == vocabulary.CONFUSED and notes.BEGAN_CONFUSED.get(ctx, unit.name)
    if retest and unit.has_done(declared.verb) and unit.has(state):
        ctx.fault(rule, f"{unit.name} has already tested for confusion this turn.")
    elif unit.can(Can.IGNORES_PSYCHOLOGY) or (not overriding and _ignores_psychology(unit)):
        ctx.fault(rule, f"{unit.name} ignores further psychology.")
    elif state == vocabulary.FRENZIED and unit.has(vocabulary.CONFUSED):
        ctx.fault(citations.CONFUSION, f"{unit.name} is confused, and ignores further psychology.")
    notes.ACTED.mark(ctx, declared.verb, unit.name)
    if unit.passes(COOL, rule, "Cl"):
        if state == vocabulary.CONFUSED:
            unit.lose(state, rule)
        elif state and ctx.state.phase is None:
            _subside(unit, state, rule)
    elif state:
        unit.gain(state, rule)
        if ctx.state.phase is None and ctx.rules_state.side != unit.side:
            notes.ROUSED_IN.set(ctx, state, unit.name, to=ctx.rules_state.turn)
    else:
        notes.FAILED_FEAR_TEST.mark(ctx, unit.name)
        morale.test_if_logged(unit)


def _register(verb: str, rule: Rule, subject_to: str) -> None:
    def offered(unit: Unit) -> bool:
        ctx, own_turn = unit.ctx, unit.ctx.rules_state.side == unit.side
        liable = unit.first.abilities.has(subject_to) and own_turn and not _ignores_psychology(unit)
        due = liable and not ctx.rules_state.phase if subject_to else notes.BEGAN_CONFUSED.get(ctx, unit.name)
        return bool(due) and not unit.has_done(verb)

    declare.action(verb, rule, form=Verb(roll=COOL), offered=offered, reaction=True, forced=True)(_tests)


for _verb, (_, _rule, _subject_to) in _STATES.items():
    _register(_verb, _rule, _subject_to)
