"""The 2026 edition's `Ruleset`."""

from collections.abc import Iterable, Sequence

from battlelog_projections.kernel import RulesContext, Ruleset, RulesState, common_actions, declared_in
from battlelog_projections.kernel.coverage import CoverageEntry
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath, Value
from battlelog_schemas import events as ev
from . import abilities, citations, vocabulary


class Necromunda2026(Ruleset[RulesState]):
    currency = "credits"

    def initial_state(self, state: GameState) -> RulesState:
        return RulesState()

    def play(self, ctx: RulesContext[RulesState], marker: ev.Marker) -> None:
        ctx.unsupported("The 2026 rules")

    def track_without_dice(self, ctx: RulesContext[RulesState], action: ev.Declared) -> None:
        return

    def next_steps(self, state: GameState, rules_state: RulesState) -> list[ev.Marker]:
        return []

    def paths_in_doubt(self, state: GameState, action: ev.Declared | None) -> Iterable[StatePath]:
        return ()

    def possible_values(self, state: GameState, path: StatePath) -> Sequence[Value]:
        return ()

    def coverage(self) -> Iterable[CoverageEntry]:
        return (*self[citations.CITED_RULES].values(), *super().coverage())


_PARTS = declared_in(vocabulary, citations, abilities, common_actions)
RULESET = Necromunda2026("necromunda-2026", "Necromunda 2026", "1", vocabulary.VOCABULARY, _PARTS)
