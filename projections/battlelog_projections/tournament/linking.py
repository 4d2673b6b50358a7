"""Ties a table to its logged game, so that the game's result, and any ruling on it, reach the standings."""

from collections.abc import Sequence

from msgspec.structs import replace

from battlelog_events.store import Store
from battlelog_events.text import fold
from battlelog_projections.replay.fold import replay
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import opening
from battlelog_projections.systems import SYSTEMS, system_named
from battlelog_projections.tournament.state import Table, Tournament
from battlelog_schemas.envelope import GAME_DECODER, GameRecord, decode_all
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import GameOpened, Ruled
from battlelog_schemas.tournament import GameLinked, Result, TournamentEvent


def link(tournament: Tournament, table: Table, game: GameOpened) -> list[TournamentEvent]:
    if game.origin != tournament.opened.origin:
        raise BadInput(
            f"a {game.origin} game cannot be part of a {tournament.opened.origin} event", table.title
        )
    for other in tournament.tables():
        if other.link and other.link.game == game.id:
            if other is table:
                return []
            raise BadInput(f"that game is already linked to {other.title.lower()}", table.title)
    sides = _sides(table, game)
    if sides is None:
        seated = " and ".join(player.name for player in table.players)
        named = " and ".join(side.player or side.name for side in game.sides)
        raise BadInput(f"this table seats {seated}, but that game is between {named}", table.title)
    return [GameLinked(table.round, table.number, game.id, sides)]


def unlink(table: Table) -> list[TournamentEvent]:
    return [GameLinked(table.round, table.number)] if table.link else []


def _sides(table: Table, game: GameOpened) -> tuple[str, ...] | None:
    """Each seat's side, known by its player, or failing that by its own name."""
    by_name = {fold(side.player or side.name): side.name for side in game.sides}
    sides = tuple(by_name.get(fold(player.name), "") for player in table.players)
    return sides if all(sides) and len(sides) == len(game.sides) and not table.bye else None


def link_by_name(tournament: Tournament, store: Store) -> list[TournamentEvent]:
    """Link stored games that name this event, each to the one table at which its players met."""
    taken = {table.link.game for table in tournament.tables() if table.link}
    found: dict[Table, list[GameOpened]] = {}
    for stream in store.streams("game"):
        if stream.id in taken or stream.diverges_from:
            continue
        game = opening(decode_all([store.joined(replace(stream, events=1))], GAME_DECODER))
        if fold(game.event or "") == fold(tournament.label) and game.origin == tournament.opened.origin:
            tables = [table for table in tournament.tables() if not table.link and _sides(table, game)]
            if len(tables) == 1:
                found.setdefault(tables[0], []).append(game)
    return [
        event
        for table, games in found.items()
        if len(games) == 1
        for event in link(tournament, table, *games)
    ]


def linked_records(store: Store, table: Table) -> list[GameRecord] | None:
    """None if the table has no game in this store."""
    if not table.link or not table.link.game or not store.stream(table.link.game):
        return None
    log = store.read(table.link.game)
    if log.broken:
        raise BadInput(f"its hash chain is broken at {log.broken}")
    return decode_all(log.bodies, GAME_DECODER)


def follow_games(tournament: Tournament, store: Store) -> None:
    for table in tournament.tables():
        try:
            if table.link and (records := linked_records(store, table)):
                _follow(table, table.link.sides, records)
        except BadInput as error:
            table.note = f"The linked game is ignored: {error}"


def _follow(table: Table, sides: Sequence[str], records: list[GameRecord]) -> None:
    """A ruling outranks the result that was entered, and a later correction outranks the ruling."""
    table.logged = len(records)
    state = replay(records)
    verdict = _verdict(state, sides)
    rulings = [event for record in records[table.game_events :] if (event := _decisive(record))]
    if verdict and rulings:
        table.result, table.note = verdict, f"Ruled by {rulings[-1].author}: {rulings[-1].reason}"
        if table.recorded and (verdict.winners, verdict.ending) == (
            table.recorded.winners,
            table.recorded.ending,
        ):
            table.result = replace(table.recorded, scores=verdict.scores or table.recorded.scores)
    elif verdict and table.result is None:
        table.result, table.note = verdict, "From the game's log."
    elif verdict and table.result and verdict.winners != table.result.winners and not table.corrections:
        table.note = f"The game's log differs: {table.describe(verdict)}."
    if table.result and not table.result.casualties:
        table.result = replace(table.result, casualties=_inflicted(state, sides))


def _decisive(record: GameRecord) -> Ruled | None:
    event = record.event
    if not isinstance(event, Ruled):
        return None
    return event if event.decision == "result" or (event.decision == "void" and event.about is None) else None


def _verdict(state: GameState, sides: Sequence[str]) -> Result | None:
    if state.void:
        return Result(ending="void")
    if state.result is None:
        return None
    winners = tuple(seat for seat, side in enumerate(sides) if side in state.result.winners)
    scores = state.result.scores
    return Result(winners, scores=tuple(scores.get(side, 0) for side in sides) if scores else ())


def _inflicted(state: GameState, sides: Sequence[str]) -> tuple[int, ...]:
    """The other side's losses. With three gangs they do not say who inflicted them."""
    if len(sides) != 2 or state.detail == "result" or state.opened.rules not in SYSTEMS:
        return ()
    lost = system_named(state.opened.rules).vocabulary.lost
    losers = [state.side_of[name] for name, piece in state.models.items() if piece.status in lost]
    return tuple(losers.count(side) for side in reversed(sides))
