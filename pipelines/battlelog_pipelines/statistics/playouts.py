"""Chances of winning, from many games played out by bots."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path

from msgspec import Struct

from battlelog_events.formats.files import read_club_file
from battlelog_events.formats.notation.sides import with_distinct_names
from battlelog_events.formats.text import unique_names
from battlelog_pipelines.simulation.games import play_out
from battlelog_pipelines.statistics.corrections import Start, fork_at
from battlelog_pipelines.statistics.intervals import Estimate, difference, known, wilson
from battlelog_projections.disputes.cases import concerned, disputes_in
from battlelog_projections.disputes.review import Review
from battlelog_projections.replay.describe import describe_step
from battlelog_projections.replay.state import GameState
from battlelog_projections.rosters import ruleset_for
from battlelog_projections.rulesets import DEFAULT_RULES, ruleset_named
from battlelog_schemas import limits
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import GameOpened
from battlelog_schemas.forces import Side
from battlelog_schemas.roster import Roster

Progress = Callable[[int, int], None]

_BOTS = "Bots play every side, all equally well, and fight it out with no regard for a scenario's objectives."


class Chance(Struct, frozen=True):
    """A side's chance of winning outright, with 95% intervals. `shift` is as played minus as corrected."""

    side: str
    chance: float
    chance_low: float
    chance_high: float
    corrected: float | None = None
    corrected_low: float | None = None
    corrected_high: float | None = None
    shift: float | None = None
    shift_low: float | None = None
    shift_high: float | None = None

    @property
    def as_corrected(self) -> Estimate | None:
        return known(self.corrected, self.corrected_low, self.corrected_high)

    @property
    def shifted(self) -> Estimate | None:
        return known(self.shift, self.shift_low, self.shift_high)


class Playouts(Struct, frozen=True, kw_only=True):
    """The outcome of `runs` simulated games from each state. Intervals cover sampling error only."""

    simulated: bool = True
    runs: int
    seed: int
    event: int | None = None
    played: str | None = None
    correction: str | None = None
    assumptions: list[str]
    sides: list[Chance]


def steps_in_question(review: Review) -> list[int]:
    """The indexes of the steps that were disputed or broke a rule, the disputed ones first."""
    disputed = sorted(disputes_in(review), key=lambda dispute: dispute.status != "open")
    indexes = [review.index_of(dispute.about) for dispute in disputed if dispute.status != "taken back"]
    return list(
        dict.fromkeys([*indexes, *sorted(index for index, found in review.violations.items() if found)])
    )


def of_step(
    review: Review,
    index: int,
    *,
    instead: str | None = None,
    runs: int,
    seed: int,
    progress: Progress | None = None,
) -> Playouts:
    """Play on from a step as it was played, and as corrected if there is anything to correct."""
    subject = concerned(review, review.steps[index])
    index = index if subject is None else subject
    fork, step = fork_at(review, index, instead), review.steps[index]
    state, _ = fork.played("")
    starts = [fork.played, *([fork.corrected] if fork.corrected else [])]
    return Playouts(
        runs=runs,
        seed=seed,
        event=step.seq,
        played=describe_step(step, review.distances),
        correction=fork.correction,
        assumptions=_assumptions(state),
        sides=_chances(state.opened.sides, starts, runs, seed, progress),
    )


def of_rosters(
    rosters: Sequence[Roster],
    rules: str | None,
    folder: Path,
    *,
    runs: int,
    seed: int,
    progress: Progress | None = None,
) -> Playouts:
    """Play whole games between rosters, which swap ends from one game to the next."""
    named = {ruleset_for(roster).name for roster in rosters}
    if rules is None and len(named) > 1:
        raise BadInput(f"the rosters are for different rules: {' and '.join(sorted(named))}")
    ruleset = ruleset_named(rules or min(named, default=DEFAULT_RULES))
    names = unique_names([roster.name or roster.gang or "Roster" for roster in rosters])
    ruleset, crews = ruleset.with_club(read_club_file(folder)), []
    for name, roster in zip(names, map(ruleset.accept_roster, rosters), strict=True):
        models = (ruleset.build_model(roster.gang, e) for e in roster.entries if not e.recovering)
        crews.append(Side(name, gang=roster.gang, models=tuple(models)))
    sides = with_distinct_names(crews)
    ends = [
        GameState.opening(GameOpened("", ruleset.name, ruleset.version, order))
        for order in (sides, sides[::-1])
    ]
    turns = cycle(ends)
    chances = _chances(sides, [lambda _: (next(turns), None)], runs, seed, progress)
    board = "Every fighter who is fit takes part, on a new board each game, and the sides swap ends."
    return Playouts(runs=runs, seed=seed, assumptions=[_BOTS, board, *_left_out(sides)], sides=chances)


def _chances(
    sides: Sequence[Side], starts: Sequence[Start], runs: int, seed: int, progress: Progress | None
) -> list[Chance]:
    if not 1 <= runs <= limits.PLAYOUTS:
        raise BadInput(f"the number of playouts must be from 1 to {limits.PLAYOUTS:,}, not {runs}")
    if len(sides) < 2 or not all(side.models for side in sides):
        raise BadInput("bots need at least two sides, and every side's models, to play a game out")
    wins: list[Counter[str | None]] = [Counter() for _ in starts]
    for run in range(runs):
        # Both states get the same boards and dice, so equal states show no shift at all.
        for start, tally in zip(starts, wins, strict=True):
            tally[play_out(*start(f"{seed} {run}"), f"{seed} {run}").winner] += 1
        if progress:
            progress(run + 1, runs)
    chances = []
    for side in sides:
        played, *corrected = (wilson(tally[side.name], runs) for tally in wins)
        others = (*corrected[0], *difference(played, corrected[0])) if corrected else ()
        chances.append(Chance(side.name, *played, *others))
    return chances


def _assumptions(state: GameState) -> list[str]:
    gone = ruleset_named(state.opened.rules).vocabulary.gone
    standing = [piece for piece in state.models.values() if piece.status not in gone]
    unplaced = sum(piece.position is None for piece in standing)
    assumed = [_BOTS]
    if state.opened.board is None:
        assumed.append("The log has no board, so each playout has a new one with scenery placed at random.")
    if unplaced:
        assumed.append(
            f"The log has no position for {unplaced} of the {len(standing)} models on the table. They are "
            "placed at random, each side together and nearer the enemy in later rounds, with close combats "
            "kept. The real ranges and cover are lost."
        )
    if state.detail != "every roll":
        assumed.append(
            "Not every action was logged, so whatever the log does not show is taken not to have happened."
        )
    return assumed + _left_out(state.opened.sides)


def _left_out(sides: Sequence[Side]) -> list[str]:
    unknown = sorted({item for side in sides for model in side.models for item in model.unknown})
    return [f"The rules do not know these, so they do nothing: {', '.join(unknown)}."] if unknown else []
