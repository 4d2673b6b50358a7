"""Keeps a game from being counted again through a segment that the store does not account for."""

from collections.abc import Collection
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from battlelog_events.store import segments
from battlelog_events.store.sqlite import Store
from battlelog_pipelines.build.filesystem import LocalDirectory
from battlelog_pipelines.build.segment_files import SegmentFile, quarantine
from battlelog_pipelines.warehouse.manifest import Manifest
from battlelog_projections import identity
from battlelog_projections.replay.steps import opening
from battlelog_schemas.envelope import GAME_DECODER, decode_all
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import GameOpened

_FINGERPRINTS = "segment-fingerprints.msgpack"
_Fingerprints = dict[str, tuple[str, GameOpened]]
"""Each real game's dice, as a digest, and its header."""


def retire_leftovers(
    store: Store, found: list[SegmentFile], published: Manifest | None
) -> tuple[list[SegmentFile], dict[str, str]]:
    """Takes out of use the segments of games that the store had at the last build, and has no more.

    That is what copying a backup over a data folder leaves. Returns the rest, and a reason for each of those.
    """
    if published is None or not store.total_events():
        return found, {}
    lengths = {stream.id: stream.events for stream in store.streams()}
    kept, retired = [], {}
    for segment in found:
        lacking = (entry for entry in segment.entries if lengths.get(entry.id, 0) < entry.events)
        if "/" not in segment.file and any(published.has_seen(entry.head) for entry in lacking):
            quarantine(segment.directory, segment.file, "left-over")
            retired[segment.directory.url(segment.file)] = (
                "it holds play that the store has lost since the last build, as when a backup is restored. "
                'To count that, move it into a folder of its own there, and take ".left-over" off its name'
            )
        else:
            kept.append(segment)
    return kept, retired


def repeated(
    own: list[SegmentFile], others: list[SegmentFile], local: LocalDirectory, gone: Collection[str]
) -> dict[str, str]:
    """The reason for each game of another club that is an earlier one under another id. Ours come first."""
    if not others:
        return {}
    known: dict[str, _Fingerprints] = {}
    with suppress(BadInput, msgspec.DecodeError):
        known = msgspec.msgpack.decode(local.read(_FINGERPRINTS), type=dict[str, _Fingerprints])
    ordered = [*own, *sorted(others, key=lambda segment: segment.name)]
    known = {each.name: known[each.name] if each.name in known else _fingerprints(each) for each in ordered}
    local.write(_FINGERPRINTS, msgspec.msgpack.encode(known))

    ours = {entry.id for segment in own for entry in segment.entries}
    first_with: dict[str, tuple[str, GameOpened]] = {}
    reasons = {}
    for game, (dice, header) in (item for games in known.values() for item in games.items()):
        if game not in gone:
            first, its_header = first_with.setdefault(dice, (game, header))
            if (
                game not in ours
                and game != first
                and identity.may_be_one_game(header, its_header, same_file=False)
            ):
                reasons[game] = f"it is the same game as {first}, which is counted instead"
    return reasons


def _fingerprints(segment: SegmentFile) -> _Fingerprints:
    found = {}
    for entry, joined in segments.read(segment.directory.read(segment.file), segment.file).games():
        # A game that cannot be read is reported when it is built.
        with suppress(BadInput):
            opened = opening(decode_all([joined.partition(b"\n")[0]], GAME_DECODER))
            if opened.origin != "real":
                continue
            if dice := identity.fingerprint(decode_all(entry.bodies(joined), GAME_DECODER)):
                sides = tuple(replace(side, models=()) for side in opened.sides)
                found[entry.id] = dice, replace(opened, sides=sides)
    return found
