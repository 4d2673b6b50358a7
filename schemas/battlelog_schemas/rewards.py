"""What a scenario gives a side or a model at the end of a game."""

from typing import Literal

from battlelog_schemas.forces import Value


class Reward(Value, frozen=True):
    """`amount` is a number, or dice still to be rolled: `2`, `-1`, `2D6x10`. Only XP goes to a `model`.

    It is not `certain` if the log cannot show that it was earned.
    """

    side: str
    currency: Literal["credits", "reputation", "xp"]
    amount: str
    reason: str
    model: str | None = None
    certain: bool = True

    @property
    def for_taking_part(self) -> bool:
        """An edition that gives XP for taking part does not give it twice."""
        return self.reason.lower().endswith("took part")
