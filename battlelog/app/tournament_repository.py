"""Finds, loads and changes stored tournaments."""

from collections.abc import Sequence

from battlelog.app import clock
from battlelog_events.formats import jsonl
from battlelog_events.formats.text import fold
from battlelog_events.store.reader import readable
from battlelog_events.store.repository import Repository
from battlelog_events.store.sqlite import Store
from battlelog_events.store.streams import Stream
from battlelog_pipelines.tournaments.loading import tournament_type
from battlelog_projections.tournament import game_links
from battlelog_projections.tournament.fold import Decision, numbered
from battlelog_projections.tournament.state import Tournament
from battlelog_schemas.errors import BadInput, NotFound, did_you_mean
from battlelog_schemas.events import GameOpened
from battlelog_schemas.tournament import TournamentEvent, TournamentOpened

_SHORTEST_ID = 6


class TournamentRepository(Repository[TournamentEvent, Tournament]):
    def __init__(self, store: Store) -> None:
        super().__init__(store, tournament_type(store))

    def named(self, name: str) -> list[Stream]:
        return [stream for stream in self.streams() if fold(stream.label or "") == fold(name)]

    def find(self, reference: str) -> Stream:
        """Finds one by id, name or the start of an id. A name means the original, not a diverging copy."""
        streams, named = self.streams(), self.named(reference)
        by_id = [stream for stream in streams if stream.id == reference]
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
        return jsonl.write(self._load(stream_id)[0].bodies)

    def open(
        self,
        opened: TournamentOpened,
        events: Sequence[TournamentEvent] = (),
        *,
        by: str | None = None,
        diverges_from: str | None = None,
    ) -> Tournament:
        records = numbered([opened, *events], by=by, at=by and clock.now())
        return self.create(opened.id, records, label=opened.label, diverges_from=diverges_from)

    def decide(self, stream_id: str, decision: Decision, by: str | None = None) -> Tournament:
        """Decides and appends in one transaction, so that two phones cannot cross."""
        with self.store.transaction():
            return self.change(
                stream_id, lambda now: numbered(decision(now), now.events, by, by and clock.now())
            ).state

    def link_new_game(self, game: GameOpened) -> None:
        """Links a game that has just been stored to its table. Among namesakes, a running event wins."""
        streams = self.named(game.event) if game.event else []
        named = [stream.id for stream in streams if not stream.diverges_from]
        fitting = [event for event in readable(self.load, named) if game_links.link_matching(event, [game])]
        chosen = [event for event in fitting if not event.finished] or fitting
        if len(chosen) == 1:
            self.decide(chosen[0].id, lambda now: game_links.link_matching(now, [game]))
