"""Lasting Injuries and XP after a battle. The book lacks them, so they follow the outside reference."""

from collections.abc import Iterator

from battlelog_projections.audit.report import Report
from battlelog_projections.kernel import Flag, Procedure, Rule, TargetNumber
from battlelog_projections.post_battle import SheetLine
from battlelog_projections.replay.fold import evolve
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.steps import Step
from battlelog_schemas import events as ev
from battlelog_schemas.catalogue.necromunda import Catalogue
from battlelog_schemas.catalogue.necromunda.tables import LastingInjury, lasting_injury
from battlelog_schemas.vocabulary import D3, Die, Verb
from . import vocabulary
from .declarations import Declarations
from .end_phase import RALLY
from .state import Context

declare = Declarations()

_CONVALESCED = Flag("game")

CONVALESCES = declare.verb("convalesces", Verb(after_the_game=True))
D66 = Die("D66", tuple(10 * tens + units for tens in range(1, 7) for units in range(1, 7)))
SUCCUMB, LASTING, LESSON = (declare.roll("succumb"), declare.roll("lasting", D66), declare.roll("lesson", D3))
LASTING_INJURIES = Rule("Lasting Injuries", "outside reference")
_PULLS_THROUGH = TargetNumber(3, "not to succumb", words=("pulling through", "succumbing"))


@Procedure
def convalesce(ctx: Context, name: str) -> None:
    """Rolls a fighter's Lasting Injury. One who is Seriously Injured rolls only on succumbing."""
    ctx.default_rule = LASTING_INJURIES
    status = ctx.status(name)
    if _CONVALESCED.get(ctx, name):
        ctx.fault(LASTING_INJURIES, f"{name} had already rolled for a Lasting Injury.")
    elif status not in (vocabulary.SERIOUSLY_INJURED, *vocabulary.GONE):
        ctx.fault(LASTING_INJURIES, f"{name} is {status}, and so risks no Lasting Injury.")
    _CONVALESCED.mark(ctx, name)
    may_pull_through = status != vocabulary.OUT_OF_ACTION
    if may_pull_through and ctx.test(SUCCUMB, LASTING_INJURIES, _PULLS_THROUGH, name).passed:
        return
    roll = ctx.number(LASTING, LASTING_INJURIES, name)
    if ctx.optional_roll(LASTING, name, advisable=False):
        ctx.unchecked(LASTING_INJURIES, "some rules roll twice, and the second roll is taken to stand")
        roll = ctx.number(LASTING, LASTING_INJURIES, name)
    if lasting_injury(roll).gains_d3_xp:
        ctx.number(LESSON, LASTING_INJURIES, name)


def _earn(line: SheetLine, xp: int, why: str) -> None:
    line.xp += xp
    line.earned.append(f"{xp} for {why}")


def sheet(report: Report, catalogue: Catalogue) -> list[SheetLine]:
    """Lists each fighter's injuries and XP, leaving out the XP that a scenario awards."""
    final, state = report.state, GameState.opening(report.state.opened)
    lines = {name: SheetLine(final.side_of[name], name, piece.status) for name, piece in final.models.items()}
    taken_out_by: dict[str, str] = {}
    rolled: dict[str | None, Step] = {}
    for step in (judged.step for judged in report.steps):
        for name, status in _removals(step):
            if name not in lines:
                continue
            got_away = status in (vocabulary.FLED, vocabulary.LEFT)
            if got_away and state.models[name].status == vocabulary.SERIOUSLY_INJURED:
                lines[name].to_roll = SUCCUMB
            elif status == vocabulary.OUT_OF_ACTION and (attacker := _attacker(state, step, name)):
                taken_out_by[name] = attacker
        _note_rallies(lines, step)
        if isinstance(step.marker, ev.Declared) and step.marker.verb == CONVALESCES:
            rolled[step.marker.actor] = step
        for event in (step.marker, *step.outcomes):
            evolve(state, event)
    for name, line in lines.items():
        injury = _lasting_injury(line, rolled.get(name))
        if name in taken_out_by and line.status == vocabulary.OUT_OF_ACTION:
            _reward(lines[taken_out_by[name]], final, name, injury)
    for line in lines.values():
        _exempt(line, _category(catalogue, final, line.name))
    return list(lines.values())


def _exempt(line: SheetLine, category: str | None) -> None:
    """Hangers-on and Hired Guns earn no XP, and Hired Guns take no Lasting Injuries."""
    if category in ("Hanger-on", "Hired Gun"):
        line.xp, line.earned = 0, []
    if category == "Hired Gun":
        line.to_roll = None


def _removals(step: Step) -> Iterator[tuple[str, str]]:
    for outcome in step.outcomes:
        if isinstance(outcome, ev.StatusChanged) and outcome.status in vocabulary.GONE:
            yield outcome.model, outcome.status


def _attacker(state: GameState, step: Step, victim: str) -> str | None:
    """The enemy whose action took the victim out. None for a fire, a fall or a failed Recovery."""
    actor = step.marker.actor if isinstance(step.marker, ev.Declared) else None
    is_enemy = actor in state.models and state.side_of[actor] != state.side_of[victim]
    return actor if is_enemy else None


def _note_rallies(lines: dict[str, SheetLine], step: Step) -> None:
    rallies = isinstance(step.marker, ev.Declared) and step.marker.verb == RALLY
    for outcome in step.outcomes if rallies else ():
        if isinstance(outcome, ev.ConditionChanged) and outcome.subject in lines and not outcome.on:
            _earn(lines[outcome.subject], 1, "rallying")


def _category(catalogue: Catalogue, state: GameState, name: str) -> str | None:
    gang = next(side.gang for side in state.opened.sides if side.name == state.side_of[name])
    entry = catalogue.fighter(gang, state.profiles[name].type)
    return entry.category if entry else None


def _reward(line: SheetLine, state: GameState, victim: str, injury: LastingInjury | None) -> None:
    _earn(line, 1, f"taking out {victim}")
    if any(rule.startswith("Gang Hierarchy") for rule in state.profiles[victim].rules):
        _earn(line, 1, f"{victim}'s rank")
    if injury and injury.attacker_xp:
        _earn(line, injury.attacker_xp, f"killing {victim}")


def _lasting_injury(line: SheetLine, step: Step | None) -> LastingInjury | None:
    owed = {vocabulary.OUT_OF_ACTION: LASTING, vocabulary.SERIOUSLY_INJURED: SUCCUMB}
    if step is None:
        line.to_roll = owed.get(line.status, line.to_roll)
        return None
    faces = {roll.purpose: roll.faces[0] for roll in step.rolls if roll.faces}
    roll, lesson, succumb = faces.get(LASTING), faces.get(LESSON), faces.get(SUCCUMB)
    if not isinstance(roll, int) or roll not in D66.faces:
        line.to_roll = None if isinstance(succumb, int) and _PULLS_THROUGH.passes(succumb) else LASTING
        return None
    injury = lasting_injury(roll)
    line.lasting_injury, line.to_roll = injury.name, None
    line.effects = [f"{key} one worse" for key in injury.worsens]
    fates = {"in Recovery": injury.recovery, "dies unless treated": injury.critical, "dead": injury.dead}
    line.effects += [fate for fate, applies in fates.items() if applies]
    if injury.gains_d3_xp and isinstance(lesson, int):
        _earn(line, lesson, injury.name)
    return injury
