"""Finds, loads and changes stored tournaments."""

from collections.abc import Sequence
from functools import partial

from cachetools import LRUCache
from msgspec.structs import replace

from battlelog.app import clock
from battlelog_events.formats import jsonl
from battlelog_events.formats.text import fold
from battlelog_events.store.ledger import read_ledger
from battlelog_events.store.reader import Cache, Reader, readable
from battlelog_events.store.repository import Repository
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import Stream
from battlelog_pipelines.tournaments.loading import follow_intact_games, tournament_type
from battlelog_projections.tournament import game_links
from battlelog_projections.tournament.fold import TOURNAMENT, Decision
from battlelog_projections.tournament.state import Pairing, Tournament
from battlelog_schemas.errors import BadInput, NotFound, did_you_mean
from battlelog_schemas.events import GameOpened
from battlelog_schemas.log_formats import new_records
from battlelog_schemas.tournament import TournamentEvent, TournamentOpened, TournamentRecord

_SHORTEST_ID = 6
_watched: Cache[TournamentEvent, Tournament] = LRUCache(8)


def _relink(event: Tournament, table: Pairing, game: GameOpened) -> list[TournamentEvent]:
    try:
        return game_links.link(event, table, game)
    except BadInput:
        return game_links.unlink(table)


class TournamentRepository(Repository[TournamentEvent, Tournament]):
    def __init__(self, store: Store) -> None:
        super().__init__(store, tournament_type(store))
        self._own_events = Repository(store, TOURNAMENT)

    def streams(self) -> list[Stream]:
        """The tournaments that are not withdrawn, under their present names."""
        return read_ledger(self.store).listed(super().streams())

    def counted_ids(self) -> list[str]:
        """The tournaments that are neither withdrawn nor diverging copies, oldest first."""
        return [stream.id for stream in self.streams() if not stream.diverges_from]

    def counted(self) -> list[Tournament]:
        """Those of `counted_ids` that can be read."""
        return list(readable(self.load_in_play, self.counted_ids()))

    def named(self, name: str) -> list[Stream]:
        return [stream for stream in self.streams() if fold(stream.label or "") == fold(name)]

    def find(self, reference: str) -> Stream:
        """Finds one by id, name or the start of an id. A name means the original, not a diverging copy."""
        streams, named = self.streams(), self.named(reference)
        by_id = [stream for stream in super().streams() if stream.id == reference]
        originals = [stream for stream in named if not stream.diverges_from]
        by_start = [stream for stream in streams if stream.id.startswith(reference)]
        found = by_id or originals or named or (by_start if len(reference) >= _SHORTEST_ID else [])
        if len(found) > 1:
            ids = ", ".join(stream.id for stream in found)
            raise BadInput(f'{len(found)} tournaments are called "{reference}". Give one of their ids: {ids}')
        if not found:
            hint = did_you_mean(reference, [stream.label for stream in streams if stream.label])
            raise NotFound(f'no tournament is stored as "{reference}".{hint}')
        return found[0]

    def readable(self) -> list[Tournament]:
        """Every tournament but the damaged ones, which are reported wherever they are asked for."""
        return list(readable(self.load, (stream.id for stream in self.streams())))

    def export(self, stream_id: str) -> bytes:
        return jsonl.write(self.bodies(stream_id))

    def bodies(self, stream_id: str) -> list[bytes]:
        return self._load(stream_id)[0].bodies

    def open(
        self, opened: TournamentOpened, events: Sequence[TournamentEvent] = (), *, by: str | None = None
    ) -> Tournament:
        records = new_records([opened, *events], by=by, at=by and clock.now())
        return self.create(opened.id, records, label=opened.label)

    def load_in_play(self, stream_id: str, player: str | None = None) -> Tournament:
        """Loads a tournament so that play can go on: a damaged game marks its table, and is not refused.

        With a `player`, only their games are read, so only their tables are up to date."""
        return follow_intact_games(self._own_events.load(stream_id), self.store, player)

    def load_to_watch(self, stream_id: str, player: str) -> Tournament:
        """As `load_in_play`, for phones that keep asking. Most of it is shared, so never change it."""
        shared = Reader(self.store, TOURNAMENT, _watched).load(stream_id)
        rounds = {number: dict(tables) for number, tables in shared.rounds.items()}
        for table in shared.tables():
            if any(each.name == player for each in table.players):
                rounds[table.round][table.number] = replace(table, claims=dict(table.claims))
        return follow_intact_games(replace(shared, rounds=rounds), self.store, player)

    def decide(
        self, stream_id: str, decision: Decision, by: str | None = None, *, player: str | None = None
    ) -> Tournament:
        """Decides and appends in one transaction, so that two phones cannot cross."""

        def records(now: Tournament) -> list[TournamentRecord]:
            events = decision(follow_intact_games(now, self.store, player))
            return new_records(events, now.events, by, by and clock.now())

        with self.store.transaction():
            self._own_events.change(stream_id, records)
        return self.load_in_play(stream_id, player)

    def current(self) -> str | None:
        """The event to show by default: of those worked on most recently, one that is being played."""

        def rank(event: Tournament) -> tuple[str, bool, str]:
            return (
                event.worked_on[: len("YYYY-MM-DD")],
                bool(event.rounds) and not event.finished,
                event.worked_on,
            )

        counted = self.counted_ids()[::-1]
        events = {event.id: event for event in readable(self._own_events.load, counted)}
        if counted and counted[0] not in events:
            return counted[0]  # The newest is damaged, which must not go unseen.
        return max(events, key=lambda stream: rank(events[stream]), default=None)

    def move_link(self, old: str, new: GameOpened) -> None:
        """Gives a replaced game's table to the copy that replaces it, if that has the same players."""
        for event in self.counted():
            for table in event.tables():
                if table.link and table.link.game == old:
                    self.decide(event.id, partial(_relink, table=table, game=new))

    def link_new_game(self, game: GameOpened) -> None:
        """Links a game that has just been stored to its table. Among namesakes, a running event wins."""
        streams = self.named(game.event) if game.event else []
        named = [stream.id for stream in streams if not stream.diverges_from]
        events = readable(self.load_in_play, named)
        fitting = [event for event in events if game_links.link_matching(event, [game])]
        chosen = [event for event in fitting if not event.finished] or fitting
        if len(chosen) == 1:
            self.decide(chosen[0].id, lambda now: game_links.link_matching(now, [game]))
