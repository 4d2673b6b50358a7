"""A game's log, read from the bytes of a battle file or an event log, and its audit."""

import json
import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats import decoding, jsonl
from battlelog_events.formats.notation.header import ReadFile
from battlelog_events.formats.notation.reader import ParsedBattle
from battlelog_events.formats.notation.sides import GangLookup
from battlelog_events.store.streams import History, StreamType
from battlelog_projections import limit_checks, notation_codec
from battlelog_projections.audit.auditor import audit
from battlelog_projections.audit.report import Report
from battlelog_projections.replay.steps import opening
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.envelope import GAME_DECODER, GameRecord, encode
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import GameEvent, GameOpened


class Game(Struct):
    """`id` is what it is stored as, or would be. Only a game from a battle file has `battle` and `lines`.

    `notices` name the encodings that were guessed for that file and for those that it refers to.
    """

    id: str
    source: str
    records: list[GameRecord]
    bodies: list[bytes]
    lines: dict[int, int] = {}
    battle: ParsedBattle | None = None
    notices: list[str] = []

    @property
    def opened(self) -> GameOpened:
        return opening(self.records)


def audit_records(records: Sequence[GameRecord], lines: dict[int, int] | None = None) -> Report:
    return audit(ruleset_named(opening(records).rules), records, lines)


def audit_game(game: Game) -> Report:
    return audit_records(game.records, game.lines)


def is_log(data: bytes, name: str) -> bool:
    return name.lower().endswith(".jsonl") or json_text(data).lstrip().startswith("{")


def json_text(data: bytes) -> str:
    """Decodes as the log reader does, but never fails, so that a damaged log is still recognised."""
    return data.decode(json.detect_encoding(data), "replace")


def looks_like_a_game(data: bytes, name: str) -> bool:
    """Whether a file holds a game rather than tournament results."""
    if name.lower().endswith(".battle") or is_log(data, name):
        return True
    try:
        return bool(re.search(r"(?aim)^[^\w\n]{0,80}rules ?:", decoding.decode(data, name)))
    except BadInput:
        return False


def names_a_campaign(data: bytes, name: str) -> bool:
    """Whether a battle file may take its fighters from a campaign."""
    return not is_log(data, name) and bool(
        re.search(r"(?aim)^[^\w\n]{0,80}campaign[^\S\n]*:", decoding.decode(data, name))
    )


def game_from_bytes(
    data: bytes,
    name: str,
    club: ClubFile | None = None,
    read_file: ReadFile = notation_codec.no_files,
    gangs: GangLookup | None = None,
) -> Game:
    """Reads a battle file or an event log. `read_file` fetches the rosters that a battle file names."""
    decoding.check_size(data, name)
    notices: list[str] = []

    def read_and_notice(path: str) -> tuple[bytes, str]:
        content, source = read_file(path)
        notices.extend(decoding.encoding_notices(content, source))
        return content, source

    try:
        if is_log(data, name):
            _, game = GAME.read(jsonl.read(data, name), name)
            limit_checks.check_log(game.records)
            return replace(game, id=game.opened.id)
        text = decoding.decode(data, name)
        notices += decoding.encoding_notices(data, name)
        battle = notation_codec.parse(text, name, club, read_and_notice, gangs)
        records, lines = notation_codec.to_records(battle)
    except BadInput as error:
        # A misread accent may be why a name was not found.
        error.cause = "\n".join([error.cause, *notices])
        raise error.at(name) from error
    return Game(battle.opened.id, name, records, list(map(encode, records)), lines, battle, notices)


def _from_history(history: History[GameEvent], _earlier: Game | None) -> Game:
    opening(history.records)
    return Game(history.source, history.source, history.records, history.bodies)


GAME = StreamType("game", GAME_DECODER, _from_history, limit_checks.check_log)
