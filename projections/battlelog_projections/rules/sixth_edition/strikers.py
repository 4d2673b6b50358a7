"""When each model strikes in close combat, with what, and how often."""

from collections.abc import Sequence

from battlelog_projections.rules.sixth_edition import notes, vehicles
from battlelog_projections.rules.sixth_edition.actions import COMBAT, SUPPORT, bars
from battlelog_projections.rules.sixth_edition.arms import Arm, Kind
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.squads import Squad, stat
from battlelog_projections.rules.sixth_edition.troopers import Trooper
from battlelog_schemas.events import WeaponUse

FIRST, LAST = 11, -1
STEP_NAMES = {FIRST: "first of all", LAST: "last of all"}


def step_name(step: int) -> str:
    return STEP_NAMES.get(step, f"at Initiative {step}")


class Strikers:
    """One unit's models against one target."""

    def __init__(self, squad: Squad, target: Squad) -> None:
        self.squad, self.target, self.ctx = squad, target, squad.ctx
        self.assaulted = bool(notes.ASSAULTED.get(self.ctx, squad.host))
        self.furious = self.assaulted and bool(Squad(self.ctx, squad.host).can(Can.FURY))

    def waiting(self, models: Sequence[Trooper]) -> list[Trooper]:
        return [trooper for trooper in models if not notes.STRUCK.get(self.ctx, trooper.name)]

    @property
    def may_alpha_strike(self) -> bool:
        ctx, host = self.ctx, self.squad.host
        earned = notes.ALPHA_STRIKE.get(ctx, host) and not notes.ALPHA_STRIKE_DENIED.get(ctx, host)
        return bool(earned) and next(bars(self.squad, frozenset({COMBAT, SUPPORT})), None) is None

    def objection(self, trooper: Trooper, arm: Arm) -> str | None:
        if arm.can(Can.MINE) and not self.target.is_vehicle:
            return "can be used only against vehicles"
        if arm.can(Can.GRENADE) and not (self.target.is_vehicle or self.target.any_can(Can.MASSIVE)):
            return "can be used only against vehicles and massive models"
        if arm.can(Can.MOUNTED) and vehicles.multi_targeting(self.ctx, trooper) < 1:
            return "needs multi-targeting, which the model has lost"
        if arm.kind is Kind.COMBAT or arm.kind is Kind.PISTOL:
            return None
        if arm.can(Can.TEMPLATE):
            return None if self.assaulted else "can sweep only in the turn that its unit assaults"
        return "is not a close combat weapon"

    def weapons(self, trooper: Trooper, named: Sequence[WeaponUse]) -> list[Arm]:
        """What it may use as its primary weapon: one that is named, or else its first."""
        usable = [arm for arm in trooper.arms if self.objection(trooper, arm) is None]
        blades = [arm for arm in usable if arm.kind is Kind.COMBAT]
        chosen = [arm for use in named for arm in trooper.arms_named(use) if arm in usable]
        # A pistol beside a named blade is the second weapon, not the first.
        chosen = [arm for arm in chosen if arm in blades] or chosen
        if any(use.weapon == trooper.bare_hands.use.weapon for use in named) and self._all_have_blades():
            chosen.append(trooper.bare_hands)
        usual = [arm for arm in blades if not arm.can(Can.GRENADE)]
        return chosen or usual[:1] or [trooper.bare_hands]

    def _all_have_blades(self) -> bool:
        """Otherwise a line that names the basic attack means those who have nothing better."""
        return all(
            any(arm.kind is Kind.COMBAT and not arm.can(Can.GRENADE) for arm in trooper.arms)
            for trooper in self.squad.troopers
        )

    def step(self, trooper: Trooper, arm: Arm, *, alpha: bool) -> int:
        stunned = notes.STRIKES_LAST.get(self.ctx, trooper.name, str(self.ctx.rules_state.turn))
        last = bool(arm.can(Can.STRIKE_LAST) or stunned)
        if bool(arm.can(Can.STRIKE_FIRST)) != last:
            return LAST if last else FIRST
        return 10 if alpha else min(stat(self.ctx, trooper, "I") + self.furious, 10)

    def attacks(self, trooper: Trooper, arm: Arm) -> int:
        ctx, own = self.ctx, stat(self.ctx, trooper, "A")
        if arm.can(Can.GRENADE) or not own:
            return min(own, 1)
        blinded = notes.WAS_ASSAULTED.get(ctx, self.target.host) and any(
            foe.has_defensive_grenades for foe in Squad(ctx, self.target.host).troopers
        )
        charging = (self.assaulted and not blinded) or notes.COUNTER_ATTACKS.get(ctx, self.squad.host)
        return own + bool(charging) + self._has_second_weapon(trooper, arm)

    def _has_second_weapon(self, trooper: Trooper, primary: Arm) -> bool:
        if primary.can(Can.TWO_HANDED) or trooper.can(Can.SHIELD):
            return False
        others = [arm for arm in trooper.arms if arm.use.weapon != primary.use.weapon]
        if primary.can(Can.COARSE):
            kind = primary.use.weapon.rstrip(" 0123456789")
            return any(arm.use.weapon.rstrip(" 0123456789") == kind for arm in others)
        kinds = [Kind.COMBAT, Kind.PISTOL, *[Kind.ASSAULT] * self.assaulted]
        kinds += [Kind.HEAVY, Kind.RAPID_FIRE] * bool(trooper.can(Can.RELENTLESS))
        return any(
            arm.kind in kinds and not (arm.can(Can.GRENADE) or arm.can(Can.TWO_HANDED)) for arm in others
        )
