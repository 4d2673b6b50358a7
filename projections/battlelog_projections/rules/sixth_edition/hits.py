"""A hit, and the saving throws against it."""

from collections.abc import Hashable
from typing import NamedTuple

from battlelog_projections.rules.sixth_edition import charts, citations, dice, notes, vocabulary
from battlelog_projections.rules.sixth_edition.arms import Arm
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.squads import stat
from battlelog_projections.rules.sixth_edition.state import Context
from battlelog_projections.rules.sixth_edition.troopers import Trooper
from battlelog_schemas.events import WeaponUse

SHOT, STRUCK, HAZARD, CRITICAL = "shot", "struck", "hazard", "critical"
Modifiers = tuple[tuple[str, int], ...]


class Hit(NamedTuple):
    """`source` is one of the four above. `cover` is the cover save against it, or 0.

    Against a vehicle, `close` is within half range, and `shifts` modify the roll on the damage table.
    """

    by: str
    source: str
    arm: Arm | None = None
    strength: int = 0
    cover: int = 0
    instant_death: int = 0
    close: bool = False
    shifts: Modifiers = ()

    def can(self, capability: Can) -> int:
        return self.arm.can(capability) if self.arm else 0

    @property
    def use(self) -> WeaponUse | None:
        return self.arm.use if self.arm else None

    @property
    def ap(self) -> int:
        """7 stands for none."""
        return (self.arm and self.arm.ap) or 7

    @property
    def sort(self) -> tuple[object, ...]:
        """Hits of one sort are interchangeable, whoever scored them."""
        return self.use, self.source, *self[3:]


def critical(by: str, count: int = 1, shifts: Modifiers = ()) -> list[Hit]:
    return [Hit(by, CRITICAL, shifts=shifts)] * count


def checkpoint(ctx: Context, *batches: list[Hit], since: Hashable = None) -> None:
    """The rest of an attack depends on the sorts of its hits, not on which dice scored them."""
    ctx.checkpoint(lambda: (since, *(tuple(hit.sort for hit in hits) for hits in batches)))


def toughness(ctx: Context, trooper: Trooper, source: str) -> int:
    return min(stat(ctx, trooper, "T") + (source == SHOT and bool(trooper.can(Can.ARMOURED_RIDE))), 10)


def _instant_death(ctx: Context, hit: Hit, trooper: Trooper) -> list[tuple[int, int]]:
    """Each way in which the hit causes Instant Death: its level, and the Wounds that it costs."""
    area = hit.arm is not None and hit.arm.is_area and hit.source == SHOT and trooper.can(Can.VULNERABLE)
    level = max(hit.instant_death, hit.can(Can.INSTANT_DEATH), 2 if area else 0)
    cost = charts.wounds_by_strength(hit.strength, toughness(ctx, trooper, hit.source))
    return [(level, 2)] * bool(level) + [(1, cost)] * (cost > 1)


def wounds_cost(ctx: Context, hit: Hit, trooper: Trooper) -> int:
    eternal = trooper.can(Can.ETERNAL)
    if eternal and ctx.setting(vocabulary.ETERNAL) == "total":
        return 1
    return max((cost for level, cost in _instant_death(ctx, hit, trooper) if level > eternal), default=1)


def is_saved(ctx: Context, hit: Hit, trooper: Trooper, name: str) -> bool:
    """The best single save, then any rigid save. `name` is whom the log has roll them."""
    ctx.wielding = hit.use
    armour, ward, rigid = trooper.saves(melee=hit.source == STRUCK)
    cover = hit.cover
    if hit.source == CRITICAL and (allowed := ctx.setting(vocabulary.CRITICAL_SAVES)) != "any":
        armour, ward, cover, rigid = 0, ward if allowed == "invulnerable" else 0, 0, 0
    saves = {"armour save": armour if armour < hit.ap else 0, "invulnerable save": ward, "cover save": cover}
    best = min((kind for kind in saves if saves[kind]), key=saves.__getitem__, default=None)
    deflects = ward and notes.REROLLS_INVULNERABLE.get(ctx, trooper.name, notes.own_turn(ctx, trooper.side))
    if deflects and (best is None or ctx.choose("take the invulnerable save", (True, False))):
        best = "invulnerable save"
    if best:
        need = dice.handful(saves[best], f"{best} {saves[best]}+", "saved", "failed")
        reroll = deflects and best == "invulnerable save"
        if dice.test(
            ctx, vocabulary.SAVE, citations.SAVE, need, name, None, "failed" if reroll else None
        ).passed:
            return True
    elif ctx.forbid_roll(vocabulary.SAVE, citations.SAVE, _why_no_save(hit, armour), name):
        return True
    return bool(rigid) and _rigid_save(ctx, hit, trooper, rigid, name)


def _why_no_save(hit: Hit, armour: int) -> str:
    if hit.source == CRITICAL:
        return "it is a critical hit"
    return f"AP {hit.ap} pierces a {armour}+ save" if armour else "the model has no save against it"


def _rigid_save(ctx: Context, hit: Hit, trooper: Trooper, rigid: int, name: str) -> bool:
    if hit.ap <= 3 or (not trooper.is_vehicle and _instant_death(ctx, hit, trooper)):
        why = f"AP {hit.ap} denies it" if hit.ap <= 3 else "Instant Death denies it"
        return ctx.forbid_roll(vocabulary.RIGID, citations.RIGID, why, name)
    need = dice.handful(rigid, f"rigid save {rigid}+", "saved", "failed")
    return dice.test(ctx, vocabulary.RIGID, citations.RIGID, need, name).passed


def channelled(ctx: Context, trooper: Trooper, arm: Arm) -> int:
    """The level of Instant Death that a psyker has woken in a weapon."""
    return 2 if arm.can(Can.CHANNEL) and notes.WEAPON_EMPOWERED.get(ctx, trooper.name, arm.use.weapon) else 0
