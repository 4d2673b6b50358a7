"""A tournament's state: its players, and the pairings and results of each round."""

from collections import Counter
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple

from battlelog_events.formats.text import fold
from battlelog_schemas import tournament as ev
from battlelog_schemas.errors import BadInput, BrokenChain, did_you_mean
from battlelog_schemas.roster import Roster
from battlelog_schemas.tournament_pack import Pack

Outcome = Literal["win", "loss", "draw", "shared win", "bye", "void", "unfinished"]


class Player(Struct, eq=False):
    number: int
    name: str
    gang: str | None = None
    club: str | None = None
    rating: int | None = None
    roster: Roster | None = None
    dropped: bool = False


class Correction(Struct, frozen=True):
    before: ev.Result
    after: ev.Result
    reason: str
    by: str | None


class Pairing(Struct, eq=False):
    """The players at one table in one round, and their result.

    `recorded` is the result entered in the tournament. `result` is the one that stands, which a linked
    game's log may supply or overrule; `note` then says so. `logged` is the number of events in that log,
    and `game_events` the number that it had at the last correction. `damage` says why it cannot be read.

    `reports` are players' own results, by seat. `claims` also holds those that they made in the game.
    `event` names the tournament that a table of a season came from.
    """

    round: int
    number: int
    players: tuple[Player, ...]
    cut: bool = False
    scenario: str | None = None
    date: str | None = None
    gangs: tuple[str | None, ...] = ()
    ratings: tuple[int | None, ...] = ()
    stage: str | None = None
    result: ev.Result | None = None
    recorded: ev.Result | None = None
    reports: dict[int, ev.ResultReported] = {}
    claims: dict[int, ev.Result] = {}
    corrections: tuple[Correction, ...] = ()
    link: ev.GameLinked | None = None
    game_events: int = 0
    logged: int = 0
    note: str | None = None
    damage: str | None = None
    event: str | None = None

    @property
    def seats(self) -> tuple[int, ...]:
        return tuple(player.number for player in self.players)

    @property
    def disputed(self) -> bool:
        """Whether the players' claims contradict each other. A detail that one leaves out does not."""
        details = zip(*map(astuple, self.claims.values()), strict=True)
        # The first detail is the winners, where none at all is a claim of a draw.
        given = [set(values) - ({(), None} if at else set()) for at, values in enumerate(details)]
        return self.open and any(len(values) > 1 for values in given)

    @property
    def bye(self) -> bool:
        return len(self.players) == 1

    @property
    def open(self) -> bool:
        return not self.bye and self.result is None

    @property
    def finished(self) -> ev.Result | None:
        """The result, if the game was played to a win or a draw. Only such games belong in a win rate."""
        return self.result if self.result and self.result.ending == "finished" and not self.bye else None

    @property
    def decided(self) -> bool:
        """Whether it counts in the tie-breaks: a finished game, a forfeit or a double loss."""
        return not self.bye and self.result is not None and self.result.ending not in ("unfinished", "void")

    @property
    def walkover(self) -> bool:
        return self.bye or (self.result is not None and self.result.ending == "forfeit")

    @property
    def title(self) -> str:
        return f"{self.round_title}, table {self.number}"

    @property
    def versus(self) -> str:
        return " v ".join(player.name for player in self.players)

    @property
    def round_title(self) -> str:
        name = self.stage or (f"Round {self.round}" if self.round != ev.NO_ROUND else self.date or "No round")
        return f"{self.event}, {name}" if self.event else name

    def outcome(self, player: Player) -> Outcome:
        """A table with no result yet is unfinished too."""
        if self.bye:
            return "bye"
        if self.result is None:
            return "unfinished"
        if self.result.ending == "unfinished" or self.result.ending == "void":
            return self.result.ending
        if self.result.ending == "double loss":
            return "loss"
        winners = self.result.winners
        if self.players.index(player) not in winners:
            return "loss" if winners else "draw"
        return "win" if len(winners) == 1 else "shared win"

    def opponents(self, player: Player) -> list[Player]:
        return [other for other in self.players if other is not player]

    def score(self, player: Player) -> float | None:
        return self.result.scores[self.players.index(player)] if self.result and self.result.scores else None

    def gang(self, player: Player) -> str | None:
        return self.gangs[self.players.index(player)] if self.gangs else player.gang

    def rating(self, player: Player) -> int | None:
        return self.ratings[self.players.index(player)] if self.ratings else player.rating

    def describe(self, result: ev.Result | None) -> str:
        if self.bye:
            return f"Bye, scoring {tidy(result.scores[0])}" if result and result.scores else "Bye"
        if result is None:
            return "No result yet"
        order = winners_first(result.winners, len(result.scores))
        scores = (" " + "-".join(str(tidy(result.scores[seat])) for seat in order)).rstrip()
        names = " and ".join(self.players[seat].name for seat in result.winners)
        if result.ending == "forfeit":
            return f"{names} {'win' if len(result.winners) > 1 else 'wins'}{scores} by forfeit"
        if result.ending != "finished":
            return result.ending.capitalize() + scores
        if len(result.winners) > 1:
            return f"{names} share the win{scores}"
        return f"{names} wins{scores}" if names else f"Draw{scores}"

    def describe_claims(self) -> str:
        claims = sorted(self.claims.items())
        return " ".join(f"{self.players[seat].name} says: {self.in_full(result)}" for seat, result in claims)

    def in_full(self, result: ev.Result) -> str:
        """Describes a result with every detail that a player agrees to by confirming it."""
        kills, scores = (
            ", ".join(f"{player.name} {tidy(n)}" for player, n in zip(self.players, figures, strict=False))
            for figures in (result.casualties, result.scores)
        )
        first = "" if result.first_priority is None else self.players[result.first_priority].name
        details = {"Score": scores, "Casualties inflicted": kills, "First priority": first}
        verdict = self.describe(ev.Result(result.winners, result.ending))
        return " ".join([f"{verdict}.", *(f"{name}: {text}." for name, text in details.items() if text)])


