"""Stores a game that may be stored already, in whole or in part."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from battlelog.app.game_repository import GameRepository
from battlelog.app.tournament_repository import TournamentRepository
from battlelog_events.formats.files import read_club_file
from battlelog_events.formats.text import fold
from battlelog_events.store import chain
from battlelog_events.store.sqlite import Store
from battlelog_projections import notation_codec
from battlelog_projections.games import Game, game_from_bytes
from battlelog_projections.replay.steps import group_into_steps
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GameRecord, encode
from battlelog_schemas.errors import BadInput


class Stored(Struct, frozen=True):
    """`diverging` means that it was kept beside another version of the game, and is not counted."""

    id: str
    label: str | None
    outcome: Literal["stored", "unchanged", "extended", "diverging"]
    events: int

    @property
    def notices(self) -> tuple[str, ...]:
        if self.outcome != "diverging":
            return ()
        return (
            f"This differs from a stored game with the same header, so it is kept beside it as {self.id} and "
            'not counted. If it is another game, give it a "game:" or "date:" line of its own.',
        )


def store_upload(folder: Path, content: bytes, name: str) -> Stored:
    """Stores an uploaded game. It cannot name other files, as a file on this computer can."""
    game = game_from_bytes(content, name, read_club_file(folder))
    with Store(folder) as store:
        return store_game(store, game)


def store_game(store: Store, game: Game) -> Stored:
    opened, games = game.opened, GameRepository(store)
    ruleset_named(opened.rules)
    with store.transaction():
        original = store.stream(opened.id)
        if original is None:
            count = games.append_encoded(opened.id, game.bodies, label=opened.label)
            TournamentRepository(store).link_new_game(opened)
            return Stored(opened.id, opened.label, "stored", count)
        if original.kind != "game":
            raise BadInput(f'its id "{opened.id}" belongs to a {original.kind}.', game.source)
        versions = [
            (stream, _continuation(games.load(stream.id), game))
            for stream in (original, *store.copies(opened.id))
        ]
        fitting = [(stream, more) for stream, more in versions if more is not None]
        if fitting:
            stream, more = min(fitting, key=lambda version: bool(version[1]))
            count = games.append_encoded(stream.id, more, expected=stream.events)
            return Stored(stream.id, stream.label, "extended" if more else "unchanged", count)
        beside = f"{opened.id}-{chain.head(game.bodies).hex()[:8]}"
        count = games.append_encoded(beside, game.bodies, label=opened.label, diverges_from=opened.id)
        return Stored(beside, opened.label, "diverging", count)


def _continuation(stored: Game, game: Game) -> list[bytes] | None:
    """What the game adds to a stored version of itself, or None if the two disagree."""
    shared = min(len(stored.bodies), len(game.bodies))
    if stored.bodies[:shared] == game.bodies[:shared] and (game.battle is None or _ends_a_step(game, shared)):
        return game.bodies[shared:]
    if game.battle is None:
        return None
    # A battle file has no bytes of its own to match: it is the same game if people entered the same things.
    old, new = _entered(stored.records), _entered(game.records)
    if len(new) <= len(old):
        same = old[: len(new)] == new or _entered_in_export(stored)[: len(new)] == new
        return [] if same else None
    if new[: len(old)] != old:
        return None
    records, _ = notation_codec.to_records(game.battle, stored.records)
    return list(map(encode, records[len(stored.records) :]))


def _ends_a_step(game: Game, count: int) -> bool:
    return count == len(game.records) or isinstance(game.records[count].event, ev.Marker)


def _entered_in_export(stored: Game) -> list[str]:
    exported = notation_codec.to_text(stored.records).encode()
    return _entered(game_from_bytes(exported, stored.id).records)


def _entered(records: Sequence[GameRecord]) -> list[str]:
    entered = []
    for step in group_into_steps(records):
        marker = step.marker
        if isinstance(marker, ev.GameOpened):
            marker = replace(marker, rules_version="")
        elif isinstance(marker, ev.Declared):
            marker = replace(marker, live=False)
        entered.append(fold(encode((marker, step.rolls, step.choices, step.written)).decode()))
    return entered
