"""Disputes, rulings and comparing logs. Whoever can open the data folder acts as the organiser."""

from typing import TYPE_CHECKING

from battlelog.app.data_folder import DataFolder, data_folder

if TYPE_CHECKING:
    from battlelog_projections.disputes.cases import Dispute
    from battlelog_projections.disputes.comparison import Comparison
    from battlelog_projections.disputes.proposals import Kind
    from battlelog_projections.disputes.summaries import Case, Ruling


def dispute(game: str, event: int, *, reason: str, author: str, data: DataFolder = None) -> int:
    """Flag an event of a stored game, and return the number of the dispute's own event."""
    from battlelog_events.integrity.tokens import ORGANISER
    from battlelog_events.store.sqlite import Store
    from battlelog_projections.disputes import dispute_commands

    with Store(data_folder(data), create=False) as store:
        stored = dispute_commands.stored_id(store, game)
        return dispute_commands.flag(store, stored, event, reason=reason, author=author, by=str(ORGANISER))


def disputes(*, settled: bool = False, data: DataFolder = None) -> "list[Dispute]":
    """The disputes that wait for a ruling, and with `settled` the others too."""
    from battlelog_events.store.sqlite import Store
    from battlelog_projections.disputes.cases import stored_disputes

    with Store(data_folder(data), create=False) as store:
        return [found for found in stored_disputes(store) if settled or found.status == "open"]


def case(game: str, event: int | None = None, *, data: DataFolder = None) -> "Case":
    """What happened at an event: by default the first disputed, else the first violation."""
    from battlelog_projections.disputes.review import Review
    from battlelog_projections.disputes.summaries import summarise_case
    from battlelog_projections.games import open_game

    return summarise_case(Review(open_game(game, data_folder(data))), event)


def case_html(game: str, event: int | None = None, *, data: DataFolder = None) -> str:
    """The case and the game's log as one HTML page."""
    from battlelog_dashboard.markup.case_file import case_file
    from battlelog_projections.disputes.review import Review
    from battlelog_projections.games import open_game

    return case_file(Review(open_game(game, data_folder(data))), event)


def rule(
    game: str,
    decision: "Kind",
    event: int | None = None,
    *,
    reason: str = "",
    author: str = "",
    instead: str | None = None,
    result: str | None = None,
    changes: str | None = None,
    dry_run: bool = False,
    data: DataFolder = None,
) -> "Ruling":
    """Write a ruling to a stored game, or with `dry_run` only say what it would change.

    `instead`, `result` and `changes` are in the battle notation. See docs/disputes.md.
    """
    from battlelog_events.integrity.tokens import ORGANISER
    from battlelog_events.store.sqlite import Store
    from battlelog_projections.disputes import dispute_commands
    from battlelog_projections.disputes.proposals import Decision, propose
    from battlelog_projections.disputes.review import Review
    from battlelog_projections.disputes.summaries import summarise_ruling
    from battlelog_projections.games import open_game

    decided = Decision(decision, event, instead, result, changes)
    if dry_run:
        return summarise_ruling(propose(Review(open_game(game, data_folder(data))), decided), written=False)
    with Store(data_folder(data), create=False) as store:
        stored = dispute_commands.stored_id(store, game)
        written = dispute_commands.rule(
            store, stored, decided, reason=reason, author=author, by=str(ORGANISER)
        )
    return summarise_ruling(written, written=True)


def compare(first: str, second: str, *, data: DataFolder = None) -> "Comparison":
    """Two logs of one game, stored or in files, down to the first difference."""
    from battlelog_projections.disputes import comparison
    from battlelog_projections.games import open_game

    return comparison.compare(open_game(first, data_folder(data)), open_game(second, data_folder(data)))
