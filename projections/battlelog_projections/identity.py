"""Says when two records are the same game. See "The same game" in docs/reference/results-files.md.

Two records are the same game if they have the same players, something ties them together (an id, a date, a
round of one event), and nothing tells them apart. If they are alike but untied, or tied but in disagreement,
the verdict is "unsure", and a person must decide.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import date
from hashlib import sha256
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from battlelog_events.formats.results.rows import ResultRow
from battlelog_events.formats.text import fold
from battlelog_projections.replay.steps import opening
from battlelog_projections.tournament import names
from battlelog_projections.tournament.from_results import ParsedEvent, player_set, respelt, result_key
from battlelog_projections.tournament.results import PlayedGame, result_row
from battlelog_projections.tournament.state import Pairing, Tournament
from battlelog_schemas.envelope import GameRecord, encode
from battlelog_schemas.events import GameEnded, GameOpened, Rolled
from battlelog_schemas.forces import Side
from battlelog_schemas.tournament import NO_ROUND

Verdict = Literal["same", "unsure", "different"]

DAYS_OF_AN_EVENT = 180
"""An event's name may be used again each year, so dates further apart than this are of two events."""
DAYS_OF_A_GAME = 2
"""Within one event, a game may be written down this long after it was played."""
_PAIRINGS_BEYOND_CHANCE = 3
_ROLLS_BEYOND_CHANCE = 10
_SHARE_IN_DOUBT = 1 / 3
_SHARE_OF_A_COPY = 0.9


def _days_apart(one: str | None, other: str | None) -> int:
    """0 if either date is unknown."""
    try:
        return abs((date.fromisoformat(one or "") - date.fromisoformat(other or "")).days)
    except ValueError:
        return 0


def same_time(played: str | None, planned: str | None, *, exact: bool) -> bool:
    """Whether a game's date fits a result's. That is `exact` if it is the result's own, not its event's."""
    return _days_apart(played, planned) <= (DAYS_OF_A_GAME if exact else DAYS_OF_AN_EVENT)


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and fold(one) != fold(other))


def _same_system(one: str | None, other: str | None) -> bool:
    """Whether two rulesets could be one: unknown, or one an edition of the other."""
    return (one or "").startswith(other or "") or (other or "").startswith(one or "")


# A log and a result


class GameKey(Struct, frozen=True):
    """What a logged game and a result are compared by. Anything unknown is empty."""

    players: str
    winners: str
    origin: str = ""
    rules: str = ""
    event: str = ""
    date: str = ""


def game_key(sides: Iterable[tuple[str, bool]], *details: str | None) -> GameKey:
    """`sides` are the players and whether each won. `details` are the rest of the key's fields."""
    seated = sorted((fold(player), won) for player, won in sides)
    players, winners = (name for name, _ in seated), (name for name, won in seated if won)
    return GameKey("\n".join(players), "\n".join(winners), *(fold(detail or "") for detail in details))


def pair_off(logs: Sequence[GameKey], results: Iterable[PlayedGame]) -> list[tuple[int, PlayedGame, Verdict]]:
    """Gives each log, by its index, the one result that is or may be the same game. Best fits go first."""
    by_players = defaultdict(list)
    for at, log in enumerate(logs):
        by_players[log.origin, log.players].append(at)
    fits = []
    for game in results if logs else ():
        sides = ((side.player, side.outcome.endswith("win")) for side in game.sides)
        result = game_key(sides, game.origin, game.rules, game.event, game.date)
        for at in by_players.get((result.origin, result.players), ()) if game.finished else ():
            if (verdict := _log_and_result(logs[at], result, exact=game.dated)) != "different":
                fit = (
                    verdict == "unsure",
                    logs[at].winners != result.winners,
                    _days_apart(logs[at].date, game.date),
                )
                fits.append((fit, at, game, verdict))
    paired: list[tuple[int, PlayedGame, Verdict]] = []
    taken: set[int | str] = set()
    for _, at, game, verdict in sorted(fits, key=lambda each: each[0]):
        if taken.isdisjoint((at, game.id)):
            taken |= {at, game.id}
            paired.append((at, game, verdict))
    return paired


def _log_and_result(log: GameKey, result: GameKey, *, exact: bool) -> Verdict:
    if not _same_system(log.rules, result.rules):
        return "different"
    if log.event and log.event == result.event and same_time(log.date, result.date, exact=exact):
        return "same"
    if log.date and log.date == result.date:
        return "same" if log.winners == result.winners else "unsure"
    return "different"


# Two logs with different ids


def may_be_one_game(one: GameOpened, other: GameOpened, *, same_file: bool) -> bool:
    """Whether two headers leave it open. In a file imported before, any line may have been mended."""
    if one.origin != "real" or other.origin != "real":
        return False
    if same_file:
        return True
    return _same_system(one.rules, other.rules) and _same_people(one, other) and not _told_apart(one, other)


def _told_apart(one: GameOpened, other: GameOpened) -> bool:
    """Whether two headers give different dates, labels, events or scenarios, spelling aside."""
    pairs = (_own_label(one), _own_label(other)), (one.event, other.event), (one.scenario, other.scenario)
    return _differ(one.date, other.date) or any(
        ours and theirs and _differ(ours, theirs) and not names.respellings([ours], [theirs])
        for ours, theirs in pairs
    )


