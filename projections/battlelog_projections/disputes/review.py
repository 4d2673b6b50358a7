"""An audited game that can be looked at step by step, as played or as ruled."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct

from battlelog_events.store.streams import StreamType
from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.audit.report import Query, Report, StepReport, Violation
from battlelog_projections.games import GAME, Game, audit_game
from battlelog_projections.replay.fold import apply_step
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import path_of
from battlelog_projections.replay.steps import Step, record_at, standing, steps
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GameRecord


class Scene(Struct, frozen=True):
    """One step, with the state on either side of it and what the audit found there."""

    report: StepReport
    before: GameState
    after: GameState
    violations: list[Violation]

    @property
    def step(self) -> Step:
        return self.report.step

    @property
    def involved(self) -> list[str]:
        """The models that the step names or changes."""
        marker, state = self.step.marker, self.after
        named = [marker.actor, marker.target] if isinstance(marker, ev.Declared) else []
        named += [path.subject for outcome in self.step.outcomes if (path := path_of(outcome))]
        models = (model for name in named if name for model in state.members.get(name, (name,)))
        return [name for name in dict.fromkeys(models) if name in state.models]


class Review:
    """`steps` are those that still stand. An `index` counts them from 0, which is the opening.

    The game is audited only when something needs it, so listing its disputes is cheap.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self.ruleset = ruleset_named(game.opened.rules)
        self.distances = self.ruleset.vocabulary.distances
        self.has_rulings = ev.Ruled in {type(record.event) for record in game.records}
        self._last_auditor: tuple[int, Auditor[Any]] | None = None

    @cached_property
    def report(self) -> Report:
        return audit_game(self.game)

    @cached_property
    def steps(self) -> list[Step]:
        return steps(self.game.records)

    @cached_property
    def violations(self) -> dict[int, list[Violation]]:
        found = defaultdict(list)
        for violation in self.report.violations:
            found[self._step_at(violation.seq)].append(violation)
        return dict(found)

    @cached_property
    def queries(self) -> dict[int, list[Query]]:
        return {index: step.queries for index, step in enumerate(self.report.steps) if step.queries}

    @cached_property
    def _played(self) -> set[int]:
        return {record.seq for record in without_rulings(self.game.records)}

    @cached_property
    def _seqs(self) -> list[int]:
        return [step.seq for step in self.steps]

    def findings(self, index: int) -> list[Violation | Query]:
        return [*self.violations.get(index, ()), *self.queries.get(index, ())]

    def auditor_before(self, index: int) -> Auditor[Any]:
        """An auditor that has followed the log up to a step. The last is kept, for a form that is redrawn."""
        if (last := self._last_auditor) is None or last[0] != index:
            auditor = Auditor(self.ruleset, self.game.opened)
            for step in self.steps[:index]:
                auditor.follow(step)
            self._last_auditor = last = index, auditor
        return last[1].copy()

    @cached_property
    def taken_back(self) -> dict[int, int]:
        """For each event that no longer stands, the event that took it back."""
        records = self.game.records
        stands = {record.seq for record in standing(records)}
        waiting: list[int] = []
        taken = {}
        for record in records:
            if record.seq not in stands:
                waiting.append(record.seq)
            while isinstance(record.event, ev.Retracted) and waiting and waiting[-1] >= record.event.since:
                taken[waiting.pop()] = record.seq
        return dict(sorted(taken.items()))

    @property
    def take_backs(self) -> list[int]:
        """The events that took back something a person entered, and not just outcomes to fill in again."""
        entered = (by for seq, by in self.taken_back.items() if not self.game.records[seq - 1].derived)
        return list(dict.fromkeys(entered))

    def removed_by(self, retraction: int) -> list[ev.GameEvent]:
        return [self.game.records[seq - 1].event for seq, by in self.taken_back.items() if by == retraction]

    def index_of(self, seq: int) -> int:
        """The step that an event belongs to, or else the one that took it back."""
        record = record_at(self.game.records, seq)
        if seq in self.taken_back:
            return self._step_at(self.taken_back[seq])
        caused = record.cause is not None and not isinstance(record.event, ev.Marker)
        return self._step_at(min(record.cause or seq, seq) if caused else seq)

    def scene(self, index: int, *, as_played: bool = False) -> Scene:
        """A step as logged, with the state before and after it. `as_played` ignores what rulings changed."""
        before = GameState.opening(self.game.opened)
        for step in self.steps[:index]:
            self._apply(before, step, as_played)
        after = before.fork()
        self._apply(after, self.steps[index], as_played)
        return Scene(self.report.steps[index], before, after, self.violations.get(index, []))

    def _apply(self, state: GameState, step: Step, as_played: bool) -> None:
        if not (as_played and self.is_ruling(step)):
            apply_step(state, step)

    def is_ruling(self, step: Step) -> bool:
        """A ruling, or the result that one sets."""
        return step.seq not in self._played

    def _step_at(self, seq: int) -> int:
        return max(bisect_right(self._seqs, seq) - 1, 0)


REVIEWED_GAME: StreamType[ev.GameEvent, Review] = StreamType(
    GAME.kind, GAME.decoder, lambda history, _: Review(GAME.fold(history, None)), GAME.check
)


def without_rulings(records: Sequence[GameRecord]) -> list[GameRecord]:
    """A log as played: without its rulings and what they caused."""
    rulings = {record.seq for record in records if isinstance(record.event, ev.Ruled)}
    return [record for record in records if record.seq not in rulings and record.cause not in rulings]
