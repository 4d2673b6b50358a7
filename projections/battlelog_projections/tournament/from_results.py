"""Reads a results file as tournaments, without storing anything."""

import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from hashlib import sha256
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.dates import DateOrder
from battlelog_events.formats.results import munda_manager
from battlelog_events.formats.results.cells import clean_name
from battlelog_events.formats.results.reader import read_results
from battlelog_events.formats.results.rows import Entrant, ResultRow
from battlelog_events.formats.results.stages import number_stages
from battlelog_events.formats.text import fold
from battlelog_projections.games import json_text
from battlelog_projections.rulesets import DEFAULT_RULES, canonical_name
from battlelog_projections.tournament import names
from battlelog_projections.tournament.fold import fold_tournament
from battlelog_projections.tournament.state import Tournament, winner_is_outscored
from battlelog_schemas import tournament as ev
from battlelog_schemas.envelope import encode
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Origin
from battlelog_schemas.log_formats import new_records
from battlelog_schemas.tournament_pack import Pack


class ParsedEvent(Struct, frozen=True):
    """One event of a file. A file that holds the `latest_only` has dropped the event's earliest games."""

    opened: ev.TournamentOpened
    games: list[ResultRow]
    latest_only: bool = False

    def events(self) -> list[ev.TournamentEvent]:
        """The events that follow the opening."""
        return events_for(Tournament(self.opened.id, self.opened, self.opened.pack), self.games)

    def tournament(self) -> Tournament:
        return fold_tournament(new_records([self.opened, *self.events()]))


class ParsedResults(Struct, frozen=True):
    source: str
    events: list[ParsedEvent]
    notices: list[str]


def results_from_bytes(
    data: bytes, source: str, rules: str | None = None, dates: DateOrder | None = None
) -> ParsedResults:
    """A tournament for each event and ruleset in the file. `rules` is for rows that name none."""
    if exported := is_campaign_export(data):
        games, notices = munda_manager.read_export(data, source)
        rules = rules or DEFAULT_RULES
    else:
        games, notices = read_results(data, source, dates)
    games, respelt = _one_spelling(games)
    groups: dict[Hashable, list[ResultRow]] = {}
    for game in games:
        game = replace(game, rules=rules_name(game.rules or rules))
        groups.setdefault((fold(game.event or ""), game.rules, game.simulated), []).append(game)
    events = []
    for group in groups.values():
        _refuse_namesakes(group, source)
        kept = _counted_once(number_stages(group), source, notices)
        notices += _warnings(kept)
        events.append(ParsedEvent(_opening(kept, source), kept, exported))
    return ParsedResults(source, events, [*names.shortened(notices, "rows need a look"), *respelt])


def is_campaign_export(data: bytes) -> bool:
    return munda_manager.is_export(json_text(data))


def rules_name(written: str | None) -> str | None:
    """`Rogue Trader` as `rogue-trader`. Results may be of a game that battlelog has no rules for."""
    typed = fold(unicodedata.normalize("NFKC", written or "")).rstrip(".")
    return canonical_name("-".join(typed.replace("_", " ").split())) or None


def _opening(games: list[ResultRow], source: str) -> ev.TournamentOpened:
    first = games[0]
    digest = sha256(encode([replace(game, place="") for game in games])).hexdigest()[:32]
    label = first.event or clean_name(PurePath(source).stem[: ev.NAME_CHARACTERS]) or "Results"
    date = min((game.date for game in games if game.date), default=None)
    origin: Origin = "simulated" if first.simulated else "real"
    return ev.TournamentOpened(digest, label, Pack(rules=first.rules), date, origin, unnamed=not first.event)


def _one_spelling(games: list[ResultRow]) -> tuple[list[ResultRow], list[str]]:
    """Gives names that differ only in letter case or apostrophes their commonest spelling."""
    entrants = [entrant for game in games for entrant in game.entrants]
    players = _commonest([entrant.name for entrant in entrants])
    gangs = _commonest([entrant.gang for entrant in entrants if entrant.gang])
    notices = [
        f'"{written}" was read as "{kept}": they differ only in letter case or punctuation.'
        for written, kept in (players | gangs).items()
        if written != kept
    ]
    return [respelt(game, players, gangs) for game in games], names.shortened(notices, "names were respelt")


def _commonest(written: list[str]) -> dict[str, str]:
    kept: dict[str, str] = {}
    return {name: kept.setdefault(fold(name), name) for name, _ in Counter(written).most_common()}


def respelt(game: ResultRow, players: dict[str, str], gangs: dict[str, str]) -> ResultRow:
    """Renames a row's players and gangs. The old names may be given as written, or folded."""

    def new(name: str, spellings: dict[str, str]) -> str:
        return spellings.get(name) or spellings.get(fold(name), name)

    entrants = (
        replace(entrant, name=new(entrant.name, players), gang=entrant.gang and new(entrant.gang, gangs))
        for entrant in game.entrants
    )
    return replace(game, entrants=tuple(entrants))


def player_set(game: ResultRow) -> frozenset[str]:
    return frozenset(fold(entrant.name) for entrant in game.entrants)


def result_key(game: ResultRow, result: ev.Result | None) -> Hashable:
    """A result in a form that is the same whichever player the row starts with."""
    if result is None:
        return None
    seated = [fold(entrant.name) for entrant in game.entrants]
    scores = frozenset(zip(seated, result.scores, strict=False))
    return result.ending, frozenset(seated[seat] for seat in result.winners), scores


