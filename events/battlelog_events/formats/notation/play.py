"""Parses the lines that follow a battle file's header. Each becomes one step of the game."""

import re
from bisect import bisect_left
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.notation import actions
from battlelog_events.formats.notation.header import detail_named
from battlelog_events.formats.notation.names import Lexicon
from battlelog_events.formats.notation.outcomes import outcomes
from battlelog_events.formats.notation.scanner import Cursor, Words, words
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Decision, Span
from battlelog_schemas.vocabulary import POSITIONS

_TAG = re.compile(r"\[(\w{1,20})(?: ?\+ ?(\d{1,4}))?\]")
_ROUND = re.compile(r"round:? ?(\d{1,4})[:.]?$", re.I)
_SCORE = re.compile(r"(?:, ?)?\(?(\d{1,5}) ?(?:[-:]|to) ?(\d{1,5})\)?", re.I)
_DRAWS = ("draw", "a draw", "drawn", "tie", "a tie", "tied")
_BEFORE_COLON = re.compile(" ?:")
_BEFORE_ARROW = re.compile(" ?[-=]>")
_END_OF_EFFECT_NAME = re.compile(r" ?[,:]| on | ?->")
_DECISIONS: Words[Decision] = Words({name: name for name in get_args(Decision)})
_SPANS: Words[Span] = Words({f"for the {span}": span for span in get_args(Span)})


class Line(Struct):
    """One parsed line of play. `written` are the outcomes after `->`, and `derived` those after `=>`.

    `refers` is what a retraction, a dispute or a ruling is about: the index of a line, and how many events
    past that line's marker. It becomes an event number once the lines are numbered.
    """

    number: int
    marker: ev.Marker
    rolls: list[ev.Rolled] = []
    choices: list[ev.Chose] = []
    written: list[ev.Outcome] = []
    derived: list[ev.Outcome] | None = None
    refers: tuple[int, int] | None = None


