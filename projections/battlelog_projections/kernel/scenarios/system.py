"""What a game system tells its scenarios about a game."""

from typing import TYPE_CHECKING, Any

from battlelog_projections.kernel.scenarios.definition import SystemWords
from battlelog_projections.kernel.scenarios.formulas import Range
from battlelog_projections.kernel.scenarios.journal import Tags
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import Declared

if TYPE_CHECKING:
    from battlelog_projections.kernel.context import RulesContext


class ScenarioSystem:
    """The default describes a model by its status and conditions. A system overrides what it knows better."""

    words = SystemWords()
    """Those that it adds to the vocabulary's statuses and conditions."""
    usual: str | None = None
    """The scenario of a game that names none that is known."""
    fled: str | None = None
    """The status of a model whose side has conceded."""

    def tags(self, ctx: "RulesContext[Any]", model: str) -> Tags:
        piece, path = ctx.state.models[model], state_paths.status(model)
        others = ctx.ruleset.possible_values(ctx.state, path) if ctx.in_doubt(path) else ()
        statuses = dict.fromkeys([piece.status, *map(str, others)])
        return tuple(frozenset((status, *piece.conditions)) for status in statuses)

    def measure(self, ctx: "RulesContext[Any]", side: str, name: str) -> Range:
        """One of `words.measures`."""
        raise KeyError(name)

    def role(self, ctx: "RulesContext[Any]", side: str) -> str | None:
        """A side's role, where its models show it."""
        return None

    def may_abandon(self, ctx: "RulesContext[Any]", side: str) -> bool:
        """Whether a side is so shaken that it may have left the battle with no line to say so."""
        return False

    def offers(self, ctx: "RulesContext[Any]") -> dict[str, list[Declared]]:
        """The steps, besides the scenario's own actions, that a recorder should offer under each label."""
        return {}
