"""A game whose crews are still being picked. The opening event fixes them, so a lobby is not in the log."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.notation.reader import ParsedBattle
from battlelog_events.formats.notation.sides import GangLookup, with_distinct_names
from battlelog_events.formats.results.cells import clean_name
from battlelog_events.formats.text import fold
from battlelog_projections import notation_codec
from battlelog_projections.kernel import Ruleset
from battlelog_projections.recorder import seats
from battlelog_projections.recorder.seats import Fighter, Seat
from battlelog_projections.replay.steps import steps
from battlelog_projections.rulesets import editions_of, ruleset_named
from battlelog_schemas import events as ev, limits
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Detail, GameOpened
from battlelog_schemas.forces import Side
from battlelog_schemas.roster import Roster


class Lobby(Struct, frozen=True):
    """`note` says why the sides must pick again. A reopened lobby `replaces` an unplayed game."""

    opened: GameOpened
    seats: dict[str, Seat]
    scenario_given: bool = False
    note: str | None = None
    replaces: str | None = None

    @property
    def fixed(self) -> list[str]:
        """What the table's tournament or campaign has settled."""
        event, campaign = self.opened.event, self.opened.campaign
        settled = {"rules": event or campaign, "scenario": self.scenario_given, "rosters": campaign}
        return [what for what, is_settled in settled.items() if is_settled]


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
    return Lobby(
        opened, {name: Seat(Side(name, player=name)) for name in names}, scenario_given=bool(scenario)
    )


def parse_header(text: str, club: ClubFile | None, gangs: GangLookup | None = None) -> ParsedBattle:
    battle = notation_codec.parse("\n".join(text.splitlines()), "the battle", club, gangs=gangs)
    if battle.lines:
        raise BadInput("play cannot begin before the game is open.", place=battle.lines[0].number)
    return battle


def _ruleset(lobby: Lobby, club: ClubFile | None) -> Ruleset[Any]:
    return ruleset_named(lobby.opened.rules).with_club(club)


# The table


def with_detail(lobby: Lobby, detail: Detail) -> Lobby:
    return replace(lobby, opened=replace(lobby.opened, detail=detail))


def with_scenario(lobby: Lobby, scenario: str) -> Lobby:
    """A scenario may change how crews are picked, so nobody stays ready."""
    name = clean_name(scenario) or None
    if name == lobby.opened.scenario:
        return lobby
    _require_open_choice(lobby, "scenario")
    changed = replace(lobby, opened=replace(lobby.opened, scenario=name))
    return _nobody_ready(changed, "The scenario has changed.")


def with_edition(lobby: Lobby, rules: str, club: ClubFile | None) -> Lobby:
    """Reads each roster again under another edition. One that it refuses is kept for a change back."""
    ruleset = ruleset_named(rules).with_club(club)
    if ruleset.name == lobby.opened.rules:
        return lobby
    _require_open_choice(lobby, "rules")
    if ruleset.name not in editions_of(lobby.opened.rules):
        raise BadInput(f"{ruleset.title} is another game. Ask the organiser for a new table.")
    opened = replace(lobby.opened, rules=ruleset.name, rules_version=ruleset.version)
    opened = replace(opened, settings={k: v for k, v in opened.settings.items() if _takes(ruleset, k, v)})
    changed = replace(lobby, opened=opened)
    for seat in lobby.seats.values():
        try:
            seat = seats.rebuilt(seat, seat, ruleset)
        except BadInput as error:
            side = Side(seat.side.name, seat.side.player)
            seat = Seat(side, file=seat.file, lines=seat.lines, warnings=(f"Under {ruleset.title}, {error}",))
        changed = _with_seat(changed, seat)
    return _nobody_ready(changed, f"The rules are now {ruleset.title}.")


def _takes(ruleset: Ruleset[Any], name: str, value: str) -> bool:
    setting = ruleset.vocabulary.settings.get(name)
    return setting is not None and (value in setting.values or setting.values == ("",))


def _require_open_choice(lobby: Lobby, what: str) -> None:
    if what in lobby.fixed:
        raise BadInput(f"the organiser has set the {what} of this table.")


def _nobody_ready(lobby: Lobby, why: str) -> Lobby:
    anyone = any(seat.crew is not None for seat in lobby.seats.values())
    unready = {side: replace(seat, crew=None) for side, seat in lobby.seats.items()}
    return replace(lobby, seats=unready, note=why if anyone else None)


