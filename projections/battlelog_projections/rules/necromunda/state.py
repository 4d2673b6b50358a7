"""The state that the rules keep between steps, such as turn order. A replay does not include it."""

from typing import Literal, get_args

from msgspec import Struct

from battlelog_projections.kernel import Note, RulesContext, RulesState
from battlelog_projections.replay.state import Point
from .fighters import Fighter

Scope = Literal["activation", "round", "game"]


class Activation(Struct, frozen=True):
    """`taken` are the actions so far, by verb. `aim` is the bonus that the next shot has earned."""

    fighter: str
    left: int = 2
    taken: tuple[str, ...] = ()
    aim: int = 0


class Streak(Struct, frozen=True):
    """Activations in a row by one side, and where its fighters stood at the start.

    `awaiting_leader` is the step that will be out of turn unless a leader joins the streak. It is `loose`
    near a card that may have changed whose turn it is.
    """

    side: str
    fighters: tuple[str, ...]
    places: dict[str, Point | None]
    awaiting_leader: int | None = None
    loose: bool = False


class Melee(Struct, frozen=True):
    """The fight just resolved: who may still react, and how many attacks on each target failed to hit."""

    attacker: str
    may_react: tuple[str, ...]
    may_finish: bool = True
    from_behind: str | None = None
    misses: dict[str, int] = {}
    parting: bool = False


class NecromundaState(RulesState):
    fighters: dict[str, Fighter]
    crews: dict[str, tuple[str, ...]]
    stage: Literal["opening", "priority", "action", "end"] = "opening"
    ordered: bool = False
    """Whether turn order is being audited, which needs every step since the round began."""
    after_gap: bool = False
    """Whether unlogged play comes straight before this step."""
    unsure_who_is_ready: bool = False
    ranking: tuple[tuple[str, ...], ...] = ()
    """The sides in order of Priority, with those still tied in one group. Empty if the order is unknown."""
    had_priority: str | None = None
    ready: frozenset[str] = frozenset()
    activation: Activation | None = None
    suspended: Activation | None = None
    """An activation that a card may have interrupted."""
    perhaps_ready: frozenset[str] = frozenset()
    """Fighters whom a card or a scenario may have given an activation, or denied one."""
    made_unready: frozenset[str] = frozenset()
    """Fighters whom a card is logged as leaving no longer Ready."""
    exited: frozenset[str] = frozenset()
    """Fighters whom an effect removed as `fled`, which may stand for leaving by an exit."""
    unseen: frozenset[str] = frozenset()
    """Fighters who have neither acted nor been a target, and so may not be on the table."""
    streak: Streak | None = None
    owed: frozenset[str] = frozenset()
    """The sides whose turn was jumped, and who may take it late with no second finding."""
    melee: Melee | None = None
    end_step: int = 0
    """How far the End phase has got, as an index into `end_phase.TESTS`."""
    tested: frozenset[tuple[str, str]] = frozenset()
    """This End phase's tests so far, each with who took it."""
    contested: bool = True
    """Whether more than one gang was on the battlefield when the End phase began."""
    first_shot: int | None = None
    """The round of the first shot that was not Silent."""
    alarm: int | None = None
    """The round in which the log says that the alarm was raised."""
    overrun: bool = False
    """Whether this round began when the scenario had already ended."""
    witnesses: dict[object, list[Fighter]] = {}
    """Who witnesses each timing point."""

    def skip_priority(self) -> None:
        """Moves on to the Action phase without knowing who has Priority."""
        self.stage, self.ranking, self.had_priority = "action", (), None


class VariableScopeNote:
    """A noted number whose scope is chosen each time that it is set."""

    def __init__(self) -> None:
        self._notes = [Note(scope, 0) for scope in get_args(Scope)]

    def get(self, ctx: "Context", *subjects: str) -> int:
        return sum(note.get(ctx, *subjects) for note in self._notes)

    def set(self, ctx: "Context", *subjects: str, to: int, scope: Scope) -> None:
        for note in self._notes:
            note.set(ctx, *subjects, to=to if note.scope == scope else 0)


Context = RulesContext[NecromundaState]
