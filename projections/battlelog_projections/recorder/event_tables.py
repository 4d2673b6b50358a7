"""The game at a tournament's table, which the organiser or either player may open."""

from hashlib import sha256
from pathlib import Path

from msgspec.structs import replace

from battlelog_projections.recorder import lobby
from battlelog_projections.tournament.player_commands import USUAL_RULES
from battlelog_projections.tournament.state import Table, Tournament
from battlelog_schemas.tournament import NAME_CHARACTERS


def game_at(folder: Path, tournament: Tournament, table: Table) -> tuple[str, tuple[str, ...]]:
    """The id of the table's game, which is opened if need be, and the side in each seat."""
    if table.link and table.link.game:
        return table.link.game, table.link.sides
    made = lobby.new_lobby(
        tournament.pack.rules or USUAL_RULES,
        [player.name for player in table.players],
        label=f"{table.title}: {table.versus}"[:NAME_CHARACTERS],
        event=tournament.label,
        scenario=table.scenario,
        settings=tournament.pack.settings,
    )
    for side, player in zip(made.seats, table.players, strict=True):
        if player.roster:
            made = lobby.with_roster(made, side, player.roster, folder)
    # The same for whoever asks, so that two players who open their table at once meet in one game.
    game = sha256(f"{tournament.id} {table.title} {table.versus}".encode()).hexdigest()[:20]
    lobby.create(folder, replace(made, opened=replace(made.opened, id=game)))
    return game, tuple(made.seats)