# Rosters and crews


def with_roster(lobby: Lobby, side: str, roster: Roster, club: ClubFile | None) -> Lobby:
    return _with_seat(lobby, seats.from_file(_free_seat(lobby, side), roster, _ruleset(lobby, club)))


def with_typed_roster(lobby: Lobby, side: str, lines: str, club: ClubFile | None) -> Lobby:
    """Gives a side the fighters in `lines`, which are written as under `side` in a battle file."""
    seat = seats.from_lines(_free_seat(lobby, side), lines, _ruleset(lobby, club))
    if not seat.side.models and not seat.side.gang:
        raise BadInput("list the fighters of one side, a line each.")
    return _with_seat(lobby, seat)


def with_earlier_roster(lobby: Lobby, side: str, earlier: Seat, club: ClubFile | None) -> Lobby:
    return _with_seat(lobby, seats.rebuilt(_free_seat(lobby, side), earlier, _ruleset(lobby, club)))


def with_fighter(
    lobby: Lobby, side: str, replaces: str | None, fighter: Fighter | None, club: ClubFile | None
) -> Lobby:
    seat = seats.with_fighter(_free_seat(lobby, side), replaces, fighter, _ruleset(lobby, club))
    return _with_seat(lobby, seat)


def with_crew(lobby: Lobby, side: str, crew: Sequence[str] | None, *, ready: bool = True) -> Lobby:
    """Picks a side's crew. None picks everyone who is not in recovery."""
    seat = _seat(lobby, side)
    roster = [model.name for model in seat.side.models]
    chosen = tuple([name for name in roster if name not in seat.resting] if crew is None else crew)
    if unknown := set(chosen) - set(roster):
        raise BadInput(f'the roster has no "{min(unknown)}".')
    return _with_seat(lobby, replace(seat, crew=chosen if ready else None, picked=chosen))


def _seat(lobby: Lobby, side: str) -> Seat:
    if side not in lobby.seats:
        raise BadInput(f'there is no side "{side}" at this table.')
    return lobby.seats[side]


def _free_seat(lobby: Lobby, side: str) -> Seat:
    _require_open_choice(lobby, "rosters")
    return _seat(lobby, side)


def _with_seat(lobby: Lobby, seat: Seat) -> Lobby:
    changed = lobby.seats | {seat.side.name: seat}
    if sum(len(each.side.models) for each in changed.values()) > limits.MODELS_IN_A_GAME:
        raise BadInput(f"a game may have at most {limits.MODELS_IN_A_GAME:,} models.")
    return replace(lobby, seats=changed)


# Opening the game, and taking that back


def opening_event(lobby: Lobby) -> GameOpened | None:
    """The event that opens the game, once every side has a crew."""
    if any(seat.crew is None for seat in lobby.seats.values()):
        return None
    sides = with_distinct_names([_fielded(seat) for seat in lobby.seats.values()])
    detail: Detail = lobby.opened.detail if all(side.models for side in sides) else "result"
    return replace(lobby.opened, sides=sides, detail=detail)


def with_scenario_frozen(opened: GameOpened, club: ClubFile | None) -> GameOpened:
    ruleset = ruleset_named(opened.rules).with_club(club)
    return replace(opened, scoring=ruleset.frozen_scenario(opened.scenario, opened.scoring))


def _fielded(seat: Seat) -> Side:
    return replace(seat.side, models=tuple(m for m in seat.side.models if m.name in (seat.crew or ())))


def is_unplayed(records: Sequence[GameRecord]) -> bool:
    """Whether no action, result, dispute or ruling stands, and no result ever did."""
    setting_up = (ev.GameOpened, ev.DetailChanged, ev.RoundStarted, ev.PhaseStarted, ev.Retracted)
    ended = any(isinstance(record.event, ev.GameEnded) for record in records)
    return not ended and all(isinstance(step.marker, setting_up) for step in steps(records))


def reopened(lobby: Lobby, game: str, by: str) -> Lobby:
    """The same choices for a new game. All have seen the crews, so all may change theirs."""
    again = replace(lobby, opened=replace(lobby.opened, id=game), replaces=lobby.opened.id)
    return _nobody_ready(again, f"{by} came back to the lobby.")
