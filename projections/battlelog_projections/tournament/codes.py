"""Players' personal codes. They are tokens, kept outside the log, so no export can hold one."""

from pathlib import Path

from battlelog_events.integrity import tokens
from battlelog_events.store.sqlite import Store
from battlelog_projections.tournament import streams
from battlelog_projections.tournament.state import Tournament


def new_code(folder: Path, tournament: Tournament, name: str) -> str:
    """A token for this player, which ends any that they had."""
    revoke_code(folder, tournament, name)
    return tokens.issue(folder, tokens.player(tournament.id, tournament.player(name).name))


def revoke_code(folder: Path, tournament: Tournament, name: str) -> int:
    return tokens.revoke(folder, tokens.player(tournament.id, tournament.player(name).name))


def decide(folder: Path, stream: str, decision: streams.Decision, by: str) -> Tournament:
    """Append a decision. A code goes with a name, so that of a name which is no more is revoked."""
    with Store(folder) as store, store.transaction():
        before = {player.name for player in streams.load(store, stream).players.values()}
        tournament = streams.change(store, stream, decision, by)
    for name in before - {player.name for player in tournament.players.values()}:
        tokens.revoke(folder, tokens.player(stream, name))
    return tournament
