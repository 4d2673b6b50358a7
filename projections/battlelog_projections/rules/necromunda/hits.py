"""Resolves hits (pp. 37-38 and 41): every wound roll, then every save, then the damage."""

from collections.abc import Callable, Container, Hashable
from functools import partial
from typing import Any

from msgspec.structs import replace

from battlelog_projections.kernel import Flag, Procedure, Rule, TargetNumber, TestResult, Timing
from battlelog_projections.odds.merge_keys import key_in_any_order, key_of
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.describe import plural
from battlelog_schemas.events import WoundsLost
from battlelog_schemas.forces import UNLISTED, Gear, Stat, WeaponProfile
from . import casualties, citations, core, damage_dice, timings as when, vocabulary
from .capabilities import Can, WeaponCan
from .fighters import CONFERRED, Fighter, wielded
from .state import Context
from .timings import Attack, Hit

_WOUND_REROLLED = Flag("round")

NO_ARMOUR = 7
# A hook at these points may treat the first hit, or the one that takes the last Wound, differently.
_ORDER_MATTERS = (
    when.STRUCK, when.WOUND_TAKEN, when.SAVING, when.SAVE_FAILED, when.UNSAVED, when.WOUNDS_LOST,
    when.INJURING, when.FACING_INJURY, when.INJURED, when.INJURY_TAKEN,
)  # fmt: skip


def hits_on(attack: Attack, target: str, count: int = 1, natural: int = 0, cover: int = 0) -> list[Hit]:
    ctx, weapon = attack.ctx, attack.weapon
    strength = core.weapon_stat(attack, "strength")
    strength = strength and strength + attack.strength_bonus
    victim = core.fighter(ctx, target)
    ap, damage = weapon.number("ap") or 0, weapon.number("damage")
    if damage_dice.parse(weapon.stats.get("damage")):
        damage = 0  # until the dice are rolled, after the save
    stood = ctx.status(target) in vocabulary.STANDING
    return [Hit(attack, victim, strength, ap, damage, natural, not n, cover, stood) for n in range(count)]


def hazard_hit(ctx: Context, who: Fighter, cause: str, strength: int, ap: int, damage: int) -> None:
    """Resolves a hit from a hazard, such as a fall or a fire."""
    stats: dict[str, Stat] = {"strength": strength, "ap": ap, "damage": damage}
    weapon = wielded(ctx.ruleset.abilities, cause, cause, WeaponProfile("", stats))
    attack = Attack(ctx, who, weapon, who.name, hazard=True)
    resolve(ctx, hits_on(attack, who.name))


def resolve(ctx: Context, hits: list[Hit], *, ends_action: bool = False) -> None:
    """Only with `ends_action` may the odds merge runs here: other hits come in the midst of something."""
    merging = ends_action and ctx.merges_runs
    pause: Callable[..., None] = partial(checkpoint, ctx) if merging else lambda *_: None
    victims = {hit.target.name: hit.target for hit in hits}
    before = {name: ctx.status(name) for name in victims}
    for victim in victims.values():
        core.flag_unknown(ctx, victim)
    landed = [hit for hit in hits if _lands(hit)]
    rolls = [
        replace(hit, save_modifiers=[*hit.save_modifiers]) for hit in landed for _ in range(hit.wound_rolls)
    ]

    lingering = [hit for hit in landed if merging and _has_hooks(hit, when.AFTER_HIT, when.AFTER_ATTACKED)]
    wounding: list[Hit] = []
    for done, hit in enumerate(rolls):
        pause("wound", lingering, rolls[done:], wounding)
        if _wounds(hit):
            wounding.append(hit)
    ctx.evaded |= ends_action and all(hit.negated for hit in rolls or hits) and bool(hits)
    unsaved: list[Hit] = []
    for done, hit in enumerate(wounding):
        pause("save", lingering, wounding[done:], unsaved)
        if not _saved(hit):
            unsaved.append(hit)
    for done, hit in enumerate(unsaved):
        pause("harm", lingering, unsaved[done:])
        _harm(hit)
    for done, hit in enumerate(landed):
        if lingering:
            pause("after", [each for each in landed if each.first], landed[done:])
        core.fire_attacker(hit.attack, when.AFTER_HIT, hit)
    for hit in (each for each in landed if each.first):
        core.fire(ctx, hit.target, when.AFTER_ATTACKED, hit)
    for name, victim in victims.items():
        now = ctx.state.models[name].status
        if now in vocabulary.DOWN_OR_OUT and now != before[name]:
            casualties.nerve_checks(ctx, victim)


