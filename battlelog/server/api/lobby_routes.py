"""API routes that open a game, from a battle's header or through a lobby where sides pick crews."""

from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from battlelog.app import lobbies, tokens
from battlelog.app.withdrawals import status_of
from battlelog.server.api.endpoint import Call, Nothing
from battlelog_dashboard.server_config import table_link
from battlelog_events.formats.files import read_club_file
from battlelog_events.formats.rosters import read_roster
from battlelog_events.integrity.grants import ORGANISER, Grant
from battlelog_projections.kernel.rosters import GangLists
from battlelog_projections.recorder import lobby
from battlelog_projections.recorder.lobby import Lobby
from battlelog_projections.recorder.seats import Fighter, Seat
from battlelog_projections.rulesets import dated_title, editions_of, ruleset_named
from battlelog_schemas.errors import BadInput, NotPermitted
from battlelog_schemas.events import Detail


class NewGame(Struct, frozen=True, forbid_unknown_fields=True):
    battle: Annotated[str, Meta(description="A header and sides, in the battle notation.")]
    key: Annotated[str, Meta(max_length=128, description="Used again, it gives the same game.")] = ""


class Opened(Struct, frozen=True):
    """For each side, a new token and a link that signs a phone in with it."""

    game: str
    seq: int
    tokens: dict[str, str]
    links: dict[str, str]


class Table(Struct, frozen=True):
    """The choices that the sides share. Those named in `fixed` are the organiser's."""

    rules: str
    scenario: str | None
    detail: Detail
    fixed: list[str]
    note: str | None


class Waiting(Struct, frozen=True):
    """Until the game is `open`: which sides are `ready`, the `seats` that are the caller's to see, and the
    fighters `remembered` from their last games. A reopened table has `moved_to` a new id. If an open game
    is withdrawn, `not_counted` says why."""

    open: bool
    you: Grant
    label: str | None = None
    ready: dict[str, bool] = {}
    seats: dict[str, Seat] = {}
    table: Table | None = None
    remembered: dict[str, list[str]] = {}
    may_reopen: bool = False
    moved_to: str | None = None
    not_counted: str | None = None


class ForGang(Struct, frozen=True):
    gang: Annotated[str, Meta(max_length=200, description="The gang whose types to list.")] = ""


class Lists(Struct, frozen=True):
    """What there is to pick under a table's rules. `editions` maps their names to their titles, and `force`
    and `model` are their words for a gang and a fighter."""

    editions: dict[str, str]
    scenarios: list[str]
    example: str
    files: str
    force: str
    model: str
    rolled_against: tuple[str, ...]
    gang: GangLists
    skills: list[str]


class TableChoice(Struct, frozen=True, forbid_unknown_fields=True):
    """What is left out stays as it is. An empty `scenario` means none."""

    detail: Detail | None = None
    rules: str | None = None
    scenario: Annotated[str, Meta(max_length=200)] | None = None


class RosterChoice(Struct, frozen=True, forbid_unknown_fields=True):
    """A roster `file` in base 64, the `remembered` one, or else `lines` as they go under a battle's side."""

    side: str
    file: bytes | None = None
    file_name: str = "the roster"
    lines: str = ""
    remembered: bool = False


class FighterChoice(Struct, frozen=True, forbid_unknown_fields=True):
    """A `fighter` to add, or to put in the place of the one that it `replaces`. None removes that one."""

    side: str
    fighter: Fighter | None = None
    replaces: str | None = None


class CrewChoice(Struct, frozen=True, forbid_unknown_fields=True):
    """Without `crew`, everyone who is fit. A side that is not `ready` holds the game back."""

    side: str
    crew: list[str] | None = None
    ready: bool = True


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
    folder = call.config.folder
    if call.recorder.is_open(call.game):
        if (current := lobbies.current_id(folder, call.game)) != call.game:
            return Waiting(True, call.grant, moved_to=current)
        records = call.recorder.recording(call.game).records
        may_reopen, status = lobbies.may_reopen(folder, call.game, records), status_of(folder, call.game)
        return Waiting(True, call.grant, may_reopen=may_reopen, not_counted=status.reason)
    found = lobbies.load(folder, call.game)
    opened = found.opened
    own = {side: replace(seat, file=None) for side, seat in found.seats.items() if _may_pick(call, side)}
    earlier = {side: lobbies.last_seat(folder, opened.rules, side) for side in own}
    return Waiting(
        open=False,
        you=call.grant,
        label=opened.label,
        ready={side: seat.crew is not None for side, seat in found.seats.items()},
        seats=own,
        table=Table(opened.rules, opened.scenario, opened.detail, found.fixed, found.note),
        remembered={side: [m.name for m in seat.side.models] for side, seat in earlier.items() if seat},
    )


