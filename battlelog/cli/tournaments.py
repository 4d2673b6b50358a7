"""Commands that run a tournament: registration, pairing, results and publishing."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from msgspec.structs import asdict
from typer import Argument, Option, Typer, confirm

from battlelog.app import tournaments
from battlelog.app.data_folder import data_folder
from battlelog.app.standings import open_events
from battlelog.app.tournament_service import FORMATS, TournamentService, table_in
from battlelog.cli.common import Data, Json, Output, print_json, print_result, print_table, say, warn, write
from battlelog.cli.standings import Events, PackFile, titled
from battlelog_events.formats.results.cells import number, whole_number
from battlelog_projections.tournament import player_commands, result_commands, round_commands, safeguards
from battlelog_projections.tournament.export import effect_grid, players_grid, tables_grid
from battlelog_projections.tournament.result_commands import ResultInput
from battlelog_projections.tournament.state import Pairing, Tournament
from battlelog_schemas.errors import BadInput, BrokenChain
from battlelog_schemas.tournament import Ending

tournament = Typer(no_args_is_help=True, help="Run a tournament: register, pair, enter results, publish.")

Event = Annotated[str, Argument(help="The tournament's name or id.")]
Player = Annotated[str, Argument(help="A player's name.")]
TableNumber = Annotated[int, Argument(help="The table's number.")]
Round = Annotated[int | None, Option("--round", help="Default: the latest round.")]
Gang = Annotated[str | None, Option(help="The kind of gang. Default: the roster's.")]
Club = Annotated[str | None, Option(help="Clubmates are kept apart in round 1.")]
Rating = Annotated[int | None, Option(min=0, help="The gang's rating. Default: the roster's.")]
RosterFile = Annotated[Path | None, Option(help="A roster file.")]
Winners = Annotated[list[str] | None, Option("--winner", help="Give it twice for a shared win.")]
Draw = Annotated[bool, Option("--draw")]
Unfinished = Annotated[bool, Option("--unfinished", help="It was stopped with no result.")]
Void = Annotated[bool, Option("--void", help="It counts for nothing.")]
Forfeit = Annotated[bool, Option("--forfeit", help="The --winner's opponent gave the game up.")]
DoubleLoss = Annotated[bool, Option("--double-loss", help="Everyone at the table loses.")]
Yes = Annotated[bool, Option("--yes", help="Store it without asking.")]
Score = Annotated[str, Option(help="As 5-2: the winner's first, else in the order of the pairing.")]
Casualties = Annotated[str, Option(help="Those inflicted, in the same order as the score.")]
First = Annotated[str | None, Option(help="Who had the first priority.")]


@tournament.command()
def new(
    name: str,
    pack: PackFile = None,
    date: Annotated[str | None, Option(help="As year-month-day.")] = None,
    rules: Annotated[str | None, Option(help="Default: the pack's, else necromunda.")] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Open a tournament. Without a pack it scores 3/1/0."""
    service = tournaments.new_tournament(name, pack=pack, date=date, rules=rules, data=data)
    print_result({"id": service.id}, f'Opened "{service.state().label}" as {service.id}.', as_json)


@tournament.command("list")
def list_all(as_json: Json = False, data: Data = None) -> None:
    """List stored tournaments."""
    columns = ["id", "name", "date", "rules", "origin", "players", "status"]
    events, damage = tournaments.intact_and_damaged(data_folder(data))
    rows: list[list[object]] = [
        [now.id, now.label, now.opened.date, now.pack.rules, now.opened.origin, len(now.players), now.status]
        for now in events
    ]
    _print(columns, rows, as_json)
    if damage:
        raise BrokenChain(" ".join(damage))


@tournament.command()
def pack(event: Event, file: Annotated[Path | None, Argument()] = None, data: Data = None) -> None:
    """Print the pack, or replace it with a file's."""
    service = _service(event, data)
    if file:
        service.set_pack(file)
    say(service.pack().rstrip())


