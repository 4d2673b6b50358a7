"""A roster, read and checked: its models, what is not known about them, and advice."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats import text
from battlelog_projections.rules.necromunda import declarations, model_builder
from battlelog_projections.rules.necromunda.advice import advice
from battlelog_projections.rules.necromunda.kit import known_names
from battlelog_projections.rules.sixth_edition.model_builder import lacking
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.catalogue.necromunda import load
from battlelog_schemas.errors import nearest
from battlelog_schemas.forces import Model
from battlelog_schemas.roster import Roster, RosterEntry


class RosterReport(Struct, frozen=True):
    """`unknown` maps each unknown item, type or skill to its nearest match, which is only a suggestion.
    `recovering` and `injuries` go by the models' names."""

    rules: str
    gang: str | None
    name: str | None
    models: tuple[Model, ...]
    cost: int
    unknown: dict[str, str | None]
    recovering: tuple[str, ...]
    injuries: dict[str, tuple[str, ...]]
    advice: tuple[str, ...]


def check_roster(roster: Roster, club: ClubFile | None, budget: int | None = None) -> RosterReport:
    rules = roster.rules or "necromunda"
    unknown: dict[str, str | None] = {}
    if rules == "necromunda":
        recruits = model_builder.recruits(roster, club)
        gang = (
            model_builder.gang_name(roster.gang, club)
            if roster.gang
            else model_builder.gang_of_types(roster, club)
        )
        models = [_with_unknown_skills(recruit.model) for recruit in recruits]
        unknown = _suggestions(models, gang, club)
        remarks = advice(recruits, load(club).gang(gang or ""))
    else:
        gang, names = roster.gang, text.unique_names([entry.name for entry in roster.entries])
        models = [printed_model(entry, name) for entry, name in zip(roster.entries, names, strict=True)]
        remarks = lacking(models)
    entries = {model.name: entry for model, entry in zip(models, roster.entries, strict=True)}
    cost = sum(model.cost or 0 for model in models)
    return RosterReport(
        rules=rules,
        gang=gang,
        name=roster.name,
        models=tuple(models),
        cost=cost,
        unknown=unknown,
        recovering=tuple(name for name, entry in entries.items() if entry.recovering),
        injuries={name: entry.injuries for name, entry in entries.items() if entry.injuries},
        advice=(*_spending(roster, models, cost, budget), *remarks, *roster.notes),
    )


def printed_model(entry: RosterEntry, name: str) -> Model:
    """A model straight from its roster's own profiles, for a system with no catalogue to consult."""
    return Model(
        name, entry.type, entry.profile, entry.weapons, entry.gear, entry.skills, entry.rules,
        unknown=entry.items, unit=entry.unit, cost=entry.cost,
    )  # fmt: skip


def _with_unknown_skills(model: Model) -> Model:
    skills = (skill for skill in model.skills if not declarations.is_known(skill))
    return replace(model, unknown=(*model.unknown, *skills))


def _suggestions(models: Sequence[Model], gang: str | None, club: ClubFile | None) -> dict[str, str | None]:
    """Each unknown name's nearest match among things of its own kind."""
    unknown = {name: model for model in models for name in model.unknown}
    if not unknown:
        return {}
    catalogue = load(club)
    types = [fighter.type for fighter in catalogue.fighters(gang) or catalogue.fighters()]
    skills = [unit.name for unit in declarations.all_units().values() if unit.kind in declarations.LEARNT]
    items = list(known_names(catalogue))
    return {
        name: nearest(name, types if name == model.type else skills if name in model.skills else items)
        for name, model in unknown.items()
    }


def _spending(roster: Roster, models: Sequence[Model], cost: int, budget: int | None) -> Iterator[str]:
    if roster.rating is not None and roster.rating != cost:
        yield f"The file states a total of {roster.rating:,}, but its living models add up to {cost:,}."
    if budget is None:
        return
    if cost > budget:
        yield f"The cost of {cost:,} is {cost - budget:,} over the budget of {budget:,}."
    priced = all(
        entry.cost is not None or (model.cost is not None and not model.unknown)
        for entry, model in zip(roster.entries, models, strict=True)
    )
    if not priced and roster.rating != cost:
        yield "Not everything has a price, so the real cost may be higher."
