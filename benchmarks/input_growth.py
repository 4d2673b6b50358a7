"""How the cost of reading a file grows with its size."""

from collections.abc import Callable, Iterator
from functools import partial

from battlelog_events.formats import jsonl
from battlelog_events.formats.rosters import read_roster
from battlelog_projections.games import audit_game, game_from_bytes
from battlelog_projections.rosters import check_roster
from battlelog_projections.tournament.from_results import results_from_bytes
from benchmarks.measuring import Figure, side_by_side

_FIGHTERS_A_SIDE, _ROUNDS = 10, 5
_TARGET = 12


def growth_figures(repeats: int) -> Iterator[Figure]:
    readers: dict[str, tuple[Callable[[int], bytes], Callable[[bytes], object]]] = {
        "a battle file": (_battle, _audit),
        "a log": (lambda times: jsonl.write(game_from_bytes(_battle(times), "game").bodies), _audit),
        "a roster": (_roster, lambda data: check_roster(read_roster(data, "roster.csv"), None)),
        "a results file": (_results, lambda data: results_from_bytes(data, "results.csv", None, None)),
    }
    for what, (make, read) in readers.items():
        usual, large = make(1), make(10)
        read(usual)
        once, tenfold = side_by_side(repeats, partial(read, usual), partial(read, large))
        basis = f"{tenfold * 1000:.0f} ms against {once * 1000:.1f} ms"
        yield Figure(f"Reading {what} 10 times the size", tenfold / once, "at most", _TARGET, basis)


def _audit(data: bytes) -> None:
    if audit_game(game_from_bytes(data, "game")).violations:
        raise SystemExit("The game to be timed has a mistake in it.")


def _battle(times: int) -> bytes:
    lines = ["rules: necromunda"]
    for side in "AB":
        lines += [f"side {side}", "gang: Orlock"]
        lines += [f"{side}{n} (Gunner): lasgun, flak armour" for n in range(_FIGHTERS_A_SIDE)]
    for number in range(1, _ROUNDS * times + 1):
        lines += [f"round {number}", "priority: A 5, B 2"]
        for n in range(_FIGHTERS_A_SIDE):
            for own, enemy in ("AB", "BA"):
                lines.append(f'{own}{n} moves 3"')
                lines.append(f'{own}{n} shoots {enemy}{n} with lasgun at 20": hit 2, firepower 1 -> miss')
        lines.append("end phase")
    return "\n".join(lines).encode()


def _roster(times: int) -> bytes:
    rows = (f'Fighter {n},Gunner,"autogun, stub gun, flak armour"' for n in range(20 * times))
    return "\n".join(["name,type,weapons", *rows]).encode()


def _results(times: int) -> bytes:
    players = 20 * times
    rows = (
        f"{turn},Home {n},Away {(n + turn) % players},win" for turn in range(1, 6) for n in range(players)
    )
    return "\n".join(["round,player,opponent,result", *rows]).encode()
