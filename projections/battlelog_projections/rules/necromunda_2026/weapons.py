"""Finds the weapon profiles that an action uses, and their figures, accessories and ammunition."""

import re
from dataclasses import dataclass

from battlelog_projections.kernel import Abilities, CannotFollow, Rule
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state_paths import StatePath
from battlelog_schemas.catalogue import necromunda_2026 as catalogue
from battlelog_schemas.events import WeaponUse
from battlelog_schemas.forces import WeaponProfile
from . import fighters, vocabulary as words
from .abilities import OF_A_WEAPON, Gear, Skill, Trait
from .state import Context

HAND_WEAPON, HEADBUTT = "hand weapon", "headbutt"


@dataclass(frozen=True, eq=False)
class Wielded:
    """One profile of one fighter's weapon."""

    owner: str
    use: WeaponUse
    profile: WeaponProfile
    traits: Abilities
    family: str | None

    def __str__(self) -> str:
        return f"{self.use.weapon} ({self.use.profile})" if self.use.profile else self.use.weapon

    def has(self, trait: Trait) -> int:
        """A trait's X, 1 for a trait without one, or 0."""
        return self.traits.can(trait)

    def triggers(self, trait: Trait, roll: int) -> bool:
        return 0 < self.has(trait) <= roll

    def figure(self, label: str, default: int = 0) -> int:
        value = self.profile.stats.get(label, default)
        return value if isinstance(value, int) else 0

    @property
    def is_ranged(self) -> bool:
        return not self.has(Trait.MELEE) and "E" not in self.profile.stats.values()

    @property
    def is_template(self) -> bool:
        return bool(self.has(Trait.TEMPLATE)) or "T" in self.profile.stats.values()

    def path(self, condition: str) -> StatePath:
        return state_paths.weapon(self.owner, self.use.weapon, condition, self.use.profile)


def _wield(ctx: Context, name: str, key: str, weapon: str, profile: WeaponProfile) -> Wielded:
    traits = ctx.ruleset.abilities.named(OF_A_WEAPON, profile.traits)
    family = catalogue.family(profile.name or weapon)
    return Wielded(name, WeaponUse(key, profile.name or None), profile, traits, family)


def built_in(ctx: Context, name: str, weapon: str) -> Wielded:
    return _wield(ctx, name, weapon, weapon, catalogue.WEAPONS[weapon][""].profile(""))


def carried(ctx: Context, name: str) -> list[Wielded]:
    """Every profile of every weapon that a fighter has."""
    weapons = ctx.state.profiles[name].weapons_by_key().items()
    found = [_wield(ctx, name, key, each.name, profile) for key, each in weapons for profile in each.profiles]
    return [*found, built_in(ctx, name, HEADBUTT)] if fighters.can(ctx, name, Skill.HEADBUTT) else found


def meant_by(ctx: Context, name: str, use: WeaponUse) -> list[Wielded]:
    """The profiles that a line's weapon may stand for."""
    if use.weapon == HAND_WEAPON:
        return [built_in(ctx, name, HAND_WEAPON)]
    same = (each for each in carried(ctx, name) if each.use.weapon == use.weapon)
    return [each for each in same if use.profile in (None, each.use.profile)]


def distinct(ctx: Context, name: str, uses: tuple[WeaponUse, ...]) -> list[WeaponUse]:
    """Reads a weapon that is named twice as the fighter's second one of that name, if there is one."""
    keys = ctx.state.profiles[name].weapons_by_key()
    return [
        WeaponUse(f"{use.weapon} 2", use.profile) if use in uses[:n] and f"{use.weapon} 2" in keys else use
        for n, use in enumerate(uses)
    ]


def require_carried(ctx: Context, name: str, use: WeaponUse, rule: Rule) -> list[Wielded]:
    if found := meant_by(ctx, name, use):
        return found
    if use.weapon in ctx.state.profiles[name].unknown:
        ctx.unsupported(use.weapon)
    else:
        ctx.fault(rule, f"{name} does not carry a {use.weapon}{f' ({use.profile})' if use.profile else ''}.")
    raise CannotFollow


def take_up(ctx: Context, weapon: Wielded) -> None:
    """Credits what follows to a weapon, and reports what the rules do not know of it."""
    ctx.current_weapon = weapon.use
    ctx.unknown_abilities(weapon.traits.unknown)
    if weapon.traits.has("Disputed"):
        ctx.unsupported(f"{weapon}, whose profile the sources dispute")


def is_empty(ctx: Context, weapon: Wielded) -> bool:
    return bool(ctx.read(weapon.path(words.OUT_OF_AMMO)) or ctx.read(weapon.path(words.JAMMED)))


def fitted(ctx: Context, weapon: Wielded, accessory: Gear) -> bool:
    """Whether an accessory is on this weapon. If the roster does not say, it may be on any that suits it."""
    for_las = accessory in (Gear.FOCUSING_CRYSTAL, Gear.HOTSHOT)
    if not fighters.can(ctx, weapon.owner, accessory) or (for_las and weapon.family != "las"):
        return False
    gear = ctx.state.profiles[weapon.owner].gear
    hosts = [item.weapon for item in gear if item.name == accessory.rule.name]
    if hosts and None not in hosts:
        return weapon.use.weapon in hosts
    guns = (each for each in carried(ctx, weapon.owner) if each.is_ranged and not each.has(Trait.LIMITED))
    alone = len({each.use.weapon for each in guns if each.family == "las" or not for_las}) < 2
    why = "the roster does not say which weapon it is on"
    return ctx.unknown(accessory.rule, why, (True,) if alone else (True, False), presume=True)


def strength(ctx: Context, weapon: Wielded) -> int:
    """A weapon's Strength, or 0 for a dash."""
    written = weapon.profile.stats.get("strength")
    if isinstance(written, str) and (relative := re.fullmatch(r"S([+-]\d)?", written)):
        return fighters.stat(ctx, weapon.owner, "S") + int(relative[1] or 0)
    return weapon.figure("strength") + fitted(ctx, weapon, Gear.HOTSHOT)
