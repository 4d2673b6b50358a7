"""Parses the lines that describe a fighter, a weapon or a piece of gear."""

import re

from msgspec import Struct

from battlelog_events.formats.notation.scanner import QUOTED, split, unquoted, words
from battlelog_events.formats.notation.typos import hint
from battlelog_events.formats.text import fold
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Stat
from battlelog_schemas.vocabulary import Vocabulary

_NAME = re.compile(rf"{QUOTED}(?=\s*(?:[(:]|$))|[^(:]*")
_STAT = re.compile(rf"({QUOTED}|.*?[^\s:=])(?:\s*[:=]\s*|\s+)({QUOTED}|\S+)|([A-Za-z]+)(\d\S*)")
_FIGURE = re.compile(r'([A-Za-z]+) ?[:=]? ?\d{1,3}[+"]?')
_FIGURES = re.compile(rf"{_FIGURE.pattern}(?: {_FIGURE.pattern})+")
_WHOLE = re.compile(r'([-+]?\d{1,6})\s*[+"%]?')
_HAS_LETTERS = re.compile(r"(?!d\d)[^\W\d]", re.I)
_DECIMAL = re.compile(r'([-+]?\d{1,6}\.\d+)"?')


class Description(Struct):
    """The parts of a line of the form `NAME (BRACKETED, ...): LISTED, ...; CLAUSE: ITEM, ...`."""

    name: str
    bracketed: list[str] | None
    listed: list[str]
    clauses: dict[str, tuple[str, ...]]

    def items(self, clause: str) -> tuple[str, ...]:
        return self.clauses.get(clause, ())

    @property
    def cost(self) -> int | None:
        return whole_number(self.items("cost")[0], "a cost") if self.items("cost") else None


def whole_number(text: str, what: str) -> int:
    if not re.fullmatch(r"-?\d{1,9}", digits := text.replace(",", "")):
        raise BadInput(f'{what} must be a whole number, not "{text}".')
    return int(digits)


def parse_description(line: str, clauses: tuple[str, ...]) -> Description:
    head, *tails = split(line, ";") or [""]
    name = _NAME.match(head)
    rest = head[name.end() if name else 0 :].strip()
    bracketed = None
    if rest.startswith("("):
        inside, *_ = split(rest, ":")
        if not inside.endswith(")"):
            raise BadInput(f'expected ")" and then a colon after "{inside[:40]}".')
        bracketed, rest = split(inside[1:-1], ","), rest[len(inside) :].strip()
    rest = rest.removeprefix(":").strip()
    if fold(rest.partition(":")[0]) in clauses and ":" in rest:
        rest, tails = "", [rest, *tails]
    for item in split(rest, ","):
        if ":" in item and (clause := fold(item.partition(":")[0])) in clauses:
            raise BadInput(f'put a semicolon before "{clause}:", not a comma.')
    found = Description(
        unquoted(name[0] if name else ""), bracketed, list(map(unquoted, split(rest, ","))), {}
    )
    for tail in tails:
        key, colon, value = tail.partition(":")
        key = "skills" if fold(key) == "powers" else key
        key = fold(key) if fold(key) in clauses else f"{fold(key)}s"
        if not colon or key not in clauses:
            expected = " or ".join(f'"{clause}:"' for clause in clauses)
            raise BadInput(f"expected {expected} after the semicolon.{hint(key, clauses)}")
        values = [value] if key == "cost" else split(value, ",")
        found.clauses[key] = (*found.items(key), *map(unquoted, values))
    return found


def stats(parts: list[str]) -> dict[str, Stat]:
    found: dict[str, Stat] = {}
    for part in parts:
        stat = _STAT.fullmatch(part)
        if not stat:
            raise BadInput(f'expected a name and a value such as "BS 3+", but found "{part}".')
        found[unquoted(stat[1] or stat[3])] = stat_value(stat[2] or stat[4])
    return found


def stat_value(text: str) -> Stat:
    if whole := _WHOLE.fullmatch(text):
        return int(whole[1])
    if decimal := _DECIMAL.fullmatch(text):
        return float(decimal[1])
    return None if text == "-" else unquoted(text)


def move_characteristics(found: Description, vocabulary: Vocabulary) -> None:
    """Moves a characteristic that is listed as kit, such as `BS 2+` or `T5`, into the brackets."""
    keys = words(vocabulary.characteristics).meanings
    stated = [item for item in found.listed if (stat := _FIGURE.fullmatch(item)) and fold(stat[1]) in keys]
    found.listed = [item for item in found.listed if item not in stated]
    found.bracketed = [*(found.bracketed or ()), *stated]


def _separated(part: str) -> list[str]:
    """Splits a profile that has no commas, such as `M4 WS3 Sv 4+`."""
    return [figure[0] for figure in _FIGURE.finditer(part)] if _FIGURES.fullmatch(part) else [part]


def type_and_profile(parts: list[str], vocabulary: Vocabulary) -> tuple[str, dict[str, Stat]]:
    """Reads a fighter's brackets: an optional type, then characteristics that override the type's."""
    keys = words(vocabulary.characteristics, vocabulary.synonyms).meanings
    parts = [figure for part in parts for figure in _separated(part)]
    first = _STAT.fullmatch(parts[0]) if parts else None
    untyped = not parts or (first and fold(first[1] or first[3]) in keys)
    profile: dict[str, Stat] = {}
    for key, value in stats(parts if untyped else parts[1:]).items():
        if fold(key) not in keys:
            raise BadInput(f'there is no characteristic "{key}".{hint(key, vocabulary.characteristics)}')
        if isinstance(value, str) and _HAS_LETTERS.search(value):
            raise BadInput(f'{key} must be a number or a dash, not "{value}".')
        profile[keys[fold(key)]] = value
    return "" if untyped else unquoted(parts[0]), profile
