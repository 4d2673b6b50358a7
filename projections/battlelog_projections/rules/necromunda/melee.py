"""Rolls close combat attacks: attack dice, hit modifiers and parries (pp. 40-42)."""

from collections import Counter
from itertools import permutations

from battlelog_projections.kernel import Reroll
from battlelog_projections.replay.describe import plural
from battlelog_projections.replay.state import GameState
from battlelog_schemas.events import WeaponUse
from . import board, citations, core, hits, shooting, timings as when, vocabulary, weapons
from .capabilities import Can, WeaponCan
from .declarations import Declarations
from .fighters import Fighter, WieldedWeapon, unarmed
from .state import Context
from .timings import ActionContext, Attack, Fight, Hit

declare = Declarations()

TURNING = declare.fact("turning")
INTERFERENCE = declare.fact("interference", "number")
FACTS = (vocabulary.ASSISTS, INTERFERENCE, vocabulary.FROM_BEHIND, TURNING)


def pick_weapons(act: ActionContext) -> None:
    """Picks the weapons that the action names. Blows that name none were unarmed, if their dice fit that."""
    ctx, who, rule = act.ctx, act.fighter, citations.CLOSE_COMBAT
    uses = tuple(use for use in act.action.weapons if use.weapon != "unarmed")
    if not act.action.weapons and ctx.dice_left(vocabulary.HIT):
        carried = [WeaponUse(key) for key, modes in who.weapons.items() if any(each.fights for each in modes)]
        options = [held for hands in (0, 1, 2) for held in permutations(carried, hands)]
        uses = ctx.unknown(rule, "the log does not say which weapons were used", options, presume=True)
    act.weapons = weapons.named(ctx, who, uses, lambda each: each.fights, rule)


def strike(
    act: ActionContext, *, charging: bool = False, reaction: bool = False, at_reach: bool = False
) -> dict[str, int]:
    """Resolves the attacks, and returns how many failed to hit each target."""
    ctx, who, target = act.ctx, act.fighter, act.action.target or ""
    in_hand = [weapon for weapon in act.weapons if not weapon.can(WeaponCan.HANDS_FREE)]
    fight = Fight(ctx, who, target, in_hand, charging, reaction, only=int(act.single_attack))
    fight.extras += [weapon for weapon in act.weapons if weapon.can(WeaponCan.HANDS_FREE)]
    _check_hands(fight)
    if len(fight.weapons) > 1:
        fight.bonuses["two weapons"] = 1
    if charging:
        fight.bonuses["charging"] = 1
    _modifiers(fight)
    for weapon in {weapon.traits: weapon for weapon in act.weapons}.values():
        weapon.abilities.fire(when.FIGHTING, fight)
    if core.fire(ctx, who, when.FIGHTING, fight).stopped:
        return {}

    others = [
        name
        for name in ctx.rolled_for(vocabulary.HIT)
        if name not in (target, who.name) and (act.any_side or name in ctx.state.models[who.name].contacts)
    ]
    scored: list[Hit] = []
    misses: Counter[str] = Counter()
    parries = {name: _parries(ctx, core.fighter(ctx, name)) for name in (target, *others)}
    dice = attack_dice(fight)
    ctx.explain_roll_count(vocabulary.HIT, citations.CLOSE_COMBAT, lambda: _attack_count(fight, len(dice)))
    for die, weapon in enumerate(dice):
        if ctx.merges_runs:
            hits.checkpoint(ctx, "attack", [], scored, also=(die, dice, parries, fight))
        victim = ctx.choose("the target of an attack", (target, *others))
        attack = Attack(
            ctx, who, weapon, victim, True, charging, reaction, modifiers=[*fight.modifiers], die=die
        )
        landed = _swing(weapons.armed(attack), parries, at_reach=at_reach)
        for hit in landed:
            hit.first &= all(earlier.target is not hit.target for earlier in scored)
        scored += landed
        misses[victim] += not landed
    ctx.missed = not scored
    hits.resolve(ctx, _in_logged_order(ctx, scored), ends_action=True)
    return dict(misses)


def _in_logged_order(ctx: Context, scored: list[Hit]) -> list[Hit]:
    """A log may give its wound rolls in the order of the hit dice, or weapon by weapon."""
    if not ctx.dice_left(vocabulary.WOUND):
        return scored
    names = [hit.attack.weapon.name for hit in scored]
    grouped = sorted(scored, key=lambda hit: names.index(hit.attack.weapon.name))
    differs = names != [hit.attack.weapon.name for hit in grouped]
    return grouped if differs and ctx.choose("wound rolls weapon by weapon", (False, True)) else scored


def _check_hands(fight: Fight) -> None:
    ctx, who, rule = fight.ctx, fight.fighter, citations.CLOSE_COMBAT
    paired = len(fight.weapons) > 1
    for weapon in fight.weapons:
        if not weapon.fights:
            ctx.fault(rule, f"The {weapon.name} has neither the Melee nor the Sidearm trait.")
        elif weapon.shoots:
            weapons.require_loaded(ctx, who, weapon)
        if paired and weapon.can(WeaponCan.TWO_HANDED) and not core.can(ctx, who, Can.DUAL_WIELD_ANYTHING):
            ctx.fault(rule, f"The {weapon.name} is Unwieldy and cannot be used with a second weapon.")
    if len(fight.weapons) > 2 + core.can(ctx, who, Can.EXTRA_ARM):
        ctx.fault(rule, f"{who.name} fought with more weapons than hands.")


