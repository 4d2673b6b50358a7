"""Rolls to hit, to wound and to save, and casualties, for shots, blows, psionics and crashes alike."""

import re
from collections.abc import Hashable

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.kernel import Rule, TargetNumber
from battlelog_projections.replay import state_paths
from battlelog_schemas.forces import Stat
from . import charts, citations, notes, vocabulary
from .models import Can, Model, Weapon
from .state import Context, disembark, give_up, stat
from .units import Unit, in_some_order

SAVE_WORDS, _HIT_WORDS = ("saved", "failed"), ("a hit", "a miss")
_SAVE_MODIFIERS = (0, -6, 1)
"""The usual one, and the extremes: the las-cannon's and the needler's."""
_DICE = re.compile(rf"(\d?)D({'|'.join(map(str, vocabulary.DAMAGE))})(?:\+(\d\d?))?", re.I)


class Hit(Struct, frozen=True):
    """The parts of `damage` are added up. `save` modifies the armour's die, and None allows no save.

    `unknown_save` names a weapon whose save modifier is lost from the book.
    """

    by: str
    strength: int
    damage: tuple[Stat, ...] = (1,)
    save: int | None = 0
    close: bool = False
    unknown_save: str = ""


def hit_by(ctx: Context, model: Model, weapon: Weapon, *, close: bool, bonus: int = 0) -> Hit:
    own = stat(ctx, model, "S") if close or isinstance(weapon.stats.get("strength"), str) else 0
    strength, save = weapon.strength(own, close=close), weapon.figure("save")
    if strength is None:
        give_up(ctx, f"The {weapon.name}'s strength")
    damage, unknown = weapon.stats.get("damage") or 1, weapon.name if save is None else ""
    return Hit(model.name, strength + bonus, (damage,), int(save or 0), close, unknown)


class Victims:
    """Who takes the hits on a target: first those named in the log, the wounded, then the last listed."""

    def __init__(self, target: Unit) -> None:
        self.ctx = ctx = target.ctx
        self.unit, self.logged_name = target, target.logged_name
        rest = [] if target.named_model else target.alive[::-1]
        rest.sort(key=lambda m: ctx.state.models[m.name].wounds >= (m.printed("W") or 0))
        alive, written = target.alive, ctx.written_value
        fallen = [m for m in alive if written(state_paths.status(m.name)) == vocabulary.REMOVED]
        hurt = [m for m in alive if written(state_paths.wounds(m.name)) is not None]
        named = list(dict.fromkeys(fallen[::-1] + hurt))
        if not target.named_model:
            named = in_some_order(ctx, "first casualty", named, resistance)
            rest = rest if named else in_some_order(ctx, "model aimed at", rest, resistance)
        self.named = [*([target.named_model] if target.named_model else []), *named]
        self.order = list(dict.fromkeys([*self.named, *rest])) or [target.members[-1]]

    @property
    def spent(self) -> bool:
        """Whether all have fallen."""
        return not _stands(self.ctx, self.next)

    @property
    def next(self) -> Model:
        return next((model for model in self.order if _stands(self.ctx, model)), self.order[-1])

    def strike(self, hit: Hit, victim: Model | None = None) -> tuple[bool, int]:
        """Resolves one hit. Returns whether it wounded, saved or not, and the Wounds lost.

        Hits may outnumber the models, and the dice for those left over need not be rolled.
        """
        ctx, victim = self.ctx, victim or self.next
        about = self.logged_name if victim.unit == self.unit.name else victim.name
        idle = not _stands(ctx, victim)
        ctx.tally("hits", about)
        if (idle and ctx.dice_left(vocabulary.WOUND) == 0) or not wounds(ctx, hit, victim, about):
            return False, 0
        ctx.tally("wounds", about)
        unrolled = idle and ctx.dice_left(vocabulary.SAVE) == 0
        saved = unrolled or is_saved(ctx, _save_modifier(ctx, hit), victim, about)
        amount = roll_damage(ctx, hit, victim, about, moot=saved or idle)
        if saved or idle:
            return True, 0
        ctx.tally("unsaved", about)
        return True, self.injure(victim, amount, citations.WOUNDING, shot=not hit.close)

    def injure(self, victim: Model, amount: int, rule: Rule, *, shot: bool = False) -> int:
        """Takes Wounds off one of them. A casualty that the log does not name is only presumed."""
        ctx = self.ctx
        lost = injure(ctx, victim, amount, rule, shot=shot)
        unnamed_casualty = victim not in self.named and not _stands(ctx, victim)
        if unnamed_casualty and ctx.dice_left(vocabulary.HIT) is not None:
            ctx.rules_state.presumed_casualties |= {victim.name} if Unit(ctx, victim.unit).alive else set()
        return lost


def checkpoint(ctx: Context, *progress: Hashable) -> None:
    """Tells the odds that the rest of an attack depends only on the state, and on how far it has got."""
    ctx.checkpoint(lambda: progress)


def _save_modifier(ctx: Context, hit: Hit) -> int | None:
    """A lost modifier is any that the book's weapons have, so the rest of the step is still checked."""
    if not hit.unknown_save:
        return hit.save
    why = f"the {hit.unknown_save}'s save modifier is lost from the book"
    return ctx.unknown(citations.SAVES, why, _SAVE_MODIFIERS)


def resistance(model: Model) -> tuple[object, ...]:
    """The figures that decide how hard a model is to kill."""
    return model.save, *map(model.printed, ("T", "W", "WS"))


def _stands(ctx: Context, model: Model) -> bool:
    return ctx.state.models[model.name].status == vocabulary.ACTIVE


