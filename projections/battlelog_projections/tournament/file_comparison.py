"""Compares a results file with a stored event, to say whether they are one event and how they differ.

See "The same game" in docs/reference/results-files.md.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.results.rows import ResultRow
from battlelog_events.formats.text import fold
from battlelog_projections.identity import DAYS_OF_AN_EVENT, Verdict, days_apart, differ
from battlelog_projections.tournament import names
from battlelog_projections.tournament.from_results import ParsedEvent, player_set, respelt, result_key
from battlelog_projections.tournament.results import result_row
from battlelog_projections.tournament.state import Pairing, Tournament
from battlelog_schemas.tournament import NO_ROUND

_PAIRINGS_BEYOND_CHANCE = 3
"""Two events seldom share this many pairings by chance."""
_SHARE_IN_DOUBT = 1 / 3
"""With no name or date to tie them, two lists are of different events if they share fewer of their games."""
_SHARE_OF_A_COPY = 0.9
"""A file that has this share of an event's games, in other rounds or on other days, is a copy of it."""


class Comparison(Struct):
    """A file's `games` against a stored event's.

    Each of them is `agreed`, `decided` (it gives a table its missing result), `changed` (beside the stored
    row that it resembles) or `new`. The other stored games are `absent`, or `elsewhere` if they are of
    rounds or dates that the file does not cover.
    """

    stored: Tournament
    games: list[ResultRow]
    same_name: bool
    verdict: Verdict = "different"
    agreed: list[ResultRow] = []
    decided: list[tuple[Pairing, ResultRow]] = []
    changed: list[tuple[ResultRow, ResultRow]] = []
    new: list[ResultRow] = []
    absent: list[ResultRow] = []
    elsewhere: list[ResultRow] = []

    @property
    def shared(self) -> int:
        return len(self.agreed) + len(self.decided) + len(self.changed)

    @property
    def identical(self) -> bool:
        return len(self.agreed) == len(self.games) and not self.absent and not self.elsewhere


def compare(event: ParsedEvent, stored: Tournament, former_name: str = "") -> Comparison:
    """The verdict is "same" if the file's games can be added to the stored event with nothing in doubt."""
    games = [
        respelt(game, stored.renamed, stored.renamed_gangs)
        for game in _with_stored_round_numbers(event.games, stored)
    ]
    same_name = fold(event.opened.label) in (fold(stored.label), fold(former_name))
    found = Comparison(stored, games, same_name)
    if event.opened.origin != stored.opened.origin:
        return found
    matching = _Matching(found, latest_only=event.latest_only)
    found.verdict = _verdict(event, found, matching)
    return found


def _with_stored_round_numbers(games: list[ResultRow], stored: Tournament) -> list[ResultRow]:
    """Numbers a file that holds only named rounds, such as the final, as the stored event does."""
    if not all(game.stage for game in games) or min(game.round for game in games) != 1:
        return games
    first = next(game.stage for game in games if game.round == 1)
    start = next((table.round for table in stored.tables() if table.stage == first), stored.round + 1)
    return [replace(game, round=game.round + start - 1) for game in games]