def _has_hooks(hit: Hit, *timings: Timing[Any]) -> bool:
    """Whether any ability that bears on a hit has a hook at one of these points."""
    ctx, named = hit.ctx, hit.ruleset.abilities.named
    sources = [hit.attack.weapon.abilities]
    for who in (hit.attacker, hit.target):
        conferred = named(CONFERRED, ctx.state.models[who.name].conditions)
        sources += [who.abilities, conferred, named(("terrain",), core.surroundings(ctx, who))]
    hooked: list[Container[object]] = [ctx.rules_state.witnesses, *(source.hooks for source in sources)]
    return any(timing in hooks for hooks in hooked for timing in timings)


def checkpoint(
    ctx: Context, stage: str, lingering: list[Hit], *pending: list[Hit], also: object = None
) -> None:
    """Lets the odds merge the runs that have like hits.

    Those `lingering` have only after-effects to come. `also` is whatever else decides what follows.
    """
    for kind, hits in enumerate((lingering, *pending)):
        for hit in hits:
            ctx.set_aside(f"{stage} {kind}", hit, "natural", "wound_roll", "first")
            ctx.set_aside(stage, hit.attack, "result", "die")

    def key() -> Hashable:
        every_hit = (hit for hits in pending for hit in hits)
        in_order = any(hit.harm or hit.single_reroll or _has_hooks(hit, *_ORDER_MATTERS) for hit in every_hit)
        keyed = map(key_of if in_order else key_in_any_order, pending)
        return stage, key_of(also), key_in_any_order(lingering), *keyed

    ctx.checkpoint(key)


def _lands(hit: Hit) -> bool:
    ctx, attack = hit.ctx, hit.attack
    ctx.current_weapon = attack.weapon.use
    ctx.tally("hits", hit.target.name)
    attack.struck.append(hit.target.name)
    if hit.first and not attack.melee and not attack.hazard:
        _pin(attack, hit.target)
    core.fire(ctx, hit.target, when.STRUCK, hit)
    if not hit.negated:
        core.fire_attacker(attack, when.HIT, hit)
    return not hit.negated


def _pin(attack: Attack, target: Fighter) -> None:
    ctx = attack.ctx
    if ctx.status(target.name) != vocabulary.ACTIVE or attack.weapon.can(WeaponCan.NO_PINNING):
        return
    pinning = when.Pinning(ctx, target, attack)
    if attack.weapon.can(WeaponCan.ALWAYS_PINS) or core.fire(ctx, target, when.PINNING, pinning).pinned:
        casualties.set_status(ctx, target.name, vocabulary.PINNED, citations.PINNING)


def to_wound(strength: int, toughness: int) -> int:
    if strength >= 2 * toughness:
        return 2
    if 2 * strength <= toughness:
        return 6
    return 3 if strength > toughness else 4 if strength == toughness else 5


def toughness_against(hit: Hit) -> int:
    return max(core.toughness(hit.ctx, hit.target) + hit.toughness_bonus, 1)


@Procedure
def roll_to_wound(hit: Hit) -> bool:
    strength, toughness = hit.strength or 0, toughness_against(hit)
    label = f"Strength {strength} against Toughness {toughness}"
    needed = TargetNumber(
        to_wound(strength, toughness), label, always_fails=(1,), words=("a wound", "no wound"), coarse=True
    )
    rolled = test_against_target(hit, vocabulary.WOUND, citations.TO_WOUND, needed)
    hit.wound_roll = rolled.natural
    return rolled.passed


def test_against_target(hit: Hit, purpose: str, rule: Rule, needed: TargetNumber) -> TestResult:
    """A wound roll, or one in its place, with the re-roll that the hit allows or demands."""
    ctx, name, line = hit.ctx, hit.attacker.name, str(hit.ctx.seq)
    single = hit.single_reroll and hit.wound_reroll == "failed"
    reroll = None if single and _WOUND_REROLLED.get(ctx, line) else hit.wound_reroll
    rolled = ctx.test(purpose, rule, needed, name, hit.target.name, reroll)
    if single and rolled.replaced is not None:
        _WOUND_REROLLED.mark(ctx, line)
    if reroll == "passed" and rolled.faces and rolled.passed and rolled.replaced is None:
        ctx.fault(rule, f"{name}'s {purpose} roll against {hit.target.name} had to be rolled again.")
    return rolled


def _wounds(hit: Hit) -> bool:
    ctx = hit.ctx
    ctx.current_weapon = hit.attack.weapon.use
    if not hit.wounding and hit.strength is None and hit.damage is None:
        return False  # Flares and the like hit, but cannot harm.
    # A weapon without Damage goes straight to the save and the Injury die.
    wounded = hit.wounding(hit) if hit.wounding else hit.damage is None or roll_to_wound(hit)
    if not wounded:
        return False
    ctx.tally("wounds", hit.target.name)
    core.fire_attacker(hit.attack, when.WOUNDED, hit)
    core.fire(ctx, hit.target, when.WOUND_TAKEN, hit)
    return not hit.negated


