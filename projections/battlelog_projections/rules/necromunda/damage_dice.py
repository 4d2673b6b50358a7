"""Damage that a weapon's profile gives as dice, such as `D3+1` or `2D6`."""

import re
from typing import NamedTuple

from battlelog_schemas.forces import Stat
from battlelog_schemas.vocabulary import D3
from . import citations
from .declarations import Declarations
from .timings import Hit

declare = Declarations()

_PURPOSES = {3: declare.roll("d3 damage", D3), 6: declare.roll("d6 damage")}
_DICE = re.compile(r"([1-4]?)D([36])(?:\+(\d))?")


class DamageDice(NamedTuple):
    dice: int
    sides: int
    bonus: int


def parse(cell: Stat) -> DamageDice | None:
    found = _DICE.fullmatch(cell) if isinstance(cell, str) else None
    return DamageDice(int(found[1] or 1), int(found[2]), int(found[3] or 0)) if found else None


def roll(hit: Hit) -> None:
    """Adds its weapon's dice to the Damage of an unsaved hit. If they were not logged, any total may do."""
    damage = parse(hit.attack.weapon.stats.get("damage"))
    if damage is None or hit.damage is None:
        return
    ctx, purpose = hit.ctx, _PURPOSES[damage.sides]
    if ctx.dice_left(purpose) == 0:
        totals = range(damage.dice, damage.dice * damage.sides + 1)
        rolled = ctx.unknown(citations.DAMAGE, "the log does not give the Damage rolled", totals)
    else:
        rolled = sum(ctx.number(purpose, citations.DAMAGE, hit.attacker.name) for _ in range(damage.dice))
    hit.add_damage(rolled + damage.bonus)
