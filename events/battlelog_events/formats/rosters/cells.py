"""Parses names, numbers and lists as rosters write them."""

import html
import re
import unicodedata
from collections.abc import Iterable, Mapping

from battlelog_events.formats import text
from battlelog_events.formats.spreadsheets import heading_key
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Stat

MAX_ITEMS = limits.ITEMS_ON_A_MODEL
_NAME_CHARACTERS = 200

CHARACTERISTICS = {
    "M": ("move", "movement", "mv", "mov"),
    "WS": ("weapon skill",),
    "BS": ("ballistic skill",),
    "S": ("strength", "str"),
    "T": ("toughness",),
    "W": ("wounds",),
    "I": ("initiative", "init", "ini"),
    "A": ("attacks", "att"),
    "Ld": ("leadership",),
    "Cl": ("cool",),
    "Wil": ("willpower", "will", "wp"),
    "Int": ("intelligence",),
}
_BLANKS = {"", "-", "--", "n/a", "none", "nil", "null"}
_NUMBER = re.compile(r"""([+-]?\d{1,4})(?:[.,]0+)? ?(?:\+|"|''|in|inch|inches)?\**""", re.IGNORECASE)
_DICE = re.compile(r'(\d?D\d(?:\+\d)?)"?', re.IGNORECASE)
_AMOUNT = re.compile(r"[^\w-]*(-?\d{1,3}(?:[,.' ]\d{3})+|-?\d{1,9})(?:[.,]\d{1,2})?[^\d]*")
_QUANTITY_FIRST = re.compile(r"(?P<count>\d{1,9})(?: ?[x×] ?| )(?!handed)(?P<name>\D.*)", re.IGNORECASE)
_QUANTITY_LAST = re.compile(
    r"(?P<name>.+?)(?: [x×] ?| ?×| ?\((?:[x×]|qty:?)? ?)(?P<count>\d{1,9})(?:x?\))?", re.IGNORECASE
)
_LIST_ITEM = re.compile(r"(?:\([^()\n]*\)|\[[^\[\]\n]*\]|[^,;|\n])+")


def clean(written: object) -> str:
    """Tidies a name's spacing and decodes its HTML entities, which some exports escape twice."""
    name = "" if written is None else str(written)
    if len(name) > _NAME_CHARACTERS:
        raise BadInput(f'"{name[:30]}..." is longer than the limit of {_NAME_CHARACTERS} characters')
    for _ in range(2):
        name = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), name)
    name = name.encode(errors="replace").decode()
    return " ".join(unicodedata.normalize("NFC", name).replace("\u200b", "").split())


def is_blank(written: str) -> bool:
    return text.fold(written) in _BLANKS


def stat(written: str) -> Stat:
    """Parses a characteristic: `4+` and `4"` are 4, a dash is None, and anything else keeps its spelling."""
    cell = text.plain(written)
    number = _NUMBER.fullmatch(cell)
    return int(number[1]) if number else None if is_blank(cell) else cell


def strength(written: str) -> Stat:
    """Parses a weapon's Strength. One that depends on the bearer's becomes `S`, `S+1` or `Sx2`."""
    cell = text.fold(written).replace(" ", "").replace("×", "x")
    relative = re.fullmatch(r"(?:s|user|asuser)?([+x-]\d)?", cell)
    return f"S{relative[1] or ''}" if cell and relative else stat(written)


def labelled(cells: Mapping[str, str], spellings: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """Picks out the cells that `spellings` knows, keyed by our own labels."""
    keyed = {heading_key(label): cell for label, cell in cells.items()}
    found = {}
    for label, others in spellings.items():
        key = next((key for key in map(heading_key, (label, *others)) if key in keyed), None)
        if key is not None:
            found[label] = keyed[key]
    return found


def fighter_profile(cells: Mapping[str, str]) -> dict[str, Stat]:
    """Parses the Necromunda characteristics among the cells, skipping empty ones."""
    stated = labelled(cells, CHARACTERISTICS)
    return {label: _characteristic(label, cell) for label, cell in stated.items() if cell.strip()}


def _characteristic(label: str, written: str) -> Stat:
    value = stat(written)
    if isinstance(value, str) and (dice := _DICE.fullmatch(value)):
        return dice[1].upper()
    if isinstance(value, str) or not 0 <= (value or 0) < 100:
        raise BadInput(f'{label} is "{written[:30]}", but should be a number such as 4, 4+ or 4"')
    return value


def amount(written: str, what: str) -> int | None:
    """Parses whole credits or points from `1,000`, `95 cr` or `95.0`."""
    if is_blank(written):
        return None
    if re.fullmatch(r"\d[.,]\d{1,15}E\+?0?\d", written, re.IGNORECASE):
        return round(float(written.replace(",", ".")))
    number = _AMOUNT.fullmatch(text.plain(written))
    if number is None:
        raise BadInput(f'{what} is "{written[:30]}", but should be a number')
    return int(re.sub(r"[^\d-]", "", number[1]))


def listed(written: str) -> list[str]:
    """Splits a cell into names. A comma inside brackets does not separate them."""
    if len(written) > limits.LINE_CHARACTERS:
        raise BadInput(f"a cell is longer than the limit of {limits.LINE_CHARACTERS:,} characters")
    unescaped = re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), written)
    names = (clean(part).lstrip("•- ") for part in _LIST_ITEM.findall(unescaped))
    return [name for name in names if not is_blank(name)]


def counted(item: str) -> tuple[str, int]:
    """Splits `2x stub gun`, `stub gun x2` or `stub gun (2)` into a name and a quantity."""
    found = _QUANTITY_FIRST.fullmatch(item) or _QUANTITY_LAST.fullmatch(item)
    return (found["name"].strip(), int(found["count"])) if found else (item, 1)


def repeated(quantities: Iterable[tuple[str, int]]) -> tuple[str, ...]:
    """Lists each name as many times as its quantity."""
    items: list[str] = []
    for name, count in quantities:
        if count < 0 or len(items) + count > MAX_ITEMS:
            raise BadInput(f'cannot carry {count} of "{name}": a model has from 0 to {MAX_ITEMS} items')
        items += [name] * count
    return tuple(items)


def check_models(count: int) -> None:
    if count > limits.MODELS_IN_A_GAME:
        raise BadInput(f"has more than the limit of {limits.MODELS_IN_A_GAME:,} models")


def is_gone(status: str) -> bool:
    return bool(re.match(r"dead|died|killed|deceased|kia\b|retired|sold|memorable death", text.fold(status)))


def is_recovering(status: str) -> bool:
    """Whether a status keeps a fighter out of the next battle: recovery, convalescence or capture."""
    return bool(re.match(r"(in )?(recover|convalesc|captured|captive)", text.fold(status)))
