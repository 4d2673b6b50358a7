"""Commands on a tournament's players and pack. Each returns the events to append, or refuses."""

from collections.abc import Sequence

from msgspec.structs import replace

from battlelog_events.formats.dates import iso_date
from battlelog_events.formats.results.cells import clean_name, is_nobody
from battlelog_events.formats.text import fold
from battlelog_projections.rosters import check_roster
from battlelog_projections.rulesets import RULESETS, ruleset_named
from battlelog_projections.tournament import names
from battlelog_projections.tournament.from_results import rules_name
from battlelog_projections.tournament.player_list import read_players
from battlelog_projections.tournament.state import Player, Tournament
from battlelog_schemas import tournament as ev
from battlelog_schemas.errors import BadInput, did_you_mean
from battlelog_schemas.events import Origin
from battlelog_schemas.roster import Roster
from battlelog_schemas.tournament_pack import Pack


def opening(
    stream_id: str, label: str, pack: Pack, date: str | None = None, origin: Origin = "real"
) -> ev.TournamentOpened:
    if not clean_name(label):
        raise BadInput("a tournament needs a name")
    return ev.TournamentOpened(stream_id, clean_name(label), _checked(pack), iso_date(date or ""), origin)


def change_pack(tournament: Tournament, pack: Pack) -> list[ev.TournamentEvent]:
    """Replaces the pack. One that names no rules keeps the event's."""
    pack = _checked(replace(pack, rules=pack.rules or tournament.pack.rules))
    return [ev.PackChanged(pack)] if pack != tournament.pack else []


def _checked(pack: Pack) -> Pack:
    """Normalises a pack's rules name, and checks its settings if battlelog knows those rules."""
    rules = rules_name(pack.rules)
    for name, value in pack.settings.items() if rules in RULESETS else ():
        known = ruleset_named(rules).vocabulary.settings
        if name not in known:
            raise BadInput(f'{rules} has no setting "{name}".{did_you_mean(name, known)}')
        known[name].refuse_wrong(name, value)
    return replace(pack, rules=rules)


def register(
    tournament: Tournament,
    newcomers: Sequence[str],
    gang: str | None = None,
    club: str | None = None,
    rating: int | None = None,
    roster: Roster | None = None,
) -> list[ev.TournamentEvent]:
    _check_edition(tournament, roster)
    taken = [player.name for player in tournament.players.values()]
    listed: set[str] = set()
    events: list[ev.TournamentEvent] = []
    for number, new in enumerate(read_players(newcomers), max(tournament.players, default=0) + 1):
        name = _free_name(new.name, taken)
        if fold(name) in listed:
            raise BadInput(
                f'"{name}" is listed twice, so nobody was registered. Add a surname or an initial.'
            )
        listed.add(fold(name))
        details = new.gang or gang, new.club or club, new.rating or rating
        events.append(_entry(Player(number, name), *details, roster))
    return events


def amend(
    tournament: Tournament,
    name: str,
    new_name: str | None = None,
    gang: str | None = None,
    club: str | None = None,
    rating: int | None = None,
    roster: Roster | None = None,
) -> list[ev.TournamentEvent]:
    """Changes a player's details. None leaves one as it is, and an empty gang or club clears it."""
    _check_edition(tournament, roster)
    player = tournament.player(name)
    others = [other.name for other in tournament.players.values() if other is not player]
    renamed = replace(player, name=_free_name(player.name if new_name is None else new_name, others))
    return [_entry(renamed, gang, club, rating, roster)]


def _known_rules(tournament: Tournament) -> str | None:
    return tournament.pack.rules if tournament.pack.rules in RULESETS else None


def _check_edition(tournament: Tournament, roster: Roster | None) -> None:
    if roster and (rules := _known_rules(tournament)):
        try:
            ruleset_named(rules).accept_roster(roster)
        except BadInput as error:
            remedy = "Register the player without it, or change the event's rules in its pack."
            raise BadInput(f"{error.cause} {remedy}", tournament.label) from error


