"""Finding a game, whether stored or in a file, and auditing it."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from battlelog_events.formats import jsonl, text
from battlelog_events.formats.files import read_club_file
from battlelog_events.formats.notation.reader import Battle
from battlelog_events.store.chain import Break, Log
from battlelog_events.store.sqlite import Store, Stream
from battlelog_projections import limit_checks, notation_codec
from battlelog_projections.audit.auditor import audit
from battlelog_projections.audit.report import Report
from battlelog_projections.replay.steps import opening
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.envelope import GAME_DECODER, GameRecord, decode_all, encode
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.events import GameOpened


class BrokenChain(BadInput):
    """A log that is not what was written, so nothing is worked out from it."""


class Game(Struct):
    """`id` is what it is stored as, or would be. Only a game from a battle file has `battle` and `lines`."""

    id: str
    source: str
    records: list[GameRecord]
    bodies: list[bytes]
    lines: dict[int, int] = {}
    battle: Battle | None = None

    @property
    def opened(self) -> GameOpened:
        return opening(self.records)


def audit_records(records: Sequence[GameRecord], lines: dict[int, int] | None = None) -> Report:
    return audit(ruleset_named(opening(records).rules), records, lines)


def audit_game(game: Game) -> Report:
    return audit_records(game.records, game.lines)


def open_game(reference: str, folder: Path) -> Game:
    """A file, or the stored game with this id or label."""
    if is_file(reference):
        path = Path(reference)
        return game_from_bytes(text.read_bytes(path), reference, read_club_file(folder), beside=path.parent)
    with Store(folder, create=False) as store:
        return stored_game(store, find(store, reference).id)


def log_of(reference: str, folder: Path) -> Log | None:
    """A game's or a tournament's bytes, sound or not. None for a battle file, which has no chain."""
    if is_file(reference):
        data = text.read_bytes(Path(reference))
        return jsonl.read(data, reference) if is_log(data, reference) else None
    with Store(folder, create=False) as store:
        reference = text.from_system(reference)
        events = [] if store.labelled(reference) else store.labelled(reference, "tournament")
        named = events[0] if len(events) == 1 else None
        return filed_log(store, store.stream(reference) or named or find(store, reference))


def is_file(reference: str) -> bool:
    """Whether a reference names a file. One that looks like a file does, so that a typo is reported as
    one."""
    return reference.lower().endswith((".battle", ".jsonl")) or os.path.isfile(reference)  # noqa: PTH113


def find(store: Store, reference: str) -> Stream:
    reference = text.from_system(reference)
    if (stream := store.stream(reference)) and stream.kind == "game":
        return stream
    labelled = [stream for stream in store.labelled(reference) if stream.diverges_from is None]
    if len(labelled) > 1:
        ids = ", ".join(stream.id for stream in labelled[:10])
        raise BadInput(f'{len(labelled)} games are labelled "{reference}". Use one of their ids: {ids}')
    if not labelled:
        hint = did_you_mean(reference, [stream.label or stream.id for stream in store.streams()])
        raise BadInput(f'"{reference}" is neither a file nor a stored game.{hint}')
    return labelled[0]


def stored_game(store: Store, stream: str) -> Game:
    found = store.stream(stream)
    return game_from_log(filed_log(store, found) if found else store.read(stream), stream, stream)


def filed_log(store: Store, stream: Stream) -> Log:
    """A sound game that has been put in another's place is as broken as an edited one."""
    log = store.read(stream.id)
    if log.broken or stream.kind != "game":
        return log
    with suppress(BadInput):
        opened = opening(decode_all(log.bodies[:1], GAME_DECODER))
        for filed, own in ((stream.diverges_from or stream.id, opened.id), (stream.label, opened.label)):
            if filed not in (own, None):
                cause = f'it opens the game "{own or opened.id}", but is filed as "{filed}"'
                return Log(log.bodies, Break(1, cause))
    return log


def opening_of(store: Store, stream: str) -> GameOpened:
    """Just the opening event, unverified, for listings."""
    try:
        return opening(decode_all([store.first(stream)], GAME_DECODER))
    except BadInput as error:
        raise error.at(stream) from error


def is_log(data: bytes, name: str) -> bool:
    return name.lower().endswith(".jsonl") or data.lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n").startswith(b"{")


def looks_like_a_game(data: bytes, name: str) -> bool:
    """As against a results file."""
    has_rules_line = re.search(
        rb"(?im)^[^\w\n]{0,80}rules ?:", data.replace(b"\x00", b"").replace(b"\r", b"\n")
    )
    return name.lower().endswith(".battle") or is_log(data, name) or bool(has_rules_line)


def game_from_bytes(data: bytes, name: str, club: ClubFile | None = None, beside: Path | None = None) -> Game:
    """A battle file or an event log. Rosters are read from `beside`; without it, no other file is touched."""
    text.check_size(data, name)
    try:
        if is_log(data, name):
            game = game_from_log(jsonl.read(data, name), name)
            limit_checks.check_log(game.records)
            return game
        battle = notation_codec.parse(
            text.decode(data, name), name, club, lambda path: _file_beside(path, beside)
        )
        records, lines = notation_codec.to_records(battle)
    except BadInput as error:
        raise error.at(name) from error
    return Game(battle.opened.id, name, records, list(map(encode, records)), lines, battle)


def game_from_log(log: Log, source: str, stored_as: str | None = None) -> Game:
    if log.broken:
        raise BrokenChain(
            f"the hash chain is broken: {log.broken.reason}.", source, f"event {log.broken.seq}"
        )
    try:
        records = decode_all(log.bodies, GAME_DECODER)
        return Game(stored_as or opening(records).id, source, records, log.bodies)
    except BadInput as error:
        raise error.at(source) from error


def _file_beside(path: str, beside: Path | None) -> tuple[bytes, str]:
    if beside is None:
        notation_codec.no_files(path)
    file = beside / path.replace("\\", "/")
    return text.read_bytes(file), str(file)
