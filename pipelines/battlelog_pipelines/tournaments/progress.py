"""Who stood where after each round, and who met whom."""

from battlelog_events.formats.results.writer import Grid
from battlelog_projections.tournament.standings import Scoresheet
from battlelog_projections.tournament.state import Outcome, Pairing, Player, Tournament
from battlelog_schemas.tournament import NO_ROUND

LATEST_ROUNDS = 20
LETTERS: dict[Outcome, str] = {
    "win": "W",
    "loss": "L",
    "draw": "D",
    "shared win": "S",
    "void": "V",
    "unfinished": "U",
    "bye": "bye",
}


def movement(tournament: Tournament) -> dict[str, dict[Player, int]]:
    """Ranks after each of the latest rounds with a result. Nobody has one before their first game."""
    first_round: dict[Player, int] = {}
    begun = {}
    for number in sorted(tournament.rounds.keys() - {NO_ROUND}):
        tables = tournament.tables(number)
        first_round = {player: number for table in tables for player in table.players} | first_round
        if any(table.result for table in tables):
            begun[_heading(number, tables)] = number
    return {
        heading: {
            player: rank
            for player, rank in Scoresheet(tournament, number).ranks().items()
            if player in first_round and first_round[player] <= number
        }
        for heading, number in list(begun.items())[-LATEST_ROUNDS:]
    }


def cross_table(tournament: Tournament) -> Grid:
    """A row a player and a column a round. `W 4` is a win against the player on line 4."""
    ranks = Scoresheet(tournament).ranks()
    lines = {player: line for line, player in enumerate(ranks, 1)}
    rounds = sorted(tournament.rounds)
    cells: dict[tuple[Player, int], list[str]] = {}
    for number in rounds:
        for table in tournament.tables(number):
            for player in table.players:
                against = "+".join(str(lines[opponent]) for opponent in table.opponents(player))
                letter = "vs" if table.open else LETTERS[table.outcome(player)]
                cells.setdefault((player, number), []).append(f"{letter} {against}".strip())
    headings = [_heading(number, tournament.tables(number)) for number in rounds]
    return ["Line", "Player", *headings], [
        [line, player.name, *(", ".join(cells.get((player, number), [])) for number in rounds)]
        for player, line in lines.items()
    ]


def _heading(number: int, tables: list[Pairing]) -> str:
    if tables[0].event:
        return f"{number}. {tables[0].event}"
    return "Games" if number == NO_ROUND else f"Round {number}{' (cut)' if tables[0].cut else ''}"
