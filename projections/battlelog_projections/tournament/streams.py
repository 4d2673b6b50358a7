"""Tournaments in the store: finding one, reading it, and appending a decision to it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime

from battlelog_events.formats import jsonl
from battlelog_events.formats.text import fold
from battlelog_events.store.chain import Log
from battlelog_events.store.sqlite import Store, Stream
from battlelog_projections.tournament.fold import evolve, fold_tournament, numbered
from battlelog_projections.tournament.game_links import follow_games, link_matching
from battlelog_projections.tournament.state import Tournament
from battlelog_schemas.envelope import decode_all, encode
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.events import GameOpened
from battlelog_schemas.tournament import (
    TOURNAMENT_DECODER,
    TournamentEvent,
    TournamentOpened,
    TournamentRecord,
)

Decision = Callable[[Tournament], Sequence[TournamentEvent]]
_SHORTEST_ID = 6


def find(store: Store, reference: str) -> Stream:
    """By id, by name, or by the start of an id. A name means the original, not a diverging copy."""
    streams = store.streams("tournament")
    named = [stream for stream in streams if fold(stream.label or "") == fold(reference)]
    found = (
        [stream for stream in streams if stream.id == reference]
        or [stream for stream in named if not stream.diverges_from]
        or named
        or [
            stream for stream in streams if len(reference) >= _SHORTEST_ID and stream.id.startswith(reference)
        ]
    )
    if len(found) > 1:
        ids = ", ".join(stream.id for stream in found)
        raise BadInput(f'{len(found)} tournaments are called "{reference}". Give one of their ids: {ids}')
    if not found:
        hint = did_you_mean(reference, [stream.label for stream in streams if stream.label])
        raise BadInput(f'no tournament is stored as "{reference}".{hint}')
    return found[0]


def records_of(log: Log, source: str) -> list[TournamentRecord]:
    if log.broken:
        raise BadInput(f"the hash chain is broken: {log.broken.reason}", source, f"event {log.broken.seq}")
    try:
        records = decode_all(log.bodies, TOURNAMENT_DECODER)
    except BadInput as error:
        raise error.at(source) from error
    return records


def folded(log: Log, source: str) -> Tournament:
    try:
        return fold_tournament(records_of(log, source))
    except BadInput as error:
        raise error.at(source) from error


def load(store: Store, stream: str) -> Tournament:
    """As it stands now, with the results and rulings of its linked games."""
    tournament = folded(store.read(stream), stream)
    # A diverging copy is stored under an id of its own, which is the one to append to.
    tournament.id = stream
    follow_games(tournament, store)
    return tournament


def readable(store: Store) -> list[Tournament]:
    """Every tournament but the damaged ones, which are reported wherever they are asked for."""
    found = []
    for stream in store.streams("tournament"):
        with suppress(BadInput):
            found.append(load(store, stream.id))
    return found


def comparable(store: Store, tournament: Tournament) -> list[Tournament]:
    """The counted events of the same rules and origin. A diverging copy stands alone."""
    copies = {stream.id for stream in store.streams("tournament") if stream.diverges_from}
    if tournament.id in copies:
        return [tournament]
    kind = tournament.pack.rules, tournament.simulated
    return [
        other
        for other in readable(store)
        if other.id not in copies and (other.pack.rules, other.simulated) == kind
    ]


def exported_log(store: Store, stream: str) -> bytes:
    log = store.read(stream)
    records_of(log, stream)  # Hashing a broken chain afresh would hide the break.
    return jsonl.write(log.bodies)


def create(
    store: Store,
    opened: TournamentOpened,
    events: Sequence[TournamentEvent] = (),
    *,
    by: str | None = None,
    diverges_from: str | None = None,
) -> Tournament:
    bodies = _checked(numbered([opened, *events], by=by, at=by and _now()))
    tournament = folded(Log(bodies), opened.label)
    store.append(
        opened.id, bodies, expected=0, kind="tournament", label=opened.label, diverges_from=diverges_from
    )
    return tournament


def open_new(store: Store, opened: TournamentOpened, by: str) -> Tournament:
    with store.transaction():
        if any(fold(stream.label or "") == fold(opened.label) for stream in store.streams("tournament")):
            raise BadInput(
                f'there is already a tournament called "{opened.label}". Add the year to the name.'
            )
        return create(store, opened, by=by)


def change(store: Store, stream: str, decide: Decision, by: str | None = None) -> Tournament:
    """Decide on the current state and append, under one lock, so that two phones cannot cross."""
    with store.transaction():
        tournament = load(store, stream)
        expected = tournament.events
        records = numbered(decide(tournament), expected, by, by and _now())
        bodies = _checked(records)
        try:
            for record in records:
                evolve(tournament, record)
        except BadInput as error:
            raise BadInput(error.cause, tournament.label) from error
        store.append(stream, bodies, expected=expected, kind="tournament")
        return load(store, stream) if records else tournament


def claim(store: Store, game: GameOpened) -> None:
    """Link a game that has just been stored to its table. Of events that share a name, a running one wins."""
    fitting = []
    for stream in store.streams("tournament") if game.event else ():
        with suppress(BadInput):
            if not stream.diverges_from and fold(stream.label or "") == fold(game.event or ""):
                tournament = load(store, stream.id)
                fitting += [tournament] if link_matching(tournament, [game]) else []
    chosen = [tournament for tournament in fitting if not tournament.finished] or fitting
    if len(chosen) == 1:
        change(store, chosen[0].id, lambda now: link_matching(now, [game]))


def _checked(records: list[TournamentRecord]) -> list[bytes]:
    """Constructors do not validate, and an event that cannot be read back would end the whole log."""
    try:
        bodies = [encode(record) for record in records]
        for body in bodies:
            TOURNAMENT_DECODER.decode(body)
    except (ValueError, OverflowError) as error:
        raise BadInput(f"that value cannot be stored: {str(error).replace('$.event.', '')}") from error
    return bodies


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
