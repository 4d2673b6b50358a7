"""Reads a game that a visitor has uploaded, within limits that are tighter than those on files."""

from functools import partial
from pathlib import Path

from battlelog.app import campaign_files
from battlelog_events.formats.decoding import decode
from battlelog_events.formats.files import read_club_file
from battlelog_events.formats.notation.sides import GangLookup
from battlelog_events.store.sqlite import Store
from battlelog_projections import limit_checks, notation_codec
from battlelog_projections.audit import effort
from battlelog_projections.games import Game, game_from_bytes, is_log, names_a_campaign
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput


def read_game(folder: Path, content: bytes, name: str) -> Game:
    if len(content) > limits.UPLOAD_BYTES or len(content.splitlines()) > limits.LINES_IN_AN_UPLOAD:
        most = f"{limits.UPLOAD_BYTES // 2**20} MB and {limits.LINES_IN_AN_UPLOAD:,} lines"
        raise BadInput(f"is past the limit of {most}. The battlelog command reads larger files.", name)
    if not names_a_campaign(content, name):
        return _read(folder, content, name, None)
    with Store(folder, create=False) as store:
        return campaign_files.read_game(store, folder, partial(_read, folder, content, name))


def _read(folder: Path, content: bytes, name: str, gangs: GangLookup | None) -> Game:
    club = read_club_file(folder)
    if not is_log(content, name):
        for line in notation_codec.parse(decode(content, name), name, club, gangs=gangs).lines:
            try:
                limit_checks.check_move(line.marker)
            except BadInput as error:
                raise error.at(name, line.number) from error
    with effort.at_most(limits.DICE_TRIED_IN_AN_UPLOAD, name):
        return game_from_bytes(content, name, club, gangs=gangs)
