"""A hit, the roll that scores it, Instant Death, and the saving throws against a hit."""

from collections.abc import Hashable
from typing import NamedTuple

from battlelog_projections.kernel import Modifier, Reroll, TargetNumber, TestResult
from battlelog_schemas.events import WeaponUse
from . import charts, citations, dice, notes, vocabulary
from .capabilities import Can
from .models import Model
from .state import Context
from .units import stat
from .weapons import Weapon

SHOT, STRUCK, HAZARD, CRITICAL = "shot", "struck", "hazard", "critical"
Modifiers = tuple[Modifier, ...]


class Hit(NamedTuple):
    """`source` is SHOT, STRUCK, HAZARD or CRITICAL. `cover` is the cover save against it, or 0.

    Against a vehicle, `close` is within half range, and `shifts` modify the roll on the damage table.
    """

    by: str
    source: str
    weapon: Weapon | None = None
    strength: int = 0
    cover: int = 0
    instant_death: int = 0
    close: bool = False
    shifts: Modifiers = ()

    def can(self, capability: Can) -> int:
        return self.weapon.can(capability) if self.weapon else 0

    @property
    def use(self) -> WeaponUse | None:
        return self.weapon.use if self.weapon else None

    @property
    def ap(self) -> int:
        """7 stands for none."""
        return (self.weapon and self.weapon.ap) or 7

    @property
    def sort(self) -> tuple[object, ...]:
        """Hits of one sort are interchangeable, whoever scored them."""
        return self.use, self.source, *self[3:]


def critical(by: str, count: int = 1, shifts: Modifiers = ()) -> list[Hit]:
    return [Hit(by, CRITICAL, shifts=shifts)] * count


def checkpoint(ctx: Context, *batches: list[Hit], since: Hashable = None) -> None:
    """Tells the odds that the rest of an attack depends only on the sorts of its hits."""
    ctx.checkpoint(lambda: (since, *(tuple(hit.sort for hit in hits) for hits in batches)))


def to_hit(needed: int, label: str, *, hated: bool, coarse: bool = True) -> TargetNumber:
    """The target number of a shot or a blow. A `hated` Preferred Enemy is hit on a 3+ at worst."""
    if hated and 3 < needed < charts.NEVER:
        needed, label = 3, "Preferred Enemy"
    return dice.batch_target(needed, label, "a hit", "a miss", coarse=coarse)


def hits_scored(tested: TestResult, weapon: Weapon | None) -> int:
    return tested.passed * (3 if tested.natural == 6 and weapon and weapon.can(Can.TESLA) else 1)


def toughness(ctx: Context, model: Model, source: str) -> int:
    return min(stat(ctx, model, "T") + (source == SHOT and bool(model.can(Can.FLESH_AND_STEEL))), 10)


def _instant_death(ctx: Context, hit: Hit, model: Model) -> list[tuple[int, int]]:
    """Each way in which the hit causes Instant Death: its level, and the Wounds that it costs."""
    blast = hit.weapon is not None and hit.weapon.is_area and hit.source == SHOT
    area = blast and model.can(Can.VULNERABLE_TO_BLASTS)
    level = max(hit.instant_death, hit.can(Can.INSTANT_DEATH), 2 if area else 0)
    cost = charts.wounds_by_strength(hit.strength, toughness(ctx, model, hit.source))
    return [(level, 2)] * bool(level) + [(1, cost)] * (cost > 1)


def wounds_cost(ctx: Context, hit: Hit, model: Model) -> int:
    """The Wounds that a model loses to one unsaved hit."""
    eternal = model.can(Can.ETERNAL_WARRIOR)
    if eternal and ctx.setting(vocabulary.ETERNAL) == "total":
        return 1
    return max((cost for level, cost in _instant_death(ctx, hit, model) if level > eternal), default=1)


def is_saved(ctx: Context, hit: Hit, model: Model, name: str) -> bool:
    """Rolls the best single save, then any rigid save. `name` is whom the log has roll them."""
    ctx.current_weapon = hit.use
    armour, invulnerable, rigid = model.saves(melee=hit.source == STRUCK)
    cover = hit.cover
    if hit.source == CRITICAL and (allowed := ctx.setting(vocabulary.CRITICAL_SAVES)) != "any":
        armour, invulnerable, cover, rigid = 0, invulnerable if allowed == "invulnerable" else 0, 0, 0
    saves = {
        "armour save": armour if armour < hit.ap else 0,
        "invulnerable save": invulnerable,
        "cover save": cover,
    }
    best = min((kind for kind in saves if saves[kind]), key=saves.__getitem__, default=None)
    turn = notes.own_turn(ctx, model.side)
    deflects = invulnerable and notes.REROLLS_INVULNERABLE.get(ctx, model.name, turn)
    if deflects and (best is None or ctx.choose("take the invulnerable save", (True, False))):
        best = "invulnerable save"
    if best:
        to_pass = dice.batch_target(saves[best], f"{best} {saves[best]}+", "saved", "failed")
        reroll: Reroll = "failed" if deflects and best == "invulnerable save" else None
        if dice.test(ctx, vocabulary.SAVE, citations.SAVE, to_pass, name, reroll=reroll).passed:
            return True
    elif ctx.forbid_roll(vocabulary.SAVE, citations.SAVE, _why_no_save(hit, armour), name):
        return True
    return bool(rigid) and _rigid_save(ctx, hit, model, rigid, name)


def _why_no_save(hit: Hit, armour: int) -> str:
    if hit.source == CRITICAL:
        return "it is a critical hit"
    return f"AP {hit.ap} pierces a {armour}+ save" if armour else "the model has no save against it"


def _rigid_save(ctx: Context, hit: Hit, model: Model, rigid: int, name: str) -> bool:
    if hit.ap <= 3 or (not model.is_vehicle and _instant_death(ctx, hit, model)):
        why = f"AP {hit.ap} denies it" if hit.ap <= 3 else "Instant Death denies it"
        return ctx.forbid_roll(vocabulary.RIGID, citations.RIGID, why, name)
    to_pass = dice.batch_target(rigid, f"rigid save {rigid}+", "saved", "failed")
    return dice.test(ctx, vocabulary.RIGID, citations.RIGID, to_pass, name).passed


def channelled(ctx: Context, model: Model, weapon: Weapon) -> int:
    """The level of Instant Death that a passed Psychic test has given a weapon."""
    return 2 if weapon.can(Can.CHANNEL) and notes.WEAPON_EMPOWERED.get(ctx, model.name, weapon.name) else 0
