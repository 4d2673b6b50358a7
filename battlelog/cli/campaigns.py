"""The `campaign` commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from battlelog.app import campaigns
from battlelog.app.campaigns import CampaignService
from battlelog.app.data_folder import data_folder
from battlelog.cli.common import (
    Data,
    Json,
    Output,
    StoredGame,
    print_json,
    print_result,
    print_rows,
    print_table,
    save,
    say,
    write,
)
from battlelog_events.formats.files import from_system, read_bytes
from battlelog_events.formats.rosters import read_roster
from battlelog_projections.campaign.state import Chapter, Notice
from battlelog_projections.rulesets import DEFAULT_RULES
from battlelog_schemas.errors import BadInput

campaign = Typer(
    help="Run a campaign: gangs that carry their XP, injuries and credits from game to game.",
    no_args_is_help=True,
)

Name = Annotated[str, Argument(help="The campaign's name.")]
Player = Annotated[str, Argument(help="A player's name.")]
Event = Annotated[int, Argument(help="An event's number, as `campaign story` shows it.")]
Reason = Annotated[str, Option(help="Why.")]
_NO_GANG = "-"


def _service(name: str, data: Path | None) -> CampaignService:
    return CampaignService(data_folder(data), name)


def _tell(chapter: Chapter) -> None:
    say(
        f"{chapter.seq}. {chapter.title}" + ("" if chapter.standing == "stands" else f" ({chapter.standing})")
    )
    for roll in chapter.rolls:
        faces = f" ({' '.join(map(str, roll.faces))})" if roll.faces else ""
        say(f"  {roll.purpose}: {'the app ' * roll.by_app}rolled {roll.result}{faces}")
    for line in chapter.lines:
        say(f"  {line.text}")
    for advice in chapter.advice:
        say(f"  Advice: {advice}")


def _done(chapter: Chapter, as_json: bool) -> None:
    if as_json:
        print_json(chapter)
    else:
        _tell(chapter)


def _point_out(notices: list[Notice]) -> None:
    for notice in notices:
        say(f"{'Disturbed' if notice.disturbed else 'Note'}, event {notice.seq}. {notice.text}")


@campaign.command()
def new(
    name: Name,
    rules: Annotated[str, Option(help="The edition that it is played with.")] = DEFAULT_RULES,
    budget: Annotated[int | None, Option(help="A new gang's credits. Default: the edition's.")] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Open a campaign."""
    opened = campaigns.new(data_folder(data), from_system(name), rules, budget).campaign.opened
    summary = {"id": opened.id, "name": opened.label, "rules": opened.rules, "budget": opened.budget}
    print_result(
        summary, f"Opened {opened.label}. Next: battlelog campaign join NAME PLAYER --roster FILE", as_json
    )


@campaign.command("list")
def listed(as_json: Json = False, data: Data = None) -> None:
    """List the campaigns."""
    found = campaigns.campaigns(data_folder(data))
    print_result(found, "\n".join(each.name for each in found) or "No campaign is stored.", as_json)


