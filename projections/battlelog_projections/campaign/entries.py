"""Collects the entries that a step or a game makes, and puts an entry into words."""

from battlelog_projections.campaign.state import Campaign, Fighter, Gang, Item
from battlelog_schemas.campaign import Entry, Kind, Task

FIGURES: dict[Kind, str] = {
    "credits": "credits",
    "reputation": "Reputation",
    "trade_points": "Trade Points",
    "xp": "XP",
    "value": "value",
}
DOWNTIME_GIFT = "to be spent in Downtime"


class Entries:
    """Collects changes, which the campaign takes on later. `game` is the one that they follow from.

    Tasks' keys start with `origin`, so that the same cause gives the same key whatever else has changed.
    """

    def __init__(self, campaign: Campaign, origin: str, game: str | None = None) -> None:
        self.campaign, self.origin, self.game = campaign, origin, game
        self.made: list[Entry] = []

    def enter(
        self,
        kind: Kind,
        owner: Gang | Fighter,
        amount: int = 0,
        name: str = "",
        *,
        why: str = "",
        price: int = 0,
        other: str | None = None,
    ) -> None:
        fighter = owner.id if isinstance(owner, Fighter) else None
        if amount or kind not in FIGURES:
            self.made.append(Entry(kind, owner.player, fighter, amount, name, why, price, other))

    def gain_kit(self, owner: Gang | Fighter, item: Item, count: int = 1) -> None:
        """Adds an item to a fighter, with its value, or to a gang's stash. A count of -1 takes it away."""
        self.enter("kit", owner, count, item.name, price=item.price)
        if isinstance(owner, Fighter):
            self.enter("value", owner, count * item.price, why=item.name)

    def move_kit(self, item: Item, source: Gang | Fighter, target: Gang | Fighter) -> None:
        self.gain_kit(source, item, -1)
        self.gain_kit(target, item)

    def owe(self, step: str, owner: Gang | Fighter, title: str, about: str = "", **facts: str) -> None:
        """Gives a gang a task. `about` tells apart tasks of one step for one owner."""
        fighter = owner.id if isinstance(owner, Fighter) else None
        key = "/".join(filter(None, (self.game or self.origin, step, fighter or owner.player, about)))
        task = Task(key, step, owner.player, title, fighter, self.game, facts)
        self.made.append(Entry("task", owner.player, fighter, task=task))

    def close(self, task: Task) -> None:
        """Takes away a task that a step has used up."""
        self.made.append(Entry("task", task.player, task.fighter, name=task.key))

    def forfeit_unspent_gift(self, gang: Gang) -> None:
        """Takes back what a gang has not spent of the credits that it was given in Downtime."""
        lines = gang.behind("credits")
        if gift := next((line for line in reversed(lines) if line.entry.why == DOWNTIME_GIFT), None):
            spent = -sum(min(line.entry.amount, 0) for line in lines if line.seq > gift.seq)
            self.enter("credits", gang, min(spent - gift.entry.amount, 0), why="not spent in Downtime")


def describe(entry: Entry, fighter: str | None) -> str:
    """An entry in words, given the name of its fighter."""
    verb = "gains" if entry.amount > 0 else "loses"
    steps = f"{abs(entry.amount)} {'better' if entry.amount > 0 else 'worse'}"
    who = fighter or entry.player
    texts: dict[Kind, str] = {
        **{kind: f"{who}: {entry.amount:+,} {word}" for kind, word in FIGURES.items()},
        "home": f"{who} is at home in {entry.name}",
        "territory": f"{who} holds {entry.name}" if who else f"{entry.name} is unclaimed",
        "stake": f"{entry.name or 'No territory'} is at stake",
        "task": f"To do: {entry.task.title}" if entry.task else f"{who} does nothing else",
        "fighter": f"{who} joins the gang",
        "name": f"{who} is renamed {entry.name}",
        "type": f"{who} becomes a {entry.name}",
        "status": f"{who} is {entry.name}" + (f" by {entry.other}" if entry.other else ""),
        "profile": f"{who}: {entry.name} is {steps}",
        "kit": f"{fighter or 'The stash'} {verb} {entry.name}",
        "skill": f"{who} {verb} the skill {entry.name}",
        "injury": f"{who} {'suffers' if entry.amount > 0 else 'is cured of'} {entry.name}",
        "advancement": f"{who} {verb} the Advancement {entry.name}",
        "casualty": f"{who} is taken out" + (f" by {entry.other}'s gang" if entry.other else ""),
    }
    return texts[entry.kind] + (f" ({entry.why})" if entry.why else "")
