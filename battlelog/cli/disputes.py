"""Commands that raise, show and rule on disputes, and compare two logs of a game."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from battlelog.app import disputes as use_cases
from battlelog.cli.common import (
    FOUND_SOMETHING,
    Data,
    Game,
    Json,
    StoredGame,
    print_json,
    print_result,
    print_table,
    save,
    say,
    warn,
)
from battlelog_projections.disputes.comparison import Difference
from battlelog_projections.disputes.proposals import Kind
from battlelog_projections.disputes.summaries import Judged

_EVENT = "The number of an event, as `audit` and the Replay page give it."
Event = Annotated[int | None, Option(metavar="SEQ", help=_EVENT)]


def dispute(
    game: StoredGame,
    event: Annotated[int, Option(metavar="SEQ", help=_EVENT)],
    by: Annotated[str, Option(help="Who disputes it.")],
    reason: Annotated[str, Option(help="What is wrong.")],
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Flag an event for the referee."""
    seq = use_cases.dispute(game, event, reason=reason, author=by, data=data)
    print_result({"seq": seq}, f"The dispute is event {seq}.", as_json)


def disputes(
    settled: Annotated[bool, Option("--all", help="List the settled ones too.")] = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """List the disputes that wait for a ruling."""
    found = use_cases.disputes(settled=settled, data=data)
    for damage in use_cases.hidden_disputes(data=data):
        warn(damage)
    if as_json:
        print_json(found)
    elif found:
        rows = [(d.game, d.label, d.origin, d.about, d.step, d.author, d.reason, d.status) for d in found]
        print_table(["Game", "Label", "Origin", "Event", "Step", "By", "Reason", "Status"], rows)
    else:
        say("No dispute is waiting.")


def case(
    game: Game,
    event: Event = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Save the case and its log as one page.")
    ] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Show a step as a referee needs it: by default the first disputed, else the first violation."""
    found = use_cases.case(game, event, data=data)
    if html:
        save(html, use_cases.case_html(game, event, data=data).encode())
    if as_json:
        print_json(found)
        return
    simulated = " of a simulated game" if found.origin == "simulated" else ""
    _print_step(f"Event {found.seq}{simulated}", found.played)
    for line in found.proceedings:
        say(line)
    if found.notation:
        say(f"In the notation: {found.notation}")
    if html:
        say(f"Saved {html}.")


def rule(
    game: Game,
    decision: Annotated[Kind, Argument(help="`void` with no event voids the whole game.")],
    event: Event = None,
    by: Annotated[str, Option(help="The referee.")] = "",
    reason: Annotated[str, Option(help="Why.")] = "",
    instead: Annotated[
        str | None, Option(metavar="LINE", help="The corrected action. Without it, as the dice fell.")
    ] = None,
    result: Annotated[str | None, Option(help='Such as "Ash wins 5-2" or "draw".')] = None,
    changes: Annotated[
        str | None,
        Option(metavar="OUTCOMES", help='Your own changes, or "nothing", not those worked out.'),
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show what it would change.")] = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Rule on a game. The ruling is a new event, and changes the state from there on."""
    ruling = use_cases.rule(
        game,
        decision,
        event,
        reason=reason,
        author=by,
        instead=instead,
        result=result,
        changes=changes,
        dry_run=dry_run,
        data=data,
    )
    if as_json:
        print_json(ruling)
        return
    if ruling.repeated:
        say(f"The log already holds this ruling, as event {ruling.seq}.")
        return
    if ruling.corrected:
        _print_step("As corrected", ruling.corrected)
    status = "Written as" if ruling.written else "Not written. It would be"
    sentences = f"{status} event {ruling.seq}.", ruling.summary, "From there on:" if ruling.changes else ""
    say(" ".join(filter(None, sentences)))
    for change in ruling.changes:
        say(f"  {change}")
    if ruling.overtaken:
        say(f"Left as played, because later play has moved on: {', '.join(ruling.overtaken)}.")


def compare(first: Game, second: Game, as_json: Json = False, data: Data = None) -> None:
    """Compare two logs of one game, down to the first difference."""
    comparison = use_cases.compare(first, second, data=data)
    if as_json:
        print_json(comparison)
    else:
        say(comparison.summary)
        _print_difference("First difference in the play", comparison.play)
        _print_difference("First difference in the events", comparison.event)
    if not comparison.same:
        raise Exit(FOUND_SOMETHING)


def _print_step(title: str, judged: Judged) -> None:
    say(f"{title}: {judged.step}")
    for roll in judged.dice:
        say(f"  {roll}")
    for violation in judged.violations:
        say(f"Violation of {violation}")
    for query in judged.queries:
        say(f"Query on {query}")
    for gap in judged.unchecked:
        say(f"Could not check {gap}")
    if judged.before:
        rows = [(name, was, judged.after[name]) for name, was in judged.before.items()]
        print_table(["Model", "Before", "After"], rows)


def _print_difference(title: str, difference: Difference | None) -> None:
    if difference:
        say(f"{title}:")
        say(f"  first:  {difference.first or 'it has ended'}")
        say(f"  second: {difference.second or 'it has ended'}")
        for field in difference.fields:
            say(f"  {field}")