def scores_hit(
    ctx: Context, rule: Rule, to_hit: TargetNumber, by: str, about: str, most: int = charts.LONGEST_SHOT
) -> bool:
    """Rolls to hit. A 1 always misses. Up to `most`, a score over 6 takes a 6 and then a second die."""
    needed = ctx.with_effects(vocabulary.HIT, to_hit, by).target
    if needed > most and not ctx.dice_left(vocabulary.HIT):
        return False
    sixes = (6,) if 6 < needed <= most else ()
    first = replace(to_hit, always_fails=(1,), always_passes=sixes, words=_HIT_WORDS, batch=True, coarse=True)
    if not ctx.test(vocabulary.HIT, rule, first, by, about).passed:
        return False
    if not sixes:
        return True
    second = TargetNumber(charts.after_a_six(needed), f"{needed} to hit", words=_HIT_WORDS, coarse=True)
    return ctx.test(vocabulary.CONFIRM, citations.OVER_SIX, second, by, about).passed


def wounds(ctx: Context, hit: Hit, victim: Model, about: str, toughness: int | None = None) -> bool:
    toughness = toughness or stat(ctx, victim, "T")
    label, needed = f"S {hit.strength} against T {toughness}", charts.to_wound(hit.strength, toughness)
    if needed is None:
        return ctx.forbid_roll(vocabulary.WOUND, citations.WOUNDING, f"{label} has no effect", hit.by, about)
    to_wound = TargetNumber(needed, label, words=("a wound", "no wound"), batch=True, coarse=True)
    return ctx.test(vocabulary.WOUND, citations.WOUNDING, to_wound, hit.by, about).passed


def is_saved(ctx: Context, modifier: int | None, victim: Model, about: str) -> bool:
    """Rolls an armour save. No rule makes a 1 fail, and a bonus gives even the unarmoured a save."""
    if modifier is None:
        why = "armour is no help against this"
        return ctx.forbid_roll(vocabulary.SAVE, citations.SAVES, why, victim.name, about)
    if victim.save is None:
        give_up(ctx, f"{victim.name}'s combination of armour")
    aura = ctx.count(victim.name, vocabulary.AURA)
    terms = (("weapon", modifier), ("aura", aura), ("mutation", victim.can(Can.SAVE)))
    label = f"save {victim.save}+" if victim.save < 7 else "no armour"
    to_save = TargetNumber(victim.save, label, terms, words=SAVE_WORDS, batch=True, coarse=True)
    if ctx.with_effects(vocabulary.SAVE, to_save, victim.name).target > 6:
        return ctx.forbid_roll(vocabulary.SAVE, citations.SAVES, f"it {to_save}", victim.name, about)
    return ctx.test(vocabulary.SAVE, citations.SAVES, to_save, victim.name, about).passed


def roll_damage(ctx: Context, hit: Hit, victim: Model, about: str, *, moot: bool = False) -> int:
    """Rolls a hit's damage. Dice that can change nothing may be left out."""
    amount = 0
    for part in hit.damage:
        dice = _DICE.fullmatch(part) if isinstance(part, str) else None
        if dice is None:
            amount += part if isinstance(part, int) else give_up(ctx, f"Damage of {part}")
            continue
        purpose = vocabulary.DAMAGE[int(dice[2])]
        optional = ctx.wounds(victim.name) <= 1 or moot
        rolled = not optional or ctx.optional_roll(purpose, about, advisable=False)
        count, logged = int(dice[1] or 1), ctx.dice_left(purpose)
        # A log may give 2D6 as two rolls, "damage 3 4", or as one, "damage 3+4".
        each = ctx.choose("dice to a roll", (1, count)) if rolled and logged and count > 1 else 1
        for _ in range(count // each):
            amount += ctx.number(purpose, citations.WOUNDING, hit.by, about, each) if rolled else 1
        amount += int(dice[3] or 0)
    return amount


def injure(ctx: Context, victim: Model, amount: int, rule: Rule, *, shot: bool = False) -> int:
    """Takes Wounds off a model, removes it if none are left, and returns how many it lost."""
    if victim.printed("W") is None:
        give_up(ctx, f"{victim.name}'s W")
    had = ctx.wounds(victim.name)
    lost = min(max(amount, 0), had)
    ctx.set(state_paths.wounds(victim.name), had - lost, rule)
    if lost:
        ctx.set_condition(victim.name, vocabulary.HAMMERHAND, rule, on=False)
    if lost and victim.machine:
        notes.DAMAGE_TAKEN.add(ctx, victim.name, by=lost)
    if amount >= max(had, 1):
        if shot and not notes.SIZE_WHEN_SHOT.get(ctx, victim.unit):
            notes.SIZE_WHEN_SHOT.add(ctx, victim.unit, by=len(Unit(ctx, victim.unit).alive))
        notes.SHOT_DOWN.add(ctx, victim.unit, by=shot)
        remove(ctx, victim, rule)
    return lost


def remove(ctx: Context, model: Model, rule: Rule, status: str = vocabulary.REMOVED) -> None:
    """Takes a model off the table. Those inside a wreck or a ruin die unless they make their basic save."""
    ctx.set(state_paths.status(model.name), status, rule)
    if not (unit := Unit(ctx, model.unit)).alive:
        unit.disengage(rule)
    for inside in occupants(ctx, model.name):
        disembark(ctx, [inside])
        if status != vocabulary.REMOVED or not is_saved(ctx, 0, inside, inside.name):
            remove(ctx, inside, citations.COLLAPSE if model.can(Can.BUILDING) else citations.CREW, status)


def occupants(ctx: Context, carrier: str) -> list[Model]:
    inside = (ctx.rules_state.models[name] for name, its in ctx.rules_state.aboard.items() if its == carrier)
    return [model for model in inside if _stands(ctx, model)]
