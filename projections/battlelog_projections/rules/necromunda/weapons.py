"""Which weapon an action uses, whether it is loaded, and its Firepower dice and Ammo checks."""

from collections.abc import Callable

from battlelog_projections.kernel import CannotFollow, Rule
from battlelog_projections.kernel.target_numbers import TargetNumber, total
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath
from battlelog_schemas.events import Face, WeaponUse
from . import citations, core, timings as when, vocabulary
from .capabilities import WeaponCan
from .declarations import Declarations
from .fighters import Fighter, WieldedWeapon
from .state import Context
from .timings import Attack

declare = Declarations()

AMMO = declare.roll("ammo")
Suits = Callable[[WieldedWeapon], bool]


def named(
    ctx: Context, who: Fighter, uses: tuple[WeaponUse, ...], suits: Suits, rule: Rule
) -> list[WieldedWeapon]:
    """The profiles that an action names. One name given twice means both weapons of a pair."""
    chosen: list[WieldedWeapon] = []
    for use in uses:
        taken = {weapon.use.weapon for weapon in chosen}
        carried = [weapon for weapon in who.weapons_called(use.weapon) if weapon.use.weapon not in taken]
        # A weapon's own name means its standard profile, if it has one without a name.
        fitting = [weapon for weapon in carried if use.profile == weapon.use.profile and suits(weapon)]
        fitting = fitting or [weapon for weapon in carried if use.profile in (None, weapon.use.profile)]
        if not fitting:
            if use.weapon in who.model.unknown or who.weapons.get(use.weapon) == []:
                ctx.unsupported(use.weapon)
            else:
                which = "a second" if use in uses[: len(chosen)] else "the"
                ctx.fault(rule, f"{who.name} does not carry {which} {use.weapon}.")
            raise CannotFollow
        chosen.append(one_of(ctx, who, [weapon for weapon in fitting if suits(weapon)] or fitting[:1], rule))
    return chosen


def one_of(ctx: Context, who: Fighter, options: list[WieldedWeapon], rule: Rule) -> WieldedWeapon:
    """Picks the weapon that the log means, preferring a loaded one."""
    if len(options) > 1:
        ready_first = sorted(options, key=lambda weapon: not is_loaded(ctx.state, who, weapon))
        distinct = {(weapon.name, weapon.use.profile): weapon for weapon in reversed(ready_first)}
        options = sorted(distinct.values(), key=ready_first.index)
    weapon = ctx.unknown(rule, "the log does not say which weapon or profile was used", options, presume=True)
    if weapon.abilities.unknown:
        ctx.unknown_abilities(weapon.abilities.unknown)
    return weapon


def armed(attack: Attack) -> Attack:
    """Lets abilities change the attack's weapon."""
    return core.fire_attacker(attack, when.ARMING, attack)


def ammo_path(who: Fighter, weapon: WieldedWeapon) -> StatePath:
    """The Out of Ammo marker's path. It covers all profiles (p. 21), unless each has its own ammo."""
    profile = weapon.use.profile if weapon.can(WeaponCan.AMMO_APART) else None
    return state_paths.weapon(who.name, weapon.use.weapon, vocabulary.OUT_OF_AMMO, profile)


def spent_path(who: Fighter, weapon: WieldedWeapon, *, whole: bool = False) -> StatePath:
    """The path of the marker for a profile, or a `whole` weapon, that is used up for the battle."""
    profile = None if whole else weapon.use.profile
    return state_paths.weapon(who.name, weapon.use.weapon, vocabulary.SPENT, profile)


def _spent_markers(who: Fighter, weapon: WieldedWeapon) -> list[StatePath]:
    return [spent_path(who, weapon), spent_path(who, weapon, whole=True)]


def _empty_markers(who: Fighter, weapon: WieldedWeapon) -> list[StatePath]:
    whole = state_paths.weapon(who.name, weapon.use.weapon, vocabulary.OUT_OF_AMMO)
    return list(dict.fromkeys([ammo_path(who, weapon), whole, *_spent_markers(who, weapon)]))


def is_loaded(state: GameState, who: Fighter, weapon: WieldedWeapon) -> bool:
    marked = state.models[who.name].weapons
    return not marked or not any(path.key in marked for path in _empty_markers(who, weapon))


def _why_spent(weapon: WieldedWeapon) -> str:
    traits = weapon.abilities.granting(WeaponCan.NEVER_RELOADS, WeaponCan.ONCE)
    return f", as it has the trait {traits[0].rule}" if traits else ""


def require_loaded(ctx: Context, who: Fighter, weapon: WieldedWeapon) -> None:
    for path in () if is_loaded(ctx.state, who, weapon) else _empty_markers(who, weapon):
        # Only a marker that is set is doubted, so the audit never supposes that a loaded weapon is empty.
        if state_paths.read(ctx.state, path) and ctx.read(path):
            spent = path.key[2] == vocabulary.SPENT
            why = (
                f"is spent for the battle{_why_spent(weapon)}"
                if spent
                else "is out of ammo and was never reloaded"
            )
            ctx.fault(citations.OUT_OF_AMMO, f"{who.name}'s {weapon.use.weapon} {why}.", doubt=path)


