"""Reads a gang's page from Gyrinx, by the layout of its templates (gyrinx-app/gyrinx)."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode as Node

from battlelog_events.formats import cells
from battlelog_events.formats.rosters import cards, weapon_profiles
from battlelog_events.formats.rosters.cards import text_of
from battlelog_schemas.forces import Weapon, WeaponProfile
from battlelog_schemas.roster import Roster, RosterEntry

_CONTROL = re.compile(r"(Edit|Add)( \w+)?")
# Rows under a statline, by their headings. Any other row lists gear.
_LISTS = {"rules": "rules", "skills": "skills|powers", "injuries": ".*(injur|damage|glitch).*"}


def read(page: LexborHTMLParser) -> Roster | None:
    """The gang, or None if the page has no Gyrinx fighter cards."""
    found = [card for card in page.css("div.card") if _is_fighter(card)]
    if not found:
        return None
    controls = [
        link for link in page.css("div.card td a, div.card th a") if _CONTROL.fullmatch(text_of(link))
    ]
    for node in controls + page.css("div.card .visually-hidden"):
        node.decompose(recursive=False)
    living = [card for card in found if not _is_gone(card)]
    title = page.css_first("h2.h2")
    header = title.parent.parent if title and title.parent else None
    house = header.css_first(".flex-column.align-items-start > div") if header else None
    return Roster(
        gang=cells.clean(text_of(house)) or None,
        name=cells.clean(text_of(title)) or None,
        entries=cards.entries(living, _entry),
        rating=_rating(header),
        rules="necromunda",
        gone=tuple(_type(card) for card in found if _is_gone(card)),
    )


def _is_fighter(card: Node) -> bool:
    table = card.css_first("table")
    named = text_of(card.css_first(".card-header h3"))
    return bool(
        named and table and cells.is_statline(cards.headings(table)) and len(card.css(".card-header")) == 1
    )


def _rating(header: Node | None) -> int | None:
    written = text_of(header.css_first("tbody td")) if header else ""
    return cells.amount(written.partition("(")[0].strip(), "the rating")


def _badges(card: Node) -> list[str]:
    return [text_of(badge) for badge in card.css(".card-header .badge")]


def _is_gone(card: Node) -> bool:
    return any(map(cells.is_gone, _badges(card)))


def _type(card: Node) -> str:
    return cards.fighter_type(text_of(card.css_first(".card-header .vstack > .hstack:nth-child(2)")))


def _entry(card: Node) -> list[RosterEntry]:
    table, *others = card.css("table")
    statline, lists = cards.statline(table), _lists(table)
    cost = next((badge for badge in _badges(card) if "¢" in badge), "")
    weapon_tables = [each for each in others if cards.headings(each)[:1] == ["Weapons"]]
    entry = RosterEntry(
        name=cells.clean(text_of(card.css_first(".card-header h3"))),
        type=_type(card),
        profile=cells.fighter_profile(statline),
        with_plus=cells.with_plus(statline),
        includes_gear=True,
        items=cells.repeated((item, 1) for item in lists["items"]),
        weapons=tuple(weapon for each in weapon_tables for weapon in _weapons(each)),
        skills=tuple(lists["skills"]),
        rules=tuple(lists["rules"]),
        injuries=tuple(lists["injuries"]),
        cost=cells.amount(cost.partition("(")[0].strip(), "the cost"),
        recovering=any(map(cells.is_recovering, _badges(card))),
    )
    return [entry]


def _lists(table: Node) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {kind: [] for kind in (*_LISTS, "items")}
    for row in table.css("tbody tr"):
        heading = text_of(row.css_first("th")).lower()
        # A badge holds a counter, such as experience.
        if heading and not row.css_first(".badge"):
            kind = next((kind for kind, pattern in _LISTS.items() if re.fullmatch(pattern, heading)), "items")
            lists[kind] += cells.listed(text_of(row.css_first("td")))
    return lists


def _weapons(table: Node) -> Iterator[Weapon]:
    columns = cards.weapon_columns(table)
    for body in table.css("tbody"):
        if weapon := _weapon(body.css("tr"), columns):
            yield weapon


def _weapon(rows: Sequence[Node], columns: Sequence[str]) -> Weapon | None:
    """Reads a weapon's rows: its name, each profile with its traits below it, and then its accessories."""
    profiles: list[WeaponProfile] = []
    fitted = []
    for number, row in enumerate(rows):
        first, *figures = [text_of(cell) for cell in row.css("td")] or [""]
        if figures:
            profiles.append(cards.weapon_profile(first if number else "", columns, figures, ""))
        elif row.css_first(".bi-crosshair, .bi-arrow-up-circle"):
            fitted.append(first.rpartition(":")[2].strip())
        elif profiles:
            profiles[-1] = replace(profiles[-1], traits=weapon_profiles.traits(first))
    if not profiles:
        return None
    name = cells.clean(text_of(rows[0].css_first("td")))
    return weapon_profiles.with_accessories(Weapon(name, tuple(profiles)), fitted)
