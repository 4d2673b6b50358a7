"""A game being recorded: its log with every step judged. A longer log reuses that work."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from battlelog_events.integrity.app_dice import AppDiceReplay
from battlelog_events.store.streams import History, StreamType
from battlelog_projections.audit.auditor import Auditor, game_report
from battlelog_projections.audit.report import Report, StepReport
from battlelog_projections.games import GAME
from battlelog_projections.limit_checks import GameSize
from battlelog_projections.recorder import lookahead
from battlelog_projections.recorder.caching import cached_property
from battlelog_projections.recorder.evidence import replay_app_dice
from battlelog_projections.recorder.prompter import Prompter
from battlelog_projections.recorder.questions import NO_MORE_DICE, Question
from battlelog_projections.replay.describe import describe_step
from battlelog_projections.replay.fold import evolve, replay
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import Step, group_into_steps, last_play, opening, standing, steps
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GameRecord


class JudgedStep(Struct, frozen=True):
    """A step and the auditor on either side of it. Its dice may be still to come if it is `unfinished`."""

    step: Step
    text: str
    unfinished: bool
    report: StepReport
    derived: list[ev.Outcome]
    before: Auditor[Any]
    after: Auditor[Any]


class Recording:
    """A judged log. It is immutable, so a failed append leaves nothing behind and readers need no lock."""

    def __init__(self, records: Sequence[GameRecord], earlier: "Recording | None" = None) -> None:
        """`earlier` is a recording of the same log when it was shorter."""
        self.records = records
        self.size: GameSize = (earlier.size if earlier else GameSize()).extended(records)
        self.opened = opening(records)
        self.ruleset = ruleset_named(self.opened.rules)
        self.judged: list[JudgedStep] = []
        self.state: GameState
        self.latest: JudgedStep
        """The last step of play. A result, a dispute, a ruling or a take-back may come after it."""
        self._longer: Recording | None = None
        if earlier and (tail := _records_to_rejudge(earlier, records)):
            self.state = earlier.state.fork()
            for record in records[earlier.seq :]:
                evolve(self.state, record.event)
            self.judged = [judged for judged in earlier.judged if judged.step.seq < tail[0].seq]
            self._judge_steps(group_into_steps(tail), earlier.judged[len(self.judged) :])
        else:
            self.state = replay(records)
            self._judge_steps(steps(records), earlier.judged if earlier else [])

    def _judge_steps(self, played: list[Step], earlier: list[JudgedStep]) -> None:
        last = last_play(played)
        for index, step in enumerate(played):
            unfinished = step is last and is_live(step) and not step.outcomes
            known = earlier[index] if index < len(earlier) else None
            if known is None or known.unfinished != unfinished or known.step != step:
                known, earlier = self._judge(step, unfinished), []
            self.judged.append(known)
            if step is last:
                self.latest = known

    def _judge(self, step: Step, unfinished: bool) -> JudgedStep:
        before = self.judged[-1].after if self.judged else Auditor(self.ruleset, self.opened)
        after = before.copy()
        judgement = after.follow(step, last=unfinished)
        text = describe_step(step, self.ruleset.vocabulary.distances)
        return JudgedStep(step, text, unfinished, judgement.report, judgement.derived, before, after)

    def extended(self, records: Sequence[GameRecord]) -> "Recording":
        """The last one made is kept, since a move is judged as it is decided and again as it is stored."""
        longer = self._longer
        # Compared as text, so that 12 does not pass for the 12.0 that the store will give back.
        if longer is None or repr(longer.records[self.seq :]) != repr(list(records)):
            longer = self._longer = Recording([*self.records, *records], self)
        return longer

    @property
    def seq(self) -> int:
        return len(self.records)

    @cached_property
    def recent(self) -> Sequence[GameRecord]:
        """The records that stand, from the latest step's marker on."""
        return standing(self.records[self.latest.step.seq - 1 :])

    @cached_property
    def prompter(self) -> Prompter | None:
        """The latest step as far as it has been answered, if its dice are entered one by one."""
        step = self.latest.step
        return Prompter(self.latest.before, step) if is_live(step) else None

    @cached_property
    def question(self) -> Question | None:
        prompter = self.prompter
        if not prompter or not self.in_progress:
            return None
        return lookahead.question_of(self.latest.before, prompter)

    @property
    def in_progress(self) -> bool:
        """Whether the latest step has yet to be given its outcomes."""
        return self.latest.unfinished and NO_MORE_DICE not in self.latest.step.choices and not self.closed

    @property
    def closed(self) -> bool:
        """Whether the game ended after the latest step. One that follows the result takes its dice."""
        return self.state.void or (self.over and self.latest.before.state.result is None)

    @property
    def over(self) -> bool:
        return self.state.result is not None or self.state.void

    @cached_property
    def last_ruling(self) -> int:
        """The latest ruling's event, or 0. Players cannot undo play before it, since it may rest on that."""
        return max((j.step.seq for j in self.judged if isinstance(j.step.marker, ev.Ruled)), default=0)

    @cached_property
    def dice(self) -> AppDiceReplay:
        return replay_app_dice(self.records)

    @cached_property
    def report(self) -> Report:
        return game_report([judged.report for judged in self.judged], self.judged[-1].after.state)


def _fold(history: History[ev.GameEvent], earlier: Recording | None) -> Recording:
    return earlier.extended(history.records[earlier.seq :]) if earlier else Recording(history.records)


RECORDED_GAME: StreamType[ev.GameEvent, Recording] = StreamType(GAME.kind, GAME.decoder, _fold)


def is_live(step: Step) -> bool:
    return isinstance(step.marker, ev.Declared) and step.marker.live


def _records_to_rejudge(earlier: Recording, records: Sequence[GameRecord]) -> list[GameRecord] | None:
    """The records from the latest step on, unless the new ones reach back before it."""
    added = records[earlier.seq :]
    tail = [*earlier.recent, *added]
    taken_back = any(isinstance(record.event, ev.Retracted) for record in added)
    return None if taken_back or any(r.cause and r.cause < tail[0].seq for r in tail) else tail
