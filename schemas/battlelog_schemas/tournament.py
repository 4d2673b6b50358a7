"""The events of a tournament. They refer to players by number, so that a name can be corrected later."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from battlelog_schemas.envelope import Record
from battlelog_schemas.events import Event, Origin
from battlelog_schemas.forces import Value
from battlelog_schemas.roster import Roster
from battlelog_schemas.tournament_pack import Amount, Pack

SEATS_AT_A_TABLE = 8
LAST_ROUND = 1_000
NAME_CHARACTERS = 200
NO_ROUND = 0
"""The round of an imported game whose file gave none."""
THIRD_PLACE = "Third place"
"""The stage of a game between the losing semi-finalists."""

Number = Annotated[int, Meta(ge=0, le=1_000_000)]
Players = Annotated[tuple[Number, ...], Meta(max_length=SEATS_AT_A_TABLE)]
Ending = Literal["finished", "unfinished", "void", "forfeit", "double loss"]


class Result(Value, frozen=True):
    """A game's result. `winners` and `first_priority` are seats, counted from 0.

    `scores` and `casualties` inflicted are in seat order. A finished game with no winner is a draw.
    The winners of a forfeit are those who did not give it up. A bye's result holds only its one score.
    """

    winners: Players = ()
    ending: Ending = "finished"
    scores: tuple[Amount, ...] = ()
    casualties: tuple[Number, ...] = ()
    first_priority: Number | None = None


class TournamentOpened(Event, frozen=True, tag="tournament_opened"):
    """Opens a tournament. If it is `unnamed`, its file named no event, and `label` is the file's name."""

    id: str
    label: str
    pack: Pack = Pack()
    date: str | None = None
    origin: Origin = "real"
    unnamed: bool = False


class PackChanged(Event, frozen=True, tag="pack_changed"):
    pack: Pack


class PlayerRegistered(Event, frozen=True, tag="player_registered"):
    """Registers a player. Registering the same number again replaces the details."""

    player: Number
    name: str
    gang: str | None = None
    club: str | None = None
    rating: Number | None = None
    roster: Roster | None = None


class PlayerDropped(Event, frozen=True, tag="player_dropped"):
    player: Number


class PlayerReturned(Event, frozen=True, tag="player_returned"):
    player: Number


class PlayersMerged(Event, frozen=True, tag="players_merged"):
    """Merges two registrations that turned out to be one person."""

    player: Number
    into: Number


class GangRenamed(Event, frozen=True, tag="gang_renamed"):
    gang: str
    to: str


class BonusAwarded(Event, frozen=True, tag="bonus_awarded"):
    """Awards one of the pack's bonuses. A negative `times` takes it back."""

    player: Number
    bonus: str
    round: Number
    times: Annotated[int, Meta(ge=-100, le=100)] = 1


class TableEvent(Event, frozen=True):
    round: Annotated[int, Meta(ge=0, le=LAST_ROUND)]
    table: Number


class TablePaired(TableEvent, frozen=True, tag="table_paired"):
    """Seats players at a table, replacing any there. One player is a bye, and none clears the table.

    `gangs` and `ratings`, in seat order, are for imported games, where they may differ from those registered.
    `stage` names a round of the cut, such as "Final". Without it, the number of tables gives the name.
    """

    players: Players
    cut: bool = False
    scenario: str | None = None
    date: str | None = None
    gangs: tuple[str | None, ...] = ()
    ratings: tuple[Number | None, ...] = ()
    stage: str | None = None


class ResultReported(TableEvent, frozen=True, tag="result_reported"):
    """A result that one player reports. It does not count until it is confirmed.

    `game_events` is the length of the linked game's log at the time, which orders it among claims made there.
    """

    player: Number
    result: Result
    game_events: Number = 0


class ResultRecorded(TableEvent, frozen=True, tag="result_recorded"):
    """The result that counts: a confirmed report, the organiser's entry, or a correction.

    A correction has a `reason` and the result that it `replaces`. `game_events` is the length of the linked
    game's log at the time: only a ruling made after that point overrides the correction.
    """

    result: Result
    confirmed_by: Number | None = None
    reason: str | None = None
    replaces: Result | None = None
    game_events: Number = 0


class GameLinked(TableEvent, frozen=True, tag="game_linked"):
    """Links a table to a logged game, with each seat's side in it. A `game` of None removes the link.

    With `needs_agreement`, a result that one side records waits for another's. Version 1 counted it at once.
    """

    game: str | None = None
    sides: tuple[str, ...] = ()
    needs_agreement: bool = False


class CaseKept(TableEvent, frozen=True, tag="case_kept"):
    """A play that was checked without a log, in the words that the organiser was shown. It is not a game."""

    play: str
    verdict: str
    dice: tuple[str, ...] = ()
    note: str = ""


class TournamentFinished(Event, frozen=True, tag="tournament_finished"):
    """Closes the tournament. Pairing another table reopens it."""


TournamentEvent = (
    (TournamentOpened | PackChanged | TournamentFinished)
    | (PlayerRegistered | PlayerDropped | PlayerReturned | PlayersMerged | GangRenamed | BonusAwarded)
    | (TablePaired | ResultReported | ResultRecorded | GameLinked | CaseKept)
)
TournamentRecord = Record[TournamentEvent]
TOURNAMENT_DECODER = msgspec.json.Decoder(TournamentRecord)
