"""A case and a ruling in plain words, for the terminal and for JSON."""

from msgspec import Struct

from battlelog_projections import notation_codec
from battlelog_projections.disputes.cases import first_of_interest, proceedings, subject_of
from battlelog_projections.disputes.proposals import Proposal
from battlelog_projections.disputes.review import Review, Scene
from battlelog_projections.replay.describe import describe_event, describe_step
from battlelog_projections.replay.state import GameState, starting_wounds
from battlelog_projections.rulesets import distances_in
from battlelog_schemas.events import Declared


class Judged(Struct, frozen=True):
    """A step, with `before` and `after` for each model that it names or changes."""

    step: str
    dice: list[str]
    violations: list[str]
    queries: list[str]
    unchecked: list[str]
    before: dict[str, str]
    after: dict[str, str]


class Case(Struct, frozen=True):
    """`notation` is the action as a line to mend, and `proceedings` include rulings on the whole game."""

    game: str
    origin: str
    seq: int
    played: Judged
    notation: str | None
    proceedings: list[str]


class Ruling(Struct, frozen=True):
    """`changes` apply from event `seq`. `overtaken` would have followed, had play not moved on since.

    `summary` says what it does to its step. It is `repeated` if the log already held this ruling, which is
    then not written again.
    """

    written: bool
    seq: int
    changes: list[str]
    overtaken: list[str]
    corrected: Judged | None
    summary: str
    repeated: bool = False


def summarise_case(review: Review, event: int | None) -> Case:
    index = first_of_interest(review) if event is None else subject_of(review, review.index_of(event))
    scene, opened = review.scene(index), review.game.opened
    is_action = isinstance(scene.step.marker, Declared)
    notation = notation_codec.step_text(scene.step, opened) if is_action else None
    heard = proceedings(review, index) + proceedings(review, None)
    history = [f"Event {step.seq}: {describe_step(step)}" for step in heard]
    return Case(review.game.id, opened.origin, scene.step.seq, _judged(scene), notation, history)


def summarise_ruling(proposal: Proposal, *, written: bool) -> Ruling:
    corrected = _judged(proposal.corrected) if proposal.corrected else None
    overtaken = list(map(describe_event, proposal.overtaken))
    return Ruling(
        written, proposal.seq, proposal.effects(), overtaken, corrected, proposal.summary, proposal.repeated
    )


def _judged(scene: Scene) -> Judged:
    return Judged(
        describe_step(scene.step, distances_in(scene.before.opened)),
        [str(roll) for roll in sorted(scene.report.roll_reports, key=lambda roll: roll.seq)],
        [f"{violation.rule}: {violation.message}" for violation in scene.violations],
        [f"{query.rule}: {query.message}" for query in scene.report.queries],
        [f"{gap.rule}: {gap.why}" for gap in dict.fromkeys(scene.report.gaps)],
        {name: _describe_model(scene.before, name) for name in scene.involved},
        {name: _describe_model(scene.after, name) for name in scene.involved},
    )


def _describe_model(state: GameState, name: str) -> str:
    piece, wounds = state.models[name], starting_wounds(state.profiles[name])
    counters = [f"{counter} {count}" for counter, count in piece.counters.items()]
    health = [f"W {piece.wounds}/{wounds}"] if wounds else []
    return ", ".join([piece.status, *health, *counters, *piece.all_conditions()])