class Tournament(Struct):
    """`renamed` and `renamed_gangs` give the new name for each folded old one.

    `worked_on` is the time of the last change that a person made. An imported results file has none."""

    id: str
    opened: ev.TournamentOpened
    pack: Pack
    players: dict[int, Player] = {}
    rounds: dict[int, dict[int, Pairing]] = {}
    bonuses: list[ev.BonusAwarded] = []
    cases: list[tuple[Pairing, ev.CaseKept]] = []
    renamed: dict[str, str] = {}
    renamed_gangs: dict[str, str] = {}
    finished: bool = False
    events: int = 1
    worked_on: str = ""

    @property
    def label(self) -> str:
        return self.opened.label

    @property
    def simulated(self) -> bool:
        return self.opened.origin == "simulated"

    @property
    def round(self) -> int:
        """The latest round paired, or 0."""
        return max(self.rounds, default=0)

    @property
    def in_cut(self) -> bool:
        return any(table.cut for table in self.tables(self.round))

    @property
    def status(self) -> str:
        if self.finished:
            return "finished"
        if not self.rounds:
            return "registration"
        return self.round_title(self.round).lower() if self.round != ev.NO_ROUND else "in progress"

    def round_title(self, round_number: int) -> str:
        """Names a round: "Round 2", or in a cut "Semi-finals"."""
        stages = (table.stage for table in self.tables(round_number) if table.stage)
        return next(stages, f"Round {round_number}" if round_number != ev.NO_ROUND else "No round")

    @property
    def damage(self) -> list[str]:
        return [f"{table.title}: {table.damage}" for table in self.tables() if table.damage]

    @property
    def active(self) -> list[Player]:
        return [player for player in self.players.values() if not player.dropped]

    def tables(self, round_number: int | None = None) -> list[Pairing]:
        """Lists the tables of one round, or of all, in order."""
        numbers = sorted(self.rounds) if round_number is None else [round_number]
        return [table for number in numbers for _, table in sorted(self.rounds.get(number, {}).items())]

    def table(self, round_number: int, number: int) -> Pairing:
        table = self.rounds.get(round_number, {}).get(number)
        if table is None:
            raise BadInput(f"round {round_number} has no table {number}", self.label)
        return table

    def require_intact(self) -> None:
        """Refuses if a linked game is damaged, since its result or a ruling on it is then unknown."""
        if self.damage:
            advice = "Restore a backup, or unlink the game and enter the table's result."
            raise BrokenChain(" ".join([*self.damage, advice]), self.label)

    def bonuses_of(self, player: Player) -> str:
        """The bonuses that a player holds, as `Painted, Late ×2`."""
        held = Counter[str]()
        for award in self.bonuses:
            held[award.bonus] += award.times if award.player == player.number else 0
        return ", ".join(name + (f" ×{times}" if times > 1 else "") for name, times in (+held).items())

    def table_of(self, player: Player, round_number: int) -> Pairing | None:
        return next((table for table in self.tables(round_number) if player in table.players), None)

    def player(self, name: str) -> Player:
        for player in self.players.values():
            if fold(player.name) == fold(name):
                return player
        hint = did_you_mean(name, [player.name for player in self.players.values()])
        raise BadInput(f'nobody called "{name}" is registered.{hint}', self.label)


def stage_name(tables: int) -> str:
    """Names a round of the cut by its number of tables."""
    size = 2 << (tables - 1).bit_length()
    return {2: "Final", 4: "Semi-finals", 8: "Quarter-finals"}.get(size, f"Top {size}")


def agreed(claims: dict[int, ev.Result]) -> ev.Result | None:
    """The result that counts: one that two players give, and that nobody gives differently."""
    results = set(claims.values())
    return results.pop() if len(claims) > 1 and len(results) == 1 else None


def winners_first(winners: tuple[int, ...], seats: int) -> list[int]:
    """Orders the seats as people say a score: the winners first."""
    return sorted(range(seats), key=lambda seat: seat not in winners)


def winner_is_outscored(result: ev.Result) -> bool:
    return any(result.scores[seat] < max(result.scores) for seat in result.winners if result.scores)


def tidy(number: float) -> float:
    """Rounds away floating-point noise, and returns an int if the number is whole."""
    rounded = round(number, 9)
    return int(rounded) if rounded == int(rounded) else rounded