def helpers(state: GameState, of: str, against: str) -> int:
    """Fighters other than `of` who are Engaged with `against` and with nobody else."""
    engaged = state.models[against].contacts
    return sum(name != of and state.models[name].contacts == (against,) for name in engaged)


def _modifiers(fight: Fight) -> None:
    ctx, name, add = fight.ctx, fight.fighter.name, fight.modifiers.append
    for fact, sign, by_contacts in (
        (vocabulary.ASSISTS, 1, helpers(ctx.state, name, fight.target)),
        (INTERFERENCE, -1, helpers(ctx.state, fight.target, name)),
    ):
        count = core.declared_count(ctx, fact)
        if count is None and board.places(ctx.state):
            count = by_contacts
        elif count is None:
            why = f"the log does not state the {fact}"
            count = ctx.unknown(citations.MELEE_HIT, why, range(by_contacts, -1, -1), presume=True)
        add((fact, sign * count))
    last = ctx.rules_state.melee
    if ctx.fact(TURNING) or (fight.reaction and last and last.from_behind == name):
        add((TURNING, -1))
    if fight.reaction and ctx.has(name, vocabulary.BROKEN):
        add((vocabulary.BROKEN, -2))


def _attack_count(fight: Fight, count: int) -> str:
    terms = [f"A {fight.fighter.base('A')}", *(f"{name} {by:+}" for name, by in fight.bonuses.items())]
    arithmetic = "" if fight.only else f" ({', '.join(terms)})"
    return f"{fight.fighter.name} had {plural(count, 'attack')}{arithmetic}."


def attack_dice(fight: Fight) -> list[WieldedWeapon]:
    """The weapon of each attack die. Weapons alternate, a Sidearm gets one, and the rest are unarmed."""
    count = fight.only or core.value(fight.ctx, fight.fighter, "A") + sum(fight.bonuses.values())
    in_hand = list(fight.weapons)
    dice: list[WieldedWeapon] = []
    while len(dice) < count:
        dice += in_hand or [unarmed(fight.ruleset.abilities)]
        in_hand = [weapon for weapon in in_hand if not weapon.shoots]
    return dice[:count] + fight.extras


def _parries(ctx: Context, defender: Fighter) -> int:
    if ctx.state.models[defender.name].status not in vocabulary.STANDING:
        return 0
    blades = sum(any(each.can(WeaponCan.PARRIES) for each in modes) for modes in defender.weapons.values())
    return min(blades, 2) + core.can(ctx, defender, Can.PARRY)


def _can_be_parried(attack: Attack) -> bool:
    if core.can(attack.ctx, attack.fighter, Can.FOIL_PARRIES) or attack.weapon.can(WeaponCan.NEVER_PARRIED):
        return False
    defence = core.fighter(attack.ctx, attack.target).all_weapons()
    matched = any(weapon.can(WeaponCan.PARRIES) and weapon.can(WeaponCan.BEATS_PARRY) for weapon in defence)
    return matched or not attack.weapon.can(WeaponCan.BEATS_PARRY)


def _accuracy(weapon: WieldedWeapon, *, at_reach: bool) -> int | None:
    if weapon.shoots:
        # A Sidearm's counts only against an attacker who keeps out of contact (p. 49).
        return weapon.number("acc_short") if at_reach else None
    if weapon.can(WeaponCan.REACH) and weapon.stats.get("range_short") == "E":
        return weapon.number("acc_long" if at_reach else "acc_short")
    return weapon.number("acc_long") or weapon.number("acc_short")


def _uses_firepower(weapon: WieldedWeapon) -> bool:
    return bool(weapon.shoots or weapon.can(WeaponCan.RISKY_IN_MELEE) or weapon.can(WeaponCan.HANDS_FREE))


def _swing(attack: Attack, parries: dict[str, int], *, at_reach: bool) -> list[Hit]:
    ctx, weapon, target = attack.ctx, attack.weapon, attack.target or ""
    ctx.current_weapon = weapon.use
    attack.modifiers.append((weapon.name, _accuracy(weapon, at_reach=at_reach) or 0))
    needed = shooting.hit_target_number(attack, "WS")
    parrying = parries[target] > 0 and _can_be_parried(attack)
    reroll: Reroll = "either" if parrying and attack.reroll else "passed" if parrying else attack.reroll
    rolled = ctx.test(vocabulary.HIT, citations.MELEE_HIT, needed, attack.fighter.name, target, reroll)
    attack.result = rolled
    core.fire_attacker(attack, when.HIT_ROLLED, attack)
    parries[target] -= parrying and rolled.replaced is True
    count = weapons.roll_firepower(attack) if _uses_firepower(weapon) else 1
    return hits.hits_on(attack, target, count, rolled.natural) if rolled.passed else []