def read_lists(call: Call[ForGang]) -> Lists:
    """The editions, scenarios, gangs, types, kit and skills that a lobby offers."""
    folder = call.config.folder
    table = (
        call.recorder.recording(call.game)
        if call.recorder.is_open(call.game)
        else lobbies.load(folder, call.game)
    )
    ruleset = ruleset_named(table.opened.rules).with_club(read_club_file(folder))
    words = ruleset.vocabulary
    return Lists(
        editions={name: dated_title(name) for name in editions_of(ruleset.name)},
        scenarios=list(ruleset.scenario_names()),
        example=ruleset.example_side,
        files=ruleset.roster_files,
        force=words.force,
        model=words.model,
        rolled_against=words.rolled_against,
        gang=ruleset.gang_lists(call.given.gang),
        skills=sorted(each.name for each in ruleset.coverage() if each.kind in ("skill", "power")),
    )


def set_table(call: Call[TableChoice]) -> Waiting:
    """Choose how much to record, the edition or the scenario."""
    given, club = call.given, read_club_file(call.config.folder)

    def decide(now: Lobby) -> Lobby:
        now = lobby.with_detail(now, given.detail or now.opened.detail)
        now = lobby.with_edition(now, given.rules or now.opened.rules, club)
        return now if given.scenario is None else lobby.with_scenario(now, given.scenario)

    return _change(call, decide)


def pick_roster(call: Call[RosterChoice]) -> Waiting:
    """Give a side its roster."""
    given, folder = call.given, call.config.folder
    club = read_club_file(folder)

    def remembered(now: Lobby) -> Lobby:
        if earlier := lobbies.last_seat(folder, now.opened.rules, given.side):
            return lobby.with_earlier_roster(now, given.side, earlier, club)
        raise BadInput(f"{given.side} has played no game here under these rules.")

    if given.remembered:
        return _pick(call, remembered)
    if given.file is None:
        return _pick(call, lambda now: lobby.with_typed_roster(now, given.side, given.lines, club))
    roster = read_roster(given.file, given.file_name)
    return _pick(call, lambda now: lobby.with_roster(now, given.side, roster, club))


def pick_fighter(call: Call[FighterChoice]) -> Waiting:
    """Add, change or remove one fighter of a typed roster."""
    given, club = call.given, read_club_file(call.config.folder)
    return _pick(call, lambda now: lobby.with_fighter(now, given.side, given.replaces, given.fighter, club))


def pick_crew(call: Call[CrewChoice]) -> Waiting:
    """Pick a side's crew from its roster.

    The game opens once every side has one."""
    given = call.given
    return _pick(call, lambda now: lobby.with_crew(now, given.side, given.crew, ready=given.ready))


def reopen(call: Call[Nothing]) -> Waiting:
    """Take a game back to its lobby, before the first action.

    The game is withdrawn, and the sides' tokens move to the id in `moved_to`."""
    lobbies.reopen(call.config.folder, call.game, call.grant.name or "The organiser")
    return _waiting(call)


def _may_pick(call: Call[Any], side: str) -> bool:
    return call.grant in (ORGANISER, Grant("side", call.game, side))


def _pick(call: Call[Any], decide: Callable[[Lobby], Lobby]) -> Waiting:
    if not _may_pick(call, call.given.side):
        raise NotPermitted("A side picks only its own roster and crew.")
    return _change(call, decide)


def _change(call: Call[Any], decide: Callable[[Lobby], Lobby]) -> Waiting:
    if call.recorder.is_open(call.game):
        raise BadInput("the game has opened. Go back to the lobby first, under More.")
    lobbies.change(call.config.folder, call.game, decide)
    return _waiting(call)