def _free_name(written: str, taken: list[str]) -> str:
    name = clean_name(written)
    if is_nobody(name):
        raise BadInput(f'"{name}" cannot be a player\'s name' if name else "a player needs a name")
    for other in taken:
        if fold(other) == fold(name):
            raise BadInput(f'"{other}" is already registered. Add a surname or an initial.')
    return name


def _entry(
    player: Player, gang: str | None, club: str | None, rating: int | None, roster: Roster | None
) -> ev.PlayerRegistered:
    """A roster supplies the gang and the rating where they are not given."""
    if roster:
        gang = gang or roster.gang
        rating = rating or roster.rating or sum(entry.cost or 0 for entry in roster.entries) or None
    return ev.PlayerRegistered(
        player.number,
        player.name,
        player.gang if gang is None else clean_name(gang) or None,
        player.club if club is None else clean_name(club) or None,
        player.rating if rating is None else rating,
        roster or player.roster,
    )


def losing_their_name(tournament: Tournament, events: Sequence[ev.TournamentEvent]) -> list[Player]:
    """Those whom these events rename or merge away. A personal code goes with its name."""
    return [
        player
        for event in events
        if isinstance(event, ev.PlayersMerged | ev.PlayerRegistered)
        and (player := tournament.players.get(event.player))
        and (isinstance(event, ev.PlayersMerged) or event.name != player.name)
    ]


def merge(tournament: Tournament, name: str, into: str) -> list[ev.TournamentEvent]:
    return [ev.PlayersMerged(tournament.player(name).number, tournament.player(into).number)]


def rename_gang(tournament: Tournament, gang: str, to: str) -> list[ev.TournamentEvent]:
    known = {fold(name): name for name in names.gangs(tournament)}
    if fold(gang) not in known:
        raise BadInput(f'nobody plays "{gang}".{did_you_mean(gang, known.values())}', tournament.label)
    if not clean_name(to):
        raise BadInput("a gang needs a name", tournament.label)
    return [ev.GangRenamed(known[fold(gang)], clean_name(to))]


def advice(tournament: Tournament) -> list[str]:
    """What the organiser may want to look at: similar names, gangs over the budget, and rosters."""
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
        *filter(None, (roster_advice(tournament, player, most=3) for player in players)),
    ]


def roster_advice(tournament: Tournament, player: Player, most: int | None = None) -> str | None:
    """The advice on a player's roster in one notice. `most` cuts it short, to keep a full event readable."""
    if player.roster is None:
        return None
    try:
        remarks = check_roster(player.roster, None, rules=_known_rules(tournament)).advice
    except BadInput as error:
        return f'The roster of "{player.name}" was not checked: {error.cause}'
    shown, left = " ".join(remarks[:most]), len(remarks) - len(remarks[:most])
    more = f" And {left} more: choose the player on the Run an event page." if left else ""
    return f'Advice on the roster of "{player.name}": {shown}{more}' if remarks else None


def drop(tournament: Tournament, name: str) -> list[ev.TournamentEvent]:
    """Drops a player. Their results stand, and so does a table at which they are already seated."""
    player = tournament.player(name)
    return [] if player.dropped else [ev.PlayerDropped(player.number)]


def readmit(tournament: Tournament, name: str) -> list[ev.TournamentEvent]:
    player = tournament.player(name)
    return [ev.PlayerReturned(player.number)] if player.dropped else []


def award(tournament: Tournament, name: str, bonus: str, times: int = 1) -> list[ev.TournamentEvent]:
    player, bonuses = tournament.player(name), tournament.pack.bonuses
    known = next((known for known in bonuses if fold(known) == fold(bonus)), None)
    if known is None:
        raise BadInput(f'the pack has no bonus "{bonus}".{did_you_mean(bonus, bonuses)}', tournament.label)
    earlier = (given for given in tournament.bonuses if given.player == player.number)
    held = sum(given.times for given in earlier if given.bonus == known)
    if held + times < 0:
        cause = f'"{player.name}" has "{known}" {held} times, so it cannot be taken back'
        raise BadInput(cause, tournament.label)
    return [ev.BonusAwarded(player.number, known, tournament.round, times)]