class _Matching:
    """Fills in a comparison. Rounds and dates are compared only if both lists have them."""

    def __init__(self, found: Comparison, *, latest_only: bool) -> None:
        self.found, self.games = found, list(found.games)
        self.rows = {table: result_row(found.stored, table) for table in found.stored.tables()}
        lists = found.games, self.rows.values()
        self.by_round = all(any(game.round != NO_ROUND for game in each) for each in lists)
        self.by_date = all(any(game.date for game in each) for each in lists)
        self.days_apart = self._days_between_lists() if self.by_date else 0
        self._match_exactly()
        self.covered = {self.period(game) for game in found.games}
        if latest_only:
            earliest = min(game.date or "" for game in found.games)
            self._set_aside(lambda row: (row.date or "") <= earliest)
        self._match_loosely()
        self._set_aside(lambda row: self.period(row) not in self.covered and self.period(row) is not None)
        found.new, found.absent = self.games, list(self.rows.values())

    def period(self, game: ResultRow) -> Hashable:
        return game.round if self.by_round else game.date if self.by_date else None

    def _days_between_lists(self) -> int:
        ours, theirs = (
            [game.date for game in each if game.date] for each in (self.games, self.rows.values())
        )
        start, end = max(min(ours), min(theirs)), min(max(ours), max(theirs))
        return days_apart(start, end) if start > end else 0

    def _set_aside(self, outside: Callable[[ResultRow], bool]) -> None:
        self.found.elsewhere += [row for row in self.rows.values() if outside(row)]
        self.rows = {table: row for table, row in self.rows.items() if not outside(row)}

    def _take(
        self,
        key: Callable[[ResultRow], Hashable],
        fits: Callable[[ResultRow, Pairing, ResultRow], object] = lambda *_: True,
    ) -> list[tuple[ResultRow, Pairing, ResultRow]]:
        """Pairs off the games and stored rows that are left, where their keys are equal and they fit."""
        waiting = defaultdict(list)
        for table, row in self.rows.items():
            waiting[key(row)].append(table)
        taken, left = [], []
        for game in self.games:
            tables = waiting.get(key(game), [])
            if fitting := next((table for table in tables if fits(game, table, self.rows[table])), None):
                tables.remove(fitting)
                taken.append((game, fitting, self.rows.pop(fitting)))
            else:
                left.append(game)
        self.games = left
        return taken

    def _slot(self, game: ResultRow) -> Hashable:
        return self.by_round and game.round, self.by_date and game.date, player_set(game)

    def _match_exactly(self) -> None:
        found = self.found
        agreed = self._take(lambda game: (self._slot(game), result_key(game, game.result)), _agree)
        found.agreed = [game for game, _, _ in agreed]
        decided = self._take(self._slot, lambda game, table, _: game.result and not table.result)
        found.decided = [(table, game) for game, table, _ in decided]
        found.agreed += [game for game, _, _ in self._take(self._slot, _agree)]

    def _match_loosely(self) -> None:
        """Finds the games that were mended: a result, a detail, a name, a round or a date."""
        same_name = self.found.same_name
        ours, theirs = (
            {name for game in self.found.games for name in player_set(game)},
            _people(self.found.stored),
        )
        spellings = names.respellings(ours - theirs, theirs - ours)
        # Under one name, a player who is in only one of the lists may have been renamed altogether.
        strangers = dict.fromkeys(ours ^ theirs, "?") if same_name else {}

        def outline(game: ResultRow, renamed: dict[str, str]) -> Hashable:
            people = [renamed.get(fold(entrant.name), fold(entrant.name)) for entrant in game.entrants]
            won = game.result.winners if game.result else ()
            return tuple(sorted((name, seat in won) for seat, name in enumerate(people)))

        def same_time(game: ResultRow, _table: Pairing, row: ResultRow) -> bool:
            rounds = not self.by_round or game.round == row.round
            return rounds and (
                not differ(game.date, row.date) or _day_and_month_swapped(game.date) == row.date
            )

        def same_time_and_a_player(game: ResultRow, table: Pairing, row: ResultRow) -> bool:
            return same_time(game, table, row) and bool(player_set(game) & player_set(row))

        taken = self._take(lambda game: outline(game, spellings), same_time)
        taken += self._take(lambda game: outline(game, strangers), same_time_and_a_player)
        if same_name or self.by_date:
            taken += self._take(self._slot)
        # A game may have moved to another round or day, if the rest of the file is this event.
        moved = Counter(_players_and_result(game) for game in self.games) & Counter(
            map(_players_and_result, self.rows.values())
        )
        copied = len(moved) >= _PAIRINGS_BEYOND_CHANCE and moved.total() >= _SHARE_OF_A_COPY * len(self.rows)
        rest_is_here = self.found.agreed and len(self.rows) <= len(self.found.agreed) + len(taken)
        if rest_is_here or (copied and same_name and self.days_apart <= DAYS_OF_AN_EVENT):
            taken += self._take(_players_and_result)
        self.found.changed = [(row, game) for game, _, row in taken]


def _people(stored: Tournament) -> set[str]:
    return {fold(player.name) for player in stored.players.values()}


def _players_and_result(game: ResultRow) -> Hashable:
    return player_set(game), result_key(game, game.result)


def _day_and_month_swapped(day: str | None) -> str | None:
    """The date as it is read in the other order."""
    return day and f"{day[:4]}-{day[8:]}-{day[5:7]}"


def _agree(game: ResultRow, table: Pairing, row: ResultRow) -> bool:
    """Whether a row adds no detail to the table, and has a result that it has or once had."""
    results = [None, table.result, table.recorded, *(correction.before for correction in table.corrections)]
    if result_key(game, game.result) not in [result_key(row, result) for result in results]:
        return False
    return _details(game) <= _details(row).union(*(_details(replace(row, result=each)) for each in results))


def _details(game: ResultRow) -> set[Hashable]:
    kills = zip(game.entrants, game.result.casualties if game.result else (), strict=False)
    given = [("round", game.round), ("date", game.date), ("scenario", fold(game.scenario or ""))]
    given += [(fold(entrant.name), fold(entrant.gang or "")) for entrant in game.entrants]
    given += [(fold(entrant.name), count) for entrant, count in kills]
    return {detail for detail in given if detail[1]}


def _verdict(event: ParsedEvent, found: Comparison, matching: _Matching) -> Verdict:
    stored, same_name = found.stored, found.same_name
    both_named = not event.opened.unnamed and not stored.opened.unnamed
    one_event = both_named and same_name
    if not found.shared:
        # Later rounds of a named event may come in a file of their own.
        follows = not found.absent and (event.latest_only or matching.days_apart <= DAYS_OF_AN_EVENT)
        return "same" if one_event and follows and not _other_rules(event, stored) else "different"
    dated = matching.by_date and any(game.date for game in found.agreed)
    if both_named and not same_name:
        misspelt = names.respellings([event.opened.label], [stored.label])
        return "unsure" if dated or misspelt else "different"
    if _other_rules(event, stored):
        return "unsure" if dated or (same_name and not found.new) else "different"
    if not (dated or same_name) and found.shared < _SHARE_IN_DOUBT * min(
        len(found.games), len(stored.tables())
    ):
        return "different"
    pairings = {player_set(game) for game in (*found.agreed, *(game for _, game in found.decided))}
    tied = dated or (same_name and (both_named or matching.by_round or not found.new + found.absent))
    beyond_chance = len(pairings) + same_name >= _PAIRINGS_BEYOND_CHANCE
    # A new game beside a missing one may be that game, mended past recognition.
    missing = found.absent or (found.elsewhere and not event.latest_only)
    unnumbered = stored.round != NO_ROUND and not matching.by_round
    contradicts = found.changed or (found.new and (missing or unnumbered))
    return "same" if (tied or beyond_chance) and not contradicts else "unsure"


def _other_rules(event: ParsedEvent, stored: Tournament) -> bool:
    return differ(event.opened.pack.rules, stored.pack.rules)
