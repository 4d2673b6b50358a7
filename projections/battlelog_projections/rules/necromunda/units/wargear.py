"""Personal equipment."""

from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.effects import Held, gear


@gear("filter plugs", 180).at(when.STRUCK)
def filter_plugs(hit: when.Hit, held: Held) -> None:
    used = (held.name, hit.target.name)
    if hit.attack.arms.effects.has("Gas") and not hit.table.memory.noted(*used):
        hit.table.memory.note("game", *used)
        hit.toughness_bonus += 1
