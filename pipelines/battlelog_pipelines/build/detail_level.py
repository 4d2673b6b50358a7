"""A game's level of detail, and the side that went first."""

from collections.abc import Iterator

from battlelog_projections.audit.report import Report
from battlelog_schemas import events as ev
from battlelog_schemas.vocabulary import Vocabulary


def _actions(report: Report, vocabulary: Vocabulary) -> Iterator[tuple[ev.Detail, ev.Declared]]:
    """Yield each action of a model or unit, with the level of detail in force at the time."""
    detail = report.state.opened.detail
    for step in report.steps:
        marker = step.step.marker
        if isinstance(marker, ev.DetailChanged):
            detail = marker.detail
        elif (
            isinstance(marker, ev.Declared)
            and (verb := vocabulary.verbs.get(marker.verb))
            and verb.actor == "model"
        ):
            yield detail, marker


def detail_of(report: Report, vocabulary: Vocabulary) -> str:
    """The level of detail that the log really has. The header may say `every roll` only by default."""
    levels = {detail for detail, _ in _actions(report, vocabulary)}
    if not levels:
        return "result" if report.state.result else report.state.detail
    if not any(step.roll_reports for step in report.steps):
        return "casualties"
    levels.add(report.state.detail)
    return levels.pop() if len(levels) == 1 else "mixed"


def first_side(report: Report, vocabulary: Vocabulary, detail: str) -> str | None:
    """The side that had the first turn, or else won the first priority roll, or else acted first."""
    for step in report.steps:
        marker = step.step.marker
        if step.round > 1:
            break
        if isinstance(marker, ev.PhaseStarted) and marker.side:
            return marker.side
        totals = {
            judged.by: judged.roll.total or sum(face for face in judged.roll.faces if isinstance(face, int))
            for judged in step.roll_reports
            if judged.die and vocabulary.purposes[judged.roll.purpose].role == "priority"
        }
        best = [side for side, total in totals.items() if total == max(totals.values())]
        if len(best) == 1 and detail != "every roll":
            return best[0]
    if detail != "every roll":
        return None
    return next(
        (report.state.side_of.get(action.actor or "") for _, action in _actions(report, vocabulary)), None
    )
