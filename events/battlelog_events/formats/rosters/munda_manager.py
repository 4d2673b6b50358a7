"""Reads a gang's page from Munda Manager, by the layout of its components (joeseos/mundamanager)."""

from collections.abc import Iterator

from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser, LexborNode as Node

from battlelog_events.formats import cells
from battlelog_events.formats.rosters import cards
from battlelog_events.formats.rosters.cards import text_of
from battlelog_schemas.catalogue.necromunda.entries import CREW_KEYS
from battlelog_schemas.forces import Weapon
from battlelog_schemas.roster import Roster, RosterEntry

# A card's id marks the dead, retired and enslaved, and those in recovery.
_GONE, _RECOVERING = "is_inactive", "is_inactive_and_recovery"
_HANDCUFFS = "svg.text-sky-300"


def read(page: LexborHTMLParser) -> Roster | None:
    """The gang, or None if the page has no Munda Manager fighter cards."""
    found = [card for card in page.css(".fighter-card-bg") if _name(card)]
    if not found:
        return None
    entries = cards.entries([card for card in found if card.id != _GONE], _entries)
    bare = ", ".join(entry.name for entry in entries if not entry.profile)
    return Roster(
        gang=cells.clean(_labelled(page, "Type:")) or None,
        name=cells.clean(text_of(page.css_first("h2.font-bold"))) or None,
        entries=entries,
        rating=cells.amount(_labelled(page, "Rating:"), "the rating"),
        rules="necromunda",
        notes=(f"The page shows no figures, kit or cost for those in recovery: {bare}.",) if bare else (),
        gone=tuple(_type(card) for card in found if card.id == _GONE),
    )


def _labelled(page: LexborHTMLParser, label: str) -> str:
    """The value beside a label in the gang's summary."""
    node = next((each for each in page.css("div, span") if each.text(deep=False, strip=True) == label), None)
    line = text_of(node) if text_of(node) != label else text_of(node and node.parent)
    return line.removeprefix(label).strip()


def _name(card: Node) -> str:
    return text_of(card.css_first(".fancy-print-keep-color-heading"))


def _type(card: Node) -> str:
    return cards.fighter_type(text_of(card.css_first(".fancy-print-keep-color-subtitle")))


def _entries(card: Node) -> list[RosterEntry]:
    table, details = card.css_first("table"), _details(card)
    # A crew with no vehicle has stars for the vehicle's figures.
    statline = {key: cell.strip("*") for key, cell in (cards.statline(table) if table else {}).items()}
    cost = text_of(card.css_first(".rounded-full > span.font-bold"))
    entry = RosterEntry(
        name=cells.clean(_name(card)),
        type=_type(card),
        profile=cells.fighter_profile(statline),
        with_plus=cells.with_plus(statline),
        includes_gear=True,
        items=_listed(details, "Wargear"),
        weapons=tuple(_weapons(card, "Weapon", "Crew Weapon")),
        skills=_listed(details, "Skills"),
        rules=_listed(details, "Special Rules"),
        injuries=_listed(details, "Last. Injuries") + _listed(details, "Rig Glitches"),
        # A star stands for a cost that is in the owner's.
        cost=cells.amount(cost.replace("*", "0"), "the cost") or 0,
        recovering=card.id == _RECOVERING or "Captured by:" in text_of(card) or bool(card.css(_HANDCUFFS)),
    )
    if "Front" not in entry.profile:
        return [entry]
    crew = replace(entry, profile={key: entry.profile.get(key) for key in CREW_KEYS})
    if "Vehicle" not in details:
        return [crew]
    name, _, kind = details["Vehicle"].rpartition(" - ")
    vehicle = RosterEntry(
        name=cells.clean(name or kind),
        type=cells.clean(kind),
        profile={key: value for key, value in entry.profile.items() if key not in CREW_KEYS},
        items=_listed(details, "Equipment"),
        weapons=tuple(_weapons(card, "Vehicle Weapon")),
        rules=_listed(details, "Vehicle Rules"),
        injuries=_listed(details, "Damage"),
        cost=0,
        recovering=entry.recovering,
    )
    return [crew, vehicle]


def _details(card: Node) -> dict[str, str]:
    """The grid under the weapons, whose cells are a heading and its text in turn."""
    for reminder in card.css(".grid .text-amber-700"):
        reminder.decompose()
    grid = card.css("div.grid > div")
    return {
        " ".join(heading.text(separator=" ").split()): text_of(value)
        for heading, value in zip(grid[::2], grid[1::2], strict=False)
    }


def _listed(details: dict[str, str], heading: str) -> tuple[str, ...]:
    return cells.repeated(map(cells.counted, cells.listed(details.get(heading, ""))))


def _weapons(card: Node, *headings: str) -> Iterator[Weapon]:
    for table in card.css("table.table-weapons"):
        if any(text_of(cell) in headings for cell in table.css("th")):
            for weapon in _table_of_weapons(table):
                names = cells.repeated([cells.counted(weapon.name)])
                yield from (replace(weapon, name=name) for name in names)


def _table_of_weapons(table: Node) -> list[Weapon]:
    """A weapon's further profiles begin with a dash, or share its row's stripe."""
    columns, rows = cards.weapon_columns(table), table.css("tbody tr")
    stripes = [row.attributes.get("class") or "" for row in rows]
    weapons: list[Weapon] = []
    for number, row in enumerate(rows):
        written = [text_of(cell) for cell in row.css("td")] or [""]
        name, figures, traits = written[0], written[1:-1], written[-1]
        further = number and (
            name.startswith("-") or (any(stripes) and stripes[number - 1] == stripes[number])
        )
        if not further:
            weapons.append(Weapon(cells.clean(name)))
        # A weapon with several profiles has a row of its own with no figures.
        if not all(map(cells.is_blank, figures)):
            profile = cards.weapon_profile(name if further else "", columns, figures, traits)
            weapons[-1] = replace(weapons[-1], profiles=(*weapons[-1].profiles, profile))
    return weapons
