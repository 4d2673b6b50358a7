"""Ranks players by points, then by the pack's tie-breaks. Each figure is a sum of terms to show."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import groupby
from math import fsum

from msgspec import Struct

from battlelog_projections.tournament.state import Outcome, Pairing, Player, Tournament, tidy
from battlelog_schemas.events import Origin
from battlelog_schemas.tournament import THIRD_PLACE
from battlelog_schemas.tournament_pack import TIE_BREAK_NAMES, Pack, Points, TieBreak


class Term(Struct, frozen=True):
    label: str
    working: str
    value: float


class Working(Struct, frozen=True):
    name: str
    total: float
    terms: list[Term]


class Standing(Struct, frozen=True):
    """Players level on everything share a rank. `cut` is how far they went in a top cut, if at all.

    `bonus` is the part of the points that comes from bonuses and penalties."""

    rank: int
    player: str
    points: float
    margin: float
    sos: float
    esos: float
    buchholz: float
    head_to_head: float
    victory_points: float
    casualties: float
    record: dict[Outcome, int]
    gang: str | None
    club: str | None
    dropped: bool
    cut: str | None
    origin: Origin
    bonus: float = 0

    def tie_break(self, name: TieBreak) -> float:
        return tidy(getattr(self, name))

    def figures(self, pack: Pack) -> tuple[float, ...]:
        return (self.rank, self.points, *map(self.tie_break, pack.tie_breaks))


def points_for(outcome: Outcome, points: Points) -> float:
    worth: dict[Outcome, float] = {
        "win": points.win,
        "draw": points.draw,
        "loss": points.loss,
        "bye": points.win if points.bye is None else points.bye,
        "shared win": (points.win + points.draw) / 2 if points.shared_win is None else points.shared_win,
        "unfinished": points.unfinished,
        "void": 0,
    }
    return worth[outcome]


def total(terms: list[Term]) -> float:
    return tidy(fsum(term.value for term in terms))


class Scoresheet:
    """Everyone's terms, from the rounds up to `after_round`. Games of a top cut only reorder its players."""

    def __init__(self, tournament: Tournament, after_round: int | None = None) -> None:
        self.pack, self._origin = tournament.pack, tournament.opened.origin
        self.players = list(tournament.players.values())
        # In a season a table keeps its own event's round number, so the keys of `rounds` decide.
        rounds = [at for at in sorted(tournament.rounds) if after_round is None or at <= after_round]
        tables = [table for at in rounds for table in tournament.tables(at)]
        self._cut = [table for table in tables if table.cut]
        self._tables: dict[Player, list[Pairing]] = {player: [] for player in self.players}
        for table in tables:
            if not table.cut and not table.open:
                for player in table.players:
                    self._tables[player].append(table)
        self._bonuses: dict[Player, Counter[str]] = {player: Counter() for player in self.players}
        for award in tournament.bonuses:
            if after_round is None or award.round <= after_round:
                self._bonuses[tournament.players[award.player]][award.bonus] += award.times
        self._level_with: dict[Player, set[Player]] = {}
        self._totals: dict[tuple[TieBreak, Player], float] = {}
        self.groups = self._ordered()
        """The players in groups that are level on everything, best first. A cut is not counted."""

    def points_terms(self, player: Player) -> list[Term]:
        games = [self._points_term(table, player) for table in self._tables[player]]
        return games + self._bonus_terms(player)

    def _bonus_terms(self, player: Player) -> list[Term]:
        return [
            Term(f"Bonus: {name}", f"{times} × {tidy(worth)}", times * worth)
            for name, times in self._bonuses[player].items()
            if times and (worth := self.pack.bonuses.get(name)) is not None
        ]

    def terms(self, tie_break: TieBreak, player: Player) -> list[Term]:
        makers: dict[TieBreak, Callable[[Player], list[Term]]] = {
            "margin": self._margin,
            "sos": self._sos,
            "esos": self._esos,
            "buchholz": self._buchholz,
            "head_to_head": self._head_to_head,
            "victory_points": self._victory_points,
            "casualties": self._casualties,
        }
        return makers[tie_break](player)

    def workings(self, player: Player) -> list[Working]:
        """The points, then each of the pack's tie-breaks."""
        terms = {TIE_BREAK_NAMES[name]: self.terms(name, player) for name in self.pack.tie_breaks}
        figures = {"Points": self.points_terms(player), **terms}
        return [Working(name, total(its_terms), its_terms) for name, its_terms in figures.items()]

    def value(self, tie_break: TieBreak, player: Player) -> float:
        if (tie_break, player) not in self._totals:
            self._totals[tie_break, player] = fsum(term.value for term in self.terms(tie_break, player))
        return self._totals[tie_break, player]

    @cached_property
    def points(self) -> dict[Player, float]:
        return {player: total(self.points_terms(player)) for player in self.players}

    def ranks(self) -> dict[Player, int]:
        """Returns each player's rank, best first."""
        depth = self._cut_depth
        level = {player: at for at, group in enumerate(self.groups) for player in group}
        keys = {player: (-depth.get(player, 0), at) for player, at in level.items()}
        placed = sorted(keys, key=keys.__getitem__)
        first_at: dict[tuple[float, int], int] = {}
        return {player: first_at.setdefault(keys[player], rank) for rank, player in enumerate(placed, 1)}

    def standings(self) -> list[Standing]:
        return [self._standing(rank, player) for player, rank in self.ranks().items()]

    def _standing(self, rank: int, player: Player) -> Standing:
        record = dict(Counter(table.outcome(player) for table in self._tables[player]))
        return Standing(
            rank,
            player.name,
            self.points[player],
            **{str(name): tidy(self.value(name, player)) for name in TIE_BREAK_NAMES},
            record=record,
            gang=player.gang,
            club=player.club,
            dropped=player.dropped,
            cut=self._cut_note(player),
            origin=self._origin,
            bonus=total(self._bonus_terms(player)),
        )

    def _ordered(self) -> list[list[Player]]:
        groups = _split(sorted(self.players, key=lambda player: player.name.casefold()), self.points)
        for tie_break in self.pack.tie_breaks:
            if tie_break == "head_to_head":
                for level in map(set, groups):
                    self._level_with.update(dict.fromkeys(level, level))
            values = {player: tidy(self.value(tie_break, player)) for player in self.players}
            groups = [part for group in groups for part in _split(group, values)]
        return groups

    @cached_property
    def _cut_depth(self) -> dict[Player, float]:
        """Scores how far each player went in the cut. Within a round, those still in score higher.

        A player who drops is out, and so is behind those who stayed, unless nobody was left to play.
        """
        depth: dict[Player, float] = {}
        for table in self._cut:
            for player in table.players:
                out = table.outcome(player) == "loss" or (player.dropped and table.open)
                if table.stage == THIRD_PLACE:
                    depth[player] = depth.get(player, 0) + (0 if out else 0.25)
                else:
                    depth[player] = 2 * table.round + (1 if out else 2)
        furthest = max(depth.values(), default=0)
        still_in = [player for player, reached in depth.items() if reached == furthest]
        if not all(player.dropped for player in still_in):
            depth |= {player: depth[player] - 0.5 for player in still_in if player.dropped}
        return depth

    def _cut_note(self, player: Player) -> str | None:
        if player not in self._cut_depth:
            return None
        depth = self._cut_depth[player]
        ahead_or_level = sum(other >= depth for other in self._cut_depth.values())
        if ahead_or_level == 1:
            return "winner"
        return "finalist" if ahead_or_level == 2 else f"top {ahead_or_level}"

    def _points_at(self, table: Pairing, player: Player) -> float:
        return points_for(table.outcome(player), self.pack.points)

    def _points_term(self, table: Pairing, player: Player) -> Term:
        return Term(_label(table, player), table.outcome(player), self._points_at(table, player))

    def _games(self, player: Player) -> list[Pairing]:
        return [table for table in self._tables[player] if table.decided]

    def _rounds_played(self, player: Player) -> list[Pairing]:
        return [table for table in self._tables[player] if table.bye or table.decided]

    @cached_property
    def _game_points(self) -> dict[Player, tuple[float, int]]:
        """Points from play, without bonuses, and the rounds in which they were earned."""
        played = {player: self._rounds_played(player) for player in self.players}
        return {
            player: (tidy(fsum(self._points_at(table, player) for table in tables)), len(tables))
            for player, tables in played.items()
        }

    def _opponents(self, player: Player) -> list[tuple[str, Player]]:
        return [
            (f"{table.round_title}: {opponent.name}", opponent)
            for table in self._games(player)
            for opponent in table.opponents(player)
        ]

    def _margin(self, player: Player) -> list[Term]:
        base, bye = tidy(self.pack.margin.base), self.pack.margin.bye
        terms = []
        for table in self._rounds_played(player):
            own = table.score(player)
            if table.bye or (own is None and _walked_over(table, player)):
                working, value = "bye" if table.bye else "forfeit, as a bye", base if bye is None else bye
            elif own is None:
                working, value = "no scores", base
            else:
                best = max(table.score(opponent) or 0 for opponent in table.opponents(player))
                working = f"{f'{base} + ' if base else ''}{tidy(own)} − {tidy(best)}"
                value = base + own - best
            terms.append(Term(_label(table, player), working, value))
        return terms

    def _sos(self, player: Player) -> list[Term]:
        met = self._opponents(player)
        terms = []
        for label, opponent in met:
            points, rounds = self._game_points[opponent]
            working = f"{points} points ÷ {rounds} rounds ÷ {len(met)} opponents"
            terms.append(Term(label, working, points / rounds / len(met)))
        return terms

    def _esos(self, player: Player) -> list[Term]:
        met = [(label, self.value("sos", opponent)) for label, opponent in self._opponents(player)]
        return [Term(label, f"{sos:.3f} ÷ {len(met)} opponents", sos / len(met)) for label, sos in met]

    def _buchholz(self, player: Player) -> list[Term]:
        met = self._opponents(player)
        return [Term(label, "their points", self._game_points[opponent][0]) for label, opponent in met]

    def _head_to_head(self, player: Player) -> list[Term]:
        level = self._level_with.get(player, set())
        games = (table for table in self._games(player) if not level.isdisjoint(table.opponents(player)))
        return [self._points_term(table, player) for table in games]

    def _victory_points(self, player: Player) -> list[Term]:
        terms = []
        for table in self._rounds_played(player):
            if (score := table.score(player)) is not None:
                terms.append(Term(_label(table, player), "scored", score))
            elif self.pack.bye_score is not None and _walked_over(table, player):
                terms.append(Term(_label(table, player), "the pack's score for a bye", self.pack.bye_score))
            elif not table.bye:
                terms.append(Term(_label(table, player), "no scores", 0))
        return terms

    def _casualties(self, player: Player) -> list[Term]:
        terms = []
        for table in self._games(player):
            counts = table.result.casualties if table.result else ()
            count = counts[table.players.index(player)] if counts else 0
            terms.append(Term(_label(table, player), "inflicted" if counts else "not noted", count))
        return terms