def _own_label(game: GameOpened) -> str | None:
    """A game's label, unless it only names the sides, as the recorder's does if it is given none."""
    return None if game.label == " v ".join(side.name for side in game.sides) else game.label


def _same_people(one: GameOpened, other: GameOpened) -> bool:
    """Whether the sides have the same players, give or take a spelling or a `player:` line."""
    if not all(side.player for side in (*one.sides, *other.sides)):
        return {fold(side.name) for side in one.sides} == {fold(side.name) for side in other.sides}
    ours, theirs = ({fold(side.player or "") for side in game.sides} for game in (one, other))
    return bool(ours & theirs) and theirs == ours & theirs | set(
        names.respellings(ours - theirs, theirs - ours).values()
    )


def two_logs(one: Sequence[GameRecord], other: Sequence[GameRecord]) -> Verdict:
    """Compares two games that `may_be_one_game`. Without one id they are never surely the same."""
    first, second = opening(one), opening(other)
    ours, theirs = _dice(one), _dice(other)
    shared = min(len(ours), len(theirs))
    same_dice = shared if ours[:shared] == theirs[:shared] else 0
    same_label = first.label and fold(first.label) == fold(second.label or "")
    same_date = first.date and first.date == second.date
    alike = same_dice or (not shared and _winning_seats(one) == _winning_seats(other))
    if _told_apart(first, second):
        doubt = same_dice >= _ROLLS_BEYOND_CHANCE or (same_label and alike)
    else:
        doubt = same_dice or same_label or same_date or (alike and _same_people(first, second))
    return "unsure" if doubt else "different"


def is_anonymous(records: Sequence[GameRecord]) -> bool:
    """Whether a rematch could be written in just the same words: it has no label, no date and no dice."""
    opened = opening(records)
    return not (opened.label or opened.date or _dice(records))


def fingerprint(records: Sequence[GameRecord]) -> str | None:
    """A digest of a game's dice, if they are too many for another game to have rolled the same."""
    dice = _dice(records)
    return sha256(encode(dice)).hexdigest()[:16] if len(dice) >= _ROLLS_BEYOND_CHANCE else None


def _dice(records: Sequence[GameRecord]) -> list[object]:
    return [record.event.faces for record in records if isinstance(record.event, Rolled)]


def winners_of(records: Sequence[GameRecord]) -> tuple[str, ...] | None:
    """The sides that won, by the log's last result."""
    results = [record.event.winners for record in records if isinstance(record.event, GameEnded)]
    return results[-1] if results else None


def _winning_seats(records: Sequence[GameRecord]) -> list[bool] | None:
    opened, winners = opening(records), winners_of(records)
    return None if winners is None else [side.name in winners for side in sorted(opened.sides, key=_person)]


def _person(side: Side) -> str:
    return fold(side.player or side.name)


# A results file and a stored event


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
    games = [respelt(game, stored.renamed, stored.renamed_gangs) for game in _staged(event.games, stored)]
    same_name = fold(event.opened.label) in (fold(stored.label), fold(former_name))
    found = Comparison(stored, games, same_name)
    if event.opened.origin != stored.opened.origin:
        return found
    matching = _Matching(found, latest_only=event.latest_only)
    found.verdict = _verdict(event, found, matching)
    return found


def _staged(games: list[ResultRow], stored: Tournament) -> list[ResultRow]:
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
        self.days_apart = self._gap() if self.by_date else 0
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

    def _gap(self) -> int:
        ours, theirs = (
            [game.date for game in each if game.date] for each in (self.games, self.rows.values())
        )
        start, end = max(min(ours), min(theirs)), min(max(ours), max(theirs))
        return _days_apart(start, end) if start > end else 0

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

        def near(game: ResultRow, _table: Pairing, row: ResultRow) -> bool:
            rounds = not self.by_round or game.round == row.round
            return rounds and (not _differ(game.date, row.date) or _swapped(game.date) == row.date)

        def known(game: ResultRow, table: Pairing, row: ResultRow) -> bool:
            return near(game, table, row) and bool(player_set(game) & player_set(row))

        taken = self._take(lambda game: outline(game, spellings), near)
        taken += self._take(lambda game: outline(game, strangers), known)
        if same_name or self.by_date:
            taken += self._take(self._slot)
        # A game may have moved to another round or day, if the rest of the file is this event.
        moved = Counter(_whole(game) for game in self.games) & Counter(map(_whole, self.rows.values()))
        copied = len(moved) >= _PAIRINGS_BEYOND_CHANCE and moved.total() >= _SHARE_OF_A_COPY * len(self.rows)
        rest_is_here = self.found.agreed and len(self.rows) <= len(self.found.agreed) + len(taken)
        if rest_is_here or (copied and same_name and self.days_apart <= DAYS_OF_AN_EVENT):
            taken += self._take(_whole)
        self.found.changed = [(row, game) for game, _, row in taken]


def _people(stored: Tournament) -> set[str]:
    return {fold(player.name) for player in stored.players.values()}


def _whole(game: ResultRow) -> Hashable:
    return player_set(game), result_key(game, game.result)


def _swapped(day: str | None) -> str | None:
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
    return _differ(event.opened.pack.rules, stored.pack.rules)
