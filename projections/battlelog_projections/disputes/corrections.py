"""Works out a corrected action: as its dice fell, or as a referee has changed it."""

import re
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections import notation_codec
from battlelog_projections.audit.auditor import Auditor, Judgement
from battlelog_projections.audit.search import Explanation, derived_outcomes
from battlelog_projections.audit.trial import OutOfDice, Trial
from battlelog_projections.disputes.review import Review, Scene
from battlelog_projections.kernel import TargetNumber
from battlelog_projections.kernel.context import RollRequest
from battlelog_projections.replay.steps import Step, StepEvents, step_from
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput


class RollDue(Struct, frozen=True):
    """A roll that the rules call for and the step lacks. `about` is the name to log it under."""

    purpose: str
    about: str | None
    dice: int
    need: str | None


class _DiceTrial(Trial[Any]):
    """A trial that notes the first roll that it lacks."""

    due: RollDue | None = None

    def _take_roll(
        self, request: RollRequest, dice: int, target_number: TargetNumber | None = None
    ) -> tuple[int, ev.Rolled] | None:
        if not self.faults and self._find_roll(request.purpose, request.about, request.by) is None:
            need = str(target_number) if target_number else None
            self.due = RollDue(request.purpose, self.name_to_log(request), dice, need)
        return super()._take_roll(request, dice, target_number)


class Corrector:
    """Judges other versions of the action at `index`, in the state in which it was played."""

    def __init__(self, review: Review, index: int) -> None:
        self.review, self.index, self.played = review, index, review.steps[index]
        assert isinstance(self.played.marker, ev.Declared)
        self.action = replace(self.played.marker, live=False)
        self.auditor: Auditor[Any] = review.auditor_before(index)

    def as_the_dice_fell(self) -> Scene:
        """The action with its dice read by the rules. It is refused if they do not settle its finding."""
        seq = self.played.seq
        if not (findings := self.review.findings(self.index)):
            raise BadInput(f"the audit found nothing wrong at event {seq}, so give the corrected line.")
        settled = self._by_the_dice(self.played)
        if settled and self._finds_fault(self.auditor.judge(self.played)):
            return self._scene(settled)
        if due := self.roll_due(self.played):
            raise BadInput(
                f"the dice of event {seq} do not settle it: the {due.purpose} roll is still to be made. "
                "Roll it, and correct the action with that die."
            )
        raise BadInput(
            f"the dice of event {seq} do not settle it. {findings[0].message} Void the action, or correct it."
        )

    def corrected(self, instead: str | StepEvents) -> Scene:
        """A line of the notation, or an action's events, judged. Dice that no longer count are dropped."""
        step = self._read(instead) if isinstance(instead, str) else self._numbered(instead)
        if self._finds_fault(self.auditor.judge(step)):
            settled = self._by_the_dice(step)
            if settled and set(step.written) <= set(self._scene(settled).step.outcomes):
                step = settled
            elif ev.Missed() in step.written:
                step = replace(step, rolls=[], roll_seqs=[], choices=[])
        return self._scene(step)

    def roll_due(self, step: Step) -> RollDue | None:
        """The next roll that an action lacks, if its dice so far are read by the rules."""
        trial = self._trial_without_misreading(step)
        return trial.due if trial else None

    def _read(self, typed: str) -> Step:
        if _says_it_missed(typed, self.action.actor or "it"):
            return self._numbered(as_a_miss(self.played))
        step = notation_codec.parse_step(typed, self.review.game.opened, self.played.seq)
        if not isinstance(step.marker, ev.Declared):
            raise BadInput("the corrected line must be an action.")
        return self._numbered((step.marker, *step.rolls, *step.choices, *step.written))

    def _numbered(self, events: StepEvents) -> Step:
        return step_from(self.played.seq, events, self.played.marker)

    def _by_the_dice(self, step: Step) -> Step | None:
        """The legal step that these dice give, if any. A re-roll that was not allowed is undone."""
        rerolled = [at for at, roll in enumerate(step.rolls) if roll.first]
        for undone in ([], *([at] for at in rerolled), *([rerolled] * (len(rerolled) > 1))):
            rolls = [_before_reroll(roll) if at in undone else roll for at, roll in enumerate(step.rolls)]
            trial = self._trial_without_misreading(replace(step, rolls=rolls))
            if trial and not trial.faults:
                settled = self._as_tried(trial)
                if not self._finds_fault(self.auditor.judge(settled)):
                    return settled
        return None

    def _trial_without_misreading(self, step: Step) -> _DiceTrial | None:
        """Follows the audit's likeliest reading of a step up to its first mistake, and then the rules."""
        explanation = self.auditor.judge(step).explanation
        if explanation is None:
            return None
        likeliest = explanation.trials[0]
        departures = [at for at, pick in enumerate(likeliest.picked) if pick]
        for end in [len(likeliest.picked), *reversed(departures)]:
            trial = _DiceTrial(likeliest.given, tuple(likeliest.picked[:end]))
            try:
                trial.play()
            except OutOfDice:
                return None
            if not trial.faults or trial.due:
                return trial
        return None

    def _as_tried(self, trial: _DiceTrial) -> Step:
        """The step with only the dice that a trial used, and the written outcomes that it bears out."""
        step = trial.given.step
        bare = replace(trial.given, step=replace(step, written=[]))
        due = derived_outcomes(bare, Explanation([trial]))
        moves = [
            each for each in step.written if isinstance(each, ev.Moved) and each not in trial.unused_moves
        ]
        written = [each for each in step.written if each in due or each in moves]
        rolls = [roll for at, roll in enumerate(step.rolls) if at not in trial.unused_rolls]
        # The audit fills in a miss only when nothing else is written.
        noted = all(ev.UNNOTED not in roll.faces for roll in rolls)
        if written and noted and ev.Missed() in due and ev.Missed() not in written:
            written.insert(0, ev.Missed())
        assert isinstance(step.marker, ev.Declared)
        return self._numbered((replace(step.marker, live=False), *rolls, *step.choices, *written))

    def _finds_fault(self, judgement: Judgement[Any]) -> bool:
        own = [found for found in judgement.report.violations if found.seq == self.played.seq]
        return bool(own or judgement.report.queries)

    def _scene(self, step: Step) -> Scene:
        auditor = self.auditor.copy()
        judgement = auditor.fill_in(replace(step))
        violations = [found for found in judgement.report.violations if found.seq == step.seq]
        return Scene(judgement.report, self.auditor.state, auditor.state, violations)


def _says_it_missed(typed: str, attacker: str) -> bool:
    subject = rf"it|that|s?he|they|shot|attack|the \w+|{re.escape(attacker)}|->"
    return bool(re.fullmatch(rf"(?i)\s*(?:(?:{subject})\s*)?(?:(?:was|is) )?(?:a )?miss(?:ed|es)?\W*", typed))


def as_a_miss(step: Step) -> StepEvents:
    """An action with its own dice and moves, and a miss for its outcome."""
    assert isinstance(step.marker, ev.Declared)
    moves = [outcome for outcome in step.written if isinstance(outcome, ev.Moved)]
    return replace(step.marker, live=False), *step.rolls, *step.choices, ev.Missed(), *moves


def _before_reroll(roll: ev.Rolled) -> ev.Rolled:
    return ev.Rolled(roll.purpose, roll.first, roll.about, total=roll.first_total)
