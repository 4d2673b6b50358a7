"""The rows of `rolls` and `faces`."""

from collections import Counter
from functools import lru_cache

from battlelog_projections.audit.report import Report
from battlelog_projections.kernel.target_numbers import TargetNumber
from battlelog_schemas.events import UNNOTED
from battlelog_schemas.vocabulary import Die

Key = tuple[str, str, str]
"""The three columns that begin every table: the game's id, its rules and its origin."""


@lru_cache(maxsize=8192)
def chance(need: TargetNumber, die: Die) -> float:
    return float(need.chance(die))


@lru_cache(maxsize=8192)
def _labels_and_total(faces: tuple[int | str, ...]) -> tuple[list[str], int | None]:
    numbers = [face for face in faces if isinstance(face, int)]
    return list(map(str, faces)), sum(numbers) if faces and len(numbers) == len(faces) else None


def roll_and_face_rows(key: Key, report: Report) -> tuple[list[object], list[object]]:
    """A game's rows of `rolls` and `faces`. They are tuples in column order, for speed."""
    state = report.state
    players = {side.name: side.player for side in state.opened.sides}
    rolls: list[object] = []
    faces: Counter[tuple[str | None, Die, int | str]] = Counter()
    for step in report.steps:
        for judged in step.roll_reports:
            roll, need, die = judged.roll, judged.target_number, judged.die
            model = judged.by if judged.by in state.side_of else None
            side = state.side_of[model] if model else judged.by if judged.by in players else None
            shown, total = _labels_and_total(roll.faces)
            shown_first, first = _labels_and_total(roll.first)
            total, first = roll.total or total, roll.first_total or first
            rolls.append(
                (
                    *key,
                    judged.seq,
                    step.step.seq,
                    step.round,
                    side,
                    players.get(side or ""),
                    model,
                    judged.about,
                    roll.purpose,
                    judged.weapon and judged.weapon.weapon,
                    die and die.name,
                    shown,
                    shown_first,
                    total,
                    need and need.target,
                    chance(need, die) if need and die else None,
                    judged.passed,
                    need.passes(first) if need and first is not None else None,
                )
            )
            if die:
                for face in roll.faces + roll.first:
                    if face != UNNOTED and face in die.faces:
                        faces[side, die, face] += 1
    counts: list[object] = [
        (*key, side, players.get(side or ""), die.name, str(face), count, _labels_and_total(die.faces)[0])
        for (side, die, face), count in faces.items()
    ]
    return rolls, counts
