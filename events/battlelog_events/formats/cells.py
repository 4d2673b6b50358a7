"""Parses names, numbers and lists as rosters write them."""

import html
import re
import unicodedata
from collections.abc import Iterable, Mapping

from battlelog_events.formats import error_cells, text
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
SAVE = {"Sv": ("save", "armour save")}
_VEHICLE = {"Front": ("fr",), "Side": ("sd",), "Rear": ("rr",), "HP": ("hull points",), "Hnd": ("handling",)}
_BLANKS = {"", "-", "--", "n/a", "none", "nil", "null"}
_NUMBER = re.compile(r"""([+-]?\d{1,4})(?:[.,]0+)? ?(?:\+|"|''|in|inch|inches)?\**""", re.IGNORECASE)
_DICE = re.compile(r'(\d?D\d(?:\+\d)?)"?', re.IGNORECASE)
_AMOUNT = re.compile(r"[^\w-]*(-?\d{1,3}(?:[,.' ]\d{3})+|-?\d{1,9})(?:[.,]\d{1,2})?[^\d]*")
_NUMBER_WORDS = {"pair of": 2, "a pair of": 2, "two": 2, "three": 3, "four": 4}
_QUANTITIES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"^(\d{{1,9}}(?: ?[x×](?![a-z]{{2}}))?|{'|'.join(_NUMBER_WORDS)}) (?!hand(?:ed|er))(?=\D)",
        r"^(\d{1,9}) ?[x×] ?(?=\D)",
        r"[(\[](?:[x×]|qty:?)? ?(\d{1,9}) ?[x×]?[)\]]",
        r"(?:(?<![^\W\d])x|×) ?(\d{1,9})\b",
        r"(?<= )(\d{1,9})[x×](?!\w)",
    )
]
_CREDITS = r"(?:[¢₡]|(?:c|cr|creds?|credits?|pts|points)\b\.?)"
# A bare number is a price if it is a multiple of five, as prices are, and otherwise a quantity.
_PRICE = re.compile(
    rf"(?:[(\[] ?|[-:=@] )?(?:\+?(?<!\w)(\d{{1,4}}) ?{_CREDITS}|[¢₡] ?(\d{{1,4}}))(?: ?[)\]])?"
    r"|[(\[]\+?(\d{0,3}[05])[)\]]|(?<![x×]) (?:[-:=@] )?(\d{0,3}[05])$",
    re.IGNORECASE,
)
_LIST_ITEM = re.compile(r"(?:\([^()\n]*\)|\[[^\[\]\n]*\]|[^,;|\n])+")


def clean(written: object) -> str:
    """Tidies a name's spacing and decodes its HTML entities, which some exports escape twice."""
    name = "" if written is None else str(written)
    if len(name) > _NAME_CHARACTERS:
        raise BadInput(f'"{name[:30]}..." is longer than the limit of {_NAME_CHARACTERS} characters')
    error_cells.refuse(name)
    for _ in range(2):
        name = _unescaped(name)
    name = name.encode(errors="replace").decode()
    return " ".join(unicodedata.normalize("NFC", name).replace("\u200b", "").split())


def _unescaped(written: str) -> str:
    """Decodes only whole entities, so that `knife&note` keeps its ampersand."""
    return re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), written)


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
    """Parses the characteristics of a Necromunda fighter or vehicle among the cells, skipping empty ones."""
    stated = labelled(cells, CHARACTERISTICS | _VEHICLE)
    profile = {label: _characteristic(label, cell) for label, cell in stated.items() if cell.strip()}
    return profile | {
        label: stat(cell) for label, cell in labelled(cells, SAVE).items() if not is_blank(cell)
    }


def with_plus(cells: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(label for label, cell in labelled(cells, CHARACTERISTICS).items() if "+" in cell)


def is_statline(headings: Iterable[str]) -> bool:
    """Whether these are the characteristics of a fighter, a vehicle or its crew."""
    labels = labelled(dict.fromkeys(headings, ""), CHARACTERISTICS | _VEHICLE).keys()
    return any(each <= labels for each in ({"WS", "T", "W"}, {"Cl", "Wil"}, {"Front", "Rear"}))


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


def tally(written: str) -> int | None:
    """Parses XP, credits or Reputation. A battle needs none of them, so anything else is no error."""
    try:
        return amount(written, "")
    except BadInput:
        return None


def listed(written: str) -> list[str]:
    """Splits a cell into names. A comma inside brackets does not separate them."""
    if len(written) > limits.LINE_CHARACTERS:
        raise BadInput(f"a cell is longer than the limit of {limits.LINE_CHARACTERS:,} characters")
    names = (clean(part).lstrip("•- ") for part in _LIST_ITEM.findall(_unescaped(written)))
    return [name for name in names if not is_blank(name)]


def counted(item: str) -> tuple[str, int]:
    """Splits `2x stub gun`, `stub gun x2` or `stub gun (2)` into a name and a quantity."""
    masked = _PRICE.sub(lambda price: "$" * len(price[0]), item)
    found = next(filter(None, (pattern.search(masked) for pattern in _QUANTITIES)), None)
    if not found or not (name := _without(item, found)):
        return item, 1
    return name, _NUMBER_WORDS.get(found[1].lower()) or int(found[1].rstrip("xX× "))


def priced(item: str) -> tuple[str, int | None]:
    """Splits `boltgun (55¢)` into a name and a price. Several prices, as of a gun and its sight, add up."""
    prices = [int(price[price.lastindex or 0]) for price in _PRICE.finditer(item)]
    if not prices:
        return item, None
    name = _PRICE.sub(lambda price: _unmatched_bracket(price[0]), item)
    return " ".join(name.split()).strip(" -:"), sum(prices)


def _unmatched_bracket(price: str) -> str:
    """The bracket to keep where a price shares its brackets with other words."""
    opens, closes = price[0] in "([", price[-1] in ")]"
    return " " if opens == closes else price[0] if opens else price[-1]


def _without(item: str, part: re.Match[str]) -> str:
    return " ".join(f"{item[: part.start()]} {item[part.end() :]}".split())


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
    return bool(
        re.match(r"(dead|died|killed|deceased|kia|retired|sold|memorable death)\b", text.fold(status))
    )


def is_recovering(status: str) -> bool:
    """Whether a status keeps a fighter out of the next battle: recovery, convalescence or capture."""
    return bool(re.match(r"(in )?(recover|convalesc|captured|captive)", text.fold(status)))
