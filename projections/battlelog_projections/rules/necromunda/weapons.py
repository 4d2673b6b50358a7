"""Which weapon an action uses, whether it is loaded, and its Firepower dice and Ammo checks."""

from collections.abc import Callable

from battlelog_projections.kernel.needs import Need, Rule, total
from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.replay import slots
from battlelog_projections.replay.slots import Slot
from battlelog_projections.replay.state import GameState
from battlelog_projections.rules.necromunda import battle, book, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Arm
from battlelog_projections.rules.necromunda.fighters import Arms, Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Attack
from battlelog_schemas.events import WeaponUse

AMMO = words.purpose("ammo")
Suits = Callable[[Arms], bool]


def named(table: Battle, who: Fighter, uses: tuple[WeaponUse, ...], suits: Suits, rule: Rule) -> list[Arms]:
    """The profiles that an action names. One name given twice means both weapons of a pair."""
    chosen: list[Arms] = []
    for use in uses:
        taken = {arms.use.weapon for arms in chosen}
        carried = [
            a for a in who.every_arms() if use.weapon in (a.use.weapon, a.name) and a.use.weapon not in taken
        ]
        # A weapon's own name means its standard profile, if it has one without a name.
        fitting = [arms for arms in carried if use.profile == arms.use.profile and suits(arms)]
        fitting = fitting or [arms for arms in carried if use.profile in (None, arms.use.profile)]
        if not fitting:
            if use.weapon in who.model.unknown or who.arms.get(use.weapon) == []:
                table.unsupported(use.weapon)
            else:
                which = "a second" if use in uses[: len(chosen)] else "the"
                table.fault(rule, f"{who.name} does not carry {which} {use.weapon}.")
            raise CannotFollow
        chosen.append(one_of(table, who, [arms for arms in fitting if suits(arms)] or fitting[:1], rule))
    return chosen


def one_of(table: Battle, who: Fighter, options: list[Arms], rule: Rule) -> Arms:
    """Of twin weapons the loaded one is meant; between different profiles, the log has not said."""
    if len(options) > 1:
        ready_first = sorted(options, key=lambda arms: not seems_loaded(table, who, arms))
        options = list({(arms.name, arms.use.profile): arms for arms in reversed(ready_first)}.values())
        options.sort(key=ready_first.index)
    arms = table.unknown(rule, "the log does not say which weapon or profile was used", options, presume=True)
    if arms.effects.unknown:
        table.unsupported(arms.effects.unknown[0])
    return arms


def armed(attack: Attack) -> Attack:
    """Let the wielder's units change the weapon."""
    return battle.fire_attacker(attack, when.ARMING, attack)


def empty_slot(who: Fighter, arms: Arms) -> Slot:
    """Out of Ammo covers every profile of a weapon (p. 21), unless each keeps its own."""
    profile = arms.use.profile if arms.can(Arm.AMMO_APART) else None
    return slots.weapon(who.name, arms.use.weapon, words.OUT_OF_AMMO, profile)


def spent_slot(who: Fighter, arms: Arms, *, whole: bool = False) -> Slot:
    """What is spent is gone for the battle."""
    return slots.weapon(who.name, arms.use.weapon, words.SPENT, None if whole else arms.use.profile)


def _barring(who: Fighter, arms: Arms) -> list[Slot]:
    whole = slots.weapon(who.name, arms.use.weapon, words.OUT_OF_AMMO)
    return list(
        dict.fromkeys(
            [empty_slot(who, arms), whole, spent_slot(who, arms), spent_slot(who, arms, whole=True)]
        )
    )


def is_loaded(state: GameState, who: Fighter, arms: Arms) -> bool:
    held = state.models[who.name].weapons
    return not held or not any(slot.key in held for slot in _barring(who, arms))


def seems_loaded(table: Battle, who: Fighter, arms: Arms) -> bool:
    return is_loaded(table.state, who, arms)


def require_loaded(table: Battle, who: Fighter, arms: Arms) -> None:
    for slot in () if seems_loaded(table, who, arms) else _barring(who, arms):
        if slots.read(table.state, slot):
            table.consult(slot)
        if slots.read(table.state, slot):
            why = (
                "is out of ammo and was never reloaded"
                if slot.key[2] == words.OUT_OF_AMMO
                else "is spent for the battle"
            )
            table.fault(book.OUT_OF_AMMO, f"{who.name}'s {arms.use.weapon} {why}.", doubt=slot)


