"""When each model strikes in close combat, with which weapon, and how many attacks it has."""

from collections.abc import Sequence

from battlelog_schemas.events import WeaponUse
from . import citations, notes, vehicles, vocabulary
from .actions import COMBAT, SUPPORT, why_barred
from .capabilities import Can
from .models import Model
from .state import Context
from .units import Unit, stat
from .weapons import Weapon, WeaponType

FIRST, LAST = 11, -1
STEP_NAMES = {FIRST: "first of all", LAST: "last of all"}


def step_name(step: int) -> str:
    return STEP_NAMES.get(step, f"at Initiative {step}")


def may_strike(ctx: Context, model: Model, enemy: str) -> bool:
    return not notes.STRUCK.get(ctx, model.name) and not notes.HELD_BACK.get(ctx, model.name, enemy)


class MeleeAttacks:
    """One unit's models against one target."""

    def __init__(self, unit: Unit, target: Unit) -> None:
        self.unit, self.target, self.ctx = unit, target, unit.ctx
        self.assaulted = notes.ASSAULTED.get(self.ctx, unit.host)
        if not self.assaulted and not self.ctx.rules_state.fully_logged:
            why = "the log may leave out an assault move"
            self.assaulted = self.ctx.unknown(citations.ASSAULT_MOVE, why, (False, True))
        self.furious = self.assaulted and bool(Unit(self.ctx, unit.host).can(Can.FURIOUS_CHARGE))

    def waiting(self, models: Sequence[Model]) -> list[Model]:
        """The models that may still strike at the target. If turns are not logged, any may."""
        ctx = self.ctx
        return [m for m in models if not ctx.rules_state.fully_logged or may_strike(ctx, m, self.target.name)]

    @property
    def may_alpha_strike(self) -> bool:
        ctx, host = self.ctx, self.unit.host
        earned = notes.ALPHA_STRIKE.get(ctx, host) and not notes.ALPHA_STRIKE_DENIED.get(ctx, host)
        earned_unseen = not ctx.rules_state.fully_logged and bool(ctx.dice_left(vocabulary.HIT))
        return (earned or earned_unseen) and why_barred(self.unit, COMBAT, SUPPORT) is None

    def objection(self, model: Model, weapon: Weapon) -> str | None:
        if weapon.can(Can.MINE) and not self.target.is_vehicle:
            return "can be used only against vehicles"
        if weapon.can(Can.GRENADE) and not (self.target.is_vehicle or self.target.any_can(Can.MASSIVE)):
            return "can be used only against vehicles and massive models"
        if weapon.can(Can.MOUNTED) and vehicles.multi_targeting(self.ctx, model) < 1:
            return "needs multi-targeting, which the model has lost"
        if weapon.kind is WeaponType.COMBAT or weapon.kind is WeaponType.PISTOL:
            return None
        if weapon.can(Can.TEMPLATE):
            return None if self.assaulted else "can sweep only in the turn that its unit assaults"
        return "is not a close combat weapon"

    def primary_weapons(self, model: Model, named: Sequence[WeaponUse]) -> list[Weapon]:
        """What it may use as its primary weapon: one that is named, or else its first."""
        usable = [weapon for weapon in model.weapons if self.objection(model, weapon) is None]
        blades = [weapon for weapon in usable if weapon.kind is WeaponType.COMBAT]
        chosen = [weapon for use in named for weapon in model.weapons_named(use) if weapon in usable]
        # A pistol beside a named blade is the second weapon, not the first.
        chosen = [weapon for weapon in chosen if weapon in blades] or chosen
        if any(use.weapon == model.basic_attack.name for use in named) and self._all_have_blades():
            chosen.append(model.basic_attack)
        usual = [weapon for weapon in blades if not weapon.can(Can.GRENADE)]
        return chosen or usual[:1] or [model.basic_attack]

    def _all_have_blades(self) -> bool:
        """Whether all have a close combat weapon. If not, the basic attack means those who have none."""
        return all(
            any(not weapon.ranged and not weapon.can(Can.GRENADE) for weapon in model.weapons)
            for model in self.unit.members
        )

    def step(self, model: Model, weapon: Weapon, *, alpha: bool) -> int:
        stunned = notes.STRIKES_LAST.get(self.ctx, model.name, str(self.ctx.rules_state.turn))
        last = bool(weapon.can(Can.ALWAYS_STRIKE_LAST) or stunned)
        if bool(weapon.can(Can.ALWAYS_STRIKE_FIRST)) != last:
            return LAST if last else FIRST
        return 10 if alpha else min(stat(self.ctx, model, "I") + self.furious, 10)

    def attacks(self, model: Model, weapon: Weapon) -> int:
        ctx, own = self.ctx, stat(self.ctx, model, "A")
        if weapon.can(Can.GRENADE) or not own:
            return min(own, 1)
        blinded = notes.WAS_ASSAULTED.get(ctx, self.target.host) and any(
            foe.has_defensive_grenades for foe in Unit(ctx, self.target.host).members
        )
        charging = (self.assaulted and not blinded) or notes.COUNTER_ATTACKS.get(ctx, self.unit.host)
        return own + bool(charging) + self._has_second_weapon(model, weapon)

    def _has_second_weapon(self, model: Model, primary: Weapon) -> bool:
        if primary.can(Can.TWO_HANDED) or model.can(Can.STORM_SHIELD):
            return False
        others = [weapon for weapon in model.weapons if weapon.name != primary.name]
        if primary.can(Can.COARSE):
            kind = primary.name.rstrip(" 0123456789")
            return any(weapon.name.rstrip(" 0123456789") == kind for weapon in others)
        kinds = [WeaponType.COMBAT, WeaponType.PISTOL, *[WeaponType.ASSAULT] * self.assaulted]
        kinds += [WeaponType.HEAVY, WeaponType.RAPID_FIRE] * bool(model.can(Can.RELENTLESS))
        return any(
            weapon.kind in kinds and not (weapon.can(Can.GRENADE) or weapon.can(Can.TWO_HANDED))
            for weapon in others
        )
