"""Scans one line of a battle file for quoted names, lists, numbers and known phrases."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Generic, NoReturn, TypeVar

from battlelog_events.formats.notation.stems import stems
from battlelog_events.formats.notation.typos import hint
from battlelog_events.formats.text import fold, plain
from battlelog_schemas.errors import BadInput

T = TypeVar("T")

# A quote after a digit or a letter is an inch mark, and cannot open a string. A quote before a letter
# cannot close one, so that a stray quote in one nickname does not pair up with the next nickname's.
QUOTED = r'(?<![\w"\\])"(?:[^"\\]|\\.)*"(?!\w)'
_QUOTED = re.compile(QUOTED)
_NUMBER = re.compile(r"[-+]?(?:\d{1,5}(?:\.\d{1,20})?|\.\d{1,20})(?!\d)")
_INCHES = re.compile(
    r"(\d{1,4}(?:[.,]\d{1,20})?|\.\d{1,20})? ?(½)? ?(?:\"|''|inch(?:es)?\b|in\b|y(?:ar)?ds?\b|(?![\w.]))",
    re.I,
)
_COMMENT = re.compile(QUOTED + "|#")
_WORD_END = re.compile(r"\w+|[^\w\s]")
_NEXT_WORDS = re.compile(r"[^,:;]+")


def clean(line: str) -> str:
    """Strips a line's comment and indentation, and replaces its typographic characters."""
    line = plain(line.replace("→", "->").replace("⇒", "=>"))
    for match in _COMMENT.finditer(line):
        if match[0] == "#":
            return line[: match.start()].rstrip()
    return line


def unquoted(text: str) -> str:
    text = text.strip()
    if not _QUOTED.fullmatch(text):
        return text
    try:
        value = str(json.loads(text))
        value.encode()
    except ValueError:
        return text[1:-1]
    return value


def split(text: str, separator: str) -> list[str]:
    """Splits at the separators that are outside quotes and brackets. Empty parts are dropped."""
    parts, start, depth = [], 0, 0
    for match in re.finditer(f"{QUOTED}|[(){separator}]", text):
        depth = max(depth + {"(": 1, ")": -1}.get(match[0], 0), 0)
        if match[0] == separator and not depth:
            parts.append(text[start : match.start()])
            start = match.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


@lru_cache(maxsize=8192)
def _first_stem(phrase: str) -> str:
    first = _WORD_END.search(phrase)
    return stems(first[0])[0] if first else ""


class Words(Generic[T]):
    """Phrases to recognise, however they are capitalised, and what each stands for.

    `inflected` phrases are also recognised in another tense or number, unless that makes two of them alike.
    """

    def __init__(self, meanings: Mapping[str, T], *, inflected: bool = False) -> None:
        self.spellings = list(meanings)
        self.exact = dict(meanings)
        loose = {fold(phrase.replace('"', "")): meaning for phrase, meaning in meanings.items()}
        self.meanings = loose | {fold(phrase): meaning for phrase, meaning in meanings.items()}
        self.longest = max(map(len, self.meanings), default=0) + (12 if inflected else 2)
        self.first_stems = set(map(_first_stem, self.meanings))
        self.by_stem: dict[tuple[str, ...], T | None] = {}
        for phrase, meaning in meanings.items() if inflected else ():
            if self.by_stem.setdefault(stems(phrase), meaning) != meaning:
                self.by_stem[stems(phrase)] = None

    def get(self, phrase: str) -> T | None:
        meaning = self.meanings.get(fold(phrase))
        return self.by_stem.get(stems(phrase)) if meaning is None and self.by_stem else meaning

    def allow(self, short_forms: Iterable[tuple[str, T]]) -> None:
        """Also recognises the short forms that stand for one thing only. They are never suggested."""
        meant: dict[str, set[T]] = {}
        for phrase, meaning in short_forms:
            meant.setdefault(fold(phrase), set()).add(meaning)
        for phrase, meanings in meant.items():
            if len(meanings) == 1:
                self.meanings.setdefault(phrase, *meanings)
                self._index(phrase)

    def add(self, phrase: str, meaning: T) -> None:
        self.spellings.append(phrase)
        self.meanings.setdefault(fold(phrase.replace('"', "")), meaning)
        self.exact[phrase] = self.meanings[fold(phrase)] = meaning
        self._index(fold(phrase))
        self._index(fold(phrase.replace('"', "")))

    def _index(self, phrase: str) -> None:
        """Notes how a phrase starts and how long it is, so that a cursor need not try every run of words."""
        self.longest = max(self.longest, len(phrase) + 2)
        self.first_stems.add(_first_stem(phrase))


