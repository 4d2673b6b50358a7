"""Lasting Injuries and XP (pp. 20-21 and 25)."""

from msgspec import Struct

from battlelog_projections.audit.report import Report
from battlelog_projections.kernel import Flag, TargetNumber
from battlelog_projections.post_battle import SheetLine
from battlelog_projections.replay.fold import evolve
from battlelog_projections.replay.state import GameState
from battlelog_schemas import events as ev
from battlelog_schemas.catalogue.necromunda_2026 import INJURIES, LastingInjury, lasting_injury
from battlelog_schemas.vocabulary import D66
from . import citations, vocabulary as words
from .state import Actions, Context

declare = Actions()

SETTLED = Flag("game")
"""Noted against a fighter whose Lasting Injury has been settled."""
_PULLS_THROUGH = TargetNumber(INJURIES.survives_on, "not to succumb", words=("pulling through", "succumbing"))
ESCAPES_UNHURT = TargetNumber(3, "to be only Out Cold", words=("Out Cold", "a Lasting Injury"))
_OUT_COLD_ROLL = 21
TAKEDOWN_XP, RANK_XP = 2, 1
HIGH_RANKS = {"Leader", "Champion", "Brute", "Vehicle"}
_BETWEEN_ACTIONS = (words.TESTS_NERVE, words.FALLS)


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
    injury = lasting_injury(ctx.number(words.LASTING, rule, name), ctx.state.profiles[name].rules)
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
    final = report.state
    lines = {name: SheetLine(final.side_of[name], name, piece.status) for name, piece in final.models.items()}
    rolls = _last_rolls(report)
    injuries = {
        name: lasting_injury(roll, final.profiles[name].rules)
        for name in lines
        if (roll := lasting_roll(rolls[name]))
    }
    for line in lines.values():
        if line.status != words.IN_RESERVE:
            _earn(line, 1, "taking part")
    takers = {}
    for (_, attacker, victim), status in _follow_statuses(report, lines).items():
        if status == words.SERIOUSLY_INJURED:
            _earn(lines[attacker], 1, f"seriously injuring {victim}")
            continue
        takers[victim] = attacker
        _earn(lines[attacker], TAKEDOWN_XP, f"taking out {victim}")
        if HIGH_RANKS.intersection(final.profiles[victim].rules):
            _earn(lines[attacker], RANK_XP, f"{victim}'s rank")
        if victim in injuries and injuries[victim].attacker_xp:
            _earn(lines[attacker], injuries[victim].attacker_xp, f"killing {victim}")
    for name, line in lines.items():
        _fill_in_injury(line, injuries.get(name), rolls[name])
    return {name: Fate(line, rolls[name], takers.get(name)) for name, line in lines.items()}


def _last_rolls(report: Report) -> dict[str, dict[str, int]]:
    """For each fighter, the last face of each kind of roll. A Desperate Escape's is under `ESCAPES`."""
    rolls: dict[str, dict[str, int]] = {name: {} for name in report.state.models}
    for judged in report.steps:
        fleeing = isinstance(judged.step.marker, ev.Declared) and judged.step.marker.verb == words.ESCAPES
        for each in judged.roll_reports:
            if each.about in rolls and each.roll.faces and isinstance(face := each.roll.faces[0], int):
                desperate = fleeing and each.roll.purpose == words.ESCAPE
                rolls[each.about or ""][words.ESCAPES if desperate else each.roll.purpose] = face
    return rolls


def _follow_statuses(report: Report, lines: dict[str, SheetLine]) -> dict[tuple[int, str, str], str]:
    """Returns the last status that an attacker gave a victim in each activation, by those three.

    It also adds to the `lines` the XP for helping, and the roll of one who left Seriously Injured.
    """
    state, harmed = GameState.opening(report.state.opened), {}
    activation, activated = 0, None
    for judged in report.steps:
        marker = judged.step.marker
        action = marker if isinstance(marker, ev.Declared) else ev.Declared("")
        reacting = action.verb == words.STRIKES_BACK or action.fact(words.OVERWATCH)
        whose = (state.round, action.target if reacting else action.actor)
        if action.actor and action.verb not in _BETWEEN_ACTIONS and whose != activated:
            activation, activated = activation + 1, whose
        for event in (marker, *judged.step.outcomes):
            if isinstance(event, ev.StatusChanged) and event.model in lines:
                name, actor = event.model, action.actor or ""
                by_enemy = actor in lines and state.side_of[actor] != state.side_of[name]
                if by_enemy and event.status in (words.SERIOUSLY_INJURED, words.OUT_OF_ACTION):
                    harmed[activation, actor, name] = event.status
                elif state.models[name].status == words.SERIOUSLY_INJURED:
                    _note_getting_up(lines, action, event)
            evolve(state, event)
    return harmed


def _note_getting_up(lines: dict[str, SheetLine], action: ev.Declared, change: ev.StatusChanged) -> None:
    """Notes what follows when one who was Seriously Injured leaves or recovers."""
    helped = action.fact(words.HELPED_BY)
    if change.status in (words.FLED, words.LEFT):
        lines[change.model].to_roll = words.SUCCUMB
    elif change.status == words.ACTIVE and helped:
        for helper in filter(lines.__contains__, helped.names[:1]):
            _earn(lines[helper], 1, f"helping {change.model}")


def lasting_roll(rolls: dict[str, int]) -> int | None:
    """A fighter's D66 on the table. A Desperate Escape that succeeds stands for Out Cold."""
    unhurt = words.ESCAPES in rolls and ESCAPES_UNHURT.passes(rolls[words.ESCAPES])
    roll = _OUT_COLD_ROLL if unhurt else rolls.get(words.LASTING)
    return roll if roll in D66.faces else None


def _fate_of_captive(escape_roll: int) -> str:
    table = INJURIES.escape
    if escape_roll <= table.dies_up_to:
        return "dead"
    return "in Recovery" if escape_roll >= table.free_from else f"held for a ransom of {table.ransom} credits"


def _fill_in_injury(line: SheetLine, injury: LastingInjury | None, rolls: dict[str, int]) -> None:
    if injury is None:
        owed = {words.OUT_OF_ACTION: words.LASTING, words.SERIOUSLY_INJURED: words.SUCCUMB}
        line.to_roll = owed.get(line.status, line.to_roll)
        if succumb := rolls.get(words.SUCCUMB):
            line.to_roll = None if _PULLS_THROUGH.passes(succumb) else words.LASTING
        return
    fate = injury.fate
    if fate == "captured" and words.ESCAPE in rolls:
        fate = _fate_of_captive(rolls[words.ESCAPE])
    line.lasting_injury = injury.name
    line.effects = [f"{label} one {'better' if by > 0 else 'worse'}" for label, by in injury.steps.items()]
    line.effects += filter(None, (injury.gains, fate))
    line.to_roll = words.ESCAPE if fate == "captured" else None
    if injury.gains_d3_xp and words.LESSON in rolls:
        _earn(line, rolls[words.LESSON], injury.name)
    elif injury.gains_d3_xp:
        line.to_roll = words.LESSON
