"""Builds a battle file's sides: crews picked from rosters, and `frozen:` models with all their figures."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.notation import profiles
from battlelog_events.formats.notation.scanner import unquoted, words
from battlelog_events.formats.notation.typos import hint
from battlelog_events.formats.text import fold, unique_names
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Gear, Model, Side, Weapon, WeaponProfile
from battlelog_schemas.roster import Roster, RosterEntry

GangLookup = Callable[[str, str, str], Side]
"""Given a campaign, a player and the rules, returns that player's whole gang, with the unfit in `reserve`."""

T = TypeVar("T")
RESERVE_KEYS = ("reserve", "reserves", "reinforcements")


class SideDraft(Struct):
    name: str
    player: str | None = None
    gang: str | None = None
    rating: int | None = None
    roster: Roster | None = None
    crew: tuple[int, list[str]] | None = None
    reserve: list[tuple[int, str]] = []
    unit: str | None = None
    fighters: list[tuple[int, RosterEntry | Model]] = []
    stated: dict[str, str] = {}

    def record_once(self, key: str, value: str) -> None:
        """Records a side's key, and refuses a second player or roster that would replace the first."""
        if key in ("roster", "crew") and not value:
            raise BadInput(f'"{key}:" has nothing after it.')
        if key in ("unit", "crew", "frozen", *RESERVE_KEYS) or not value:
            return
        if key in self.stated and (key == "roster" or fold(self.stated[key]) != fold(value)):
            raise BadInput(
                f'{self.name} already has "{key}: {self.stated[key]}". Is a "side NAME" line missing?'
            )
        self.stated[key] = value


def crew_of(side: SideDraft, roster: Roster) -> list[RosterEntry]:
    """Returns the fighters that `crew:` names, or else all those on the roster who are not recovering."""
    names = unique_names([entry.name for entry in roster.entries])
    entries = {name: replace(entry, name=name) for name, entry in zip(names, roster.entries, strict=True)}
    if side.crew is None:
        return [entry for entry in entries.values() if not entry.recovering]
    if side.roster is None:
        raise BadInput('"crew:" picks from a "roster:", and this side has none.', place=side.crew[0])
    return _picked(entries, *side.crew)


def crew_from_gang(side: SideDraft, gang: Side) -> list[Model]:
    """Returns the fighters of a campaign's gang that `crew:` names, or else all those who are fit."""
    if side.crew is None:
        return [model for model in gang.models if model.name not in gang.reserve]
    return _picked({model.name: model for model in gang.models}, *side.crew)


def _picked(entries: dict[str, T], number: int, crew: list[str]) -> list[T]:
    known = words(entries).meanings
    for name in crew:
        if fold(name) not in known:
            raise BadInput(f'the roster has no "{name}".{hint(name, entries)}', place=number)
    chosen = {known[fold(name)] for name in unique_names(crew) if fold(name) in known}
    return [entry for name, entry in entries.items() if name in chosen]


def with_reserve(side: Side, written: str) -> Side:
    """Puts a model in reserve, or the two of `Zeke and Levi`."""
    known = words(model.name for model in side.models)
    reserve = set(side.reserve)
    for name in [written] if known.get(written) else written.split(" and "):
        if (found := known.get(name)) is None:
            raise BadInput(f'{side.name} has no "{name}" to keep in reserve.{hint(name, known.spellings)}')
        reserve.add(found)
    return replace(side, reserve=tuple(name for name in known.spellings if name in reserve))


def with_distinct_names(sides: list[Side], spare: Sequence[str] = ()) -> tuple[Side, ...]:
    """Numbers repeated names of models and units, across all the sides, and never as one of the `spare`."""
    models = [model.name for side in sides for model in side.models]
    units = list(
        dict.fromkeys((side.name, model.unit) for side in sides for model in side.models if model.unit)
    )
    distinct = unique_names(models + [unit for _, unit in units] + [*spare])[: len(models) + len(units)]
    names = iter(distinct)
    unit_names = dict(zip(units, distinct[len(models) :], strict=True))

    def renamed(side: Side, model: Model) -> Model:
        return replace(
            model, name=next(names), unit=unit_names[side.name, model.unit] if model.unit else None
        )

    def with_names(side: Side) -> Side:
        models = tuple(renamed(side, model) for model in side.models)
        pairs = zip(side.models, models, strict=True)
        return replace(
            side, models=models, reserve=tuple(new.name for old, new in pairs if old.name in side.reserve)
        )

    return tuple(map(with_names, sides))


def frozen_model(text: str, unit: str | None) -> Model:
    found = profiles.parse_description(text, ("skills", "rules", "unknown", "cost"))
    if not found.name or not found.bracketed or found.listed:
        raise BadInput('write "frozen: NAME (TYPE, M 5, ...)", with its kit on the lines below.')
    model_type, *profile = found.bracketed
    model = Model(found.name, unquoted(model_type), profiles.stats(profile), unit=unit, cost=found.cost)
    return replace(
        model, skills=found.items("skills"), rules=found.items("rules"), unknown=found.items("unknown")
    )


def with_kit(model: Model, key: str, text: str, spellings: Mapping[str, tuple[str, ...]]) -> Model:
    """Adds a `weapon:`, `profile:` or `gear:` line to a model. `spellings` are of a weapon's figures."""
    modes = model.weapons[-1].profiles if model.weapons else ()
    if max(len(model.weapons), len(model.gear), len(modes)) > limits.ITEMS_ON_A_MODEL:
        raise BadInput(f"this passes the limit of {limits.ITEMS_ON_A_MODEL} items of one kind.")
    found = profiles.parse_description(text, ("traits", "cost"))
    stats, traits = profiles.stats(found.bracketed or []), (*found.listed, *found.items("traits"))
    if key == "gear":
        return replace(model, gear=(*model.gear, Gear(found.name, stats, traits, found.cost)))
    usual = {
        fold(spelling): name
        for name, others in spellings.items()
        for spelling in (name, name.replace("_", " "), *others)
    }
    stats = {usual.get(fold(label), label): figure for label, figure in stats.items()}
    if key == "weapon":
        only = () if found.bracketed is None else (WeaponProfile("", stats, traits),)
        return replace(model, weapons=(*model.weapons, Weapon(found.name, only, found.cost)))
    if not model.weapons:
        raise BadInput('a "profile:" line belongs under a "weapon:" line.')
    *others, last = model.weapons
    last = replace(last, profiles=(*last.profiles, WeaponProfile(found.name, stats, traits)))
    return replace(model, weapons=(*others, last))
