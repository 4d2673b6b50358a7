"""Hidden and Revealed, and Pitch Black, in which everyone is Hidden until Revealed (p. 22)."""

import sys

from battlelog_projections.kernel.needs import Rule, Tested
from battlelog_projections.replay import slots
from battlelog_projections.rules.necromunda import battle, targeting, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, unit
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import Attack, Deed, Moment
from battlelog_projections.rules.necromunda.units import common

HIDDEN, REVEALED = words.condition("hidden"), words.condition("revealed")
IN_FLARE_LIGHT = words.fact("in flare light")
PITCH_BLACK = words.setting("pitch black", "Scenario rule, p. 22: everyone is Hidden unless Revealed.")
BLIND_BLASTS = words.setting(
    "blind blasts",
    "House rule, p. 39: a Blast may be fired into smoke or darkness. It has no hit roll, and scatters.",
)
_FIRED_BLIND = "fired blind"
LIGHTS_SWITCHED = "lights switched"
"""Noted while the lights are not as the setting left them."""

_HIDDEN = unit("condition", "Hidden", 22).written(
    '`effect "Ambush" on Holt, for the action: actions +0 -> Holt hidden`. A shot at Holt gives its range'
)
_REVEALED = unit("condition", "Revealed", 22).written("`-> Holt revealed`")
_DARKNESS = unit("setting", "Pitch Black", 22).written("`setting: pitch black = on`")
_BLIND_BLASTS = unit("setting", "Blind Blasts", 39).written(
    "`setting: blind blasts = on`. The shot rolls `scatter` and `distance`, and no `hit`"
)


def is_dark(table: Battle) -> bool:
    return (table.setting(PITCH_BLACK) == "on") != bool(table.memory.noted(LIGHTS_SWITCHED))


def is_hidden(table: Battle, who: Fighter) -> bool:
    conditions = table.state.models[who.name].conditions
    if not is_dark(table):
        return HIDDEN in conditions
    lit = REVEALED in conditions or "blaze" in conditions or battle.can(table, who, Can.GLOW)
    return not lit and not battle.declared_fact(table, IN_FLARE_LIGHT)


def reveal(table: Battle, name: str, rule: Rule) -> None:
    common.set_condition(table, name, HIDDEN, rule, on=False)
    common.set_condition(table, name, REVEALED, rule)


def shoot_unseen(deed: Deed, rule: Rule, why: str) -> None:
    """The shot is at something that the fighter cannot see."""
    table = deed.table
    if table.setting(BLIND_BLASTS) == "on" and all(arms.can(Arm.BLAST) for arms in deed.arms):
        table.memory.note("activation", _FIRED_BLIND, deed.fighter.name)
    else:
        table.fault(rule, why)


@_BLIND_BLASTS.at(when.TO_HIT)
def scatter_at_once(attack: Attack, _: Held) -> None:
    memory, name = attack.table.memory, attack.fighter.name
    if memory.noted(_FIRED_BLIND, name):
        memory.note("activation", _FIRED_BLIND, name, value=0)
        attack.result = Tested(False, 0)


def _sight(table: Battle, who: Fighter) -> int:
    if is_dark(table) and battle.can(table, who, Can.IGNORE_DARKNESS):
        return sys.maxsize
    if battle.can(table, who, Can.SEE_IN_THE_DARK):
        return 12
    return 9 if is_dark(table) and battle.can(table, who, Can.SEE_FURTHER) else 3


@_HIDDEN.at(when.TARGETED)
@_DARKNESS.at(when.TARGETED)
def too_far_to_see(deed: Deed, held: Held) -> None:
    table, target = deed.table, battle.fighter(deed.table, deed.action.target)
    aimed = deed.action.verb == "shoots" and not all(arms.can(Arm.TEMPLATE) for arms in deed.arms)
    if not aimed or not is_hidden(table, target) or is_dark(table) != (held.unit is _DARKNESS):
        return
    gap, sight = targeting.distance_to_target(deed, held.rule), _sight(table, deed.fighter)
    # Unlogged play may have Revealed the target.
    if gap is None or (gap > sight and table.doubted(slots.status(target.name))):
        table.unchecked(held.rule, "the log does not show whether the target could be seen")
    elif gap > sight:
        why = f'{target.name} was Hidden and {gap:.3g}" away, and {deed.fighter.name} could see {sight}".'
        shoot_unseen(deed, held.rule, why)


@_HIDDEN.at(when.DECLARING, late=True)
@_DARKNESS.at(when.DECLARING, late=True)
def give_oneself_away(deed: Deed, held: Held) -> None:
    if deed.action.verb == "shoots":
        shown = not all(arms.can(Arm.SILENT) for arms in deed.arms)
    else:
        shown = common.is_attack(deed) and any(arms.effects.has("Power") for arms in deed.arms)
    if shown and (held.unit is _HIDDEN or is_dark(deed.table)):
        reveal(deed.table, deed.fighter.name, held.rule)


@_REVEALED.at(when.END_PHASE)
def hide_again(moment: Moment, held: Held) -> None:
    table, name = moment.table, moment.fighter.name
    if "blaze" not in table.state.models[name].conditions:
        common.set_condition(table, name, REVEALED, held.rule, on=False)
        common.set_condition(table, name, HIDDEN, held.rule, on=not is_dark(table))
