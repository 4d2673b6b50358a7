"""Confusion, frenzy, fear and hatred. Each takes hold when a test against Cool is failed."""

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.rules.rogue_trader import book, morale, words
from battlelog_projections.rules.rogue_trader.actions import action
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_projections.rules.rogue_trader.fighters import Can
from battlelog_projections.rules.rogue_trader.memory import done, keep, kept, note
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

COOL, FEAR = words.roll("cool", words.TWO_DICE), words.roll("fear", words.TWO_DICE)
TESTS_CONFUSION, MUDDLED = "tests confusion", "began confused"
_ROUSED = "roused in"
_STATES = {
    TESTS_CONFUSION: (words.CONFUSED, book.CONFUSION, ""),
    "tests frenzy": (words.FRENZIED, book.FRENZY, "Frenzy"),
    "tests fear": ("", book.FEAR, "Fears"),
    "tests hatred": (words.HATING, book.HATRED, "Hates"),
}


def _is_numb(band: Band) -> bool:
    return bool(band.can(Can.UNFEELING)) or band.has(words.CONFUSED) or band.has(words.FRENZIED)


def fears(band: Band, other: Band) -> bool:
    table, dreads = band.table, band.singles_out(other, Can.FEAR)
    wits = band.first.printed("Int") or 0
    daunted = other.can(Can.FRIGHTEN) and wits >= other.can(Can.FRIGHTEN)
    afraid = dreads or daunted or band.has(words.AFRAID)
    return bool(afraid) and table.setting(words.PSYCHOLOGY) == "on" and not _is_numb(band)


def loses_nerve(band: Band, other: Band) -> bool:
    """On charging what it fears, or being charged by it."""
    return fears(band, other) and not band.passes(FEAR, book.FEAR, "Cl")


def _subside(band: Band, state: str, rule: Rule) -> None:
    if band.shows(state) and not (state == words.FRENZIED and band.foes):
        band.lose(state, rule)


def calm_down(band: Band) -> None:
    """As its turn begins. With no phase lines, a test just before that may have been the turn's own."""
    for state, rule in ((words.FRENZIED, book.FRENZY), (words.HATING, book.HATRED)):
        if kept(band.table, _ROUSED, state, band.name) != band.table.memory.turn - 1:
            _subside(band, state, rule)


def _tests(band: Band, declared: Declared) -> None:
    table, (state, rule, _) = band.table, _STATES[declared.verb]
    retest = state == words.CONFUSED and done(table, MUDDLED, band.name)
    if retest and done(table, declared.verb, band.name) and band.has(state):
        table.fault(rule, f"{band.name} has already tested for confusion this turn.")
    elif band.can(Can.UNFEELING) or (state not in (words.CONFUSED, words.FRENZIED) and _is_numb(band)):
        table.fault(rule, f"{band.name} ignores further psychology.")
    elif state == words.FRENZIED and band.has(words.CONFUSED):
        table.fault(book.CONFUSION, f"{band.name} is confused, and ignores further psychology.")
    note(table, declared.verb, band.name)
    if band.passes(COOL, rule, "Cl"):
        if state == words.CONFUSED:
            band.lose(state, rule)
        elif state and table.state.phase is None:
            _subside(band, state, rule)
    elif state:
        band.gain(state, rule)
        if table.state.phase is None and table.memory.side != band.side:
            keep(table, _ROUSED, state, band.name, value=table.memory.turn)
    else:
        note(table, morale.SCARED, band.name)
        morale.test_if_logged(band)


def _register(verb: str, rule: Rule, subject_to: str) -> None:
    def offered(band: Band) -> bool:
        table = band.table
        liable = band.first.effects.has(subject_to) and table.memory.side == band.side and not _is_numb(band)
        due = liable and not table.memory.phase if subject_to else done(table, MUDDLED, band.name)
        return bool(due) and not done(table, verb, band.name)

    action(verb, Verb(), rule, offered=offered, reaction=True, forced=True)(_tests)


for _verb, (_, _rule, _subject_to) in _STATES.items():
    _register(_verb, _rule, _subject_to)
