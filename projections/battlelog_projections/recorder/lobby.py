"""A game whose crews are still being picked. The opening event fixes them, so a lobby is not in the log."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.notation.reader import ParsedBattle
from battlelog_events.formats.notation.sides import with_distinct_names
from battlelog_events.formats.results.cells import clean_name
from battlelog_events.formats.text import fold, unique_names
from battlelog_projections import notation_codec
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import limits
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Detail, GameOpened
from battlelog_schemas.forces import Side
from battlelog_schemas.roster import Roster


class Seat(Struct, frozen=True):
    """`side` holds the whole roster, of which `resting` are in recovery. It is ready once it has a `crew`."""

    side: Side
    resting: tuple[str, ...] = ()
    crew: tuple[str, ...] | None = None


class Lobby(Struct, frozen=True):
    opened: GameOpened
    seats: dict[str, Seat]


def new_lobby(
    game: str,
    date: str,
    rules: str,
    players: Sequence[str],
    *,
    label: str = "",
    event: str | None = None,
    scenario: str | None = None,
    settings: Mapping[str, str] | None = None,
) -> Lobby:
    """Opens a lobby with a side for each player, named after them."""
    ruleset, names = ruleset_named(rules), [clean_name(player) for player in players]
    if not all(names) or len(set(map(fold, names))) != len(names):
        raise BadInput("each player needs a name of their own.")
    if not 2 <= len(names) <= limits.SIDES_IN_A_GAME:
        raise BadInput(f"a game has from 2 to {limits.SIDES_IN_A_GAME} players.")
    label = clean_name(label) or " v ".join(names)
    opened = GameOpened(game, ruleset.name, ruleset.version, (), label, date, event, scenario)
    opened = replace(opened, settings=dict(settings or {}))
    return Lobby(opened, {name: Seat(Side(name, player=name)) for name in names})


def with_roster(lobby: Lobby, side: str, roster: Roster, club: ClubFile | None) -> Lobby:
    ruleset = ruleset_named(lobby.opened.rules).with_club(club)
    roster = ruleset.accept_roster(roster)
    gang = roster.gang and ruleset.gang_name(roster.gang)
    names = unique_names([entry.name for entry in roster.entries])
    entries = [replace(entry, name=name) for entry, name in zip(roster.entries, names, strict=True)]
    models = tuple(ruleset.build_model(gang, entry) for entry in entries)
    full_side = replace(_seat(lobby, side).side, gang=gang, models=models, rating=roster.rating)
    return _with_seat(lobby, Seat(full_side, tuple(entry.name for entry in entries if entry.recovering)))


def with_typed_roster(lobby: Lobby, side: str, lines: str, club: ClubFile | None) -> Lobby:
    """Gives a side the fighters in `lines`, which are written as under `side` in a battle file."""
    try:
        battle = parse_header(f"rules: {lobby.opened.rules}\nside typed\n{lines}", club)
    except BadInput as error:
        line = error.place - 2 if isinstance(error.place, int) else None
        raise BadInput(error.cause, place=line) from error
    typed = battle.opened.sides[0]
    if len(battle.opened.sides) > 1 or not typed.models:
        raise BadInput("list the fighters of one side, a line each.")
    return _with_seat(lobby, Seat(replace(typed, name=side, player=_seat(lobby, side).side.player)))


def parse_header(text: str, club: ClubFile | None) -> ParsedBattle:
    battle = notation_codec.parse("\n".join(text.splitlines()), "the battle", club)
    if battle.lines:
        raise BadInput("play cannot begin before the game is open.", place=battle.lines[0].number)
    return battle


def with_crew(lobby: Lobby, side: str, crew: Sequence[str] | None) -> Lobby:
    """Picks a side's crew. None picks everyone who is not in recovery."""
    seat = _seat(lobby, side)
    roster = [model.name for model in seat.side.models]
    chosen = [name for name in roster if name not in seat.resting] if crew is None else crew
    if unknown := set(chosen) - set(roster):
        raise BadInput(f'the roster has no "{min(unknown)}".')
    return _with_seat(lobby, replace(seat, crew=tuple(chosen)))


def _seat(lobby: Lobby, side: str) -> Seat:
    if side not in lobby.seats:
        raise BadInput(f'there is no side "{side}" at this table.')
    return lobby.seats[side]


def _with_seat(lobby: Lobby, seat: Seat) -> Lobby:
    seats = lobby.seats | {seat.side.name: seat}
    if sum(len(each.side.models) for each in seats.values()) > limits.MODELS_IN_A_GAME:
        raise BadInput(f"a game may have at most {limits.MODELS_IN_A_GAME:,} models.")
    return replace(lobby, seats=seats)


def opening_event(lobby: Lobby) -> GameOpened | None:
    """The event that opens the game, once every side has a crew."""
    if any(seat.crew is None for seat in lobby.seats.values()):
        return None
    sides = with_distinct_names([_fielded(seat) for seat in lobby.seats.values()])
    detail: Detail = "every roll" if all(side.models for side in sides) else "result"
    return replace(lobby.opened, sides=sides, detail=detail)


def with_scenario_frozen(opened: GameOpened, club: ClubFile | None) -> GameOpened:
    ruleset = ruleset_named(opened.rules).with_club(club)
    return replace(opened, scoring=ruleset.frozen_scenario(opened.scenario, opened.scoring))


def _fielded(seat: Seat) -> Side:
    return replace(seat.side, models=tuple(m for m in seat.side.models if m.name in (seat.crew or ())))
