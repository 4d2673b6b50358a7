"""Resolves hits: the Wound roll, the save and the damage (pp. 19-20)."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from battlelog_projections.kernel import Modifier, TargetNumber
from . import casualties, citations, fighters, turns, vocabulary as words, weapons
from .abilities import Gear, Skill, Special, Trait
from .fighters import can
from .state import Context
from .weapons import Wielded

_ON_A_WOUND_ROLL = (Trait.BLAZE, Trait.BREACHING, Trait.CONCUSSIVE, Trait.RENDING, Trait.SHRED)
_BEST_SAVE = 3


@dataclass(frozen=True)
class Hit:
    """One hit. `cover` is the bonus to the save. `suppresses` is for a Juggernaut, whom damage Suppresses."""

    weapon: Wielded
    target: str
    strength: int
    ap: int
    melee: bool = False
    cover: int = 0
    parried: bool = False
    shocks: bool = False
    precise: bool = False
    suppresses: bool = False
    from_blaze: bool = False

    @property
    def key(self) -> Hashable:
        return self.weapon.use, *(value for name, value in vars(self).items() if name != "weapon")


def hit_by(ctx: Context, weapon: Wielded, target: str) -> Hit:
    """A plain hit, with what the wielder and the target's armour do to Strength and AP."""
    ap = weapon.figure("ap") - weapons.fitted(ctx, weapon, Gear.FOCUSING_CRYSTAL)
    ap -= weapon.family == "las" and can(ctx, weapon.owner, Special.LAS_EXPERTS)
    reflected = weapon.family and can(ctx, target, Gear.REFLEC_SHROUD)
    return Hit(weapon, target, weapons.strength(ctx, weapon), 0 if reflected else ap)


def resolve(ctx: Context, hits: Sequence[Hit], rest: Hashable) -> None:
    """Resolves hits in turn. `rest` is whatever the caller has rolled and will go on to use."""
    queue = list(hits)
    for hit in hits:
        ctx.tally("hits", hit.target)
    while queue:
        ctx.checkpoint(lambda: (rest, *(each.key for each in queue)))
        queue.extend(_resolve(ctx, queue.pop(0)))


def _resolve(ctx: Context, hit: Hit) -> list[Hit]:
    """Resolves one hit, and returns any further one that it causes."""
    weapon, target = hit.weapon, hit.target
    gone = ctx.status(target) in words.GONE
    if weapon.has(Trait.CURSED) and not gone:
        curse(ctx, target)
    if weapon.has(Trait.FLASH):
        _flash(ctx, target)
    if weapon.has(Trait.FLASH) or weapon.has(Trait.SMOKE):
        return []
    if gone and not hit.shocks and not ctx.optional_roll(words.WOUND, target, advisable=not ctx.merges_runs):
        return []
    wounded, roll = _roll_to_wound(ctx, hit)
    if wounded and gone:
        for purpose in (words.DODGE, words.SAVE, *[words.INJURY] * _lethality(hit, roll)):
            if ctx.dice_left(purpose) and ctx.optional_roll(purpose, target):
                ctx.face(purpose, citations.INJURY, target)
    elif wounded:
        ctx.tally("wounds", target)
        if weapon.triggers(Trait.CONCUSSIVE, roll):
            ctx.set_condition(target, words.CONCUSSED, Trait.CONCUSSIVE.rule)
        if not _dodges(ctx, hit) and not _saves(ctx, hit, roll):
            ctx.tally("unsaved", target)
            _inflict(ctx, hit, roll)
    blazes = weapon.triggers(Trait.BLAZE, roll) and not hit.from_blaze
    if blazes and not can(ctx, target, Gear.HAZARD_SUIT):
        return [replace(hit, shocks=False, from_blaze=True)]
    return []


def curse(ctx: Context, name: str) -> None:
    if not fighters.check(ctx, name, "Wil", words.WILLPOWER, Trait.CURSED.rule):
        ctx.set_condition(name, words.INSANE, Trait.CURSED.rule)


def _flash(ctx: Context, name: str) -> None:
    rule, options = Trait.FLASH.rule, (2, -2) if fighters.has_recorded(ctx, name, "photo-goggles") else (0,)
    goggles = ctx.unknown(rule, "the sources doubt the modifier for photo-goggles", options, presume=True)
    if not fighters.check(ctx, name, "I", words.INITIATIVE, rule, ("photo-goggles", goggles)):
        turns.blind(ctx, name)


def _roll_to_wound(ctx: Context, hit: Hit) -> tuple[bool, int]:
    """Whether the hit wounds, and the Wound roll that traits go by."""
    weapon, target = hit.weapon, hit.target
    if hit.shocks:
        return True, 6
    if weapon.has(Trait.GRAVITON_PULSE):
        return not fighters.check(ctx, target, "S", words.STRENGTH, Trait.GRAVITON_PULSE.rule), 0
    toughness, strength = fighters.stat(ctx, target, "T"), hit.strength
    toughness += 2 * (hit.melee and not hit.ap and can(ctx, target, Skill.IRON_JAW))
    if toxin := weapon.has(Trait.TOXIN):
        base, label = 6 if fighters.has_recorded(ctx, target, "Vehicle") else toxin, f"Toxin ({toxin}+)"
    else:
        easier = (strength >= 2 * toughness) + (strength > toughness)
        harder = (strength < toughness) + (2 * strength <= toughness)
        base, label = 4 - easier + harder, f"Strength {strength} against Toughness {toughness}"
    coarse = not any(map(weapon.has, _ON_A_WOUND_ROLL))
    needed = TargetNumber(base, label, words=("a wound", "no wound"), coarse=coarse)
    potent = toxin and can(ctx, weapon.owner, Special.POISON_BLOOD)
    roll = ctx.test(words.WOUND, citations.WOUND, needed, weapon.owner, target, "ones" if potent else None)
    return roll.passed, roll.natural


