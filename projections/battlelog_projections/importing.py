"""Storing a game that may be stored already, in whole or in part."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.text import fold
from battlelog_events.store import chain
from battlelog_events.store.sqlite import Store, Stream
from battlelog_projections import notation_codec
from battlelog_projections.games import Game, game_from_bytes, stored_game
from battlelog_projections.replay.steps import grouped
from battlelog_projections.rulesets import ruleset_named
from battlelog_projections.tournament.streams import claim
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


def store_game(store: Store, game: Game) -> Stored:
    opened = game.opened
    ruleset_named(opened.rules)
    with store.transaction():
        original = store.stream(opened.id)
        if original is None:
            count = store.append(opened.id, game.bodies, expected=0, label=opened.label)
            claim(store, opened)
            return Stored(opened.id, opened.label, "stored", count)
        if original.kind != "game":
            raise BadInput(f'its id "{opened.id}" belongs to a {original.kind}.', game.source)
        versions = [
            (stream, _continuation(store, stream, game)) for stream in (original, *store.copies(opened.id))
        ]
        fitting = [(stream, more) for stream, more in versions if more is not None]
        if fitting:
            stream, more = min(fitting, key=lambda version: bool(version[1]))
            count = store.append(stream.id, more, expected=stream.events)
            return Stored(stream.id, stream.label, "extended" if more else "unchanged", count)
        beside = f"{opened.id}-{chain.head(game.bodies).hex()[:8]}"
        count = store.append(beside, game.bodies, expected=0, label=opened.label, diverges_from=opened.id)
        return Stored(beside, opened.label, "diverging", count)


def _continuation(store: Store, stream: Stream, game: Game) -> list[bytes] | None:
    """What the game adds to a stored version of itself, or None if the two disagree."""
    stored = stored_game(store, stream.id)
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
    for step in grouped(records):
        marker = step.marker
        if isinstance(marker, ev.GameOpened):
            marker = replace(marker, rules_version="")
        elif isinstance(marker, ev.Declared):
            marker = replace(marker, live=False)
        entered.append(fold(encode((marker, step.rolls, step.choices, step.written)).decode()))
    return entered
