"""Writes names, text and numbers so that they read back unchanged."""

import json
import re

from battlelog_events.formats.text import plain

SAFE_NAME = re.compile(r"[^\W\d_]+(?:[ '/-][^\W\d_]+)*")
SAFE_TEXT = re.compile(r"\w[\w.'/+*-]*(?: [\w.'/+*-]+)*")
SAFE_ITEM = re.compile(SAFE_TEXT.pattern + r'(?: \([\w ]+(?:(?<=\d)")?\))?')


def quoted(text: str) -> str:
    """Puts text in quotes, escaping the characters that the reader would otherwise normalise."""
    literal = json.dumps(text, ensure_ascii=False).replace("  ", " \\u0020")
    kept = (
        c if c == " " or (plain(c) == c and c.isprintable() and c not in "→⇒") else json.dumps(c)[1:-1]
        for c in literal
    )
    return "".join(kept)


def bare_or_quoted(text: str, safe: re.Pattern[str] = SAFE_TEXT) -> str:
    return text if safe.fullmatch(text) and plain(text) == text else quoted(text)


def decimal(number: float) -> str:
    return f"{number:.12f}".rstrip("0").rstrip(".")