def _dodges(ctx: Context, hit: Hit) -> bool:
    if not can(ctx, hit.target, Skill.DODGE) or not ctx.optional_roll(words.DODGE, hit.target):
        return False
    rule, needed = Skill.DODGE.rule, TargetNumber(6, "Dodge", coarse=True)
    dodged = ctx.test(words.DODGE, rule, needed, hit.target).passed
    if dodged and not hit.melee and (hit.weapon.is_template or hit.weapon.has(Trait.BLAST)):
        return ctx.choose('dodging 2" gets clear', (True, False))
    return dodged


def _saves(ctx: Context, hit: Hit, wound_roll: int) -> bool:
    weapon, target = hit.weapon, hit.target
    denials = [trait for trait in (Trait.GAS, Trait.WEB, Trait.GRAVITON_PULSE) if weapon.has(trait)]
    denials += [Trait.BREACHING] * weapon.triggers(Trait.BREACHING, wound_roll)
    denied = Skill.PRECISION_SHOT if hit.precise else next(iter(denials), None)
    saves = ([] if denied else [_armour(ctx, hit, wound_roll)]) + _invulnerable(ctx, hit)
    if denied and not saves:
        return ctx.forbid_roll(words.SAVE, denied.rule, f"{denied.rule.name} allows no armour save", target)
    field, burnt_out = Gear.REFRACTOR_FIELD.rule, ctx.condition_path(target, words.BURNT_OUT)
    chose_field = ctx.written_value(burnt_out)
    best = min(saves, key=lambda save: 0 if chose_field and save.label == field.name else save.target)
    if best.target > 6 and not ctx.optional_roll(words.SAVE, target, advisable=False):
        return False
    roll = ctx.test(words.SAVE, citations.SAVE, best, target)
    if best.label == field.name and roll.natural == 1:
        ctx.set(burnt_out, True, field)
    return roll.passed


def _save(base: int, label: str, *modifiers: Modifier, coarse: bool = True) -> TargetNumber:
    return TargetNumber(base, label, modifiers, always_fails=(1, 2), words=("saved", "failed"), coarse=coarse)


def _armour(ctx: Context, hit: Hit, wound_roll: int) -> TargetNumber:
    target = hit.target
    shielded = not hit.melee and any(each.has(Trait.SHIELD) for each in weapons.carried(ctx, target))
    bonuses = {"Parry": hit.parried, "Shield": shielded}
    bonuses["mesh armour"] = hit.melee and bool(can(ctx, target, Gear.MESH_ARMOUR))
    own = fighters.stat(ctx, target, "Sv")
    save = max(own - sum(bonuses.values()), _BEST_SAVE)
    label = " with ".join([f"Sv {save}+", *(name for name, applies in bonuses.items() if applies)])
    rending = -hit.weapon.triggers(Trait.RENDING, wound_roll)
    return _save(save, label, ("AP", hit.ap), ("Rending", rending), ("cover", hit.cover))


def _invulnerable(ctx: Context, hit: Hit) -> list[TargetNumber]:
    target = hit.target
    sources = [("an invulnerable save", save) for save in fighters.gear_figures(ctx, target, "invulnerable")]
    sources += [
        ("Precognition", can(ctx, target, Special.PRECOGNITION)),
        ("Lightning Reflexes", 5 * (hit.melee and can(ctx, target, Skill.LIGHTNING_REFLEXES))),
        ("respirator", 5 * (hit.weapon.has(Trait.GAS) and can(ctx, target, Gear.RESPIRATOR))),
    ]
    saves = [_save(save, label) for label, save in sources if save]
    if can(ctx, target, Gear.REFRACTOR_FIELD) and not ctx.has(target, words.BURNT_OUT):
        saves.append(_save(5, Gear.REFRACTOR_FIELD.rule.name, coarse=False))
    return saves


def _lethality(hit: Hit, wound_roll: int) -> int:
    return hit.weapon.figure("lethality", 1) + hit.weapon.triggers(Trait.SHRED, wound_roll)


def _inflict(ctx: Context, hit: Hit, wound_roll: int) -> None:
    weapon, target = hit.weapon, hit.target
    if weapon.has(Trait.WEB):
        ctx.set_condition(target, words.WEBBED, Trait.WEB.rule)
        return
    if weapon.has(Trait.RAD_PHAGE) and not can(ctx, target, Gear.HAZARD_SUIT):
        ctx.set_condition(target, words.RAD_POISONED, Trait.RAD_PHAGE.rule)
    if hit.suppresses:
        fighters.suppress(ctx, target, Skill.JUGGERNAUT.rule)
    casualties.damage(ctx, target, weapon.has(Trait.DAMAGE) or 1, _lethality(hit, wound_roll), weapon.owner)