@campaign.command()
def join(
    name: Name,
    player: Player,
    roster: Annotated[Path | None, Option(help="The gang's roster, new or experienced.")] = None,
    house: Annotated[
        str | None, Option(help="With no roster: found a gang of this type, to hire into.")
    ] = None,
    gang_name: Annotated[str | None, Option(help="The name of a gang that is founded.")] = None,
    credits: Annotated[
        int | None, Option(help="Default: the roster's, or what is left of the budget.")
    ] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Enter a gang."""
    service, player = _service(name, data), from_system(player)
    if roster and not (house or gang_name):
        stated = read_roster(read_bytes(roster), str(roster))
        try:
            service.join(player, stated, credits)
        except BadInput as error:
            raise error.at(str(roster)) from None
    elif house and not roster:
        service.found(player, house, gang_name and from_system(gang_name), credits)
    else:
        raise BadInput("give either --roster FILE, or --house and perhaps --gang-name.")
    _print_gang(service, player, as_json)
    for advice in () if as_json else service.campaign.story[-1].advice:
        say(f"On joining: {advice}")


@campaign.command()
def gang(
    name: Name,
    player: Player,
    entries: Annotated[bool, Option("--entries", help="List the entries behind every figure.")] = False,
    output: Annotated[Path | None, Option("--output", "-o", help="Write the gang to this CSV file.")] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """A gang as it stands."""
    service = _service(name, data)
    if output:
        save(output, service.spreadsheet(player))
    if not entries:
        _print_gang(service, player, as_json)
    elif as_json:
        print_json(service.campaign.gang(player).lines)
    else:
        lines = service.campaign.gang(player).lines
        print_table(["Event", "From", "Entry"], [[line.seq, line.source, line.text] for line in lines])


def _print_gang(service: CampaignService, player: str, as_json: bool) -> None:
    sheet = service.gang(player)
    if as_json:
        print_json(sheet)
        return
    say(f"{sheet.name} ({sheet.house or 'no known type'}), played by {sheet.player}")
    say(f"Rating {sheet.rating:,}, {sheet.credits:,} credits, Reputation {sheet.reputation}")
    labels = list(dict.fromkeys(label for each in sheet.fighters for label in each.profile))
    rows = [
        [each.name, each.type, each.status, each.xp, each.value, *map(each.profile.get, labels)]
        + [", ".join(names) for names in (each.injuries, each.skills, each.kit)]
        for each in sheet.fighters
    ]
    print_table(["Fighter", "Type", "Status", "XP", "Value", *labels, "Injuries", "Skills", "Kit"], rows)
    for title, names in (("Territories", sheet.territories), ("Stash", sheet.stash)):
        say(f"{title}: {', '.join(names) or 'nothing'}")
    for line in [*(f"To do: {task}" for task in sheet.to_do), *(f"Advice: {each}" for each in sheet.advice)]:
        say(line)
    _point_out(sheet.notices)


@campaign.command()
def show(name: Name, as_json: Json = False, data: Data = None) -> None:
    """The table, the territories, and what the arbitrator should look at."""
    service = _service(name, data)
    now, table, territories = service.campaign, service.table(), service.territories()
    if as_json:
        about = {
            "name": now.label,
            "rules": now.opened.rules,
            "cycle": now.cycle,
            "phase": now.phase,
            "ended": now.ended,
        }
        games = list(now.battles.values())
        print_json(
            about | {"gangs": table, "territories": territories, "games": games, "notices": now.notices}
        )
        return
    rows = [
        {
            "Player": row.player,
            "Gang": row.gang,
            "Territories": row.territories,
            "Battles": row.battles,
            "Wins": row.wins,
            "Taken out": row.takedowns,
            "Rating": row.rating,
            "Wealth": row.wealth,
            "Reputation": row.reputation,
            "To do": row.to_do,
            "Triumphs" if now.ended else "Leads for": ", ".join(row.triumphs),
        }
        for row in table
    ]
    say(f"{now.label}: " + ("ended" if now.ended else f"cycle {now.cycle}, {now.phase}"))
    print_rows(rows)
    if held := [[each.name, each.holder, each.income, each.boon] for each in territories if not each.home]:
        print_table(["Territory", "Held by", "Income", "Other boons"], held)
    _point_out(now.notices)


@campaign.command()
def story(name: Name, as_json: Json = False, data: Data = None) -> None:
    """Every event, with its dice and its entries."""
    chapters = _service(name, data).campaign.story
    if as_json:
        print_json(chapters)
        return
    for chapter in chapters:
        _tell(chapter)


@campaign.command()
def do(
    name: Name,
    player: Annotated[str, Argument(help=f'A player, or "{_NO_GANG}" for a step that concerns no one gang.')],
    step: Annotated[str | None, Argument(help="A step or a task. Without it, they are listed.")] = None,
    answers: Annotated[list[str] | None, Argument(help="Answers, such as fighter=Ann or roll=52.")] = None,
    roll: Annotated[bool, Option("--roll", help="Let the app roll the dice that are not given.")] = False,
    skip: Annotated[str | None, Option(metavar="REASON", help="Close a task with nothing done.")] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Take a step between games: roll an injury, spend XP, hire, buy, sell or adjust."""
    service, whose = _service(name, data), None if player == _NO_GANG else player
    if step is None:
        offers = service.offers(whose)
        if as_json:
            print_json(offers)
        else:
            print_table(
                ["Step", "What", "Due after"], [[each.step, each.title, each.game] for each in offers]
            )
    elif skip is not None:
        _done(service.skip(player, step, from_system(skip)), as_json)
    else:
        if bare := [answer for answer in answers or () if "=" not in answer]:
            raise BadInput(f'write each answer as KEY=VALUE, and not "{bare[0]}".')
        given = dict(from_system(answer).split("=", 1) for answer in answers or ())
        _done(service.take(whose, step, given, roller=campaigns.roll_die if roll else None), as_json)


@campaign.command()
def result(
    name: Name,
    players: Annotated[list[str], Argument(help="Those who played.")],
    winner: Annotated[str | None, Option(help="Who won.")] = None,
    draw: Annotated[bool, Option("--draw", help="Nobody won.")] = False,
    scenario: Annotated[str | None, Option(help="The scenario played.")] = None,
    stake: Annotated[str | None, Option(help="The territory at stake.")] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Enter a game that has no log."""
    if bool(winner) == draw:
        raise BadInput("give either --winner PLAYER or --draw.")
    _done(_service(name, data).report_result(players, winner, scenario, stake), as_json)


@campaign.command()
def add(name: Name, game: StoredGame, as_json: Json = False, data: Data = None) -> None:
    """Add a stored game that does not name the campaign."""
    _done(_service(name, data).add_game(game), as_json)


@campaign.command("next")
def end_cycle(name: Name, as_json: Json = False, data: Data = None) -> None:
    """End this cycle. The last one ends the campaign."""
    _done(_service(name, data).end_cycle(), as_json)


@campaign.command()
def undo(name: Name, event: Event, reason: Reason, as_json: Json = False, data: Data = None) -> None:
    """Take back a step, a joining or a cycle's end."""
    _done(_service(name, data).undo(event, from_system(reason)), as_json)


@campaign.command()
def accept(name: Name, event: Event, reason: Reason, as_json: Json = False, data: Data = None) -> None:
    """Let an event stand that was pointed out."""
    _done(_service(name, data).let_stand(event, from_system(reason)), as_json)


@campaign.command()
def token(
    name: Name,
    player: Player,
    revoke: Annotated[bool, Option("--revoke", help="End this player's tokens instead.")] = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """A token with which a player acts for their own gang."""
    service = _service(name, data)
    if revoke:
        count = service.revoke(player)
        print_result({"revoked": count}, f"Tokens revoked: {count}.", as_json)
    else:
        issued = service.token(player)
        print_result({"token": issued}, issued, as_json)


@campaign.command()
def export(name: Name, output: Output = None, data: Data = None) -> None:
    """The campaign and its games as a zip, which `battlelog import` reads."""
    write(_service(name, data).archive(), output)
