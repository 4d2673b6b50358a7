"""Stores results files and exported tournament logs, so that no game is counted twice."""

from pathlib import Path

from msgspec import Struct

from battlelog.app.game_repository import GameRepository
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.formats.results.cells import DateOrder
from battlelog_events.store import chain
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import intact
from battlelog_projections.tournament import game_links
from battlelog_projections.tournament.from_results import ParsedEvent, ParsedResults, results_from_bytes
from battlelog_projections.tournament.importing import (
    Status,
    TournamentLog,
    additions,
    best_overlap,
    similar_names,
)
from battlelog_projections.tournament.state import Tournament
from battlelog_schemas.errors import BadInput


class StoredTournament(Struct, frozen=True):
    """One that `diverged` is kept beside the original, and only the original is counted."""

    id: str
    label: str
    status: Status
    games: int
    diverges_from: str | None = None

    def __str__(self) -> str:
        return f'"{self.label}": {self.status}. Games and byes: {self.games:,}.'


class StoredResults(Struct, frozen=True):
    tournaments: list[StoredTournament]
    notices: list[str]


def store_upload(
    folder: Path, content: bytes, name: str, rules: str | None, dates: DateOrder | None
) -> StoredResults:
    parsed = results_from_bytes(content, name, rules, dates)
    with Store(folder) as store:
        return store_results(store, parsed)


def store_results(store: Store, parsed: ParsedResults) -> StoredResults:
    tournaments = TournamentRepository(store)
    with store.transaction():
        known = tournaments.readable()
        notices = parsed.notices + similar_names([event.tournament() for event in parsed.events], known)
        stored, logged = [], GameRepository(store).openings()
        for event in parsed.events:
            stored.append(outcome := _store_event(tournaments, event, known))
            if outcome.status in ("new", "extended"):
                tournaments.decide(outcome.id, lambda now: game_links.link_matching(now, logged))
            known = [*(other for other in known if other.id != outcome.id), tournaments.load(outcome.id)]
    notices += [_divergence(outcome) for outcome in stored if outcome.diverges_from]
    return StoredResults(stored, notices)


def _store_event(
    tournaments: TournamentRepository, event: ParsedEvent, known: list[Tournament]
) -> StoredTournament:
    opened = event.opened
    best = best_overlap(event, known)
    if best and best.status != "diverged":
        added = additions(event, best)
        tournaments.decide(best.stored.id, lambda _: added)
        return _outcome(tournaments, best.stored.id, "extended" if added else "unchanged", len(event.games))
    if tournaments.store.stream(opened.id):
        return _outcome(tournaments, opened.id, "unchanged", len(event.games))
    original = (tournaments.stream(best.stored.id).diverges_from or best.stored.id) if best else None
    tournaments.open(opened, event.events(), diverges_from=original)
    return _outcome(tournaments, opened.id, "diverged" if original else "new", len(event.games))


def _outcome(tournaments: TournamentRepository, stream: str, status: Status, games: int) -> StoredTournament:
    found = tournaments.stream(stream)
    return StoredTournament(found.id, found.label or "", status, games, found.diverges_from)


def _divergence(outcome: StoredTournament) -> str:
    return (
        f'"{outcome.label}" differs from the version stored as {outcome.diverges_from}. '
        "It is kept beside it, and only the stored one is counted: "
        "mend that with `battlelog tournament correct`, `merge` or `rename-gang`. "
        'If it is another event, name it in an "event" column.'
    )


def store_log(store: Store, log: TournamentLog) -> StoredResults:
    opened, bodies, tournaments = log.tournament.opened, log.bodies, TournamentRepository(store)
    with store.transaction():
        stream, status = _place_for(tournaments, opened.id, bodies)
        held = found.events if (found := store.stream(stream)) else 0
        original = opened.id if status == "diverged" else None
        tournaments.append_encoded(
            stream, bodies[held:], expected=held, label=opened.label, diverges_from=original
        )
        outcome = _outcome(tournaments, stream, status, len(log.tournament.tables()))
    notices = [_divergence(outcome)] if outcome.diverges_from else []
    return StoredResults([outcome], notices + game_links.lacking_games(log.tournament, store.stream))


def _place_for(tournaments: TournamentRepository, original: str, bodies: list[bytes]) -> tuple[str, Status]:
    first = tournaments.store.stream(original)
    if first is None:
        return original, "new"
    if first.kind != "tournament":
        raise BadInput(f"a game is already stored under this tournament's id, {original}")
    for stream in tournaments.streams():
        if original in (stream.id, stream.diverges_from):
            held = intact(tournaments.log(stream.id), stream.id)
            if held[: len(bodies)] == bodies[: len(held)]:
                return stream.id, "extended" if len(bodies) > len(held) else "unchanged"
    return f"{original}~{chain.head(bodies).hex()[:8]}", "diverged"
