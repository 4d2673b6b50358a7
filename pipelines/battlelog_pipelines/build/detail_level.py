"""How fully a game was logged, and who began it."""

from collections.abc import Iterator

from battlelog_projections.audit.report import Report
from battlelog_schemas import events as ev
from battlelog_schemas.vocabulary import Vocabulary


def _actions(report: Report, words: Vocabulary) -> Iterator[tuple[ev.Detail, ev.Declared]]:
    """What models and units did, with the level of detail in force."""
    detail = report.state.opened.detail
    for step in report.steps:
        marker = step.step.marker
        if isinstance(marker, ev.DetailChanged):
            detail = marker.detail
        elif (
            isinstance(marker, ev.Declared)
            and (verb := words.verbs.get(marker.verb))
            and verb.actor == "model"
        ):
            yield detail, marker


def detail_of(report: Report, words: Vocabulary) -> str:
    """What the log really holds: a header that is left out says `every roll`, whatever follows."""
    levels = {detail for detail, _ in _actions(report, words)}
    if not levels:
        return "result" if report.state.result else report.state.detail
    if not any(step.throws for step in report.steps):
        return "casualties"
    levels.add(report.state.detail)
    return levels.pop() if len(levels) == 1 else "mixed"


def first_side(report: Report, words: Vocabulary, detail: str) -> str | None:
    """The side whose turn came first, else which won the first roll for priority, else which acted first."""
    for step in report.steps:
        marker = step.step.marker
        if step.round > 1:
            break
        if isinstance(marker, ev.PhaseStarted) and marker.side:
            return marker.side
        totals = {
            throw.by: sum(face for face in throw.roll.faces if isinstance(face, int))
            for throw in step.throws
            if throw.die and words.purposes[throw.roll.purpose].role == "priority"
        }
        best = [side for side, total in totals.items() if total == max(totals.values())]
        if len(best) == 1 and detail != "every roll":
            return best[0]
    if detail != "every roll":
        return None
    return next((report.state.side_of.get(action.actor or "") for _, action in _actions(report, words)), None)