@tournament.command()
def register(
    event: Event,
    names: list[str],
    gang: Gang = None,
    club: Club = None,
    rating: Rating = None,
    roster: RosterFile = None,
    data: Data = None,
) -> None:
    """Register players, before the first round or late."""
    service = _service(event, data)
    _show_players(service.register(*names, gang=gang, club=club, rating=rating, roster=roster))


@tournament.command()
def amend(
    event: Event,
    player: Player,
    name: Annotated[str | None, Option(help="A new name. It ends the player's code.")] = None,
    gang: Gang = None,
    club: Club = None,
    rating: Rating = None,
    roster: RosterFile = None,
    data: Data = None,
) -> None:
    """Change a player's details."""
    service = _service(event, data)
    old_name = service.state_in_play().player(player).name
    now = service.amend(player, name=name, gang=gang, club=club, rating=rating, roster=roster)
    _show_players(now)
    if all(each.name != old_name for each in now.players.values()):
        warn(f"Any personal code made for {old_name} has ended. Give them a new one with `tournament code`.")


@tournament.command()
def players(event: Event, as_json: Json = False, data: Data = None) -> None:
    """List who is registered."""
    _print(*players_grid(_service(event, data).state()), as_json)


@tournament.command()
def merge(event: Event, player: Player, into: Player, data: Data = None) -> None:
    """Make two spellings one player."""
    _show_players(_service(event, data).merge(player, into))
    warn(f"Any personal code made for {player} has ended.")


@tournament.command()
def rename_gang(event: Event, gang: str, to: str, data: Data = None) -> None:
    """Respell a gang throughout the event."""
    _show_players(_service(event, data).rename_gang(gang, to))


@tournament.command()
def drop(event: Event, player: Player, data: Data = None) -> None:
    """Leave a player out of later rounds. Their results stand."""
    _show_players(_service(event, data).drop(player))


@tournament.command()
def readmit(event: Event, player: Player, data: Data = None) -> None:
    """Bring back a player who dropped."""
    _show_players(_service(event, data).readmit(player))


@tournament.command()
def bonus(
    event: Event,
    player: Player,
    name: Annotated[str, Argument(help="One of the pack's bonuses.")],
    take_back: Annotated[bool, Option("--take-back")] = False,
    data: Data = None,
) -> None:
    """Award a bonus or a penalty."""
    _service(event, data).award(player, name, -1 if take_back else 1)
    say(f'"{name}" was {"taken back from" if take_back else "awarded to"} {player}.')


