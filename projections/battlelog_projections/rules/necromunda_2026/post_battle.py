"""Lasting Injuries and XP (pp. 20-21 and 25)."""

from msgspec import Struct

from battlelog_projections.audit.report import Report
from battlelog_projections.kernel import Flag, TargetNumber
from battlelog_projections.post_battle import SheetLine
from battlelog_projections.replay.fold import evolve
from battlelog_projections.replay.state import GameState
from battlelog_schemas import events as ev
from battlelog_schemas.catalogue.necromunda_2026 import LastingInjury, lasting_injury
from . import citations, vocabulary as words
from .state import Actions, Context

declare = Actions()

SETTLED = Flag("game")
"""Noted against a fighter whose Lasting Injury has been settled."""
_PULLS_THROUGH = TargetNumber(3, "not to succumb", words=("pulling through", "succumbing"))
TAKEDOWN_XP = 2
WORTH_MORE = {"Leader", "Champion", "Brute", "Vehicle"}
_OUT_COLD = 21


@declare.action(words.CONVALESCES, citations.LASTING_INJURIES, None)
def convalesce(ctx: Context, action: ev.Declared) -> None:
    name, rule = action.actor or "", citations.LASTING_INJURIES
    status = ctx.status(name)
    if SETTLED.get(ctx, name):
        if ctx.dice_left(words.ESCAPE) and not ctx.dice_left(words.LASTING):
            ctx.number(words.ESCAPE, rule, name)
            return
        ctx.fault(rule, f"{name}'s Lasting Injury had already been settled.")
    elif status in words.STANDING or (status != words.OUT_OF_ACTION and ctx.wounds(name)):
        ctx.fault(rule, f"{name} was neither Seriously Injured nor Out of Action, and so risks no injury.")
    SETTLED.mark(ctx, name)
    if status == words.OUT_OF_ACTION or not ctx.test(words.SUCCUMB, rule, _PULLS_THROUGH, name).passed:
        roll_lasting_injury(ctx, name)


def roll_lasting_injury(ctx: Context, name: str) -> None:
    rule = citations.LASTING_INJURIES
    SETTLED.mark(ctx, name)
    injury = lasting_injury(ctx.number(words.LASTING, rule, name))
    if injury.gains_d3_xp and ctx.optional_roll(words.LESSON, name):
        ctx.number(words.LESSON, rule, name)
    if injury.fate == "captured" and ctx.optional_roll(words.ESCAPE, name):
        ctx.number(words.ESCAPE, rule, name)


def _earn(line: SheetLine, xp: int, why: str) -> None:
    line.xp += xp
    line.earned.append(f"{xp} for {why}")


class Fate(Struct, frozen=True):
    """A fighter's line of the sheet, the last face of each kind of roll, and who took them out."""

    line: SheetLine
    rolls: dict[str, int]
    attacker: str | None


def sheet(report: Report) -> list[SheetLine]:
    """Lists each fighter's injuries and XP, leaving out the XP for objectives."""
    return [fate.line for fate in fates(report).values()]


def fates(report: Report) -> dict[str, Fate]:
    final, state = report.state, GameState.opening(report.state.opened)
    lines = {name: SheetLine(final.side_of[name], name, piece.status) for name, piece in final.models.items()}
    rolls = _last_rolls(report)
    harmed: dict[tuple[int, str, str], str] = {}
    for line in lines.values():
        if line.status != words.IN_RESERVE:
            _earn(line, 1, "taking part")
    for judged in report.steps:
        action = judged.step.marker if isinstance(judged.step.marker, ev.Declared) else ev.Declared("")
        for event in (judged.step.marker, *judged.step.outcomes):
            if isinstance(event, ev.StatusChanged) and event.model in lines:
                _note(lines, harmed, state, action, event)
            evolve(state, event)
    for (_, attacker, victim), status in harmed.items():
        if status == words.SERIOUSLY_INJURED:
            _earn(lines[attacker], 1, f"seriously injuring {victim}")
            continue
        _earn(lines[attacker], TAKEDOWN_XP, f"taking out {victim}")
        if WORTH_MORE.intersection(final.profiles[victim].rules):
            _earn(lines[attacker], 1, f"{victim}'s rank")
        if (injury := _injury(rolls[victim])) and injury.attacker_xp:
            _earn(lines[attacker], injury.attacker_xp, f"killing {victim}")
    for name, line in lines.items():
        _fill_in_injury(line, rolls[name], "Spyrer" in final.profiles[name].rules)
    takers = {victim: by for (_, by, victim), status in harmed.items() if status == words.OUT_OF_ACTION}
    return {name: Fate(line, rolls[name], takers.get(name)) for name, line in lines.items()}


