"""Reads a Necromunda gang from a spreadsheet with a row for each fighter."""

import re

from msgspec.structs import replace

from battlelog_events.formats import cells, text
from battlelog_events.formats.csv_export import unescape_formula
from battlelog_events.formats.spreadsheets import HeadedSheet, Row, Sheet, find_header, heading_key
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.errors import BadInput
from battlelog_schemas.roster import Roster, RosterEntry

EXPECTED = (
    "a YakTribe JSON export, a BattleScribe or New Recruit roster, "
    "a page saved from Gyrinx or Munda Manager, or a spreadsheet"
)
_COLUMNS = {
    "name": ("fighter name", "model name", "ganger name", "fighter", "model", "ganger", "character"),
    "type": ("fighter type", "model type", "rank", "role", "class", "category", "position"),
    "gang": ("gang type", "house", "faction"),
    "gang name": (),
    "gang credits": (),
    "gang reputation": (),
    "gang stash": (),
    "xp": ("experience", "exp"),
    "cost": ("total cost", "credits", "cost credits", "total", "value", "points", "pts", "cr", "rating"),
    "status": ("state",),
    "dead": (),
    "recovering": ("recovery", "in recovery"),
    "injuries": ("lasting injuries", "injury"),
    "advancements": ("advancement", "advances", "advance"),
    **cells.CHARACTERISTICS,
    **cells.SAVE,
}
# Any number of these columns may hold kit: Weapons, Armour, Weapon 1, Weapon 2, Weapons & Wargear.
_KIT_HEADING = re.compile(
    r"((primary|secondary|ranged|melee|closecombat|other|main|and)*"
    r"(weapons?|armou?r|wargear|gear|equipment|kit|items?|grenades?|ammo|ammunition|loadout|pistols?"
    r"|sidearms?|accessory|accessories))+\d*"
)
_SKILL_HEADING = re.compile(r"skills?\d*")
_TICKS = {"yes", "y", "true", "x", "1", "✓", "✔"}
_TOTAL = re.compile(r"(grand |gang |sub-?)?(totals?|sum|rating)( cost| credits| rating)?:?")
_GANG_LINE = re.compile(r"(?:gang(?: type)?|house|faction) ?:? ?[:\t]\s*([^\t]+)", re.IGNORECASE)


def read(sheets: list[Sheet]) -> Roster:
    shown_first = sorted(sheets, key=lambda sheet: sheet.hidden)
    tables = [table for sheet in shown_first if (table := _table(sheet))]
    if not tables:
        raise BadInput(
            f'is not a roster. Expected {EXPECTED} with a "name" column and a "type", "weapons" or '
            "characteristic column."
        )
    table = tables[0]
    plain = (replace(row, cells=tuple(map(unescape_formula, row.cells))) for row in table.rows)
    table = replace(table, rows=tuple(plain))
    cells.check_models(len(table.rows))
    rows = [row for row in table.rows if _is_fighter(table, row)]
    return Roster(
        gang=_gang_wide_value(table, rows, "gang") or _gang_above(table),
        name=_gang_wide_value(table, rows, "gang name"),
        credits=cells.tally(_gang_wide_value(table, rows, "gang credits") or ""),
        reputation=cells.tally(_gang_wide_value(table, rows, "gang reputation") or ""),
        stash=cells.repeated(
            map(cells.counted, cells.listed(_gang_wide_value(table, rows, "gang stash") or ""))
        ),
        entries=tuple(_entry(table, row) for row in rows if not _is_gone(table.values(row))),
        gone=tuple(values.get("type", "") for values in map(table.values, rows) if _is_gone(values)),
        notes=tuple(f'Only the first roster was read, not sheet "{t.sheet.name}".' for t in tables[1:])
        + _unread_columns(table)
        + _unread_rows(table)
        + _unread_tallies(table, rows),
    )


def _table(sheet: Sheet) -> HeadedSheet | None:
    table = find_header(sheet, {**_COLUMNS, "kit": ("weapons", "equipment", "wargear")}, required=["name"])
    if table is None:
        return None
    describes = not table.columns.keys().isdisjoint({"type", *cells.CHARACTERISTICS})
    return table if describes or _columns_matching(table, _KIT_HEADING) else None


def _columns_matching(table: HeadedSheet, heading: re.Pattern[str]) -> list[int]:
    return [at for at, cell in enumerate(table.header.cells) if heading.fullmatch(heading_key(cell[:100]))]


