"""Reads a whole battle file."""

import re
from collections.abc import Callable
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.decoding import check_lines
from battlelog_events.formats.notation import inferences
from battlelog_events.formats.notation.actions import starts_action
from battlelog_events.formats.notation.header import (
    KEY_LINE,
    KEYS,
    SIDE_KEYS,
    SIDE_LINE,
    TEXT_KEYS,
    HeaderReader,
    ReadFile,
    Ruleset,
)
from battlelog_events.formats.notation.names import Lexicon, phases_of, roll_offs, verbs_of
from battlelog_events.formats.notation.play import NUMBERED_ROUND, Line, PlayReader
from battlelog_events.formats.notation.problems import Problems
from battlelog_events.formats.notation.scanner import Cursor, Words, clean, unquoted, words
from battlelog_events.formats.notation.sides import GangLookup, SideDraft
from battlelog_events.formats.notation.typos import hint
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput, refuse_newer
from battlelog_schemas.events import GameOpened
from battlelog_schemas.forces import Side

NOTATION_VERSION = 2
_FORMAT_LINE = re.compile(r"format ?: ?(\d{1,9})", re.I)
_PLAY_KEYWORD = re.compile(
    rf"\[|(?:round|turn):? ?\d|{NUMBERED_ROUND}[^(]*$"
    r"|(?:result ?:|positions ?->|effect\b|ruling\b|dispute\b|retract\b)",
    re.I,
)


class ParsedBattle(Struct):
    opened: GameOpened
    lines: list[Line]


def read_battle(
    text: str,
    source: str,
    ruleset_named: Callable[[str], Ruleset],
    read_file: ReadFile,
    gangs: GangLookup | None = None,
) -> ParsedBattle:
    """Parses a battle file into its opening event and its lines of play."""
    numbered = _numbered_lines(text, source)
    ruleset = _ruleset(numbered, source, ruleset_named)
    vocabulary, problems = ruleset.vocabulary, Problems(source)
    header = HeaderReader(ruleset, read_file, problems, gangs)
    lines_of_play = _read_header(numbered, header)
    opened, is_exported = header.opened(), "version" in header.values
    if is_exported:
        vocabulary = replace(vocabulary, own_dice={})
    play = PlayReader(Lexicon(opened, vocabulary, ruleset.weapon_name, ruleset.is_scenario_action))
    for number, line in [] if header.incomplete else [*header.reserve_lines(), *lines_of_play]:
        try:
            _refuse_late_header(line, play.lexicon)
            play.add(number, line)
        except BadInput as error:
            play.skip(number, line)
            if not header.explains(line):
                problems.add(error, number)
            if _starts_another_game(line):
                break
    problems.raise_any()
    if not is_exported:
        opened = inferences.with_reserves(opened, play.lines)
        inferences.link_continued_actions(play.lines, play.lexicon)
        inferences.spread_unit_conditions(play.lines, play.lexicon)
    return ParsedBattle(opened, play.lines)


def read_side(text: str, ruleset: Ruleset, read_file: ReadFile) -> tuple[Side, SideDraft]:
    """Parses the lines that go under `side`. Returns the side, and what its lines said."""
    header = HeaderReader(ruleset, read_file, Problems(""))
    header.read_key_or_side(0, "side The list")
    for number, line in _numbered_lines(text, ""):
        try:
            key = pair[1].lower() if (pair := KEY_LINE.fullmatch(line)) else ""
            if SIDE_LINE.fullmatch(line) or key in (*TEXT_KEYS, "setting", "settings", "board", "terrain"):
                raise BadInput("this is about the game. List only one side's own models here.")
            if not header.read_key_or_side(number, line):
                if "(" not in line:
                    raise BadInput(f'give the type in brackets: "NAME (TYPE): KIT, ...", not "{line[:60]}".')
                header.fighter(number, line)
        except BadInput as error:
            header.problems.add(error, number)
    (side,) = header.opened().sides
    header.problems.raise_any()
    return side, header.sides[0]


def read_line(text: str, opened: GameOpened, ruleset: Ruleset) -> Line:
    """Parses one line of play for a game that is already open."""
    play = PlayReader(Lexicon(opened, ruleset.vocabulary, ruleset.weapon_name, ruleset.is_scenario_action))
    return play.one_line(1, Cursor(clean(text[: limits.LINE_CHARACTERS])))


def _read_header(numbered: list[tuple[int, str]], header: HeaderReader) -> list[tuple[int, str]]:
    """Reads the lines before the play, and returns the rest."""
    verbs = verbs_of(header.ruleset.vocabulary)
    for index, (number, line) in enumerate(numbered):
        try:
            if _name_and_verb(line, header, verbs):
                return numbered[index:]
            if header.read_key_or_side(number, line):
                continue
            if _starts_play(line, header, verbs):
                return numbered[index:]
            header.fighter(number, line)
        except BadInput as error:
            if not header.incomplete:
                header.problems.add(error, number)
            header.skip(number, line)
    return []


def _starts_another_game(line: str) -> bool:
    return line.lower().startswith(("side ", "rules:"))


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
            try:
                return ruleset_named(unquoted(pair[2]))
            except BadInput as error:
                raise BadInput(str(error), source, number) from error
    for number, line in takewhile(lambda entry: not SIDE_LINE.fullmatch(entry[1]), numbered):
        if (pair := KEY_LINE.fullmatch(line)) and pair[1].lower() not in (*KEYS, *SIDE_KEYS, "result"):
            raise BadInput(f'there is no header "{pair[1]}".{hint(pair[1], KEYS)}', source, number)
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
    openers = words([*roll_offs(vocabulary), *vocabulary.headings])
    if cursor.find(openers) or cursor.find(phases_of(vocabulary)):
        return not cursor.peek("(")
    named = bool(cursor.find(header.names))
    if "(" not in line:
        # The actor may go by one word of its name.
        verb_is_second = bool(header.sides) and Cursor(line.partition(" ")[2]).sees(verbs)
        return bool(cursor.rest) if named else verb_is_second
    # The bracket is a fighter's type, unless it follows a weapon.
    before = line.partition("(")[0].lower().split()
    if len(before) < 3 or not (named or any(verbs.get(word) for word in before[1:-1])):
        return False
    endings = (" ".join(before[start:]) for start in range(2, len(before))[-4:])
    return "with" in before[2:-1] or any(map(header.ruleset.weapon_name, endings))


def _refuse_late_header(line: str, lexicon: Lexicon) -> None:
    if line.lower().startswith("side ") and not starts_action(Cursor(line), lexicon):
        raise BadInput("every side belongs before the play begins. A file holds one game.")
    pair = KEY_LINE.fullmatch(line)
    if pair and pair[1].lower() in (*KEYS, *SIDE_KEYS) and pair[1].lower() != "detail":
        raise BadInput(f'"{pair[1]}:" belongs before the play begins. A file holds one game.')
