"""Reads YakTribe's JSON export. Its newer version only adds fields, so one reader serves both."""

from collections.abc import Mapping

from battlelog_events.formats import cells
from battlelog_schemas.errors import BadInput
from battlelog_schemas.roster import Roster, RosterEntry

Fields = Mapping[str, object]


def read(gang: Fields) -> Roster:
    fighters = _list(gang, "gangers")
    cells.check_models(len(fighters))
    entries, gone = [], []
    for number, fighter in enumerate(fighters, 1):
        try:
            if not isinstance(fighter, dict):
                raise BadInput("should be an object with a name, a type and equipment")
            if cells.is_gone(_text(fighter, "status")):
                gone.append(_text(fighter, "type"))
            else:
                entries.append(_entry(fighter, number))
        except BadInput as error:
            raise error.at(None, f"fighter {number}") from None
    return Roster(
        gang=_text(gang, "gang_type") or None,
        name=_text(gang, "gang_name") or None,
        entries=tuple(entries),
        rating=cells.amount(_text(gang, "gang_rating"), "gang_rating"),
        rules="necromunda",
        gone=tuple(gone),
        credits=cells.tally(_text(gang, "credits")),
        reputation=cells.tally(_text(gang, "reputation")),
        stash=_names(gang, "stash"),
    )


def _entry(fighter: Fields, number: int) -> RosterEntry:
    statline = {label: _text(fighter, label.lower()) for label in cells.CHARACTERISTICS | cells.SAVE}
    return RosterEntry(
        name=_text(fighter, "name") or _text(fighter, "type") or f"Fighter {number}",
        type=_text(fighter, "type"),
        profile=cells.fighter_profile(statline),
        with_plus=cells.with_plus(statline),
        items=_names(fighter, "equipment"),
        skills=_names(fighter, "skills"),
        injuries=_names(fighter, "injuries"),
        cost=cells.amount(_text(fighter, "cost"), "cost"),
        recovering=cells.is_recovering(_text(fighter, "status")),
        xp=cells.tally(_text(fighter, "xp")) or 0,
    )


def _names(fighter: Fields, key: str) -> tuple[str, ...]:
    """Reads a list of plain names, or of objects with a name and a quantity."""
    quantities = []
    for member in _list(fighter, key):
        fields = member if isinstance(member, dict) else {"name": member}
        name = _text(fields, "name")
        if not name and isinstance(member, dict):
            raise BadInput(f'something in "{key}" has no name')
        count = cells.amount(_text(fields, "qty"), f'the quantity of "{name}"')
        if name:
            quantities.append((name, 1 if count is None else count))
    return cells.repeated(quantities)


def _text(fields: Fields, key: str) -> str:
    value = fields.get(key)
    if isinstance(value, list | dict):
        raise BadInput(f'"{key}" should be text or a number')
    return cells.clean(value)


def _list(fields: Fields, key: str) -> list[object]:
    value = fields.get(key) or []
    if isinstance(value, dict):  # PHP writes a list with gaps as an object
        return list(value.values())
    if not isinstance(value, list):
        raise BadInput(f'"{key}" should be a list')
    return value