def _unread_columns(table: HeadedSheet) -> tuple[str, ...]:
    read = {
        *table.columns.values(),
        *_columns_matching(table, _KIT_HEADING),
        *_columns_matching(table, _SKILL_HEADING),
    }
    unread = [f'"{cell}"' for at, cell in enumerate(table.header.cells) if cell and at not in read]
    return (f"These columns were not read: {', '.join(unread)}.",) if unread else ()


def _unread_rows(table: HeadedSheet) -> tuple[str, ...]:
    unread = [row for row in table.rows if table.values(row)["name"] and not _is_fighter(table, row)]
    return tuple(
        f'"{table.values(row)["name"]}" ({table.sheet.place(row)}) was not read as a fighter.'
        for row in unread
    )


def _unread_tallies(table: HeadedSheet, rows: list[Row]) -> tuple[str, ...]:
    return tuple(
        f'The {column} "{cell[:30]}" ({table.sheet.place(row)}) is not a number, and was not read.'
        for row in rows
        for column, cell in table.values(row).items()
        if column in ("xp", "gang credits", "gang reputation")
        and not cells.is_blank(cell)
        and cells.tally(cell) is None
    )


def _is_fighter(table: HeadedSheet, row: Row) -> bool:
    """Whether a row is a fighter, and not a total, a row of units, a section heading or a footnote."""
    filled = [cell for cell in row.cells if cell]
    if row.is_units or _TOTAL.fullmatch(text.fold(filled[0])):
        return False
    values = table.values(row)
    described = any(values.get(column) for column in ("type", *cells.CHARACTERISTICS))
    equipped = any(row.cell(column) for column in _columns_matching(table, _KIT_HEADING))
    return described or equipped or bool(values["name"] and len(filled) > 1)


def _is_gone(values: dict[str, str]) -> bool:
    dead = values.get("dead", "")
    return cells.is_gone(values.get("status", "")) or text.fold(dead) in _TICKS or cells.is_gone(dead)


def _entry(table: HeadedSheet, row: Row) -> RosterEntry:
    values = table.values(row)
    try:
        if any(row.cells[len(table.header.cells) :]):
            raise BadInput("has more cells than the header. Put quotation marks round a list with commas.")
        kind = cells.clean(values.get("type"))
        if not values["name"] and not kind:
            raise BadInput("has no name and no type. Put all of a fighter's kit on the fighter's own row.")
        return RosterEntry(
            name=cells.clean(values["name"]) or kind,
            type=kind,
            profile=cells.fighter_profile(values),
            with_plus=cells.with_plus(values),
            items=cells.repeated(map(cells.counted, _names(table, row, _KIT_HEADING))),
            skills=tuple(_names(table, row, _SKILL_HEADING)),
            injuries=tuple(cells.listed(values.get("injuries", ""))),
            advancements=tuple(cells.listed(values.get("advancements", ""))),
            cost=cells.amount(values.get("cost", ""), "the cost"),
            recovering=cells.is_recovering(values.get("status", ""))
            or text.fold(values.get("recovering", "")) in _TICKS,
            place=table.sheet.place(row),
            xp=cells.tally(values.get("xp", "")) or 0,
        )
    except BadInput as error:
        raise error.at(None, table.sheet.place(row)) from None


def _names(table: HeadedSheet, row: Row, heading: re.Pattern[str]) -> list[str]:
    return [name for column in _columns_matching(table, heading) for name in cells.listed(row.cell(column))]


def _gang_wide_value(table: HeadedSheet, rows: list[Row], column: str) -> str | None:
    """Reads a column that describes the whole gang, whether it is filled in on one row or on all."""
    first = ""
    for row in rows:
        value = cells.clean(row.cell(table.columns.get(column)))
        if first and value and key(value) != key(first):
            cause = f'the {column} is "{value}" here and "{first}" above. A roster holds one gang.'
            raise BadInput(cause, place=table.sheet.place(row))
        first = first or value
    return first or None


def _gang_above(table: HeadedSheet) -> str | None:
    """Reads the gang from a title row such as `Gang: Orlock`."""
    for row in table.sheet.rows:
        stated = _GANG_LINE.match("\t".join(filter(None, row.cells)))
        if stated and row.number < table.header.number:
            return cells.clean(stated[1])
    return None