@tournament.command()
def pair(
    event: Event,
    early: Annotated[bool, Option("--early", help="Do not wait for missing results.")] = False,
    yes: Yes = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Pair the next round."""
    _show_round(_asking(event, data, yes, lambda it: it.pair(early=early)), as_json)


@tournament.command()
def cut(
    event: Event,
    size: Annotated[int | None, Argument(help="Default: the pack's top_cut.")] = None,
    yes: Yes = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Start single elimination among the best. `pair` then pairs its later rounds."""
    _show_round(_asking(event, data, yes, lambda it: it.cut(size)), as_json)


@tournament.command()
def tables(event: Event, round_number: Round = None, as_json: Json = False, data: Data = None) -> None:
    """Show a round's pairings and results."""
    _show_round(_service(event, data).state_in_play(), as_json, round_number)


@tournament.command()
def swap(event: Event, player: Player, other: Player, as_json: Json = False, data: Data = None) -> None:
    """Two players change places in the latest round."""
    _show_round(_service(event, data).swap(player, other), as_json)


@tournament.command()
def move(
    event: Event,
    player: Player,
    table: Annotated[int | None, Argument(help="Without one, the player gets a bye.")] = None,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Seat a player opposite a bye, as a third gang, or alone."""
    _show_round(_service(event, data).move(player, table), as_json)


@tournament.command()
def unpair(event: Event, data: Data = None) -> None:
    """Take back the latest round, if it has no results."""
    say(titled(_service(event, data).unpair()))


@tournament.command()
def result(
    event: Event,
    table: TableNumber,
    winners: Winners = None,
    draw: Draw = False,
    unfinished: Unfinished = False,
    void: Void = False,
    forfeit: Forfeit = False,
    double_loss: DoubleLoss = False,
    score: Score = "",
    casualties: Casualties = "",
    first: First = None,
    round_number: Round = None,
    yes: Yes = False,
    data: Data = None,
) -> None:
    """Enter a table's result, or a bye's score."""
    entered = _result_input(winners, draw, unfinished, void, forfeit, double_loss, score, casualties, first)
    now = _asking(event, data, yes, lambda it: it.record(table, round=round_number, **asdict(entered)))
    at = table_in(now, round_number, table)
    say(f"{at.title}: {at.describe(at.result)}.")
    _warn_of_damage(now)


@tournament.command()
def correct(
    event: Event,
    table: TableNumber,
    reason: Annotated[str, Option(help="Kept in the log, and published.")],
    winners: Winners = None,
    draw: Draw = False,
    unfinished: Unfinished = False,
    void: Void = False,
    forfeit: Forfeit = False,
    double_loss: DoubleLoss = False,
    score: Score = "",
    casualties: Casualties = "",
    first: First = None,
    round_number: Round = None,
    yes: Yes = False,
    data: Data = None,
) -> None:
    """Show what correcting a result would change, and then correct it. Pairings already made stay."""
    entered = _result_input(winners, draw, unfinished, void, forfeit, double_loss, score, casualties, first)
    service = _service(event, data)
    now = service.state()
    at = table_in(now, round_number, table)
    events = result_commands.correct(at, entered.at(at), reason)
    if changes := result_commands.effect(now, events):
        print_table(*effect_grid(changes, now.pack))
    else:
        say("The standings would not change.")
    for warning in safeguards.correction_warnings(now, events):
        warn(warning)
    if yes or (sys.stdin.isatty() and confirm("Correct it?")):
        service.correct(table, reason=reason, round=round_number, **asdict(entered))
        say("Corrected.")
    else:
        say("Nothing was stored. Add --yes to correct it.")


@tournament.command()
def link(
    event: Event,
    table: Annotated[int | None, Argument(help="Without one, games that name the event are found.")] = None,
    game: Annotated[str | None, Argument(help="A stored game. Without one, the table is unlinked.")] = None,
    round_number: Round = None,
    data: Data = None,
) -> None:
    """Tie a table to its logged game, so that the game's result and rulings reach the standings."""
    now = _service(event, data).link(table, game, round=round_number)
    say(f"Tables with a logged game: {sum(bool(table.link) for table in now.tables())}.")


@tournament.command()
def rename(event: Event, name: Annotated[str, Argument(help="Its new name.")], data: Data = None) -> None:
    """Give the event another name."""
    say(f'It is called "{tournaments.rename_event(event, name, data=data).label}".')


@tournament.command()
def finish(event: Event, yes: Yes = False, data: Data = None) -> None:
    """Close the event."""
    say(titled(_asking(event, data, yes, TournamentService.finish)))


@tournament.command()
def code(
    event: Event,
    player: Player,
    address: Annotated[str | None, Option(help="The address that `serve --share` prints.")] = None,
    revoke: Annotated[bool, Option("--revoke", help="End their code, and give no new one.")] = False,
    data: Data = None,
) -> None:
    """Print a new personal QR code, which ends the player's old one. Show it only to them."""
    import segno

    service = _service(event, data)
    if revoke:
        say(f"Codes revoked: {service.revoke(player)}.")
        return
    if not address or not re.fullmatch(r"https?://[^\s/]+/?", address):
        raise BadInput("give the --address that `battlelog serve --share` prints, starting with http://")
    own_link = service.code(player, address)
    segno.make_qr(own_link).terminal(compact=True)
    say(own_link)


@tournament.command()
def slips(event: Event, round_number: Round = None, output: Output = None, data: Data = None) -> None:
    """Write an HTML page with a slip for each table, to print."""
    write(_service(event, data).slips(round_number).encode(), output)


@tournament.command()
def export(
    event: Event,
    output: Output = None,
    form: Annotated[
        str | None,
        Option("--format", help=f"{', '.join(FORMATS)}. Default: as the output's name, else csv."),
    ] = None,
    data: Data = None,
) -> None:
    """Write the results for a spreadsheet, the whole log, or a page to publish."""
    form = form or (output and output.suffix[1:]) or "csv"
    write(_service(event, data).export(form.lower()), output)


@tournament.command()
def stats(events: Events, pack: PackFile = None, as_json: Json = False, data: Data = None) -> None:
    """The statistics of one event, or of a season."""
    opened = open_events(events, data_folder(data), pack)
    sections = opened.statistics(data_folder(data))
    for notice in opened.notices:
        warn(notice)
    if as_json:
        print_json(sections)
        return
    for section in sections.values():
        say(f"\n{section.title.upper()}\n{section.answer}")
        if section.rows:
            print_table(section.columns, section.rows)


def _service(event: str, data: Path | None) -> TournamentService:
    return tournaments.tournament(event, data=data)


def _asking(
    event: str, data: Path | None, yes: bool, step: Callable[[TournamentService], Tournament]
) -> Tournament:
    """Takes a step. If it looks like a slip, it needs --yes, or a yes at the terminal.

    The step is stopped, and taken again after the answer, so that the store is not locked meanwhile."""
    service, doubts = _service(event, data), list[str]()

    def stop(questions: list[str]) -> None:
        doubts.extend(questions)
        raise BadInput(f"{' '.join(questions)} Nothing was stored. Add --yes if you mean it.")

    service.ask = None if yes else stop
    try:
        return step(service)
    except BadInput:
        if not (doubts and sys.stdin.isatty() and confirm(f"{' '.join(doubts)} Go ahead?")):
            raise
    return _asking(event, data, True, step)


def _result_input(
    winners: list[str] | None,
    draw: bool,
    unfinished: bool,
    void: bool,
    forfeit: bool,
    double_loss: bool,
    score: str,
    casualties: str,
    first: str | None,
) -> ResultInput:
    """Reads the options that `result` and `correct` share."""
    if sum(map(bool, (winners or forfeit, draw, unfinished, void, double_loss))) > 1:
        raise BadInput("give only one of --winner, --draw, --unfinished, --void and --double-loss")
    flags: dict[Ending, bool] = {"unfinished": unfinished, "void": void}
    flags |= {"forfeit": forfeit, "double loss": double_loss}
    return ResultInput(
        [] if draw else winners or None,
        next((ending for ending in flags if flags[ending]), "finished"),
        [number(part, "score") or 0 for part in _parts(score)],
        [whole_number(part, "casualties") or 0 for part in _parts(casualties)],
        first,
    )


def _parts(figures: str) -> list[str]:
    return re.split(r"(?<=\d)\s*[-–:/]\s*", figures.strip()) if figures.strip() else []


def _print(columns: list[str], rows: list[list[object]], as_json: bool) -> None:
    if as_json:
        print_json([dict(zip(map(str.lower, columns), row, strict=True)) for row in rows])
    else:
        print_table([column.capitalize() for column in columns], rows)


def _warn_of_damage(now: Tournament) -> None:
    for notice in now.damage:
        warn(notice)


def _show_players(now: Tournament) -> None:
    _warn_of_damage(now)
    say(f"{titled(now)}. Playing: {len(now.active)}. Dropped: {len(now.players) - len(now.active)}.")
    for advice in player_commands.advice(now):
        warn(advice)


def _show_round(now: Tournament, as_json: bool, round_number: int | None = None) -> None:
    shown = round_commands.paired_tables(now, round_number)
    _warn_of_damage(now)
    if as_json:
        print_json([_summary(table) for table in shown])
    else:
        print_table(*tables_grid(shown), title=f"{shown[0].round_title} of {titled(now)}")
    for warning in round_commands.warnings(now) if shown[0].round == now.round else ():
        warn(warning)


def _summary(table: Pairing) -> dict[str, object]:
    players = [player.name for player in table.players]
    return {"round": table.round, "table": table.number, "players": players, "result": table.result}
