"""Parses a line about one model's or side's own check: `Holt cool 3+4`, `Holt flees: cool 4`."""

import re

from msgspec import Struct

from battlelog_events.formats.notation import rolls
from battlelog_events.formats.notation.names import Lexicon
from battlelog_events.formats.notation.outcomes import outcomes
from battlelog_events.formats.notation.scanner import Cursor
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput
from battlelog_schemas.vocabulary import DOES

_TAKES = re.compile(
    r"(?:(?:'s|(?:test|check|roll|make|take|fail)(?:s|ed)?|pass(?:e[sd])?|for|an?|his|her|its|their"
    r"|made|took|holds?|held|keeps?|kept|loses?|lost)\b ?)+",
    re.I,
)
_CHECK = re.compile(r"(?:test|check|roll)\b", re.I)
_AND_OUTCOME = re.compile(r"(?<= )(test|check|roll),? and ([^:]+)(:(?:(?![-=]>).)+)$", re.I)


class Check(Struct):
    """`subject` rolled for `purpose`. `written` are the outcomes that come before the `dice`."""

    subject: str
    purpose: str
    dice: Cursor
    written: list[ev.Outcome] = []
    names_an_action: bool = False
    """Whether the words for the check are also a verb, as `tests cool` is."""

    def rolls(self, lexicon: Lexicon) -> list[ev.Rolled]:
        return rolls.read(self.dice, lexicon, ev.Declared(DOES, self.subject, object=self.purpose))[0]


def put_outcome_last(cursor: Cursor, lexicon: Lexicon) -> None:
    """Rewrites `fails cool check and flees: 3+2` as `fails cool check: 3+2 -> flees`."""
    found = _AND_OUTCOME.search(cursor.text, cursor.position)
    if found and rolls.verdict_is_next(Cursor(found[2]), lexicon):
        cursor.text = cursor.text[: found.start()] + found.expand(r"\1\3 -> \2")


def check(cursor: Cursor, lexicon: Lexicon) -> Check | None:
    """Returns the check that a line is, without moving the cursor."""
    after = cursor.ahead()
    subject = after.find(lexicon.combatants) or after.find(lexicon.sides)
    if subject is None:
        return None
    head, _, dice = after.rest.partition(":")
    verb_ends = [end for _, end in after.candidates(lexicon.verbs)]
    after.match(_TAKES)
    named = any(end > after.position for end in verb_ends)
    if purpose := after.find(lexicon.purposes):
        after.match(_CHECK)
        if after.accept(":") or rolls.face_is_next(after, lexicon, purpose):
            return Check(subject, purpose, after, names_an_action=named) if after.rest else None
    return None if verb_ends else _outcome_first(subject, Cursor(head.strip()), Cursor(dice.strip()), lexicon)


def _outcome_first(subject: str, head: Cursor, dice: Cursor, lexicon: Lexicon) -> Check | None:
    """Reads `Holt flees: cool 4` and `Iron bottles out: bottle 6`."""
    purpose = dice.ahead().find(lexicon.purposes)
    if purpose is None or not lexicon.verbs.get(f"tests {purpose}"):
        return None
    try:
        written = outcomes(head, lexicon, ev.Declared(DOES, subject))
    except BadInput:
        return None
    return None if head.rest else Check(subject, purpose, dice, written)
