"""Reads rosters. The format is told from the content, and no catalogue is consulted."""

import json
from pathlib import PurePosixPath

from msgspec.structs import replace

from battlelog_events.formats import spreadsheets, workbooks, zip_files
from battlelog_events.formats.decoding import check_size, decode, encoding_notices
from battlelog_events.formats.rosters import battlescribe, saved_pages, selections, spreadsheet, yaktribe
from battlelog_schemas.errors import BadInput
from battlelog_schemas.roster import Roster

_MAX_KIT = 20_000


def read_roster(data: bytes, source: str) -> Roster:
    """Reads the living models of a roster builder's export, a saved gang page or a spreadsheet."""
    check_size(data, source)
    try:
        roster = _read(saved_pages.unpacked(data), source)
    except BadInput as error:
        raise error.at(source) from None
    if not roster.entries:
        raise BadInput("has no living fighters or models", source)
    if sum(len(entry.items + entry.skills) + len(entry.weapons) for entry in roster.entries) > _MAX_KIT:
        raise BadInput(f"lists more than the limit of {_MAX_KIT:,} items and skills", source)
    return roster


def _read(data: bytes, source: str) -> Roster:
    if zip_files.is_zip(data) and not workbooks.is_zipped_workbook(files := zip_files.unpack(data, source)):
        return _from_text_file(_zipped_roster(files), source)
    if not spreadsheets.is_binary(data):
        return _from_text_file(data, source)
    return spreadsheet.read(spreadsheets.read_rows(data, source))


def _zipped_roster(files: dict[str, bytes]) -> bytes:
    # A Mac adds a hidden twin of each file that it zips.
    paths = [path for path in files if files[path] and not PurePosixPath(path).name.startswith(".")]
    rosters = [path for path in paths if path.lower().endswith(".ros")] or paths
    if len(rosters) != 1:
        raise BadInput(f"is a zip of {len(rosters)} files, where one roster was expected")
    return files[rosters[0]]


def _from_text_file(data: bytes, source: str) -> Roster:
    roster = _from_text(decode(data, source), source)
    return replace(roster, notes=(*encoding_notices(data, source), *roster.notes))


def _from_text(text: str, source: str) -> Roster:
    content = text.strip()
    if not content:
        raise BadInput(f"is empty. Expected {spreadsheet.EXPECTED}.")
    if content.startswith("<") and saved_pages.is_html(content):
        return saved_pages.read(content)
    if content.startswith("<"):
        return battlescribe.read(selections.from_xml(content))
    if content.startswith("{") or content[0] + content[1:].lstrip()[:1] in ("[{", "[]", "[["):
        return _from_json(text)
    return spreadsheet.read([spreadsheets.read_delimited(text, source)])


def _from_json(content: str) -> Roster:
    document = _parse_json(content)
    if isinstance(document, dict) and isinstance(document.get("roster"), dict):
        return battlescribe.read(selections.from_json(document["roster"]))
    gang = document.get("gang", document) if isinstance(document, dict) else None
    if not isinstance(gang, dict) or "gangers" not in gang:
        raise BadInput(f'is JSON, but has no "gang" with "gangers". Expected {spreadsheet.EXPECTED}.')
    return yaktribe.read(gang)


def _parse_json(content: str) -> object:
    try:
        return json.loads(content, strict=False)
    except json.JSONDecodeError as error:
        raise BadInput(f"is not valid JSON: {error.msg}. Export it again.", place=error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise BadInput("is JSON that nests too deeply, or holds too long a number") from error