def _last_rolls(report: Report) -> dict[str, dict[str, int]]:
    """For each fighter, the last face of each kind of roll. A Desperate Escape's goes by its verb."""
    rolls: dict[str, dict[str, int]] = {name: {} for name in report.state.models}
    for judged in report.steps:
        fleeing = isinstance(judged.step.marker, ev.Declared) and judged.step.marker.verb == words.ESCAPES
        for each in judged.roll_reports:
            if each.about in rolls and each.roll.faces and isinstance(face := each.roll.faces[0], int):
                desperate = fleeing and each.roll.purpose == words.ESCAPE
                rolls[each.about or ""][words.ESCAPES if desperate else each.roll.purpose] = face
    return rolls


def _note(
    lines: dict[str, SheetLine],
    harmed: dict[tuple[int, str, str], str],
    state: GameState,
    action: ev.Declared,
    change: ev.StatusChanged,
) -> None:
    """Notes what a change of status earns or risks. An enemy earns XP for a victim once in a round."""
    name, actor = change.model, action.actor or ""
    was_down = state.models[name].status == words.SERIOUSLY_INJURED
    by_enemy = actor in lines and state.side_of[actor] != state.side_of[name]
    if by_enemy and change.status in (words.SERIOUSLY_INJURED, words.OUT_OF_ACTION):
        harmed[state.round, actor, name] = change.status
    elif was_down and change.status in (words.FLED, words.LEFT):
        lines[name].to_roll = words.SUCCUMB
    elif was_down and change.status == words.ACTIVE and (help_given := action.fact(words.HELPED_BY)):
        for helper in filter(lines.__contains__, help_given.names[:1]):
            _earn(lines[helper], 1, f"helping {name}")


def lasting_roll(rolls: dict[str, int]) -> int | None:
    roll = _OUT_COLD if rolls.get(words.ESCAPES, 0) > 2 else rolls.get(words.LASTING)
    return roll if roll in words.D66.faces else None


def _injury(rolls: dict[str, int]) -> LastingInjury | None:
    return lasting_injury(roll) if (roll := lasting_roll(rolls)) else None


def _fill_in_injury(line: SheetLine, rolls: dict[str, int], is_spyrer: bool) -> None:
    injury, succumb = _injury(rolls), rolls.get(words.SUCCUMB)
    if injury is None:
        owed = {words.OUT_OF_ACTION: words.LASTING, words.SERIOUSLY_INJURED: words.SUCCUMB}
        line.to_roll = owed.get(line.status, line.to_roll)
        if succumb:
            line.to_roll = None if _PULLS_THROUGH.passes(succumb) else words.LASTING
        return
    line.to_roll = None
    if is_spyrer and rolls.get(words.LASTING, 0) > 50:
        line.lasting_injury = f"Hunting rig glitch {rolls[words.LASTING]}"
        return
    fate, escape = injury.fate, rolls.get(words.ESCAPE)
    if fate == "captured" and escape:
        fate = (
            "dead" if escape == 1 else "in Recovery" if escape > 4 else "held for a ransom of D6x10 credits"
        )
    line.lasting_injury = injury.name
    line.effects = [f"{label} one {'better' if by > 0 else 'worse'}" for label, by in injury.steps.items()]
    line.effects += filter(None, (injury.gains, fate))
    line.to_roll = words.ESCAPE if fate == "captured" else None
    if injury.gains_d3_xp and words.LESSON in rolls:
        _earn(line, rolls[words.LESSON], injury.name)
    elif injury.gains_d3_xp:
        line.to_roll = words.LESSON
