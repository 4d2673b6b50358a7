"""A campaign as it stands: its gangs, fighters, territories and story."""

from typing import Literal

from msgspec import Struct

from battlelog_events.formats.text import fold
from battlelog_schemas.campaign import CampaignOpened, Entry, Kind, Roll, Task
from battlelog_schemas.errors import NotFound, did_you_mean
from battlelog_schemas.forces import Gear, Stat, Weapon

FIT, RECOVERING, CAPTURED, DEAD, RETIRED = STATUSES = ("fit", "recovering", "captured", "dead", "retired")
DOWNTIME = "Downtime"
"""The phase in which gangs rest between the others."""


class Item(Struct, frozen=True):
    name: str
    price: int = 0


class Line(Struct, frozen=True):
    """An entry in words, with the event (`seq`) and the game that it came from."""

    seq: int
    cycle: int
    source: str
    text: str
    entry: Entry
    game: str | None = None


class Fighter(Struct):
    """`value` is its share of the gang's rating. `rules` are those of a type that the catalogue lacks."""

    id: str
    player: str
    name: str
    type: str
    profile: dict[str, Stat]
    rules: tuple[str, ...] = ()
    status: str = FIT
    captor: str | None = None
    xp: int = 0
    value: int = 0
    kit: list[Item] = []
    skills: list[str] = []
    injuries: list[str] = []
    advancements: list[str] = []
    battles: int = 0

    @property
    def gone(self) -> bool:
        return self.status in (DEAD, RETIRED)

    def listed(self, kind: Kind) -> list[str]:
        """The list that entries of this kind add to."""
        return {"skill": self.skills, "injury": self.injuries, "advancement": self.advancements}[kind]


class Gang(Struct):
    """`fighters` are keyed by id, and include the dead. `tasks` are the steps that the gang still owes."""

    player: str
    name: str
    house: str | None
    credits: int = 0
    reputation: int = 0
    trade_points: int = 0
    home: str | None = None
    fighters: dict[str, Fighter] = {}
    stash: list[Item] = []
    tasks: dict[str, Task] = {}
    lines: list[Line] = []
    battles: int = 0
    wins: int = 0
    takedowns: int = 0

    @property
    def living(self) -> list[Fighter]:
        return [fighter for fighter in self.fighters.values() if not fighter.gone]

    @property
    def rating(self) -> int:
        return sum(fighter.value for fighter in self.living)

    @property
    def wealth(self) -> int:
        return self.rating + self.credits + sum(item.price for item in self.stash)

    @property
    def awaiting_care(self) -> set[str | None]:
        """The ids of those for whom a game has left an injury to roll or to treat."""
        return {task.fighter for task in self.tasks.values() if task.game and task.step != "reward"}

    def named(self, name: str) -> Fighter | None:
        return next((each for each in self.fighters.values() if fold(each.name) == fold(name)), None)

    def behind(self, kind: Kind | None = None, fighter: str | None = None) -> list[Line]:
        """The entries behind a figure. A fighter's id alone gives that fighter's career."""
        return [
            line
            for line in self.lines
            if kind in (None, line.entry.kind) and fighter in (None, line.entry.fighter)
        ]


class Battle(Struct):
    """A game in the campaign. `game` is the id that it was added with, and `copy` the one that is read.

    `players` maps its sides to players, and `ratings` gives each player's rating on the day.
    """

    seq: int
    cycle: int
    game: str
    copy: str
    title: str
    status: Literal["counted", "in play", "void", "withdrawn", "missing"]
    date: str | None = None
    scenario: str | None = None
    players: dict[str, str] = {}
    winners: tuple[str, ...] = ()
    ratings: dict[str, int] = {}
    stake: str | None = None


class Chapter(Struct):
    """One event of the story. One that has `lapsed` answered something that no longer happened."""

    seq: int
    cycle: int
    title: str
    player: str | None = None
    by: str | None = None
    at: str | None = None
    game: str | None = None
    step: str | None = None
    rolls: tuple[Roll, ...] = ()
    advice: tuple[str, ...] = ()
    lines: list[Line] = []
    standing: Literal["stands", "lapsed", "undone"] = "stands"


class Notice(Struct, frozen=True):
    """Something for the arbitrator to look at. If `disturbed`, a later ruling or take-back caused it."""

    seq: int
    player: str | None
    text: str
    disturbed: bool = False


class Campaign(Struct):
    """`territories` maps each one in play to its holder. `printed` is kit that only a roster describes."""

    opened: CampaignOpened
    events: int = 1
    cycle: int = 1
    last_cycle_end: int = 0
    """The number of the event that ended the last cycle."""
    phase: str = ""
    ended: bool = False
    gangs: dict[str, Gang] = {}
    fighters: dict[str, Fighter] = {}
    territories: dict[str, str | None] = {}
    printed: dict[tuple[str, str], Weapon | Gear] = {}
    battles: dict[str, Battle] = {}
    story: list[Chapter] = []
    notices: list[Notice] = []

    @property
    def id(self) -> str:
        return self.opened.id

    @property
    def label(self) -> str:
        return self.opened.label

    def find_gang(self, name: str) -> Gang | None:
        """The gang of the player with this name, or else the gang with this name."""
        gangs = self.gangs.values()
        by_player = [gang for gang in gangs if fold(gang.player) == fold(name)]
        by_name = [gang for gang in gangs if fold(gang.name) == fold(name)]
        return by_player[0] if by_player else by_name[0] if len(by_name) == 1 else None

    def gang(self, name: str) -> Gang:
        if (gang := self.find_gang(name)) is None:
            raise NotFound(f'"{name}" has no gang in {self.label}.{did_you_mean(name, self.gangs)}')
        return gang

    def held_by(self, gang: Gang) -> list[str]:
        """The territories that a gang has won. Its home is not among them."""
        return [name for name, holder in self.territories.items() if holder == gang.player]

    def captives(self, captor: str | None = None) -> list[Fighter]:
        """The captives of one player, or of all."""
        return [each for each in self.fighters.values() if each.captor and captor in (None, each.captor)]

    def captor_of(self, fighter: Fighter, game: str | None, attacker: str) -> str | None:
        """Who holds one captured in a game: the player of the fighter with the id `attacker`, or a rival."""
        if attacker in self.fighters:
            return self.fighters[attacker].player
        battle = self.battles[game or ""]
        winners_first = (*battle.winners, *battle.players.values())
        return next((player for player in winners_first if player != fighter.player), None)

    def casualties(self, game: str | None) -> list[Fighter]:
        """Those who were taken out in a game, or succumbed after it."""
        lines = (
            line for gang in self.gangs.values() for line in gang.behind("casualty") if line.game == game
        )
        return [self.fighters[line.entry.fighter] for line in lines if line.entry.fighter]


def kit_of(holder: Gang | Fighter) -> list[Item]:
    return holder.kit if isinstance(holder, Fighter) else holder.stash
