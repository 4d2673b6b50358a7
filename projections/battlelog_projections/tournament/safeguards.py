"""Checks made before a person's change is stored: that it rests on what they saw, and that they mean it."""

from collections.abc import Sequence

from msgspec.structs import astuple

from battlelog_projections.tournament import pairing, result_commands, round_commands
from battlelog_projections.tournament.state import Pairing, Tournament, winner_is_outscored
from battlelog_schemas import tournament as ev
from battlelog_schemas.errors import Conflict


def still(tournament: Tournament, seen: Pairing) -> Pairing:
    """A table as it is now, provided that it has the players and the result that someone saw."""
    table = tournament.rounds.get(seen.round, {}).get(seen.number)
    if table is None or table.seats != seen.seats:
        raise Conflict("its pairing has just changed.", seen.title)
    if table.result != seen.result:
        raise Conflict(f"its result has just changed, to: {table.describe(table.result)}.", seen.title)
    return table


def check_unchanged(seen: Tournament, now: Tournament, events: Sequence[ev.TournamentEvent]) -> None:
    """Refuses the organiser's events if anything that they overwrite has changed since it was `seen`."""
    for event in events:
        if isinstance(event, ev.TablePaired | ev.TournamentFinished) and seen.status != now.status:
            raise Conflict(f"the event has just moved on, to: {now.status}.", now.label)
        if isinstance(event, ev.PackChanged) and seen.pack != now.pack:
            raise Conflict("the pack has just been changed.", now.label)
        if isinstance(event, ev.PlayerRegistered) and (player := seen.players.get(event.player)):
            current = now.players.get(event.player)
            if current is None or astuple(current) != astuple(player):
                raise Conflict(f'the details of "{player.name}" have just been changed.', now.label)
        if isinstance(event, ev.TableEvent) and (table := seen.rounds.get(event.round, {}).get(event.table)):
            current_table = still(now, table)
            if current_table.claims != table.claims:
                claims = current_table.describe_claims() or "The report was taken back."
                raise Conflict(f"a player has just reported. {claims}", table.title)


def questions(tournament: Tournament, events: Sequence[ev.TournamentEvent]) -> list[str]:
    """Gives the reasons to ask before storing these events, because they look like a slip."""
    return list(dict.fromkeys(filter(None, (_question(tournament, event) for event in events))))


def correction_warnings(tournament: Tournament, events: Sequence[ev.TournamentEvent]) -> list[str]:
    """What is doubtful about a correction, and whom it would leave wrongly seated in the cut."""
    corrected = result_commands.after(tournament, events)
    return questions(tournament, events) + round_commands.wrongly_seated(corrected)


def _question(tournament: Tournament, event: ev.TournamentEvent) -> str | None:
    match event:
        case ev.TablePaired() if tournament.finished:
            return "The event is finished. This reopens it, and takes down its podium."
        case ev.TournamentFinished() if tournament.in_cut and len(left := pairing.still_in(tournament)) > 1:
            names = ", ".join(player.name for player in left)
            return f"The cut has no winner yet: {names} are still in. The earlier rounds would rank them."
        case ev.ResultRecorded() | ev.ResultReported():
            table, result = tournament.table(event.round, event.table), event.result
            if result.ending == "finished" and winner_is_outscored(result):
                return f"The winner has the lower score: {table.describe(result)}."
    return None
