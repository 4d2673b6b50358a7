"""Who in a unit fires which weapons, and whether they may."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.replay import state_paths
from battlelog_projections.rules.sixth_edition import citations, notes, transports, vehicles, vocabulary
from battlelog_projections.rules.sixth_edition.arms import Arm, Kind
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.line_ups import Part
from battlelog_projections.rules.sixth_edition.squads import Squad
from battlelog_projections.rules.sixth_edition.troopers import Trooper
from battlelog_schemas.events import WeaponUse


class Stance:
    """What its move and its conditions leave a unit able to fire. With `dividing`, each model spends one of
    its actions to pick its own targets."""

    def __init__(self, squad: Squad, *, defensive: bool = False, dividing: bool = False) -> None:
        self.squad, self.ctx = squad, squad.ctx
        self.defensive, self.dividing = defensive, dividing
        self.ride = transports.ride_of(squad)

    @property
    def is_steady(self) -> bool:
        """Whether it shoots as a stationary unit."""
        squad = self.squad
        return not squad.has_moved or (squad.last_move in ("moves", "engages") and squad.all_can(Can.FAST))

    def is_relentless(self, trooper: Trooper) -> bool:
        return bool(self.defensive or self.ride or trooper.can(Can.RELENTLESS))

    def actions(self, trooper: Trooper) -> int:
        """The Shooting actions that it has left."""
        level, squad = vehicles.multi_targeting(self.ctx, trooper), self.squad
        if level < 1 or self.defensive or squad.has(vocabulary.SHAKEN) or squad.has(vocabulary.BROKEN):
            most = int(level >= 0)
        else:
            most = level * (2 if self.is_steady else 1)
        return (
            most
            if self.defensive
            else most - self.dividing - notes.SHOOTING_ACTIONS.get(self.ctx, trooper.name)
        )

    def objections(self, trooper: Trooper, arm: Arm) -> Iterator[tuple[Rule, str]]:
        ctx, weapon = self.ctx, arm.use.weapon
        if arm.kind in (Kind.HEAVY, Kind.ORDNANCE) and not self.is_relentless(trooper) and not self.is_steady:
            yield citations.SHOOTING, f"The {weapon} is a heavy weapon, and {self.squad.name} has moved"
        if not self.defensive and notes.FIRED.get(ctx, trooper.name, weapon):
            yield citations.SHOOTING, f"The {weapon} has already fired in this phase"
        if arm.can(Can.ONE_SHOT) and state_paths.read(
            ctx.state, state_paths.weapon(trooper.name, weapon, vocabulary.SPENT)
        ):
            yield citations.SHOOTING, f"The {weapon} has used its one shot"
        if arm.can(Can.PSYCHIC_SHOT) and not notes.WEAPON_EMPOWERED.get(ctx, trooper.name, weapon):
            yield citations.PSYCHIC, f"The {weapon} needs a passed Psychic test first"

    def guns(self, trooper: Trooper, named: Sequence[WeaponUse]) -> list[Arm]:
        """Its own of the weapons named, each in one profile. With none named, all that it could fire."""
        arms = [arm for use in named for arm in trooper.arms_named(use)] if named else trooper.arms
        ranged = [arm for arm in arms if arm.kind is not Kind.COMBAT]
        usable = [arm for arm in ranged if next(self.objections(trooper, arm), None) is None]
        return list({arm.use.weapon: arm for arm in reversed(usable)}.values())[::-1]

    def choices(self, trooper: Trooper, named: Sequence[WeaponUse]) -> list[Part]:
        """The fullest first."""
        guns = self.guns(trooper, named)
        guns.sort(key=lambda arm: ([use.weapon for use in named] or [arm.use.weapon]).index(arm.use.weapon))
        actions = self.actions(trooper) if guns else 0
        sets = (arms for size in range(min(len(guns), actions), 0, -1) for arms in combinations(guns, size))
        fitting = (arms for arms in islice(sets, 500) if sum(arm.actions for arm in arms) <= actions)
        return [Part(trooper, arms) for arms in islice(fitting, 64)]

    def why_not(self, models: Sequence[Trooper], use: WeaponUse) -> tuple[Rule, str]:
        """Why a weapon that was named found nobody to fire it."""
        for trooper in models:
            for arm in trooper.arms_named(use):
                if arm.kind is not Kind.COMBAT:
                    actions = f"{trooper.name} has {max(self.actions(trooper), 0)} Shooting actions to spend"
                    short = citations.SHOOTING, f"{actions}, too few to fire the {use.weapon} as well"
                    return next(self.objections(trooper, arm), short)
        return citations.SHOOTING, f"No model left in {self.squad.name} has a {use.weapon} to fire"
