"""Checks that hold for the result of any game, whatever its scenario."""

from typing import TYPE_CHECKING, Any

from battlelog_projections.kernel.citation import Rule
from battlelog_schemas.events import GameEnded

if TYPE_CHECKING:
    from battlelog_projections.kernel.context import RulesContext

RESULT = Rule("The result")


def check_unscored(ctx: "RulesContext[Any]", result: GameEnded) -> None:
    """Lists a result as unchecked, and queries it if the log points the other way."""
    ctx.unchecked(RESULT, "the scenario's victory conditions are not checked")
    losers = [side for side in ctx.state.sides if side not in result.winners]
    standing = [side for side in losers if not _is_wiped_out(ctx, side)]
    scores = result.scores
    for winner in result.winners:
        ahead = [side for side in losers if winner in scores and scores.get(side, 0) > scores[winner]]
        if ahead:
            ctx.query(RESULT, f"{winner} is given the win, but {ahead[0]} scored more.", "the scenario")
        elif standing and _is_wiped_out(ctx, winner):
            message = f"{winner} is given the win, but had nobody left, and {standing[0]} had."
            ctx.query(RESULT, message, "the scenario")


def _is_wiped_out(ctx: "RulesContext[Any]", side: str) -> bool:
    """Whether all of a side's models were lost or fled. Those in reserve or gone by an exit were not."""
    words = ctx.ruleset.vocabulary
    statuses = [piece.status for name, piece in ctx.state.models.items() if ctx.state.side_of[name] == side]
    return bool(statuses) and all(status in words.gone and status not in words.absent for status in statuses)
