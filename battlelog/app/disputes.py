"""Disputes, rulings and comparing logs. Whoever can open the data folder acts as the organiser."""

from pathlib import Path

from msgspec.structs import replace

from battlelog.app import clock
from battlelog.app.data_folder import DataFolder, data_folder
from battlelog.app.game_repository import GameRepository, open_game
from battlelog.reports.markup.case_file import case_file
from battlelog_events.integrity.grants import ORGANISER, Grant
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.reader import Reader, readable
from battlelog_events.store.sqlite import Store
from battlelog_projections.disputes import comparison, dispute_commands
from battlelog_projections.disputes.cases import Dispute, disputes_in
from battlelog_projections.disputes.comparison import Comparison
from battlelog_projections.disputes.dispute_commands import step_records
from battlelog_projections.disputes.proposals import Decision, Kind, Proposal, propose
from battlelog_projections.disputes.review import REVIEWED_GAME, Review
from battlelog_projections.disputes.summaries import Case, Ruling, summarise_case, summarise_ruling
from battlelog_schemas.errors import BadInput, BrokenChain, Conflict


def dispute(game: str, event: int, *, reason: str, author: str, data: DataFolder = None) -> int:
    """Flag an event of a stored game, and return the number of the dispute's own event."""
    return dispute_as(ORGANISER, data_folder(data), game, event, reason=reason, author=author)


def dispute_as(grant: Grant, folder: Path, game: str, about: int, *, reason: str, author: str) -> int:
    with Store(folder, create=False) as store:
        return store_dispute(store, game, about, reason=reason, author=author, by=str(grant))


def store_dispute(store: Store, game: str, about: int, *, reason: str, author: str, by: str) -> int:
    """Stores a dispute and returns its number. If the same one is open already, returns that one's."""
    games = GameRepository(store)
    with store.transaction():
        stored = games.load_named(game)
        event = dispute_commands.dispute(stored, about, reason, author)
        if earlier := dispute_commands.already_open(stored, event):
            return earlier
        return games.change(stored.id, lambda now: step_records(now, [event], by, clock.now())).version


def disputes(*, settled: bool = False, data: DataFolder = None) -> list[Dispute]:
    """The disputes that wait for a ruling, and with `settled` the others too."""
    with Store(data_folder(data), create=False) as store:
        gone = read_ledger(store).withdrawn
        reviews = readable(
            Reader(store, REVIEWED_GAME).load, (id_ for id_ in store.disputed() if id_ not in gone)
        )
        return [
            found for review in reviews for found in disputes_in(review) if settled or found.status == "open"
        ]


def hidden_disputes(*, data: DataFolder = None) -> list[str]:
    """Names the disputed games that `disputes` leaves out, since their chains are broken."""
    with Store(data_folder(data), create=False) as store:
        gone = read_ledger(store).withdrawn
        return breaks_in(store, [game for game in store.disputed() if game not in gone])


def breaks_in(store: Store, games: list[str]) -> list[str]:
    """A sentence for each of these games whose hash chain is broken."""
    found = []
    for game in games:
        try:
            GameRepository(store).load(game)
        except BrokenChain as error:
            found.append(f"A damaged game is left out, with any disputes in it: {error}")
        except BadInput:
            continue
    return found


def case(game: str, event: int | None = None, *, data: DataFolder = None) -> Case:
    """What happened at an event: by default the first disputed, else the first violation."""
    return summarise_case(Review(open_game(game, data_folder(data))), event)


def case_html(game: str, event: int | None = None, *, data: DataFolder = None) -> str:
    """The case and the game's log as one HTML page."""
    return case_file(Review(open_game(game, data_folder(data))), event)


def rule(
    game: str,
    decision: Kind,
    event: int | None = None,
    *,
    reason: str = "",
    author: str = "",
    instead: str | None = None,
    result: str | None = None,
    changes: str | None = None,
    dry_run: bool = False,
    data: DataFolder = None,
) -> Ruling:
    """Write a ruling to a stored game, or with `dry_run` only say what it would change.

    `instead`, `result` and `changes` are in the battle notation. To `correct` with no `instead` rules that
    the event goes as its dice fell. See docs/reference/disputes.md.
    """
    decided = Decision(decision, event, instead, result, changes)
    if dry_run:
        return summarise_ruling(propose(Review(open_game(game, data_folder(data))), decided), written=False)
    with Store(data_folder(data), create=False) as store:
        written = store_ruling(store, game, decided, reason=reason, author=author, by=str(ORGANISER))
    return summarise_ruling(written, written=True)


def rule_as_shown(
    grant: Grant, folder: Path, game: str, shown: Proposal, *, reason: str, author: str
) -> Proposal:
    """Writes a ruling whose effects its author has seen."""
    with Store(folder, create=False) as store:
        return store_ruling(
            store, game, shown.decision, reason=reason, author=author, by=str(grant), shown=shown
        )


def store_ruling(
    store: Store,
    game: str,
    decision: Decision,
    *,
    reason: str,
    author: str,
    by: str,
    shown: Proposal | None = None,
) -> Proposal:
    """Stores a ruling, unless it is there already. One that was `shown` is refused if its effects changed."""
    games = GameRepository(store)
    with store.transaction():
        review = Review(games.load_named(game))
        signed = dispute_commands.signature(decision, reason, author)
        if earlier := dispute_commands.already_retracted(review, decision, *signed):
            return Proposal(decision, earlier, repeated=True)
        proposal = propose(review, decision)
        if earlier := dispute_commands.already_ruled(review, proposal, *signed):
            return replace(proposal, seq=earlier, repeated=True)
        if shown and shown.effects() != proposal.effects():
            raise Conflict(
                "the game has moved on, and this ruling would now change something else. Look again."
            )
        events = dispute_commands.ruling(proposal, *signed)
        games.change(review.game.id, lambda now: step_records(now, events, by, clock.now()))
    return proposal


def compare(first: str, second: str, *, data: DataFolder = None) -> Comparison:
    """Two logs of one game, stored or in files, down to the first difference."""
    return comparison.compare(open_game(first, data_folder(data)), open_game(second, data_folder(data)))
