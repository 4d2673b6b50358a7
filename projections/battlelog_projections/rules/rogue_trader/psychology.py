"""Confusion, frenzy, fear and hatred. Each takes hold when a test against Cool is failed."""

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.rules.rogue_trader import citations, morale, notes, vocabulary
from battlelog_projections.rules.rogue_trader.actions import Declarations
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Can
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

declare = Declarations()


COOL, FEAR = declare.roll("cool", dice=(2,)), declare.roll("fear", dice=(2,))
TESTS_CONFUSION = "tests confusion"
_STATES = {
    TESTS_CONFUSION: (vocabulary.CONFUSED, citations.CONFUSION, ""),
    "tests frenzy": (vocabulary.FRENZIED, citations.FRENZY, "Frenzy"),
    "tests fear": ("", citations.FEAR, "Fears"),
    "tests hatred": (vocabulary.HATING, citations.HATRED, "Hates"),
}


def _is_numb(band: Band) -> bool:
    return bool(band.can(Can.UNFEELING)) or band.has(vocabulary.CONFUSED) or band.has(vocabulary.FRENZIED)


def fears(band: Band, other: Band) -> bool:
    ctx, dreads = band.ctx, band.singles_out(other, Can.FEAR)
    wits = band.first.printed("Int") or 0
    daunted = other.can(Can.FRIGHTEN) and wits >= other.can(Can.FRIGHTEN)
    afraid = dreads or daunted or band.has(vocabulary.AFRAID)
    return bool(afraid) and ctx.setting(vocabulary.PSYCHOLOGY) == "on" and not _is_numb(band)


def loses_nerve(band: Band, other: Band) -> bool:
    """On charging what it fears, or being charged by it."""
    return fears(band, other) and not band.passes(FEAR, citations.FEAR, "Cl")


def _subside(band: Band, state: str, rule: Rule) -> None:
    if band.shows(state) and not (state == vocabulary.FRENZIED and band.foes):
        band.lose(state, rule)


def calm_down(band: Band) -> None:
    """As its turn begins. With no phase lines, a test just before that may have been the turn's own."""
    for state, rule in ((vocabulary.FRENZIED, citations.FRENZY), (vocabulary.HATING, citations.HATRED)):
        if notes.ROUSED_IN.get(band.ctx, state, band.name) != band.ctx.rules_state.turn - 1:
            _subside(band, state, rule)


def _tests(band: Band, declared: Declared) -> None:
    ctx, (state, rule, _) = band.ctx, _STATES[declared.verb]
    retest = state == vocabulary.CONFUSED and notes.BEGAN_CONFUSED.get(ctx, band.name)
    if retest and notes.ACTED.get(ctx, declared.verb, band.name) and band.has(state):
        ctx.fault(rule, f"{band.name} has already tested for confusion this turn.")
    elif band.can(Can.UNFEELING) or (
        state not in (vocabulary.CONFUSED, vocabulary.FRENZIED) and _is_numb(band)
    ):
        ctx.fault(rule, f"{band.name} ignores further psychology.")
    elif state == vocabulary.FRENZIED and band.has(vocabulary.CONFUSED):
        ctx.fault(citations.CONFUSION, f"{band.name} is confused, and ignores further psychology.")
    notes.ACTED.mark(ctx, declared.verb, band.name)
    if band.passes(COOL, rule, "Cl"):
        if state == vocabulary.CONFUSED:
            band.lose(state, rule)
        elif state and ctx.state.phase is None:
            _subside(band, state, rule)
    elif state:
        band.gain(state, rule)
        if ctx.state.phase is None and ctx.rules_state.side != band.side:
            notes.ROUSED_IN.set(ctx, state, band.name, to=ctx.rules_state.turn)
    else:
        notes.FAILED_FEAR_TEST.mark(ctx, band.name)
        morale.test_if_logged(band)


def _register(verb: str, rule: Rule, subject_to: str) -> None:
    def offered(band: Band) -> bool:
        ctx = band.ctx
        liable = (
            band.first.abilities.has(subject_to) and ctx.rules_state.side == band.side and not _is_numb(band)
        )
        due = liable and not ctx.rules_state.phase if subject_to else notes.BEGAN_CONFUSED.get(ctx, band.name)
        return bool(due) and not notes.ACTED.get(ctx, verb, band.name)

    declare.action(verb, Verb(), rule, offered=offered, reaction=True, forced=True)(_tests)


for _verb, (_, _rule, _subject_to) in _STATES.items():
    _register(_verb, _rule, _subject_to)
