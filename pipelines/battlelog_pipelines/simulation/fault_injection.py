"""Plants one mistake in a legal game, to measure how many the audit finds. It works for any game system."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from battlelog_projections.audit.report import Report, StepReport
from battlelog_projections.games import audit_records
from battlelog_projections.replay.log_writer import LogWriter
from battlelog_projections.replay.steps import Step
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import events as ev
from battlelog_schemas.envelope import GameRecord
from battlelog_schemas.vocabulary import Vocabulary

Mistakes = Iterator[list[Step]]
"""Each is what to log in place of a step. The last of them is the one at fault."""


class Planted(NamedTuple):
    kind: str
    seq: int
    records: list[GameRecord]

    def found(self) -> bool:
        """Whether the audit's first violation is at the planted step."""
        violations = audit_records(self.records).violations
        return bool(violations) and violations[0].seq == self.seq


def _role(words: Vocabulary, roll: ev.Rolled) -> str | None:
    return words.purposes[roll.purpose].role


def _wrong_modifier(words: Vocabulary, judged: StepReport, _: Sequence[Step]) -> Mistakes:
    """A hit or a wound that was just short of what it needed is played as a success."""
    step, scored = judged.step, Counter[str]()
    for tally in judged.tallies:
        scored[tally.what] += tally.count
    # Of several wounds, one fewer may leave the rest of the line true.
    decisive = {"hit": scored["hits"] > 0, "wound": scored["wounds"] == scored["unsaved"] == 1}
    for logged in judged.roll_reports:
        target, die, role = logged.target_number, logged.die, _role(words, logged.roll)
        if target and die and logged.passed and target.dice == 1 and decisive.get(role or ""):
            failing = [face for face in die.faces if isinstance(face, int) and not target.passes(face)]
            if failing:
                wrong = replace(logged.roll, faces=(min(failing) if target.under else max(failing),))
                index = step.roll_seqs.index(logged.seq)
                yield [replace(step, rolls=[*step.rolls[:index], wrong, *step.rolls[index + 1 :]])]


def _skipped(role: str) -> Callable[[Vocabulary, StepReport, Sequence[Step]], Mistakes]:
    def plant(words: Vocabulary, judged: StepReport, _: Sequence[Step]) -> Mistakes:
        kept = [roll for roll in judged.step.rolls if _role(words, roll) != role]
        # With no dice left it would be a legal entry at casualty level.
        if kept and len(kept) < len(judged.step.rolls):
            yield [replace(judged.step, rolls=kept)]

    return plant


def _extra_die(words: Vocabulary, judged: StepReport, _: Sequence[Step]) -> Mistakes:
    for roll in judged.step.rolls:
        if _role(words, roll) in ("hit", "wound"):
            yield [replace(judged.step, rolls=[*judged.step.rolls, roll])]


def _extra_action(words: Vocabulary, judged: StepReport, around: Sequence[Step]) -> Mistakes:
    """Repeats an attack that was its model's last action in a row."""
    before, action, after = (step.marker for step in around)
    if isinstance(action, ev.Declared) and judged.step.rolls and words.verbs[action.verb].role == "attack":
        same = [isinstance(other, ev.Declared) and other.actor == action.actor for other in (before, after)]
        if same == [True, False] or (same == [False, False] and len(words.phases) > 1):
            yield [judged.step, judged.step]


def _wrong_status(words: Vocabulary, judged: StepReport, _: Sequence[Step]) -> Mistakes:
    step = judged.step
    for index, outcome in enumerate(step.written if step.rolls else ()):
        if isinstance(outcome, ev.StatusChanged):
            for status in (words.statuses[0], *words.down, *words.lost):
                if status != outcome.status:
                    wrong = replace(outcome, status=status)
                    yield [replace(step, written=[*step.written[:index], wrong, *step.written[index + 1 :]])]


MISTAKES = {
    "wrong modifier": _wrong_modifier,
    "skipped save": _skipped("save"),
    "skipped wound roll": _skipped("wound"),
    "skipped injury roll": _skipped("injury"),
    "extra die": _extra_die,
    "extra action": _extra_action,
    "wrong status": _wrong_status,
}


def plant(report: Report, rng: Random) -> Planted | None:
    """Plants a mistake of a random kind in a clean report's game. None if no step can take one."""
    ruleset = ruleset_named(report.state.opened.rules)
    words = ruleset.vocabulary
    steps = [judged.step for judged in report.steps]
    for kind in rng.sample(list(MISTAKES), len(MISTAKES)):
        options = [
            (index, instead)
            for index in range(1, len(steps) - 1)
            if not report.steps[index].gaps
            for instead in MISTAKES[kind](words, report.steps[index], steps[index - 1 : index + 2])
        ]
        if options:
            index, instead = rng.choice(options)
            log = LogWriter(ruleset.version)
            for step in (*steps[:index], *instead[:-1]):
                log.add(step)
            seq = log.next_seq
            for step in (instead[-1], *steps[index + 1 :]):
                log.add(step)
            return Planted(kind, seq, log.records)
    return None
