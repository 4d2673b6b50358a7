"""Reading the `.examples` files, whose format test_examples.py describes."""

import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent

_TITLE = re.compile(r"=== (?P<subject>.+?): (?P<kind>legal|illegal|queried|unchecked)(?: - (?P<note>.+))?")
_SIDE = re.compile(r"\s*side\s", re.IGNORECASE)
_WRONG = re.compile(r"# WRONG(?::(.*))?$")


@dataclass(frozen=True)
class Example:
    """`line` is where its title stands in `file`. `lines` are the whole battle, preamble included."""

    file: Path
    line: int
    subject: str
    kind: str
    note: str
    lines: tuple[str, ...]

    @property
    def ruleset(self):
        return self.file.parent.name

    @property
    def name(self):
        title = f"{self.subject}: {self.kind}" + (f" - {self.note}" if self.note else "")
        return f"{self.ruleset}/{self.file.name}:{self.line} {title}"

    @property
    def text(self):
        return "\n".join(self.lines) + "\n"

    @property
    def wrong_lines(self):
        """Each marked line's number in the battle, and the words that its violation must hold."""
        marks = ((number, _WRONG.search(line.rstrip())) for number, line in enumerate(self.lines, 1))
        return {number: (mark[1] or "").strip() for number, mark in marks if mark}

    def comments(self, label):
        return [line.partition(f"# {label}:")[2].strip() for line in self.lines if f"# {label}:" in line]


def all_examples(ruleset="*"):
    """Every example, or those of one system's folder."""
    return [example for file in sorted(FOLDER.glob(f"{ruleset}/*.examples")) for example in read(file)]


def read(file):
    lines = file.read_text(encoding="utf-8").splitlines()
    starts = [index for index, line in enumerate(lines) if line.startswith("===")]
    if not starts:
        raise ValueError(f"{file} has no examples")
    preamble = lines[: starts[0]]
    return [
        _example(file, start + 1, preamble, lines[start], lines[start + 1 : end])
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)
    ]


def _example(file, line, preamble, heading, body):
    title = _TITLE.fullmatch(heading.rstrip())
    if title is None:
        raise ValueError(f"{file}:{line}: expected '=== SUBJECT: legal', 'illegal', 'queried' or 'unchecked'")
    header, sides = _split_at_sides(preamble)
    has_own_sides = any(_SIDE.match(text) for text in body)
    settings = [text for text in body if text.startswith(("setting:", "scenario:"))]
    play = [text for text in body if text not in settings]
    lines = (*header, *settings, *([] if has_own_sides else sides), *play)
    return Example(file, line, title["subject"], title["kind"], title["note"] or "", lines)


def _split_at_sides(preamble):
    first = next((index for index, line in enumerate(preamble) if _SIDE.match(line)), len(preamble))
    return preamble[:first], preamble[first:]
