"""Links a pairing to its logged game, so that the game's result and rulings reach the standings."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.text import fold
from battlelog_projections.identity import same_time
from battlelog_projections.replay.describe import plural
from battlelog_projections.replay.fold import replay
from battlelog_projections.replay.result_claims import result_claims
from battlelog_projections.replay.state import GameState
from battlelog_projections.rulesets import RULESETS, ruleset_named
from battlelog_projections.tournament.state import Pairing, Tournament, agreed
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import GameEnded, GameOpened, Ruled
from battlelog_schemas.tournament import GameLinked, Result, TournamentEvent


def link(tournament: Tournament, table: Pairing, game: GameOpened) -> list[TournamentEvent]:
    if game.origin != tournament.opened.origin:
        cause = f"a {game.origin} game cannot be part of a {tournament.opened.origin} event"
        raise BadInput(cause, table.title)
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
    return [GameLinked(table.round, table.number, game.id, sides, needs_agreement=True)]


def unlink(table: Pairing) -> list[TournamentEvent]:
    return [GameLinked(table.round, table.number)] if table.link else []


def _sides(table: Pairing, game: GameOpened) -> tuple[str, ...] | None:
    """Each seat's side, known by its player, or failing that by its own name."""
    by_name = {fold(side.player or side.name): side.name for side in game.sides}
    sides = tuple(by_name.get(fold(player.name), "") for player in table.players)
    return sides if all(sides) and len(sides) == len(game.sides) and not table.bye else None


def link_matching(tournament: Tournament, games: Sequence[GameOpened]) -> list[TournamentEvent]:
    """Links games that name this event, each to the table at which its players met, if there is no doubt."""
    tables = tournament.tables()
    taken = {table.link.game for table in tables if table.link}
    found: dict[Pairing, list[GameOpened]] = {}
    for game in games:
        named = fold(game.event or "") == fold(tournament.label) and game.origin == tournament.opened.origin
        if named and game.id not in taken and tournament.pack.rules in (None, game.rules):
            fitting = [table for table in tables if not table.link and _sides(table, game)]
            titled = [table for table in fitting if _is_titled(game, table)]
            fitting = titled or fitting
            if len(fitting) == 1 and _on_time(game, fitting[0], tournament):
                found.setdefault(fitting[0], []).append(game)
    return [event for table, its in found.items() if len(its) == 1 for event in link(tournament, table, *its)]


def _is_titled(game: GameOpened, table: Pairing) -> bool:
    titles = (table.title, f"Round {table.round}, table {table.number}")
    return fold(game.label or "").startswith(tuple(map(fold, titles)))


def _on_time(game: GameOpened, table: Pairing, tournament: Tournament) -> bool:
    return same_time(game.date, table.date or tournament.opened.date, exact=bool(table.date))


class GameEnding(Struct, frozen=True):
    """What the standings need of a game. `ruling` is the last that set its result or voided it.

    If a side recorded the result, `claims` has each seat's word, and the event that gave it."""

    verdict: Result | None
    casualties: tuple[int, ...]
    ruling: Ruled | None
    ruled_at: int
    claims: dict[int, tuple[Result, int]]


def lacking_games(tournament: Tournament, is_stored: Callable[[str], object]) -> list[str]:
    """A notice, if the tournament's log has come to this computer without its games' logs."""
    linked = [table.link.game for table in tournament.tables() if table.link and table.link.game]
    if not (lacking := [game for game in linked if not is_stored(game)]):
        return []
    named = ", ".join(lacking[:5]) + (" and others" if lacking[5:] else "")
    return [
        f'"{tournament.label}" lacks any result or ruling in {plural(len(lacking), "linked game")} whose log '
        f"is not stored here. Export and import these too: {named}."
    ]


def ending_of(records: Sequence[GameRecord], sides: Sequence[str]) -> GameEnding:
    state = replay(records)
    rulings = [(ruling, record.seq) for record in records if (ruling := _ruling_on_result(record))]
    ruling, ruled_at = rulings[-1] if rulings else (None, 0)
    claims = {
        sides.index(side): (_by_seat(claim.result, sides), claim.seq)
        for side, claim in result_claims(records).items()
        if side in sides and not state.void
    }
    return GameEnding(logged_result(state, sides), _inflicted(state, sides), ruling, ruled_at, claims)


def follow(table: Pairing, ending: GameEnding) -> None:
    """Sets a table's result from its game. A ruling outranks an entry, and a later correction a ruling."""
    verdict, entered = ending.verdict, table.recorded
    agree = verdict and entered and (verdict.winners, verdict.ending) == (entered.winners, entered.ending)
    only_claimed = ending.claims and table.link and table.link.needs_agreement
    if only_claimed and not entered:
        for seat, (claim, seq) in ending.claims.items():
            if seat not in table.reports or table.reports[seat].game_events < seq:
                table.claims[seat] = claim
        table.result = agreed(table.claims)
        table.note = "From the game's log." if table.result else None
    elif verdict and ending.ruling and ending.ruled_at > table.game_events and not only_claimed:
        kept = entered if entered and agree else verdict
        table.result = replace(kept, scores=verdict.scores or kept.scores)
        table.note = f"Ruled by {ending.ruling.author}: {ending.ruling.reason}"
    elif verdict and not entered:
        table.result, table.note = verdict, "From the game's log."
    elif verdict and not agree and not table.corrections:
        table.note = f"The game's log differs: {table.describe(verdict)}."
    if table.result and not table.result.casualties:
        table.result = replace(table.result, casualties=ending.casualties)


def _ruling_on_result(record: GameRecord) -> Ruled | None:
    event = record.event
    if not isinstance(event, Ruled):
        return None
    return event if event.decision == "result" or (event.decision == "void" and event.about is None) else None


def logged_result(state: GameState, sides: Sequence[str]) -> Result | None:
    if state.void:
        return Result(ending="void")
    return _by_seat(state.result, sides) if state.result else None


def _by_seat(ended: GameEnded, sides: Sequence[str]) -> Result:
    winners, scores = tuple(seat for seat, side in enumerate(sides) if side in ended.winners), ended.scores
    return Result(winners, scores=tuple(scores.get(side, 0) for side in sides) if scores else ())


def _inflicted(state: GameState, sides: Sequence[str]) -> tuple[int, ...]:
    """Counts the casualties that each side inflicted. With three or more sides that is not known."""
    if len(sides) != 2 or state.detail == "result" or state.opened.rules not in RULESETS:
        return ()
    lost = ruleset_named(state.opened.rules).vocabulary.lost
    losers = [state.side_of[name] for name, piece in state.models.items() if piece.status in lost]
    return tuple(losers.count(side) for side in reversed(sides))
