"""Reads a whole battle file."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile

from msgspec import Struct

from battlelog_events.formats.decoding import check_lines
from battlelog_events.formats.notation.actions import starts_action
from battlelog_events.formats.notation.header import (
    KEY_LINE,
    KEYS,
    SIDE_KEYS,
    SIDE_LINE,
    HeaderReader,
    ReadFile,
    Ruleset,
)
from battlelog_events.formats.notation.names import Lexicon, roll_offs
from battlelog_events.formats.notation.play import Line, PlayReader
from battlelog_events.formats.notation.scanner import Cursor, Words, clean, unquoted, words
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput, did_you_mean, refuse_newer
from battlelog_schemas.events import GameOpened

NOTATION_VERSION = 1
_FORMAT_LINE = re.compile(r"format ?: ?(\d{1,9})", re.I)
_PLAY_KEYWORD = re.compile(
    r"\[|round:? ?\d|(?:result ?:|positions ?->|effect\b|ruling\b|dispute\b|retract\b)", re.I
)


class ParsedBattle(Struct):
    opened: GameOpened
    lines: list[Line]


def read_battle(
    text: str, source: str, ruleset_named: Callable[[str], Ruleset], read_file: ReadFile
) -> ParsedBattle:
    """Parses a battle file into its opening event and its lines of play."""
    numbered = _numbered_lines(text, source)
    ruleset = _ruleset(numbered, source, ruleset_named)
    header = HeaderReader(ruleset, read_file)
    verbs = words(ruleset.vocabulary.verbs, ruleset.vocabulary.synonyms)
    play: PlayReader | None = None
    opened: GameOpened | None = None
    for number, line in numbered:
        with _errors_at(source, number):
            if play is None:
                acts = _name_and_verb(line, header, verbs)
                if not acts and header.read_key_or_side(number, line):
                    continue
                if not acts and not _starts_play(line, header, verbs):
                    header.fighter(number, line)
                    continue
                opened = header.opened()
                play = PlayReader(Lexicon(opened, ruleset.vocabulary, ruleset.weapon_name))
            _refuse_late_header(line, play.lexicon)
            play.add(number, line)
    with _errors_at(source, None):
        return ParsedBattle(opened or header.opened(), play.lines if play else [])


def read_line(text: str, opened: GameOpened, ruleset: Ruleset) -> Line:
    """Parses one line of play for a game that is already open."""
    play = PlayReader(Lexicon(opened, ruleset.vocabulary, ruleset.weapon_name))
    play.add(1, clean(text[: limits.LINE_CHARACTERS]))
    return play.lines[0]


@contextmanager
def _errors_at(source: str, number: int | None) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        cause = str(error) if error.source else error.cause
        raise BadInput(cause, source, number if error.source else error.place or number) from error


def _numbered_lines(text: str, source: str) -> list[tuple[int, str]]:
    check_lines(text.count("\n"), source)
    numbered = []
    for number, raw in enumerate(text.split("\n"), 1):
        if len(raw) > limits.LINE_CHARACTERS:
            raise BadInput(
                f"is longer than the limit of {limits.LINE_CHARACTERS:,} characters.", source, number
            )
        line = raw and clean(raw)
        if stated := _FORMAT_LINE.fullmatch(line):
            refuse_newer("notation", int(stated[1]), NOTATION_VERSION, source, number)
        elif line:
            numbered.append((number, line))
        if len(numbered) > limits.EVENTS_IN_A_GAME:
            raise BadInput(f"passes the limit of {limits.EVENTS_IN_A_GAME:,} events.", source, number)
    return numbered


def _ruleset(
    numbered: list[tuple[int, str]], source: str, ruleset_named: Callable[[str], Ruleset]
) -> Ruleset:
    for number, line in numbered:
        if (pair := KEY_LINE.fullmatch(line)) and pair[1].lower() == "rules":
            with _errors_at(source, number):
                return ruleset_named(unquoted(pair[2]))
    for number, line in takewhile(lambda entry: not SIDE_LINE.fullmatch(entry[1]), numbered):
        if (pair := KEY_LINE.fullmatch(line)) and pair[1].lower() not in (*KEYS, *SIDE_KEYS, "result"):
            raise BadInput(f'there is no header "{pair[1]}".{did_you_mean(pair[1], KEYS)}', source, number)
    first = numbered[0][0] if numbered else 1
    raise BadInput('a battle file needs a line such as "rules: necromunda".', source, first)


def _name_and_verb(line: str, header: HeaderReader, verbs: Words[str]) -> bool:
    """Whether a line opens with a known name and a verb, which tells an action from a fighter's line."""
    cursor = Cursor(line)
    return bool(cursor.find(header.names) and cursor.find(verbs)) and not cursor.peek("(")


def _starts_play(line: str, header: HeaderReader, verbs: Words[str]) -> bool:
    """Whether a line ends the header. A misspelt action does, so that it is refused as an action."""
    vocabulary = header.ruleset.vocabulary
    cursor = Cursor(line)
    if _PLAY_KEYWORD.match(line) and not re.match(r"\w+ \(", line):
        return True
    if cursor.find(words([*roll_offs(vocabulary), *(f"{phase} phase" for phase in vocabulary.phases)])):
        return not cursor.peek("(")
    named = bool(cursor.find(header.names))
    if "(" not in line:
        return named and bool(cursor.rest)
    # The bracket is a fighter's type, unless it follows a weapon.
    before = line.partition("(")[0].lower().split()
    if len(before) < 3 or not (named or any(word in verbs.meanings for word in before[1:-1])):
        return False
    endings = (" ".join(before[start:]) for start in range(2, len(before))[-4:])
    return "with" in before[2:-1] or any(map(header.ruleset.weapon_name, endings))


def _refuse_late_header(line: str, lexicon: Lexicon) -> None:
    if line.lower().startswith("side ") and not starts_action(Cursor(line), lexicon):
        raise BadInput("every side belongs before the play begins. A file holds one game.")
    pair = KEY_LINE.fullmatch(line)
    if pair and pair[1].lower() in (*KEYS, *SIDE_KEYS) and pair[1].lower() != "detail":
        raise BadInput(f'"{pair[1]}:" belongs before the play begins. A file holds one game.')