def _walked_over(table: Pairing, player: Player) -> bool:
    """Whether a player had a bye, or won by forfeit."""
    return table.walkover and table.outcome(player) != "loss"


def _label(table: Pairing, player: Player) -> str:
    opponents = " and ".join(opponent.name for opponent in table.opponents(player))
    return f"{table.round_title}: {opponents or 'no opponent'}"


def _split(players: list[Player], values: dict[Player, float]) -> list[list[Player]]:
    """Groups players by their values, highest first."""
    ordered = sorted(players, key=values.__getitem__, reverse=True)
    return [list(level) for _, level in groupby(ordered, key=values.__getitem__)]


def standings(tournament: Tournament, after_round: int | None = None) -> list[Standing]:
    return Scoresheet(tournament, after_round).standings()


def record_text(record: dict[Outcome, int]) -> str:
    """Wins, draws and losses, then whatever else there was: `2-0-1, 1 bye`."""
    rare: tuple[Outcome, ...] = ("shared win", "bye", "unfinished", "void")
    usual = f"{record.get('win', 0)}-{record.get('draw', 0)}-{record.get('loss', 0)}"
    return ", ".join([usual, *(f"{record[outcome]} {outcome}" for outcome in rare if outcome in record)])


def cut_caveat(tournament: Tournament) -> str:
    """Says why the places do not follow the points, once a top cut has begun. Empty before that."""
    if not tournament.in_cut or all(table.cut for table in tournament.tables()):
        return ""
    return "The top cut decides the top places. Points, tie-breaks and records are from the rounds before it."
