"""Reads and writes an event pack as TOML."""

import tomllib
from collections.abc import Collection
from typing import get_args

import msgspec

from battlelog_events.formats.decoding import decode_toml
from battlelog_events.formats.spreadsheets import heading_key
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.tournament_pack import TIE_BREAK_NAMES, Format, Margin, Pack, Points

_TIE_BREAKS = {heading_key(form): name for name, title in TIE_BREAK_NAMES.items() for form in (name, title)}
_TIE_BREAKS |= {"vp": "victory_points", "h2h": "head_to_head", "mov": "margin", "extendedsos": "esos"}
_FORMATS = {heading_key(name): name for name in get_args(Format)}


def read_pack(data: bytes, source: str) -> Pack:
    content = decode_toml(data, source)
    if not content.strip():
        raise BadInput("is empty", source)
    try:
        return pack_from_fields(tomllib.loads(content))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"is not a valid TOML pack: {error}", source) from error
    except BadInput as error:
        raise error.at(source) from error


def pack_from_fields(fields: dict[str, object]) -> Pack:
    """Validates a pack's fields. A misspelt key is refused, since it would silently leave a default."""
    fields = _known_keys(fields, Pack.__struct_fields__, "the pack")
    for name, section in (("points", Points), ("margin", Margin)):
        if isinstance(values := fields.get(name), dict):
            fields[name] = _known_keys(values, section.__struct_fields__, f"[{name}]")
    if isinstance(names := fields.get("tie_breaks"), list | tuple):
        fields["tie_breaks"] = list(dict.fromkeys(_tie_break(str(name)) for name in names))
    if isinstance(form := fields.get("format"), str):
        fields["format"] = _FORMATS.get(heading_key(form), form)
    if isinstance(settings := fields.get("settings"), dict):
        fields["settings"] = {name: _setting(value) for name, value in settings.items()}
    try:
        return msgspec.convert(fields, Pack, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(f"the pack has a wrong value: {str(error).replace('$.', '')}") from error


def _known_keys(fields: dict[str, object], known: Collection[str], where: str) -> dict[str, object]:
    by_key = {heading_key(name): name for name in known}
    for name in fields:
        if heading_key(name) not in by_key:
            raise BadInput(f'{where} has no "{name}".{did_you_mean(name, known)}')
    return {by_key[heading_key(name)]: value for name, value in fields.items() if value is not None}


def _tie_break(name: str) -> str:
    if heading_key(name) not in _TIE_BREAKS:
        raise BadInput(f'there is no tie-break "{name}". Choose from: {", ".join(TIE_BREAK_NAMES)}.')
    return _TIE_BREAKS[heading_key(name)]


def _setting(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def write_pack(pack: Pack) -> str:
    return msgspec.toml.encode(_toml_value(pack)).decode()


def _toml_value(value: object) -> object:
    """Keeps defaults, so that an organiser sees what can be set. Drops unset values, and writes 3.0 as 3."""
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict):
        return {name: _toml_value(item) for name, item in value.items() if item not in (None, {})}
    return int(value) if isinstance(value, float) and value.is_integer() else value
