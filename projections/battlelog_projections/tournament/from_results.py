"""Reads a results file as tournaments, without storing anything."""

import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from hashlib import sha256
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.results.cells import DateOrder, clean_name
from battlelog_events.formats.results.reader import read_results
from battlelog_events.formats.results.rows import ResultRow
from battlelog_events.formats.text import fold
from battlelog_projections.tournament import names
from battlelog_projections.tournament.fold import fold_tournament, numbered
from battlelog_projections.tournament.state import Tournament
from battlelog_schemas import tournament as ev
from battlelog_schemas.envelope import encode
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Origin
from battlelog_schemas.tournament_pack import Pack


class ParsedEvent(Struct, frozen=True):
    opened: ev.TournamentOpened
    games: list[ResultRow]

    def events(self) -> list[ev.TournamentEvent]:
        """The events that follow the opening."""
        return events_for(Tournament(self.opened.id, self.opened, self.opened.pack), self.games)

    def tournament(self) -> Tournament:
        return fold_tournament(numbered([self.opened, *self.events()]))


class ParsedResults(Struct, frozen=True):
    source: str
    events: list[ParsedEvent]
    notices: list[str]


def results_from_bytes(
    data: bytes, source: str, rules: str | None = None, dates: DateOrder | None = None
) -> ParsedResults:
    """A tournament for each event and ruleset in the file. `rules` is for rows that name none."""
    games, notices = read_results(data, source, dates)
    games, respelt = _one_spelling(games)
    groups: dict[Hashable, list[ResultRow]] = {}
    for game in games:
        game = replace(game, rules=rules_name(game.rules or rules))
        groups.setdefault((fold(game.event or ""), game.rules, game.simulated), []).append(game)
    events = []
    for group in groups.values():
        kept = _counted_once(group, source, notices)
        notices += _warnings(kept)
        events.append(ParsedEvent(_opening(kept, source), kept))
    return ParsedResults(source, events, [*names.shortened(notices, "rows need a look"), *respelt])


def rules_name(written: str | None) -> str | None:
    """`Rogue Trader` as `rogue-trader`. Results may be of a game that battlelog has no rules for."""
    typed = fold(unicodedata.normalize("NFKC", written or "")).rstrip(".")
    return "-".join(typed.replace("_", " ").split()) or None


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
    if repeats := len(games) - len(seen):
        notices.append(f"Rows that repeat a game of the same round were counted once: {repeats}.")
    _refuse_mirrored(games, source)
    return list(seen.values())


def _refuse_mirrored(games: list[ResultRow], source: str) -> None:
    games = [game for game in games if game.round == ev.NO_ROUND and len(game.entrants) == 2]
    listed = Counter((g.date, result_key(g, g.result), *(e.name for e in g.entrants)) for g in games)
    if games and all(listed[date, result, b, a] == count for (date, result, a, b), count in listed.items()):
        cause = "every game seems to be listed twice, once for each player."
        advice = 'Keep one row for each game, or add a "round" column.'
        raise BadInput(f"{cause} {advice}", source, games[0].place)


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
        elif result and (scores := result.scores) and any(scores[at] < max(scores) for at in result.winners):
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
        events.append(ev.TablePaired(*where, seats, game.cut, game.scenario, game.date, gangs, ratings))
        if game.result:
            events.append(ev.ResultRecorded(*where, game.result))
    if games and all(game.result or len(game.entrants) == 1 for game in games):
        events.append(ev.TournamentFinished())
    return events
