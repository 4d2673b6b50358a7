"""The state of a game after some event."""

from msgspec import Struct
from msgspec.structs import replace

from battlelog_schemas.events import Detail, EffectDeclared, GameEnded, GameOpened, Scope
from battlelog_schemas.forces import IN_RESERVE, Model

Point = tuple[float, float]


class PieceState(Struct, frozen=True):
    """The state of a model, a unit or a side. Its collections are sorted, so equal states compare equal.

    An entry of `weapons` is a weapon, a profile (empty for the whole weapon) and a condition.
    """

    status: str = "active"
    wounds: int = 0
    counters: dict[str, int] = {}
    conditions: tuple[str, ...] = ()
    weapons: tuple[tuple[str, ...], ...] = ()
    contacts: tuple[str, ...] = ()
    position: Point | None = None

    def all_conditions(self) -> list[str]:
        """Its own conditions and its weapons', in words."""
        return [
            *self.conditions,
            *(
                f"{weapon}{profile and f' ({profile})'} {condition}"
                for weapon, profile, condition in self.weapons
            ),
        ]


class GameState(Struct):
    """The state of a whole game. Its pieces are immutable and replaced whole, which makes `fork` cheap."""

    opened: GameOpened
    profiles: dict[str, Model]
    side_of: dict[str, str]
    members: dict[str, tuple[str, ...]]
    models: dict[str, PieceState]
    units: dict[str, PieceState]
    sides: dict[str, PieceState]
    detail: Detail
    round: int = 0
    phase: str | None = None
    phase_side: str | None = None
    effects: tuple[EffectDeclared, ...] = ()
    pending_effects: tuple[EffectDeclared, ...] = ()
    """Those that last one action, which has yet to be declared."""
    result: GameEnded | None = None
    void: bool = False

    @classmethod
    def opening(cls, opened: GameOpened) -> "GameState":
        profiles = {model.name: model for side in opened.sides for model in side.models}
        side_of = {
            name: side.name
            for side in opened.sides
            for model in side.models
            for name in (model.name, model.unit)
            if name is not None
        }
        members: dict[str, list[str]] = {}
        for model in profiles.values():
            if model.unit:
                members.setdefault(model.unit, []).append(model.name)
        statuses = {name: IN_RESERVE for side in opened.sides for name in side.reserve}
        return cls(
            opened,
            profiles,
            side_of,
            members={unit: tuple(names) for unit, names in members.items()},
            models={
                name: PieceState(statuses.get(name, "active"), starting_wounds(model))
                for name, model in profiles.items()
            },
            units=dict.fromkeys(members, PieceState()),
            sides={side.name: PieceState() for side in opened.sides},
            detail=opened.detail,
        )

    def fork(self) -> "GameState":
        return replace(self, models=self.models.copy(), units=self.units.copy(), sides=self.sides.copy())

    def pieces(self, scope: Scope) -> dict[str, PieceState]:
        return self.models if scope == "model" else self.units if scope == "unit" else self.sides

    @property
    def winner(self) -> str | None:
        """The sole winner of a finished game that is not void."""
        if self.result is None or self.void or len(self.result.winners) != 1:
            return None
        return self.result.winners[0]


def starting_wounds(model: Model) -> int:
    """A model's Wounds, or a vehicle's Hull Points."""
    wounds = model.profile.get("W", model.profile.get("HP"))
    return max(wounds, 0) if isinstance(wounds, int) else 0
