"""Reads a whole battle file."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec import Struct

from battlelog_events.notation.cast import Cast
from battlelog_events.notation.header import KEY_LINE, KEYS, SIDE_KEYS, Header, ReadFile, Ruleset
from battlelog_events.notation.play import Line, Play
from battlelog_events.notation.scanning import Cursor, clean, unquoted, words
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.events import GameOpened

_PLAY_KEYWORD = re.compile(
    r"\[|round:? ?\d|(?:result ?:|positions ?->|effect\b|ruling\b|dispute\b|retract\b)", re.I
)


class Battle(Struct):
    opened: GameOpened
    lines: list[Line]


def read_battle(
    text: str, source: str, ruleset_named: Callable[[str], Ruleset], read_file: ReadFile
) -> Battle:
    numbered = _numbered_lines(text, source)
    ruleset = _ruleset(numbered, source, ruleset_named)
    header = Header(ruleset, read_file)
    play: Play | None = None
    opened: GameOpened | None = None
    for number, line in numbered:
        with _located(source, number):
            if play is None and not header.takes_key_or_side(number, line):
                if not _starts_play(line, header):
                    header.fighter(number, line)
                    continue
                opened = header.opened()
                play = Play(Cast(opened, ruleset.vocabulary, ruleset.weapon_name))
            if play:
                _refuse_late_header(line)
                play.add(number, line)
    with _located(source, None):
        return Battle(opened or header.opened(), play.lines if play else [])


def read_line(text: str, opened: GameOpened, ruleset: Ruleset) -> Line:
    """One line of play for a game that is already open."""
    play = Play(Cast(opened, ruleset.vocabulary, ruleset.weapon_name))
    play.add(1, clean(text[: limits.LINE_CHARACTERS]))
    return play.lines[0]


@contextmanager
def _located(source: str, number: int | None) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        cause = str(error) if error.source else error.cause
        raise BadInput(cause, source, number if error.source else error.place or number) from error


def _numbered_lines(text: str, source: str) -> list[tuple[int, str]]:
    numbered = []
    for number, raw in enumerate(text.split("\n"), 1):
        if len(raw) > limits.LINE_CHARACTERS:
            raise BadInput(
                f"is longer than the limit of {limits.LINE_CHARACTERS:,} characters.", source, number
            )
        if raw and (line := clean(raw)):
            numbered.append((number, line))
        if len(numbered) > limits.EVENTS_IN_A_GAME:
            raise BadInput(f"passes the limit of {limits.EVENTS_IN_A_GAME:,} events.", source, number)
    return numbered


def _ruleset(
    numbered: list[tuple[int, str]], source: str, ruleset_named: Callable[[str], Ruleset]
) -> Ruleset:
    pairs = [(number, pair) for number, line in numbered if (pair := KEY_LINE.fullmatch(line))]
    for number, pair in pairs:
        if pair[1].lower() == "rules":
            with _located(source, number):
                return ruleset_named(unquoted(pair[2]))
    for number, pair in pairs[:5]:
        if pair[1].lower() not in (*KEYS, *SIDE_KEYS, "priority", "result"):
            raise BadInput(f'there is no header "{pair[1]}".{did_you_mean(pair[1], KEYS)}', source, number)
    first = numbered[0][0] if numbered else 1
    raise BadInput('a battle file needs a line such as "rules: necromunda".', source, first)


def _starts_play(line: str, header: Header) -> bool:
    """Actions may have brackets and colons just as fighters do, so it takes a known name and a verb."""
    vocabulary = header.ruleset.vocabulary
    cursor = Cursor(line)
    if _PLAY_KEYWORD.match(line) and not re.match(r"\w+ \(", line):
        return True
    roll_offs = [name for name, verb in vocabulary.verbs.items() if verb.actor == "nobody"]
    if cursor.find(words([*roll_offs, *(f"{phase} phase" for phase in vocabulary.phases)])):
        return not cursor.sees("(")
    if not re.match(r"[^(]*\s[^(]*\s", line) and "(" in line:
        return False
    if not cursor.find(words(header.names())) or cursor.sees("(") or not cursor.rest:
        return False
    # With no brackets it cannot be a fighter, and a misspelt verb is better reported as one.
    return "(" not in line or (
        bool(cursor.find(words(vocabulary.verbs, vocabulary.synonyms))) and not cursor.sees("(")
    )


def _refuse_late_header(line: str) -> None:
    pair = KEY_LINE.fullmatch(line)
    if pair and pair[1].lower() in (*KEYS, *SIDE_KEYS) and pair[1].lower() != "detail":
        raise BadInput(f'"{pair[1]}:" belongs before the play begins. A file holds one game.')
