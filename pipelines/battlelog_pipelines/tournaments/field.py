"""Which gangs reached the top places, and what the scenario and the first priority did."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import ceil
from statistics import fmean

from msgspec import Struct

from battlelog_events.formats.text import fold
from battlelog_pipelines.statistics.intervals import Estimate, wilson
from battlelog_projections.tournament.standings import Scoresheet
from battlelog_projections.tournament.state import Pairing, Player, Tournament

TOP_SHARE = 0.25
NO_GANG = "Gang not given"


class GangShare(Struct, frozen=True):
    """`reached` is the share of its own entries that made the top places."""

    gang: str
    entries: int
    top: int
    field_share: float
    top_share: float
    reached: Estimate


def gang_shares(events: Sequence[Tournament]) -> list[GangShare]:
    """An entry is one player at one event. The top places are its best quarter, with any ties."""
    entries: Counter[str] = Counter()
    top: Counter[str] = Counter()
    spelt: dict[str, str] = {}
    for event in events:
        gangs = _main_gangs(event)
        for player, rank in Scoresheet(event).ranks().items():
            if player in gangs:
                gang = spelt.setdefault(fold(gangs[player]), gangs[player])
                entries[gang] += 1
                top[gang] += rank <= ceil(len(gangs) * TOP_SHARE)
    everyone, best = entries.total(), top.total() or 1
    return [
        GangShare(gang, count, top[gang], count / everyone, top[gang] / best, wilson(top[gang], count))
        for gang, count in entries.most_common()
    ]


def _main_gangs(event: Tournament) -> dict[Player, str]:
    """The gang that each player with a finished game fielded most."""
    fielded: dict[Player, Counter[str]] = {}
    for table in event.tables():
        for player in table.players if table.finished else ():
            fielded.setdefault(player, Counter())[table.gang(player) or NO_GANG] += 1
    return {player: gangs.most_common(1)[0][0] for player, gangs in fielded.items()}


class ScenarioEffect(Struct, frozen=True):
    """`first_wins` is how the side with the first priority did in `first_known` games, a draw as half."""

    scenario: str
    games: int
    draws: int
    mean_gap: float | None
    first_known: int
    first_wins: Estimate


def scenario_effects(tournament: Tournament, first_sides: Mapping[str, str]) -> list[ScenarioEffect]:
    """All finished two-sided games, then each scenario's. `first_sides` says who began each logged game."""
    games = [table for table in tournament.tables() if table.finished and len(table.players) == 2]
    scenarios = dict.fromkeys(table.scenario for table in games if table.scenario)
    groups = [("All games", games)] if games else []
    groups += [(name, [table for table in games if table.scenario == name]) for name in scenarios]
    return [_effect(name, tables, first_sides) for name, tables in groups]


def _effect(scenario: str, tables: list[Pairing], first_sides: Mapping[str, str]) -> ScenarioEffect:
    results = [table.finished for table in tables if table.finished]
    gaps = [max(result.scores) - min(result.scores) for result in results if result.scores]
    firsts = [(table, _first_seat(table, first_sides)) for table in tables]
    shares = [
        {"win": 1.0, "loss": 0.0}.get(table.outcome(table.players[seat]), 0.5)
        for table, seat in firsts
        if seat is not None
    ]
    draws = sum(not result.winners for result in results)
    mean_gap = fmean(gaps) if gaps else None
    first_wins = wilson(sum(shares), len(shares))
    return ScenarioEffect(scenario, len(tables), draws, mean_gap, len(shares), first_wins)


def _first_seat(table: Pairing, first_sides: Mapping[str, str]) -> int | None:
    if table.link and (side := first_sides.get(table.link.game or "")) in table.link.sides:
        return table.link.sides.index(side)
    return table.result.first_priority if table.result else None
