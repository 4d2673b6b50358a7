"""Which weapons each model of a unit may fire, given its Shooting actions."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from battlelog_projections.kernel import Rule
from battlelog_projections.replay import state_paths
from battlelog_schemas.events import WeaponUse
from . import citations, notes, transports, vehicles, vocabulary
from .capabilities import Can
from .models import Model
from .participants import Participant
from .units import Unit
from .weapons import Weapon, WeaponType


class ShootingActions:
    """What a unit can fire after its move and under its conditions.

    With `dividing`, each model spends one of its actions to pick its own targets.
    """

    def __init__(self, unit: Unit, *, defensive: bool = False, dividing: bool = False) -> None:
        self.unit, self.ctx = unit, unit.ctx
        self.defensive, self.dividing = defensive, dividing
        self.transport = transports.transport_of(unit)

    @property
    def is_steady(self) -> bool:
        """Whether it shoots as a stationary unit."""
        unit = self.unit
        return not unit.has_moved or (unit.last_move in ("moves", "engages") and unit.all_can(Can.FAST))

    def is_relentless(self, model: Model) -> bool:
        return bool(self.defensive or self.transport or model.can(Can.RELENTLESS))

    def actions(self, model: Model) -> int:
        """The Shooting actions that it has left."""
        level, unit = vehicles.multi_targeting(self.ctx, model), self.unit
        if level < 1 or self.defensive or unit.has(vocabulary.SHAKEN) or unit.has(vocabulary.BROKEN):
            most = int(level >= 0)
        else:
            most = level * (2 if self.is_steady else 1)
        spent = self.dividing + notes.SHOOTING_ACTIONS.get(self.ctx, model.name)
        return most if self.defensive else most - spent

    def objections(self, model: Model, weapon: Weapon) -> Iterator[tuple[Rule, str]]:
        ctx, name = self.ctx, weapon.name
        heavy = weapon.kind in (WeaponType.HEAVY, WeaponType.ORDNANCE)
        if heavy and not self.is_relentless(model) and not self.is_steady:
            yield citations.SHOOTING, f"The {name} is a heavy weapon, and {self.unit.name} has moved"
        if not self.defensive and notes.FIRED.get(ctx, model.name, name):
            yield citations.SHOOTING, f"The {name} has already fired in this phase"
        spent = state_paths.weapon(model.name, name, vocabulary.SPENT)
        if weapon.can(Can.ONE_SHOT) and state_paths.read(ctx.state, spent):
            yield citations.SHOOTING, f"The {name} has used its one shot"
        if weapon.can(Can.PSYCHIC) and not notes.WEAPON_EMPOWERED.get(ctx, model.name, name):
            yield citations.PSYCHIC, f"The {name} needs a passed Psychic test first"

    def guns(self, model: Model, named: Sequence[WeaponUse]) -> list[Weapon]:
        """The weapons that a model can fire, one profile each. If any are named, only those."""
        weapons = [weapon for use in named for weapon in model.weapons_named(use)] if named else model.weapons
        ranged = [weapon for weapon in weapons if weapon.ranged]
        usable = [weapon for weapon in ranged if next(self.objections(model, weapon), None) is None]
        return list({weapon.name: weapon for weapon in reversed(usable)}.values())[::-1]

    def choices(self, model: Model, named: Sequence[WeaponUse]) -> list[Participant]:
        """The sets of weapons that a model could fire together, the largest first."""
        guns = self.guns(model, named)
        guns.sort(key=lambda weapon: ([use.weapon for use in named] or [weapon.name]).index(weapon.name))
        actions = self.actions(model) if guns else 0
        sizes = range(min(len(guns), actions), 0, -1)
        sets = islice((weapons for size in sizes for weapons in combinations(guns, size)), 500)
        fitting = (weapons for weapons in sets if sum(weapon.actions for weapon in weapons) <= actions)
        return [Participant(model, weapons) for weapons in islice(fitting, 64)]

    def why_not(self, models: Sequence[Model], use: WeaponUse) -> tuple[Rule, str]:
        """Why a weapon that was named found nobody to fire it."""
        for model in models:
            for weapon in model.weapons_named(use):
                if weapon.ranged:
                    actions = f"{model.name} has {max(self.actions(model), 0)} Shooting actions to spend"
                    short = citations.SHOOTING, f"{actions}, too few to fire the {use.weapon} as well"
                    return next(self.objections(model, weapon), short)
        return citations.SHOOTING, f"No model left in {self.unit.name} has a {use.weapon} to fire"
