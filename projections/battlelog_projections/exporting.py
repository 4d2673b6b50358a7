"""Writes a game as a battle file that replays and audits as its log does."""

from battlelog_projections import notation_codec
from battlelog_projections.games import Game, audit_game, game_from_bytes
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.errors import BadInput


def as_battle_file(game: Game, club: ClubFile | None) -> bytes:
    """The file is read back first, because another program's log can hold what no line can say."""
    refusal = "holds something that the notation cannot say, so export it as jsonl"
    content = notation_codec.to_text(game.records).encode()
    try:
        again = game_from_bytes(content, "export.battle", club)
    except BadInput as error:
        raise BadInput(f"{refusal}: {error.cause}", game.source) from error
    if _meaning(again) != _meaning(game):
        raise BadInput(f"{refusal}: the battle file would replay or audit differently.", game.source)
    return content


def _meaning(game: Game) -> object:
    report = audit_game(game)
    state = report.state
    pieces = (state.models, state.units, state.sides)
    return pieces, state.round, state.winner, [violation.rule for violation in report.violations]
