"""Reads what the fighter cards on saved pages have in common: a type line, a statline and weapon rows."""

import re
from collections.abc import Callable, Sequence

from selectolax.lexbor import LexborNode as Node

from battlelog_events.formats import cells, text
from battlelog_events.formats.rosters import weapon_profiles
from battlelog_schemas.catalogue.necromunda import WEAPON_KEYS
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import WeaponProfile
from battlelog_schemas.roster import RosterEntry

_WEAPON_COLUMNS = {
    ("s", "l", "s", "l", "str", "ap", "d", "am"): WEAPON_KEYS,
    ("sr", "lr", "str", "ap", "l"): ("range_short", "range_long", "strength", "ap", "lethality"),
}


def text_of(node: Node | None) -> str:
    return text.plain(node.text()) if node else ""


def entries(cards: Sequence[Node], read: Callable[[Node], list[RosterEntry]]) -> tuple[RosterEntry, ...]:
    cells.check_models(len(cards))
    found = []
    for number, card in enumerate(cards, 1):
        try:
            found += read(card)
        except BadInput as error:
            raise error.at(None, f"card {number}") from None
    return tuple(found)


def fighter_type(line: str) -> str:
    """The type in `Gunner (Ganger)`. Of the category in brackets, only a promotion to Specialist counts."""
    found = re.fullmatch(r"(.+?) ?\(([^()]*)\)(?:,[^()]*)?", cells.clean(line))
    kind, category = found.groups() if found else (cells.clean(line), "")
    promoted = "specialist" in category.lower() and "specialist" not in kind.lower()
    return f"{kind} Specialist" if promoted else kind


def headings(table: Node) -> list[str]:
    """The last row of a table's headings. Of a heading with a long and a short form, the first."""
    return [text_of(cell.css_first("span") or cell) for cell in table.css("thead tr:last-child th")]


def statline(table: Node) -> dict[str, str]:
    row = table.css_first("tbody tr")
    labels, figures = headings(table), list(map(text_of, row.css("td"))) if row else []
    if len(labels) != len(figures):
        raise BadInput(f"the statline has {len(figures)} figures under {len(labels)} headings")
    return dict(zip(labels, figures, strict=True))


def weapon_columns(table: Node) -> tuple[str, ...]:
    written = tuple(label.lower() for label in headings(table) if not re.search("Weapon|Traits", label))
    if written not in _WEAPON_COLUMNS:
        raise BadInput(f"the weapons have columns that are not known: {' '.join(written)[:80]}")
    return _WEAPON_COLUMNS[written]


def weapon_profile(name: str, columns: Sequence[str], figures: Sequence[str], traits: str) -> WeaponProfile:
    if len(figures) != len(columns):
        raise BadInput(f"a weapon has {len(figures)} figures under {len(columns)} headings")
    stats = {label: weapon_profiles.figure(label, cell) for label, cell in zip(columns, figures, strict=True)}
    return WeaponProfile(
        cells.priced(cells.clean(name).lstrip("- "))[0], stats, weapon_profiles.traits(traits)
    )
