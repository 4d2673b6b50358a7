"""Works out a fighter's characteristics from its type, its roster's figures, injuries and advancements."""

import re
from collections.abc import Iterable

from battlelog_events.formats import cells, text
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.catalogue.necromunda import FighterEntry, tables
from battlelog_schemas.forces import Stat
from battlelog_schemas.roster import RosterEntry
from .kit import Kit

# Characteristics that improve by going down, and the worst that each can be.
_TARGETS = {"WS": 6, "BS": 6, "I": 6, "Ld": 12, "Cl": 12, "Wil": 12, "Int": 12}
_ATTACKS = ("WS", "BS", "A")
_LABELS = {key(name): label for label, names in cells.CHARACTERISTICS.items() for name in names}
_LABELS |= {label.lower(): label for label in cells.CHARACTERISTICS}
_INCREASE = re.compile(r'\+ ?(\d)"? ?(\D+)|(\D+?) ?\(?\+ ?(\d)"?\)?')
# How many steps better wargear makes a fighter in play.
_ADDED_IN_PLAY = {
    "servo harness (partial)": {"S": 2, "T": 1, "M": -1, "I": -1},
    "servo harness (full)": {"S": 2, "T": 1},
    "heavy carapace armour": {"I": -1},
    "grav-cutter": {"M": 2},
    "psychomancer's harness": {"M": 2},
}


def steps(name: str, *, bare: bool = False) -> dict[str, int] | None:
    """How many steps better each characteristic is for `Eye Injury` or `+1 BS`. None if it is neither.
    With `bare`, a characteristic's name alone is one increase."""
    written = text.fold(name)
    found = _INCREASE.fullmatch(written)
    label = (found[2] or found[3]).strip() if found else written if bare else ""
    if known := _LABELS.get(label) or _LABELS.get(key(label)):
        return {known: int(found[1] or found[4]) if found else 1}
    # Lists often add the roll or the effect: "52 Eye Injury (-1 BS)".
    plain = key(re.sub(r"\(.*|\d", "", written))
    injury = next((each for each in tables.lasting_injuries() if key(each.name) == plain), None)
    return dict.fromkeys(injury.worsens, -1) if injury else None


def profile(entry: RosterEntry, fighter: FighterEntry, listed: Iterable[str], kit: Kit) -> dict[str, Stat]:
    """The type's profile under the stated figures. `listed` are injuries and advancements found among
    the kit and skills. They change only figures that are not stated, since a stated one includes them."""
    stated = _stated(entry, fighter, kit)
    figures = fighter.profile | stated
    if fighter.profile.keys() <= entry.profile.keys() and 2 * len(stated) > len(figures):
        return figures
    changes = (
        *map(_once_or_more, entry.injuries),
        *((name, 1) for name in listed),
        *map(_once_or_more, entry.advancements),
    )
    for name, times in changes:
        found = steps(name, bare=True)
        if found is None:
            kit.notes.append(
                f'"{name}" is not a known injury or advancement, so it changes no characteristic'
            )
        for label, better in (found or {}).items():
            if label not in stated and isinstance(before := figures.get(label), int):
                figures[label] = changed(label, before, better * times)
                kit.notes.append(f"{name} takes {label} from {before} to {figures[label]}")
    return figures


def without_gear(figures: dict[str, Stat], fighter: FighterEntry, gear: Iterable[str]) -> dict[str, Stat]:
    """Takes wargear's changes out of figures that show them, so that they do not count twice."""
    figures = dict(figures)
    for label, better in (change for name in gear for change in _ADDED_IN_PLAY.get(name, {}).items()):
        printed, usual = figures.get(label), fighter.profile.get(label)
        added = -better if label in _TARGETS else better
        if isinstance(printed, int) and isinstance(usual, int) and (printed - usual) / added >= 1:
            figures[label] = printed - added
    return figures


def _once_or_more(item: str) -> tuple[str, int]:
    name, times = cells.counted(item)
    # A bare number in front is the roll that caused the injury.
    return name, times if times < 10 else 1


def _stated(entry: RosterEntry, fighter: FighterEntry, kit: Kit) -> dict[str, Stat]:
    """The figures that the roster gives and that are used. The kit's notes explain those left out."""
    stated = dict(entry.profile)
    if "Sv" not in fighter.profile and (save := stated.pop("Sv", None)) and save != _save(kit):
        kit.notes.append(f"Sv {save} is not used, because a fighter's save comes from the armour listed")
    figures: dict[str, Stat] = {label: value for label, value in stated.items() if value is not None}
    # A model may have no way to attack. In a mostly empty statline, a dash means that nothing has changed.
    lacking = stated.keys() if entry.typed else _ATTACKS if 2 * len(figures) > len(fighter.profile) else ()
    figures |= {label: stated[label] for label in fighter.profile if label in stated and label in lacking}
    if dashes := [label for label in stated if label not in figures and fighter.profile.get(label)]:
        kit.notes.append(f"the dash for {', '.join(dashes)} is read as the type's own figure")
    return figures


def _save(kit: Kit) -> int:
    """The save that the listed armour gives. 7 is none."""
    saves, bonuses = (
        [figure for item in kit.gear if isinstance(figure := item.stats.get(label), int)]
        for label in ("save", "save_bonus")
    )
    return min(saves, default=7) - sum(bonuses)


def changed(label: str, value: int, better: int) -> int:
    """A characteristic made some steps better, or worse, within its limits."""
    if label in _TARGETS:
        return min(max(value - better, 2), max(_TARGETS[label], value))
    return max(value + better, 1)
