"""The events of a campaign. They name a gang by its player, and a fighter by an id that never changes."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from battlelog_schemas.envelope import Record
from battlelog_schemas.events import Event, Origin
from battlelog_schemas.forces import Value
from battlelog_schemas.roster import RosterEntry

LARGEST_AMOUNT = 1_000_000
Amount = Annotated[int, Meta(ge=-LARGEST_AMOUNT, le=LARGEST_AMOUNT)]

Kind = Literal[
    "credits", "reputation", "trade_points", "home", "territory", "stake", "task",
    "fighter", "name", "type", "status", "xp", "value", "profile", "kit", "skill", "injury", "advancement",
    "casualty",
]  # fmt: skip


class Task(Value, frozen=True):
    """A step that a gang owes, such as an injury roll. `facts` are what the step needs to know."""

    key: str
    step: str
    player: str
    title: str
    fighter: str | None = None
    game: str | None = None
    facts: dict[str, str] = {}


class Entry(Value, frozen=True):
    """One change to a gang or a fighter. Every figure of a campaign is the sum of its entries.

    | Kind | Uses |
    |---|---|
    | credits, reputation, trade_points, xp, value | `amount` |
    | profile | `amount` steps better in the characteristic `name` |
    | kit, skill, injury, advancement | `name`, and an `amount` of 1 or -1. Kit has a `price` |
    | name, type, status, home, stake | `name`. A captive's `other` is the captor |
    | territory | `name` goes to the player, or is unclaimed if there is none. `other` gave it |
    | casualty | `other` is the player who took the fighter out |
    | fighter, task | `recruit`, `task`. With no `task`, the one whose key is `name` is closed |

    Kit with no `fighter` is in the stash.
    """

    kind: Kind
    player: str = ""
    fighter: str | None = None
    amount: Amount = 0
    name: str = ""
    why: str = ""
    price: Amount = 0
    other: str | None = None
    recruit: RosterEntry | None = None
    task: Task | None = None


class Roll(Value, frozen=True):
    """`faces` is empty if only the total was typed. `result` is after any multiplier."""

    purpose: str
    dice: str
    result: int
    faces: tuple[int, ...] = ()
    by_app: bool = False


class CampaignOpened(Event, frozen=True, tag="campaign_opened"):
    id: str
    label: str
    rules: str
    budget: Amount
    origin: Origin = "real"


class GangJoined(Event, frozen=True, tag="gang_joined"):
    """`house` is the kind of gang. The entries give it its fighters and its credits."""

    player: str
    name: str
    house: str | None = None
    entries: tuple[Entry, ...] = ()
    advice: tuple[str, ...] = ()


class GameAdded(Event, frozen=True, tag="game_added"):
    """Gives a game its place in the campaign. What it brings each gang is worked out from its own log."""

    game: str


class GameReplaced(Event, frozen=True, tag="game_replaced"):
    """Another copy takes the place of the game that was added as `game`."""

    game: str
    copy: str


class StepTaken(Event, frozen=True, tag="step_taken"):
    """Something done between games, with its dice and what came of it.

    It lapses if its `task` is no longer owed, or a fighter in `needs` is no longer a captive, or a casualty
    of its `game`. `keeps_task` leaves the task open for more.
    `overdrawn` says that the gang was known to be unable to afford it.
    """

    step: str
    title: str
    player: str | None = None
    entries: tuple[Entry, ...] = ()
    rolls: tuple[Roll, ...] = ()
    advice: tuple[str, ...] = ()
    task: str | None = None
    game: str | None = None
    keeps_task: bool = False
    overdrawn: bool = False
    needs: dict[str, Literal["captured", "casualty"]] = {}


class CycleEnded(Event, frozen=True, tag="cycle_ended"):
    """Starts the next cycle, or after the last ends the campaign."""


class Undone(Event, frozen=True, tag="undone"):
    """Takes back the event numbered `about`."""

    about: int
    reason: str


class LetStand(Event, frozen=True, tag="let_stand"):
    """The arbitrator accepts what was pointed out about the event numbered `about`."""

    about: int
    reason: str


CampaignEvent = (
    CampaignOpened | GangJoined | GameAdded | GameReplaced | StepTaken | CycleEnded | Undone | LetStand
)
CampaignRecord = Record[CampaignEvent]
CAMPAIGN_DECODER = msgspec.json.Decoder(CampaignRecord)
