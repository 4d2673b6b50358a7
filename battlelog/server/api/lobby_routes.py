"""API routes that open a game, from a battle's header or through a lobby where sides pick crews."""

from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta, Struct

from battlelog.app import lobbies, tokens
from battlelog.server.api.endpoint import Call, Nothing
from battlelog_dashboard.server_config import table_link
from battlelog_events.formats.files import read_club_file
from battlelog_events.formats.rosters import read_roster
from battlelog_events.integrity.grants import ORGANISER, Grant
from battlelog_projections.recorder import lobby
from battlelog_projections.recorder.lobby import Lobby, Seat
from battlelog_schemas.errors import BadInput, NotPermitted


class NewGame(Struct, frozen=True, forbid_unknown_fields=True):
    battle: Annotated[str, Meta(description="A header and sides, in the battle notation.")]
    key: Annotated[str, Meta(max_length=128, description="Used again, it gives the same game.")] = ""


class Opened(Struct, frozen=True):
    """For each side, a new token and a link that signs a phone in with it."""

    game: str
    seq: int
    tokens: dict[str, str]
    links: dict[str, str]


class Waiting(Struct, frozen=True):
    """Until the game is `open`: which sides are `ready`, and the `seats` that are the caller's to see."""

    open: bool
    you: Grant
    label: str | None = None
    ready: dict[str, bool] = {}
    seats: dict[str, Seat] = {}


class RosterChoice(Struct, frozen=True, forbid_unknown_fields=True):
    """A roster `file` in base 64, or else `lines` as the battle notation has them under a side."""

    side: str
    file: bytes | None = None
    file_name: str = "the roster"
    lines: str = ""


class CrewChoice(Struct, frozen=True, forbid_unknown_fields=True):
    """Without `crew`, everyone who is fit."""

    side: str
    crew: list[str] | None = None


def open_game(call: Call[NewGame]) -> Opened:
    """Open a game."""
    folder = call.config.folder
    game = lobbies.open_from_header(folder, call.given.battle, call.given.key)
    recording = call.recorder.recording(game)
    sides = [side.name for side in recording.opened.sides]
    issued = {side: tokens.issue(folder, Grant("side", game, side)) for side in sides}
    address = call.config.address_for(call.host)
    links = {side: tokens.join_link(address, token, table_link(game)) for side, token in issued.items()}
    return Opened(game, recording.seq, issued, links)


def read_lobby(call: Call[Nothing]) -> Waiting:
    """Who has still to pick a crew."""
    return _waiting(call)


def _waiting(call: Call[Any]) -> Waiting:
    if call.recorder.is_open(call.game):
        return Waiting(True, call.grant)
    found = lobbies.load(call.config.folder, call.game)
    ready = {side: seat.crew is not None for side, seat in found.seats.items()}
    own = {side: seat for side, seat in found.seats.items() if _may_pick(call, side)}
    return Waiting(False, call.grant, found.opened.label, ready, own)


def pick_roster(call: Call[RosterChoice]) -> Waiting:
    """Give a side its roster."""
    given, club = call.given, read_club_file(call.config.folder)
    if given.file is None:
        return _pick(call, lambda now: lobby.with_typed_roster(now, given.side, given.lines, club))
    roster = read_roster(given.file, given.file_name)
    return _pick(call, lambda now: lobby.with_roster(now, given.side, roster, club))


def pick_crew(call: Call[CrewChoice]) -> Waiting:
    """Pick a side's crew from its roster.

    The game opens once every side has one."""
    return _pick(call, lambda now: lobby.with_crew(now, call.given.side, call.given.crew))


def _may_pick(call: Call[Any], side: str) -> bool:
    return call.grant in (ORGANISER, Grant("side", call.game, side))


def _pick(call: Call[RosterChoice] | Call[CrewChoice], decide: Callable[[Lobby], Lobby]) -> Waiting:
    if not _may_pick(call, call.given.side):
        raise NotPermitted("A side picks only its own roster and crew.")
    if call.recorder.is_open(call.game):
        raise BadInput("the game has begun, so its crews are fixed.")
    lobbies.change(call.config.folder, call.game, decide)
    return _waiting(call)