def armour(hit: Hit) -> when.Save:
    """The best armour that the target wears against this hit."""
    ctx, target = hit.ctx, hit.target
    save = when.Save(ctx, target, hit, NO_ARMOUR, "no armour", [*hit.save_modifiers])
    for item in () if hit.attack.weapon.can(WeaponCan.IGNORES_ARMOUR) else _worn(hit):
        keys = ["save", *(["save_blast"] if hit.attack.area else [])]
        if "save_front" in item.stats and faces_attack(hit):
            keys.append("save_front")
        for base in map(item.stats.get, keys):
            if isinstance(base, int) and base < save.base:
                save.base, save.armour = base, item.name
        if isinstance(bonus := item.stats.get("save_bonus"), int):
            save.modifiers.append((item.name, bonus))
    if hit.cover:
        save.modifiers.append((vocabulary.COVER[hit.cover], hit.cover))
    for weapon in target.all_weapons():
        weapon.abilities.fire(when.WEAPON_SAVING, save)
    return save


def _worn(hit: Hit) -> tuple[Gear, ...]:
    """The target's gear. Armour that its type comes with may be worn even if it was not listed."""
    model = hit.target.model
    unlisted = " and ".join(item.name for item in model.gear if UNLISTED in item.traits)
    if unlisted and not hit.ctx.choose(f"{model.name} wears {unlisted}", (False, True)):
        return model.listed_gear
    return model.gear


def faces_attack(hit: Hit) -> bool:
    """Whether the hit comes from within the target's vision arc. The Prone have none (p. 20)."""
    return not from_behind(hit) and not hit.attack.hazard and hit.stood


def from_behind(hit: Hit) -> bool:
    declared = hit.ctx.fact(vocabulary.FROM_BEHIND)
    return declared is not None and not core.can(hit.ctx, hit.target, Can.SEE_ALL_ROUND)


def _saved(hit: Hit) -> bool:
    ctx, name = hit.ctx, hit.target.name
    ctx.current_weapon = hit.attack.weapon.use
    save = core.fire(ctx, hit.target, when.SAVING, armour(hit))
    core.fire_attacker(hit.attack, when.TARGET_SAVING, save)
    label = save.armour if save.base == NO_ARMOUR else f"{save.armour} {save.base}+"
    worn = (item for item in hit.target.model.gear if item.name == save.armour)
    if not hit.stood and any("save_front" in item.stats for item in worn):
        label += " while Prone"
    modifiers, words = (*save.modifiers, ("AP", hit.ap)), ("saved", "not saved")
    needed = TargetNumber(save.base, label, modifiers, always_fails=(1,), words=words, coarse=True)
    full = ctx.with_effects(vocabulary.SAVE, needed, name)
    if hit.no_save or full.target > 6:
        why = hit.no_save or (f"{name} has no armour" if save.base == NO_ARMOUR else f"it {full}")
        return ctx.forbid_roll(vocabulary.SAVE, citations.SAVE, why, name)
    return ctx.test(vocabulary.SAVE, citations.SAVE, needed, name, reroll=save.reroll).passed


def _harm(hit: Hit) -> None:
    ctx, target = hit.ctx, hit.target
    ctx.current_weapon = hit.attack.weapon.use
    damage_dice.roll(hit)
    if core.fire(ctx, target, when.SAVE_FAILED, hit).negated:
        return
    ctx.tally("unsaved", target.name)
    hit.attack.harmed.append(target.name)
    core.fire_attacker(hit.attack, when.UNSAVED, hit)
    if hit.harm:
        hit.harm(hit)
    elif dice := 1 if hit.damage is None else lose_wounds(ctx, target, hit.damage):
        casualties.injure(when.Injury(ctx, target, dice, hit), hit.attacker.name)


def lose_wounds(ctx: Context, who: Fighter, damage: int) -> int:
    """Removes Wounds and returns the Injury dice: one for the last Wound, one per point beyond it."""
    ctx.resolve_uncertain(state_paths.wounds(who.name))
    left = ctx.state.models[who.name].wounds
    if left and damage > 0:
        ctx.apply(WoundsLost(who.name, min(damage, left)), citations.DAMAGE)
        core.fire(ctx, who, when.WOUNDS_LOST, when.HookContext(ctx, who))
    dice = max(damage - max(left - 1, 0), 0)
    owed = f"{dice} Injury {'die' if dice == 1 else 'dice'}"
    why = f"Damage {damage} with {plural(left, 'Wound')} left is {owed}."
    ctx.explain_roll_count(vocabulary.INJURY, citations.DAMAGE, lambda: why)
    return dice
