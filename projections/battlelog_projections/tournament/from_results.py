"""A results file as tournaments, before anything is stored."""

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
from battlelog_schemas.envelope import encode
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Origin
from battlelog_schemas.tournament import (
    NAME_CHARACTERS,
    NO_ROUND,
    PlayerRegistered,
    Result,
    ResultRecorded,
    TablePaired,
    TournamentEvent,
    TournamentFinished,
    TournamentOpened,
)
from battlelog_schemas.tournament_pack import Pack


class ParsedEvent(Struct, frozen=True):
    opened: TournamentOpened
    games: list[ResultRow]

    def events(self) -> list[TournamentEvent]:
        """Those that follow the opening."""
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
        notices += _oddities(kept)
        events.append(ParsedEvent(_opening(kept, source), kept))
    return ParsedResults(source, events, [*names.shortened(notices, "rows need a look"), *respelt])


def rules_name(written: str | None) -> str | None:
    """`Rogue Trader` as `rogue-trader`. Results may be of a game that battlelog has no rules for."""
    typed = fold(unicodedata.normalize("NFKC", written or "")).rstrip(".")
    return "-".join(typed.replace("_", " ").split()) or None


def _opening(games: list[ResultRow], source: str) -> TournamentOpened:
    first = games[0]
    digest = sha256(encode([replace(game, place="") for game in games])).hexdigest()[:32]
    label = first.event or clean_name(PurePath(source).stem[:NAME_CHARACTERS]) or "Results"
    date = min((game.date for game in games if game.date), default=None)
    origin: Origin = "simulated" if first.simulated else "real"
    return TournamentOpened(digest, label, Pack(rules=first.rules), date, origin, unnamed=not first.event)


def _one_spelling(games: list[ResultRow]) -> tuple[list[ResultRow], list[str]]:
    """Letter case and the style of an apostrophe make no second name. The commonest spelling is kept."""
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
    """The new names may be keyed as written, or folded."""

    def new(name: str, spellings: dict[str, str]) -> str:
        return spellings.get(name) or spellings.get(fold(name), name)

    entrants = (
        replace(entrant, name=new(entrant.name, players), gang=entrant.gang and new(entrant.gang, gangs))
        for entrant in game.entrants
    )
    return replace(game, entrants=tuple(entrants))


def fixture(game: ResultRow) -> frozenset[str]:
    return frozenset(fold(entrant.name) for entrant in game.entrants)


def verdict(game: ResultRow, result: Result | None) -> Hashable:
    """A result in a form that is the same whichever player the row starts with."""
    if result is None:
        return None
    seated = [fold(entrant.name) for entrant in game.entrants]
    scores = frozenset(zip(seated, result.scores, strict=False))
    return result.ending, frozenset(seated[seat] for seat in result.winners), scores


def _counted_once(games: list[ResultRow], source: str, notices: list[str]) -> list[ResultRow]:
    """Some clubs list each game from both sides. Only a round can tell that from a second game."""
    seen: dict[Hashable, ResultRow] = {}
    for at, game in enumerate(games):
        first = seen.setdefault(
            at if game.round == NO_ROUND else (game.round, game.date, fixture(game)), game
        )
        if verdict(first, first.result) != verdict(game, game.result):
            cause = f"this game is also at {first.place}, with another result"
            raise BadInput(
                f"{cause}. If they are two games, give each its event or date.", source, game.place
            )
    if repeats := len(games) - len(seen):
        notices.append(f"Rows that repeat a game of the same round were counted once: {repeats}.")
    _refuse_mirrored([game for game in games if game.round == NO_ROUND and len(game.entrants) == 2], source)
    return list(seen.values())


def _refuse_mirrored(games: list[ResultRow], source: str) -> None:
    listed = Counter(
        (game.date, verdict(game, game.result), *(e.name for e in game.entrants)) for game in games
    )
    if games and all(listed[date, result, b, a] == count for (date, result, a, b), count in listed.items()):
        raise BadInput(
            "every game seems to be listed twice, once for each player. "
            'Keep one row for each game, or add a "round" column.',
            source,
            games[0].place,
        )


def _oddities(games: list[ResultRow]) -> list[str]:
    notices = []
    seated: dict[Hashable, ResultRow] = {}
    for game in games:
        place, result = game.place[:1].upper() + game.place[1:], game.result
        for entrant in game.entrants if game.round != NO_ROUND else ():
            if (first := seated.setdefault((game.round, game.date, entrant.name), game)) is not game:
                notices.append(
                    f'{place}: "{entrant.name}" already plays in round {game.round}, at {first.place}.'
                )
        if result is None and len(game.entrants) > 1:
            notices.append(f"{place} has no result, so it counts for nothing yet.")
        elif (
            result
            and result.scores
            and any(result.scores[seat] < max(result.scores) for seat in result.winners)
        ):
            notices.append(f"{place}: the winner has the lower score. The result stands as written.")
    return notices


def events_for(tournament: Tournament, games: Sequence[ResultRow]) -> list[TournamentEvent]:
    """The events that add these games to a tournament."""
    numbers = {fold(player.name): player.number for player in tournament.players.values()}
    next_number = max(numbers.values(), default=0) + 1
    last_table = Counter({round_number: max(tables) for round_number, tables in tournament.rounds.items()})
    events: list[TournamentEvent] = []
    for game in games:
        for entrant in game.entrants:
            if fold(entrant.name) not in numbers:
                events.append(
                    PlayerRegistered(next_number, entrant.name, entrant.gang, entrant.club, entrant.rating)
                )
                numbers[fold(entrant.name)], next_number = next_number, next_number + 1
        last_table[game.round] += 1
        seats = tuple(numbers[fold(entrant.name)] for entrant in game.entrants)
        gangs = tuple(entrant.gang for entrant in game.entrants)
        ratings = tuple(entrant.rating for entrant in game.entrants)
        where = game.round, last_table[game.round]
        events.append(TablePaired(*where, seats, game.cut, game.scenario, game.date, gangs, ratings))
        if game.result:
            events.append(ResultRecorded(*where, game.result))
    if games and all(game.result or len(game.entrants) == 1 for game in games):
        events.append(TournamentFinished())
    return events