class PlayReader:
    """Parses the lines of play one at a time, and resolves their references to earlier lines."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.lines: list[Line] = []
        self.tags: dict[str, int] = {}
        self.unretracted: list[int] = []

    def add(self, number: int, text: str) -> None:
        cursor = Cursor(text)
        if cursor.accept("instead:"):
            self._correction(self._line(number, cursor))
            return
        tag = cursor.match(_TAG)
        line = self._line(number, cursor)
        if tag and self.tags.setdefault(tag[1].lower(), len(self.lines)) != len(self.lines):
            raise BadInput(f"the tag [{tag[1]}] is already on an earlier line.")
        if isinstance(line.marker, ev.Retracted) and line.refers:
            del self.unretracted[bisect_left(self.unretracted, line.refers[0]) :]
        elif not isinstance(line.marker, ev.Disputed | ev.Ruled):
            self.unretracted.append(len(self.lines))
        self.lines.append(line)

    def _correction(self, line: Line) -> None:
        ruling = self.lines[-1].marker if self.lines else None
        if not isinstance(ruling, ev.Ruled) or not isinstance(line.marker, ev.Declared):
            raise BadInput('"instead:" gives a corrected action, on the line after a ruling.')
        self.lines[-1].marker = replace(
            ruling, instead=(line.marker, *line.rolls, *line.choices, *line.written)
        )

    def _line(self, number: int, cursor: Cursor) -> Line:
        line = self._keyword_line(number, cursor)
        actor = None
        if line is None:
            declared = actions.action(cursor, self.lexicon)
            actor = declared.actor
            rolled = actions.rolls(cursor, self.lexicon, declared) if cursor.accept(":") else ([], [])
            line = Line(number, replace(declared, live=cursor.accept("...")), *rolled)
        if cursor.accept("->"):
            line.written = outcomes(cursor, self.lexicon, actor)
        if cursor.accept("=>"):
            line.derived = outcomes(cursor, self.lexicon, actor)
        cursor.accept(".")
        cursor.finish(["with", "at", "->", *self.lexicon.facts.spellings, *self.lexicon.purposes.spellings])
        return line

    def _keyword_line(self, number: int, cursor: Cursor) -> Line | None:
        if actions.starts_action(cursor, self.lexicon):
            return None
        if marker := self._plain_marker(cursor):
            return Line(number, marker)
        if cursor.accept("retract"):
            refers = self._reference(cursor, "retract")
            return Line(number, ev.Retracted(0, _reason(cursor)), refers=refers)
        if cursor.accept("dispute"):
            refers = self._reference(cursor, "dispute")
            author = _author(cursor)
            return Line(number, ev.Disputed(0, _reason(cursor), author), refers=refers)
        if cursor.accept("ruling"):
            decision = cursor.expect(_DECISIONS, "a decision")
            on_a_line = cursor.peek("[") or decision in ("uphold", "correct")
            about = self._reference(cursor, "rule on") if on_a_line else None
            author, reason = _author(cursor), _reason(cursor)
            if not author or not reason:
                raise BadInput('a ruling needs an author and a reason: "ruling uphold [a] by NAME: REASON".')
            return Line(number, ev.Ruled(decision, reason, author), refers=about)
        return None

    def _plain_marker(self, cursor: Cursor) -> ev.Marker | None:
        if started := cursor.match(_ROUND):
            return ev.RoundStarted(int(started[1]))
        if phase := cursor.find(self.lexicon.phases):
            return ev.PhaseStarted(phase, cursor.find(self.lexicon.sides) if cursor.accept(":") else None)
        if cursor.accept("detail:") or cursor.accept("detail :"):
            return ev.DetailChanged(detail_named(cursor.text_until(_BEFORE_ARROW)))
        if cursor.accept("result:") or cursor.accept("result :"):
            return self._result(cursor)
        if cursor.accept(POSITIONS):
            return ev.Declared(POSITIONS)
        if cursor.accept("effect"):
            return self._effect(cursor)
        if cursor.accept("round"):
            cursor.fail("the number of the round")
        return None

    def _reference(self, cursor: Cursor, verb: str) -> tuple[int, int]:
        if tag := cursor.match(_TAG):
            if tag[1].lower() not in self.tags:
                raise BadInput(f"no earlier line begins with the tag [{tag[1]}].")
            return self.tags[tag[1].lower()], int(tag[2] or 0)
        if not self.unretracted:
            raise BadInput(f"there is no play to {verb} yet.")
        return self.unretracted[-1], 0

    def _result(self, cursor: Cursor) -> ev.GameEnded:
        sides = self.lexicon.sides
        winners: tuple[str, ...] = ()
        if next(cursor.candidates(sides), None) and cursor.rest.lower() not in _DRAWS:
            winners = self.lexicon.listed(cursor, sides)
            cursor.expect(words(("wins", "win", "won")), '"wins"')
        else:
            results = words([*_DRAWS, *(f"{side} wins" for side in sides.spellings)])
            cursor.expect(results, "a winner or a draw")
        scores: dict[str, int] = {}
        if score := cursor.match(_SCORE):
            scores = _two_scores(sides.spellings, winners, int(score[1]), int(score[2]))
        while cursor.accept(","):
            side = cursor.expect(sides, "a side")
            if side in scores:
                raise BadInput(f"{side} is given two scores.")
            scores[side] = cursor.integer(f"the score of {side}")
        if len(set(winners)) < len(winners):
            raise BadInput("a winner is named twice.")
        return ev.GameEnded(winners, scores)

    def _effect(self, cursor: Cursor) -> ev.EffectDeclared:
        lexicon, vocabulary = self.lexicon, self.lexicon.vocabulary
        cursor.accept(":")
        name = cursor.text_until(_END_OF_EFFECT_NAME)
        if not name:
            cursor.fail("the name of the effect")
        anyone = words([*lexicon.combatants.spellings, *lexicon.sides.spellings])
        subjects = lexicon.listed(cursor, anyone) if cursor.accept("on") else ()
        lasts = cursor.expect(_SPANS, "how long it lasts") if cursor.accept(",") else "round"
        keys = words([*vocabulary.purposes, *vocabulary.characteristics, *vocabulary.other_modifiers])
        modifiers: dict[str, int] = {}
        while cursor.accept(",") if modifiers else cursor.accept(":"):
            key = cursor.expect(keys, "a roll or a characteristic")
            modifiers[key] = cursor.integer("a modifier such as +1")
        return ev.EffectDeclared(name, subjects, modifiers, lasts)


def _author(cursor: Cursor) -> str:
    return cursor.text_until(_BEFORE_COLON) if cursor.accept("by") else ""


def _reason(cursor: Cursor) -> str:
    return cursor.text_until(_BEFORE_ARROW) if cursor.accept(":") else ""


def _two_scores(sides: list[str], winners: tuple[str, ...], first: int, second: int) -> dict[str, int]:
    """Gives `5-2` to the two sides. The winner's score is first, unless the first score is the lower."""
    if len(sides) != 2:
        raise BadInput(
            'with other than two sides, name each score: "result: Ash wins, Ash 5, Iron 2, Rust 0".'
        )
    swapped = winners == (sides[1],) and first >= second
    return dict(zip(sides, (second, first) if swapped else (first, second), strict=True))
