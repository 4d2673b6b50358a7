"""Swiss pairing of a large field, against a bare matching of that size: `python -m benchmarks.pairing`."""

import argparse
import time
from collections.abc import Callable
from itertools import combinations
from random import Random
from typing import TypeVar

import rustworkx

from battlelog_projections.tournament import pairing, player_commands, round_commands
from battlelog_projections.tournament.fold import evolve, fold_tournament
from battlelog_projections.tournament.state import Tournament
from battlelog_schemas.log_formats import new_records
from battlelog_schemas.tournament import Result, ResultRecorded, TournamentEvent, TournamentOpened
from benchmarks.measuring import HEADING, Figure

T = TypeVar("T")


def _apply(tournament: Tournament, events: list[TournamentEvent]) -> None:
    for record in new_records(events, tournament.events):
        evolve(tournament, record)


def _bare_matching(size: int) -> None:
    """The floor: the library alone, on a complete graph with random weights."""
    draw = Random(0)
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list(
        [(*pair, draw.randrange(10**6)) for pair in combinations(range(size), 2)]
    )
    rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)


def _cpu_seconds(work: Callable[[T], object], given: T) -> float:
    began = time.process_time()
    work(given)
    return time.process_time() - began


def slowest_round(players: int, rounds: int) -> Figure:
    draw = Random(1)
    tournament = fold_tournament(new_records([TournamentOpened("benchmark", "Benchmark")]))
    for number in range(players):
        _apply(
            tournament, player_commands.register(tournament, [f"Player {number}"], club=f"Club {number % 40}")
        )
    times = []
    for _ in range(rounds):
        times.append((_cpu_seconds(pairing.swiss, tournament), _cpu_seconds(_bare_matching, players)))
        _apply(tournament, round_commands.pair(tournament))
        if round_commands.warnings(tournament):
            raise SystemExit(
                f"Round {tournament.round} is badly paired: {round_commands.warnings(tournament)}"
            )
        for table in tournament.tables(tournament.round):
            result = Result(draw.choice([(0,), (0,), (1,), (1,), ()]))
            _apply(tournament, [] if table.bye else [ResultRecorded(table.round, table.number, result)])
        _apply(tournament, player_commands.drop(tournament, draw.choice(tournament.active).name))
    ours, floor = max(own for own, _ in times), sum(bare for _, bare in times) / rounds
    basis = f"{ours:.2f} s against {floor:.2f} s of CPU time"
    return Figure(
        f"Pairing {players} players, slowest of {rounds} rounds, over a bare matching",
        ours / floor,
        "at most",
        5,
        basis,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=512)
    parser.add_argument("--rounds", type=int, default=9)
    chosen = parser.parse_args()
    print(HEADING, slowest_round(chosen.players, chosen.rounds), sep="\n")


if __name__ == "__main__":
    main()