def words(phrases: Iterable[str], synonyms: Mapping[str, str] | None = None) -> Words[str]:
    """Recognises names as they are spelt or, if `synonyms` is given, words in any inflection."""
    known = {phrase: phrase for phrase in phrases}
    for _ in range(2):  # A synonym may have synonyms of its own.
        known |= {
            other: known[word]
            for other, word in (synonyms or {}).items()
            if word in known and other not in known
        }
    return Words(known, inflected=synonyms is not None)


class Cursor:
    """A position in one line, with methods that consume what comes next."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    @property
    def rest(self) -> str:
        return self.text[self.position :]

    def advance(self, to: int) -> None:
        self.position = to + self.text.startswith(" ", to)

    def peek(self, *symbols: str) -> bool:
        return self.text.startswith(symbols, self.position)

    def accept(self, phrase: str) -> bool:
        """Consumes a symbol or a whole word if it comes next, and says whether it did."""
        end = self.position + len(phrase)
        found = self.text[self.position : end].lower() == phrase
        if found and not (phrase[-1].isalpha() and self.text[end : end + 1].isalnum()):
            self.advance(end)
            return True
        return False

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self.advance(found.end())
        return found

    def candidates(self, known: Words[T]) -> Iterator[tuple[T, int]]:
        """Yields the meaning and the end of each known phrase that comes next, the longest first."""
        if quoted := _QUOTED.match(self.text, self.position):
            text = unquoted(quoted[0])
            meaning = known.exact.get(text, known.meanings.get(fold(text)))
            if meaning is not None:
                yield meaning, quoted.end()
        first = _WORD_END.search(self.text, self.position)
        if not first or _first_stem(fold(first[0])) not in known.first_stems:
            return
        ends = []
        for word in _WORD_END.finditer(self.text, self.position):
            if word.end() - self.position > known.longest:
                break
            ends.append(word.end())
        for end in reversed(ends):
            if (meaning := known.get(self.text[self.position : end])) is not None:
                yield meaning, end

    def sees(self, known: Words[T]) -> bool:
        return next(self.candidates(known), None) is not None

    def ahead(self, position: int | None = None) -> "Cursor":
        """A second cursor on this line, for looking ahead without moving."""
        other = Cursor(self.text)
        other.advance(self.position if position is None else position)
        return other

    def find(self, known: Words[T]) -> T | None:
        for meaning, end in self.candidates(known):
            self.advance(end)
            return meaning
        return None

    def expect(self, known: Words[T], what: str) -> T:
        meaning = self.find(known)
        if meaning is None:
            self.fail(what, known.spellings)
        return meaning

    def text_until(self, stop: re.Pattern[str]) -> str:
        """Reads a quoted string, or else whatever comes before `stop`."""
        if quoted := self.match(_QUOTED):
            return unquoted(quoted[0])
        found = stop.search(self.text, self.position)
        text = self.text[self.position : found.start() if found else len(self.text)]
        self.advance(self.position + len(text))
        return text.strip()

    def number(self, what: str) -> float:
        if not (found := self.match(_NUMBER)):
            self.fail(what)
        self.accept('"')
        return float(found[0])

    def integer(self, what: str) -> int:
        start = self.position
        if not (number := self.number(what)).is_integer():
            self.position = start
            self.fail(f"{what}, as a whole number")
        return int(number)

    def peek_number(self) -> bool:
        return bool(_NUMBER.match(self.text, self.position))

    def inches(self) -> float:
        found = _INCHES.match(self.text, self.position)
        if not found or not (found[1] or found[2]):
            self.fail('a distance such as 5"')
        self.advance(found.end())
        return float((found[1] or "0").replace(",", ".")) + (0.5 if found[2] else 0)

    def finish(self, others: Iterable[str] = ()) -> None:
        # `clean` misses a comment when a stray quote in a name pairs up with a quote in the comment.
        if self.rest and not self.peek("#"):
            self.fail("the end of the line", others)

    def fail(self, what: str, choices: Iterable[str] = ()) -> NoReturn:
        coming = _NEXT_WORDS.match(self.text, self.position)
        found = (coming[0] if coming else self.rest).strip()[:60]
        seen = f'found "{found}"' if found else "found nothing"
        raise BadInput(f"expected {what}, but {seen}.{hint(found, choices)}")