def _refuse_namesakes(games: list[ResultRow], source: str) -> None:
    """Refuses a name that has two clubs and two gangs in one event, since it is probably two people."""
    seen: dict[str, tuple[str, str, str]] = {}
    for game in games:
        for entrant in game.entrants:
            if entrant.club and entrant.gang:
                club, gang, place = seen.setdefault(entrant.name, (entrant.club, entrant.gang, game.place))
                if fold(club) != fold(entrant.club) and fold(gang) != fold(entrant.gang):
                    raise BadInput(
                        f'"{entrant.name}" plays {entrant.gang} for {entrant.club} here, '
                        f"but {gang} for {club} at {place}. "
                        "Give two people different names, or one person one club.",
                        source,
                        game.place,
                    )


def _counted_once(games: list[ResultRow], source: str, notices: list[str]) -> list[ResultRow]:
    """Drops rows that repeat a game of the same round, since some clubs list each from both sides."""
    seen: dict[Hashable, ResultRow] = {}
    for at, game in enumerate(games):
        key = at if game.round == ev.NO_ROUND else (game.round, game.date, player_set(game))
        first = seen.setdefault(key, game)
        if result_key(first, first.result) != result_key(game, game.result):
            cause = f"this game is also at {first.place}, with another result"
            advice = "If they are two games, give each its event or date."
            raise BadInput(f"{cause}. {advice}", source, game.place)
        seen[key] = first if first is game else _merged(first, game)
    if repeats := len(games) - len(seen):
        notices.append(f"Rows that repeat a game of the same round were counted once: {repeats}.")
    notices += _check_mirrored(games, source)
    return list(seen.values())


def _merged(first: ResultRow, second: ResultRow) -> ResultRow:
    """Joins two rows of one game, each of which may give only its own player's gang and casualties."""
    names = [entrant.name for entrant in second.entrants]
    seats = [names.index(entrant.name) for entrant in first.entrants]
    entrants = tuple(
        Entrant(one.name, one.gang or other.gang, one.club or other.club, one.rating or other.rating)
        for one, other in zip(first.entrants, (second.entrants[seat] for seat in seats), strict=True)
    )
    result = first.result
    if result and second.result and (theirs := second.result.casualties):
        ours = result.casualties or (0,) * len(seats)
        result = replace(result, casualties=tuple(ours[at] or theirs[seat] for at, seat in enumerate(seats)))
    return replace(first, entrants=entrants, result=result, scenario=first.scenario or second.scenario)


def _check_mirrored(games: list[ResultRow], source: str) -> list[str]:
    """Finds rows without a round that give one result from both sides. Too many are refused."""
    games = [game for game in games if game.round == ev.NO_ROUND and len(game.entrants) == 2]
    keys = [(g.date, result_key(g, g.result), g.entrants[0].name, g.entrants[1].name) for g in games]
    listed = Counter(keys)
    mirrors = {(date, result, a, b): listed[date, result, b, a] for date, result, a, b in listed}
    twice = sum(min(count, mirrors[key]) for key, count in listed.items())
    if not twice:
        return []
    place = next(game.place for game, key in zip(games, keys, strict=True) if mirrors[key])
    if (once := len(games) - twice) < twice and once <= max(2, twice // 4):
        cause = f"{'nearly ' if once else ''}every game seems to be listed twice, once for each player."
        raise BadInput(f'{cause} Keep one row for each game, or add a "round" column.', source, place)
    return [f"{twice} rows give one result from both sides, as at {place}. Each was counted as a game."]


def _warnings(games: list[ResultRow]) -> list[str]:
    notices = []
    seated: dict[Hashable, ResultRow] = {}
    for game in games:
        place, result = game.place[:1].upper() + game.place[1:], game.result
        for entrant in game.entrants if game.round != ev.NO_ROUND else ():
            if (first := seated.setdefault((game.round, game.date, entrant.name), game)) is not game:
                clash = f'"{entrant.name}" already plays in round {game.round}, at {first.place}'
                notices.append(f"{place}: {clash}.")
        if result is None and len(game.entrants) > 1:
            notices.append(f"{place} has no result, so it counts for nothing yet.")
        elif result and result.ending == "forfeit":
            winners = " and ".join(game.entrants[seat].name for seat in result.winners)
            notices.append(f"{place} was read as a win by forfeit for {winners}.")
        elif result and winner_is_outscored(result):
            notices.append(f"{place}: the winner has the lower score. The result stands as written.")
    return notices


def events_for(tournament: Tournament, games: Sequence[ResultRow]) -> list[ev.TournamentEvent]:
    """The events that add these games to a tournament."""
    numbers = {fold(player.name): player.number for player in tournament.players.values()}
    next_number = max(numbers.values(), default=0) + 1
    last_table = Counter({round_number: max(tables) for round_number, tables in tournament.rounds.items()})
    events: list[ev.TournamentEvent] = []
    for game in games:
        for entrant in game.entrants:
            if fold(entrant.name) not in numbers:
                details = entrant.name, entrant.gang, entrant.club, entrant.rating
                events.append(ev.PlayerRegistered(next_number, *details))
                numbers[fold(entrant.name)], next_number = next_number, next_number + 1
        last_table[game.round] += 1
        seats = tuple(numbers[fold(entrant.name)] for entrant in game.entrants)
        gangs = tuple(entrant.gang for entrant in game.entrants)
        ratings = tuple(entrant.rating for entrant in game.entrants)
        where = game.round, last_table[game.round]
        events.append(
            ev.TablePaired(*where, seats, game.cut, game.scenario, game.date, gangs, ratings, game.stage)
        )
        if game.result:
            events.append(ev.ResultRecorded(*where, game.result))
    if games and all(game.result or len(game.entrants) == 1 for game in games):
        events.append(ev.TournamentFinished())
    return events
