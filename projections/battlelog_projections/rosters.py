"""A roster, read and checked: its models, what is not known about them, and advice."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from battlelog_projections.kernel import Ruleset
from battlelog_projections.rulesets import DEFAULT_RULES, RULESETS, ruleset_named
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.forces import Model
from battlelog_schemas.roster import Roster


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
    currency: str
    weapon_columns: tuple[str, ...]


def ruleset_for(roster: Roster) -> Ruleset[Any]:
    """The first edition of the roster's game that takes it as its own. Failing that, the first edition."""
    game = roster.rules or DEFAULT_RULES
    editions = (ruleset_named(name) for name in RULESETS if name.startswith(game))
    return next((each for each in editions if not each.roster_objection(roster)), ruleset_named(game))


def check_roster(
    roster: Roster, club: ClubFile | None, budget: int | None = None, rules: str | None = None
) -> RosterReport:
    """Reads a roster by the `rules` given, which refuse one of another edition, or else by its own."""
    ruleset = (ruleset_named(rules) if rules else ruleset_for(roster)).with_club(club)
    roster = ruleset.accept_roster(roster)
    checked = ruleset.check_roster(roster)
    models = checked.models
    entries = {model.name: entry for model, entry in zip(models, roster.entries, strict=True)}
    cost = sum(model.cost or 0 for model in models)
    return RosterReport(
        rules=ruleset.name,
        gang=checked.gang,
        name=roster.name,
        models=tuple(models),
        cost=cost,
        unknown=checked.unknown,
        recovering=tuple(name for name, entry in entries.items() if entry.recovering),
        injuries={name: entry.injuries for name, entry in entries.items() if entry.injuries},
        advice=(*_spending(roster, models, cost, budget), *checked.advice, *roster.notes),
        currency=ruleset.currency,
        weapon_columns=ruleset.weapon_columns,
    )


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
