"""Commands that replay a game step by step, and audit it against the rules."""

from typing import Annotated

from typer import Exit, Option

from battlelog.app import audit as use_cases
from battlelog.cli.common import FOUND_SOMETHING, Data, Game, Json, print_json, print_table, say
from battlelog_projections.replay.describe import describe_step
from battlelog_projections.replay.steps import steps
from battlelog_projections.rulesets import distances_in

SIMULATED = "This game was simulated by bots."


def replay(
    game: Game,
    at: Annotated[int | None, Option(metavar="SEQ", help="Stop after this event.")] = None,
    as_played: Annotated[bool, Option("--as-played", help="Leave out what rulings changed.")] = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Tell the game step by step, and show the state that it reached."""
    found = use_cases.load(game, data=data)
    state = use_cases.replayed(found, at, as_played)
    if as_json:
        print_json(state)
        return
    for step in steps(found.records[: max(state.seq, 1)]):
        say(f"{step.seq:>5}  {describe_step(step, distances_in(found.opened))}")
    say()
    _print_state(state)


def _print_state(state: use_cases.Replay) -> None:
    def notes(piece: use_cases.ModelState | use_cases.GroupState) -> str:
        return ", ".join([*(f"{name}: {count}" for name, count in piece.counters.items()), *piece.conditions])

    rows = ([each.side, name, each.status, each.wounds, notes(each)] for name, each in state.models.items())
    title = f"After event {state.seq}, in round {state.round}"
    print_table(["Side", "Model", "Status", "Wounds", "Injuries and conditions"], rows, title)
    for name, group in (*state.units.items(), *state.sides.items()):
        if notes(group):
            say(f"{name}: {notes(group)}")
    say(f"Result: {state.result or 'unfinished'}")
    if state.origin == "simulated":
        say(SIMULATED)


def audit(game: Game, as_json: Json = False, data: Data = None) -> None:
    """Check every step against the rules, and show the arithmetic."""
    report = use_cases.audit(game, data=data)
    if as_json:
        print_json(report)
    else:
        _print_audit(report)
    if report.violations:
        raise Exit(FOUND_SOMETHING)


def _print_audit(report: use_cases.Audit) -> None:
    findings: list[use_cases.Violation | use_cases.Query] = [*report.violations, *report.queries]
    for notice in report.notices:
        say(f"{notice}\n")
    for found in findings:
        place = f"Line {found.line}" if found.line else f"Event {found.seq}"
        kind = ", a query" if isinstance(found, use_cases.Query) else ""
        say(f"{place}{kind}: {found.rule}\n  {found.step}\n  {found.message}\n")
    if report.effects:
        say("Taken as given:\n" + "".join(f"  {effect}\n" for effect in report.effects))
    if report.unchecked:
        say("Could not check:\n" + "".join(f"  {u.count} × {u.rule}: {u.reason}\n" for u in report.unchecked))
    if report.origin == "simulated":
        say(SIMULATED)
    say(report.verdict)
