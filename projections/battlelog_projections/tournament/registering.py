"""Decisions about the field and the pack. Each returns the events to append, or refuses."""

import uuid

from battlelog_events.results.cells import clean_name, iso_date
from battlelog_events.text import fold
from battlelog_projections.tournament import names
from battlelog_projections.tournament.state import Player, Tournament
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.events import Origin
from battlelog_schemas.roster import Roster
from battlelog_schemas.tournament import (
    BonusAwarded,
    GangRenamed,
    PackChanged,
    PlayerDropped,
    PlayerRegistered,
    PlayerReturned,
    PlayersMerged,
    TournamentEvent,
    TournamentOpened,
)
from battlelog_schemas.tournament_pack import Pack


def opening(label: str, pack: Pack, date: str | None = None, origin: Origin = "real") -> TournamentOpened:
    if not clean_name(label):
        raise BadInput("a tournament needs a name")
    return TournamentOpened(uuid.uuid4().hex, clean_name(label), pack, date and iso_date(date), origin)


def change_pack(tournament: Tournament, pack: Pack) -> list[TournamentEvent]:
    return [PackChanged(pack)] if pack != tournament.pack else []


def register(
    tournament: Tournament,
    name: str,
    gang: str | None = None,
    club: str | None = None,
    rating: int | None = None,
    roster: Roster | None = None,
    *,
    replacing: Player | None = None,
) -> list[TournamentEvent]:
    """A roster supplies the gang and the rating where they are not given."""
    name = clean_name(name)
    if not name:
        raise BadInput("a player needs a name", tournament.label)
    for other in tournament.players.values():
        if other is not replacing and fold(other.name) == fold(name):
            raise BadInput(
                f'"{other.name}" is already registered. Add a surname or an initial.', tournament.label
            )
    if roster:
        gang = gang or roster.gang
        rating = _roster_rating(roster) if rating is None else rating
    number = replacing.number if replacing else max(tournament.players, default=0) + 1
    gang, club = clean_name(gang or "") or None, clean_name(club or "") or None
    return [PlayerRegistered(number, name, gang, club, rating, roster)]


def merge(tournament: Tournament, name: str, into: str) -> list[TournamentEvent]:
    return [PlayersMerged(tournament.player(name).number, tournament.player(into).number)]


def rename_gang(tournament: Tournament, gang: str, to: str) -> list[TournamentEvent]:
    known = {fold(name): name for name in names.gangs(tournament)}
    if fold(gang) not in known:
        raise BadInput(f'nobody plays "{gang}".{did_you_mean(gang, known.values())}', tournament.label)
    if not clean_name(to):
        raise BadInput("a gang needs a name", tournament.label)
    return [GangRenamed(known[fold(gang)], clean_name(to))]


def _roster_rating(roster: Roster) -> int | None:
    return roster.rating or sum(entry.cost or 0 for entry in roster.entries) or None


def advice(tournament: Tournament) -> list[str]:
    """What the organiser may want to look at: similar names, and gangs over the budget."""
    players, budget = list(tournament.players.values()), tournament.pack.budget
    return [
        *names.near_duplicates("Players", [player.name for player in players], names.who_met(tournament)),
        *names.near_duplicates("Gangs", names.gangs(tournament)),
        *names.near_duplicates("Clubs", [player.club for player in players if player.club]),
        *(
            f'The gang of "{player.name}" is rated {player.rating}, over the budget of {budget}.'
            for player in players
            if budget is not None and (player.rating or 0) > budget
        ),
    ]


def drop(tournament: Tournament, name: str) -> list[TournamentEvent]:
    """Their results stand, and so does a table at which they are already seated."""
    player = tournament.player(name)
    return [] if player.dropped else [PlayerDropped(player.number)]


def readmit(tournament: Tournament, name: str) -> list[TournamentEvent]:
    player = tournament.player(name)
    return [PlayerReturned(player.number)] if player.dropped else []


def award(tournament: Tournament, name: str, bonus: str, times: int = 1) -> list[TournamentEvent]:
    player, bonuses = tournament.player(name), tournament.pack.bonuses
    known = next((known for known in bonuses if fold(known) == fold(bonus)), None)
    if known is None:
        raise BadInput(f'the pack has no bonus "{bonus}".{did_you_mean(bonus, bonuses)}', tournament.label)
    held = sum(
        given.times for given in tournament.bonuses if (given.player, given.bonus) == (player.number, known)
    )
    if held + times < 0:
        raise BadInput(
            f'"{player.name}" has "{known}" {held} times, so it cannot be taken back', tournament.label
        )
    return [BonusAwarded(player.number, known, tournament.round, times)]