def roll_firepower(attack: Attack) -> int:
    """Rolls the Firepower dice and any Ammo checks. Returns how many hits the attack scores if it hits."""
    ctx, who, weapon = attack.ctx, attack.fighter, attack.weapon
    ctx.current_weapon = weapon.use
    core.fire_attacker(attack, when.FIRING, attack)
    if attack.chosen_hits:
        return attack.chosen_hits
    if weapon.can(WeaponCan.ONCE):
        ctx.set(spent_path(who, weapon), True, citations.FIREPOWER)
    most_dice = weapon.can(WeaponCan.EXTRA_HITS)
    uses_ammo = weapon.number("ammo") is not None
    if weapon.can(WeaponCan.THROWN):
        checks, hits = int(uses_ammo), 1
    elif uses_ammo or most_dice or weapon.can(WeaponCan.RISKY_IN_MELEE):
        faces: list[Face] = []
        while not faces or (len(faces) < most_dice and ctx.optional_roll(vocabulary.FIREPOWER, who.name)):
            again = attack.firepower_reroll
            faces.append(ctx.face(vocabulary.FIREPOWER, citations.FIREPOWER, who.name, reroll=again))
        checks = faces.count("ammo") if uses_ammo or weapon.can(WeaponCan.RISKY_IN_MELEE) else 0
        hits = total(tuple(faces)) + faces.count("ammo") if most_dice else 1
    else:
        # Nothing can come of the die, but a table may throw it with every shot.
        if ctx.optional_roll(vocabulary.FIREPOWER, who.name, advisable=False):
            ctx.face(vocabulary.FIREPOWER, citations.FIREPOWER, who.name)
        return 1
    failures = sum(not check_ammo(ctx, who, weapon) for _ in range(checks))
    if failures:
        ctx.set(ammo_path(who, weapon), True, citations.AMMO)
    if failures > 1 or (failures and weapon.can(WeaponCan.NEVER_RELOADS)):
        ctx.set(spent_path(who, weapon, whole=failures > 1), True, citations.AMMO)
    return hits


def check_ammo(ctx: Context, who: Fighter, weapon: WieldedWeapon, *, reloading: bool = False) -> bool:
    ammo = when.Ammo(ctx, who, weapon, reloading)
    weapon.abilities.fire(when.CHECKING_AMMO, ammo)
    core.fire(ctx, who, when.CHECKING_AMMO, ammo)
    core.fire_friends(ctx, core.friends(ctx, who), when.FRIEND_CHECKING_AMMO, ammo)
    rating = weapon.number("ammo") or 1
    needed = TargetNumber(rating, f"Ammo {rating}+", tuple(ammo.modifiers))
    rule = citations.RELOAD if reloading else citations.AMMO
    rolls = [ctx.test(AMMO, rule, needed, who.name, reroll=ammo.reroll) for _ in range(1 + ammo.twice)]
    ammo.result = min(rolls, key=lambda rolled: (rolled.passed, rolled.natural))
    weapon.abilities.fire(when.AMMO_CHECKED, ammo)
    core.fire(ctx, who, when.AMMO_CHECKED, ammo)
    return ammo.result.passed


def reloadable(state: GameState, who: Fighter, weapon: WieldedWeapon) -> bool:
    spent = any(state_paths.read(state, path) for path in _spent_markers(who, weapon))
    return not spent and not weapon.can(WeaponCan.NEVER_RELOADS)


def reload(ctx: Context, who: Fighter, profiles: list[WieldedWeapon]) -> None:
    """Reloads a weapon, using the easiest of its profiles' Ammo values (p. 31)."""
    ctx.resolve_uncertain(*(ammo_path(who, weapon) for weapon in profiles))
    empty = [weapon for weapon in profiles if state_paths.read(ctx.state, ammo_path(who, weapon))]
    lasting = [weapon for weapon in empty if reloadable(ctx.state, who, weapon)]
    if not empty:
        ctx.fault(citations.RELOAD, f"{who.name}'s {profiles[0].name} was not out of ammo.")
    elif not lasting:
        why = _why_spent(empty[0]) or ", as it is jammed or spent"
        ctx.fault(citations.RELOAD, f"{who.name}'s {empty[0].name} cannot be reloaded in this battle{why}.")
    options = lasting or empty or profiles
    weapon = min(options, key=lambda each: (not each.can(WeaponCan.RELOADS_FREELY), each.number("ammo") or 7))
    ctx.current_weapon = weapon.use
    if weapon.can(WeaponCan.RELOADS_FREELY) or check_ammo(ctx, who, weapon, reloading=True):
        ctx.set(ammo_path(who, weapon), False, citations.RELOAD)
        ctx.set(spent_path(who, weapon), False, citations.RELOAD)