def expend(attack: Attack) -> int:
    """Roll the Firepower dice and any Ammo checks. Returns how many hits the attack scores if it hits."""
    table, who, arms = attack.table, attack.fighter, attack.arms
    table.wielding = arms.use
    battle.fire_attacker(attack, when.FIRING, attack)
    if attack.chosen_hits:
        return attack.chosen_hits
    if arms.can(Arm.ONCE):
        table.set(spent_slot(who, arms), True, book.FIREPOWER)
    most_dice = arms.can(Arm.EXTRA_HITS)
    uses_ammo = arms.number("ammo") is not None
    if arms.can(Arm.THROWN):
        checks, hits = int(uses_ammo), 1
    elif uses_ammo or most_dice or arms.can(Arm.RISKY_IN_MELEE):
        faces = [table.face(words.FIREPOWER, book.FIREPOWER, who.name, reroll=attack.firepower_reroll)]
        while len(faces) < most_dice and table.offered(words.FIREPOWER, who.name):
            faces.append(
                table.face(words.FIREPOWER, book.FIREPOWER, who.name, reroll=attack.firepower_reroll)
            )
        checks = faces.count("ammo") if uses_ammo or arms.can(Arm.RISKY_IN_MELEE) else 0
        hits = total(tuple(faces)) + faces.count("ammo") if most_dice else 1
    else:
        return 1
    failures = sum(not check_ammo(table, who, arms) for _ in range(checks))
    if failures:
        table.set(empty_slot(who, arms), True, book.AMMO)
    if failures > 1 or (failures and arms.can(Arm.NEVER_RELOADS)):
        table.set(spent_slot(who, arms, whole=failures > 1), True, book.AMMO)
    return hits


def check_ammo(table: Battle, who: Fighter, arms: Arms, *, reloading: bool = False) -> bool:
    ammo = when.Ammo(table, who, arms, reloading)
    arms.effects.fire(when.CHECKING_AMMO, ammo)
    battle.fire(table, who, when.CHECKING_AMMO, ammo)
    battle.fire_friends(table, battle.friends(table, who), when.FRIEND_CHECKING_AMMO, ammo)
    rating = arms.number("ammo") or 1
    need = Need(rating, f"Ammo {rating}+", tuple(ammo.modifiers))
    rule = book.RELOAD if reloading else book.AMMO
    rolls = [table.test(AMMO, rule, need, who.name, reroll=ammo.reroll) for _ in range(1 + ammo.twice)]
    ammo.result = min(rolls, key=lambda rolled: (rolled.passed, rolled.natural))
    arms.effects.fire(when.AMMO_CHECKED, ammo)
    battle.fire(table, who, when.AMMO_CHECKED, ammo)
    return ammo.result.passed


def reloadable(state: GameState, who: Fighter, arms: Arms) -> bool:
    spent = (spent_slot(who, arms), spent_slot(who, arms, whole=True))
    return not arms.can(Arm.NEVER_RELOADS) and not any(slots.read(state, slot) for slot in spent)


def reload(table: Battle, who: Fighter, profiles: list[Arms]) -> None:
    """Any profile's Ammo value may be used, so the easiest is (p. 31)."""
    table.consult(*(empty_slot(who, arms) for arms in profiles))
    empty = [arms for arms in profiles if slots.read(table.state, empty_slot(who, arms))]
    lasting = [arms for arms in empty if reloadable(table.state, who, arms)]
    if not empty:
        table.fault(book.RELOAD, f"{who.name}'s {profiles[0].name} was not out of ammo.")
    elif not lasting:
        table.fault(
            book.RELOAD,
            f"{who.name}'s {empty[0].name} is jammed or spent, and cannot be reloaded in this battle.",
        )
    arms = min(
        lasting or empty or profiles, key=lambda a: (not a.can(Arm.RELOADS_FREELY), a.number("ammo") or 7)
    )
    table.wielding = arms.use
    if arms.can(Arm.RELOADS_FREELY) or check_ammo(table, who, arms, reloading=True):
        table.set(empty_slot(who, arms), False, book.RELOAD)
        table.set(spent_slot(who, arms), False, book.RELOAD)
