"""A game as ruled: each corrected step in its place, and the later play that depended on the mistake.

A log holds a ruling's changes at the ruling's own event. Here they are moved back to the step that was ruled
on, so that whatever is worked out from steps (attacks, injuries, experience) follows the ruling. Both orders
end in the same state.
"""

from collections import defaultdict
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.audit.report import Report, StepReport
from battlelog_projections.disputes.cases import concerned
from battlelog_projections.disputes.review import Review, Scene
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.describe import describe_event
from battlelog_projections.replay.fold import apply_step
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import Step, last_play, step_from
from battlelog_schemas import events as ev
from battlelog_schemas.vocabulary import DOES


class RuledStep(Struct, frozen=True):
    """A step as ruled. One that is `struck` counts for nothing, and a `corrected` one is not as played.

    `depended` says why a later step could not have gone as it did, had the mistake not been made.
    """

    report: StepReport
    struck: bool = False
    corrected: bool = False
    depended: str | None = None


def as_ruled(review: Review) -> Report:
    """The audit's report with its steps as ruled, and without those that were struck out."""
    if not review.has_rulings:
        return review.report
    return replace(review.report, steps=[each.report for each in ruled_steps(review) if not each.struck])


def ruled_scene(review: Review, index: int) -> Scene:
    """A step as ruled, with the state as ruled on either side of it."""
    ruled, before = ruled_steps(review), GameState.opening(review.game.opened)
    for earlier in ruled[:index]:
        apply_step(before, earlier.report.step)
    apply_step(after := before.fork(), ruled[index].report.step)
    replaced = ruled[index].struck or ruled[index].corrected
    return Scene(ruled[index].report, before, after, [] if replaced else review.violations.get(index, []))


@lru_cache(maxsize=4)
def ruled_steps(review: Review) -> list[RuledStep]:
    """One entry for each of the review's steps."""
    if not review.has_rulings:
        return [RuledStep(report) for report in review.report.steps]
    return _Rewriter(review).run()


class _Rewriter:
    """Follows the log, and beside it the game as ruled, which an auditor judges."""

    def __init__(self, review: Review) -> None:
        self.review, self.vocabulary = review, review.ruleset.vocabulary
        self.logged = GameState.opening(review.game.opened)
        self.auditor: Auditor[Any] = Auditor(review.ruleset, review.game.opened)
        self.rulings: dict[int | None, list[Step]] = defaultdict(list)
        for step in review.steps:
            if isinstance(step.marker, ev.Ruled):
                self.rulings[concerned(review, step)].append(step)
        self.last_ruling = max((step.seq for steps in self.rulings.values() for step in steps), default=0)
        self.last_play = last_play(review.steps)
        self.diverged = False
        """Whether a step so far has been corrected or struck out."""

    def run(self) -> list[RuledStep]:
        found = []
        for index, played in enumerate(self.review.report.steps):
            apply_step(self.logged, played.step)
            if isinstance(played.step.marker, ev.Ruled):
                found.append(self._ruling(played))
            else:
                found.append(self._overruled(played, self.rulings[index]) or self._as_played(played))
                self.diverged |= found[-1].struck or found[-1].corrected
        return found

    def _ruling(self, played: StepReport) -> RuledStep:
        """The last ruling carries whatever is still needed to reach the log's own state."""
        last = played.step.seq == self.last_ruling
        rest = state_paths.difference(self.auditor.state, self.logged) if last else []
        step = replace(played.step, written=rest, derived=[])
        self.auditor.follow(step)
        return RuledStep(replace(played, step=step))

    def _overruled(self, played: StepReport, rulings: list[Step]) -> RuledStep | None:
        step, ruling = played.step, rulings[-1].marker if rulings else None
        if not isinstance(ruling, ev.Ruled) or not isinstance(step.marker, ev.Declared):
            return None
        if ruling.decision == "void":
            return self._strike(played, step.marker)
        if ruling.instead:
            judgement = self.auditor.fill_in(step_from(step.seq, ruling.instead, step.marker))
            return RuledStep(replace(judgement.report, violations=[], queries=[]), corrected=True)
        # The ruling gives only changes, so the step is taken to have ended where they leave it.
        before = self.auditor.state
        apply_step(after := before.fork(), step)
        amended = after.fork()
        for each in rulings:
            apply_step(amended, each)
        if not state_paths.difference(after, amended):
            return None
        step = Step(step.seq, step.marker, written=state_paths.difference(before, amended))
        self.auditor.follow(step)
        return RuledStep(StepReport(step, played.round), corrected=True)

    def _strike(self, played: StepReport, action: ev.Declared, depended: str | None = None) -> RuledStep:
        if action.actor in self.logged.side_of:
            # The actor still had its turn, so whoever acts next is not out of turn.
            turn = Step(played.step.seq, ev.Declared(DOES, action.actor, object="nothing"))
            self.auditor.advance(turn, replace(self.auditor.judge(turn), derived=[], doubts=[]))
        return RuledStep(StepReport(Step(played.step.seq, action), played.round), True, depended=depended)

    def _as_played(self, played: StepReport) -> RuledStep:
        step, action = played.step, played.step.marker
        if isinstance(action, ev.Declared) and (status := self._status_overruled(step.seq, action)):
            return self._strike(played, action, f"{action.actor} is {status}.")
        step = replace(
            step,
            written=self._without_removed_models(step.written),
            derived=self._without_removed_models(step.derived),
        )
        judgement = self.auditor.follow(step, last=played.step == self.last_play)
        depended = (
            self._why_impossible(played, judgement.report, judgement.derived) if self.diverged else None
        )
        return RuledStep(replace(played, step=step), depended=depended)

    def _status_overruled(self, seq: int, action: ev.Declared) -> str | None:
        """For a roll after the game, the status that a later ruling gave its model in place of the last."""
        verb, name = self.vocabulary.verbs.get(action.verb), action.actor or ""
        if not verb or not verb.after_the_game or seq > self.last_ruling or name not in self.logged.models:
            return None
        status = self.review.report.state.models[name].status
        return None if status == self.logged.models[name].status else status

    def _without_removed_models(self, outcomes: list[ev.Outcome]) -> list[ev.Outcome]:
        """Leaves out changes to the status of a model that a ruling took off the table."""
        final, now = self.review.report.state.models, self.auditor.state.models

        def removed(name: str) -> bool:
            return name in now and now[name].status == final[name].status in self.vocabulary.lost

        return [
            each
            for each in outcomes
            if not (self.diverged and isinstance(each, ev.StatusChanged) and removed(each.model))
        ]

    def _why_impossible(self, played: StepReport, now: StepReport, derived: list[ev.Outcome]) -> str | None:
        if now.violations and not played.violations:
            return now.violations[0].message
        if played.followed_dice and now.followed_dice and not played.violations:
            lacking = [each for each in derived if each not in played.step.outcomes]
            surplus = [each for each in played.step.derived if each not in derived]
            if lacking or surplus:
                told = ", ".join(map(describe_event, lacking or surplus))
                return f'The same dice would {"" if lacking else "not "}have given "{told}".'
        return None
