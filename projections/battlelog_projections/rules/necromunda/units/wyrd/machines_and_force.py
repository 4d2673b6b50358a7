"""Technomancy and Telekinesis (p. 102), with the cults' versions (pp. 407 and 454)."""

import dataclasses

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.rules.necromunda import areas, battle, weapons, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, unit
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.timings import Ammo, Attack, Deed, Pinning
from battlelog_projections.rules.necromunda.units import common, conditions_sight, patterns
from battlelog_projections.rules.necromunda.units.terrain import features
from battlelog_projections.rules.necromunda.units.traits.pushing import INTO_TERRAIN
from battlelog_projections.rules.necromunda.units.wyrd import shapes
from battlelog_projections.rules.necromunda.units.wyrd.casting import power

WIDE_FORCE_BLAST = words.setting(
    "wide force blast", "House rule, p. 454: a Genestealer Cult's Force Blast pushes everyone within 6\"."
)
unit("setting", "Wide Force Blast", 454).written("`setting: wide force blast = on`")

_JINX = power("Weapon Jinx", 102, "simple", "Then the target's `ammo`", target="enemy", inches=18)
_OVERCHARGE = power(
    "Overcharge", 102, "basic", "Name the weapon: `with lasgun`", lasts="maintained", arms=True
)
_HARDENING = shapes.adjusts(power("Hardening", 102, "basic", lasts="maintained"), M=-1)
_DOOR = power("Manipulate Door", 102, "simple", "The casting is checked; doors are not tracked")
_LUMENS = power("Manipulate Lumens", 102, "double", "It turns `pitch black` on or off")
_CRACK_LOCK = power("Crack Lock", 102, "basic", "The casting is checked; locks are not tracked")
_AFFINITY = shapes.discipline(
    "Techno-Affinity", 102, "`ammo 1>5`",
    _JINX, _OVERCHARGE, _HARDENING, _DOOR, _LUMENS, _CRACK_LOCK,
)  # fmt: skip
shapes.chooses_weapon(_OVERCHARGE, lambda arms: arms.shoots, "a ranged weapon")
_HARDENING.during(when.SAVING)(lambda save, held: shapes.improve_save(save, held, 2))

_ASSAIL = power(
    "Assail", 102, "basic",
    "Then `hit` and `push 2` (a D3). `knocked into terrain` or `catching Dace` adds a `wound`. A"
    " cult's always pins",
    target="enemy", inches=12, sight=True,
)  # fmt: skip
_CRUSH = power("Crush", 102, "basic", "Then `hit`, `save`, `injury`", target="enemy", inches=12, sight=True)
_FORCE_FIELD = power("Force Field", 102, "basic", lasts="maintained", inches=3)
_HAILSTORM = power("Hailstorm", 102, "basic", "`hit Holt 4, wound Holt 6` for each fighter near", inches=12)
_FORCE_BLAST = power(
    "Force Blast", 102, "basic",
    "`catching Holt`, and `push Holt 2` (a D3; a Genestealer Cult adds 1). `knocked into terrain`"
    " adds a `wound`",
    inches=3,
)  # fmt: skip
_LEVITATION = shapes.adjusts(power("Levitation", 102, "basic", lasts="maintained"), M=3)
patterns.mark(_LEVITATION.word, _LEVITATION.rule).grants(Can.FLY)
_FISTS = shapes.discipline(
    "Fists of Fury", 102, "",
    _ASSAIL, _CRUSH, _FORCE_FIELD, _HAILSTORM, _FORCE_BLAST, _LEVITATION,
)  # fmt: skip
shapes.shields_friends(_FORCE_FIELD)


@_JINX.does
def jinx(deed: Deed, target: Fighter) -> None:
    """The book does not say who picks the weapon."""
    table = deed.table
    guns = [a for a in target.every_arms() if a.number("ammo") and weapons.seems_loaded(table, target, a)]
    if guns:
        names = [str(arms.use.weapon if not arms.use.profile else arms.use) for arms in guns]
        arms = guns[names.index(table.choose("the jinxed weapon", names))]
        if not weapons.check_ammo(table, target, arms):
            table.set(weapons.empty_slot(target, arms), True, _JINX.rule)


@_OVERCHARGE.during(when.ARMING)
def overcharge(attack: Attack, held: Held) -> None:
    strength, damage = attack.arms.number("strength"), attack.arms.number("damage")
    if attack.arms.shoots and shapes.is_chosen(attack, held):
        patterns.give_trait(attack, "Unstable")
        attack.arms = attack.arms.changed(
            (),
            (),
            **{name: now + by for name, now, by in (("strength", strength, 2), ("damage", damage, 1)) if now},
        )


@_LUMENS.does
def flick_the_lights(deed: Deed, _: Fighter) -> None:
    memory = deed.table.memory
    memory.note(
        "game", conditions_sight.LIGHTS_SWITCHED, value=not memory.noted(conditions_sight.LIGHTS_SWITCHED)
    )


@_LUMENS.unit.at(when.BEGINNING)
def keep_dark(deed: Deed, _: Held) -> None:
    """Without the setting, nobody holds the unit that enforces the dark."""
    table, darkness = deed.table, Held(unit("setting", "Pitch Black", 22), "")
    if conditions_sight.is_dark(table) and table.setting(conditions_sight.PITCH_BLACK) != "on":
        if deed.action.target:
            conditions_sight.too_far_to_see(deed, darkness)
        conditions_sight.give_oneself_away(deed, darkness)


_LUMENS.unit.at(when.witnessed(when.BEGINNING))(lambda nearby, held: keep_dark(nearby.of, held))


@_AFFINITY.at(when.CHECKING_AMMO)
def coax(ammo: Ammo, held: Held) -> None:
    if shapes.is_adept(ammo.table, ammo.fighter, held):
        ammo.reroll = "failed"


@_FISTS.at(when.ARMING)
def punch_harder(attack: Attack, held: Held) -> None:
    if attack.arms.name == "unarmed" and shapes.is_adept(attack.table, attack.fighter, held):
        attack.strength_bonus += 1
        attack.arms = attack.arms.changed(damage=(attack.arms.number("damage") or 1) + 1)


def _shove(deed: Deed, name: str, rule: Rule, extra: int = 0) -> int:
    """The distance, which may go unrolled where nothing depends on it."""
    table, by = deed.table, deed.fighter.name
    matters = table.state.models[name].position or deed.action.fact(INTO_TERRAIN)
    if not matters and not table.offered(features.PUSH, name):
        return 0
    inches = table.number(features.PUSH, rule, by, name) + extra
    common.push(table, name, table.state.models[by].position, inches, rule)
    return inches


@_ASSAIL.does
def assail(deed: Deed, target: Fighter) -> None:
    table, fact = deed.table, deed.action.fact(areas.CATCHING)
    if not shapes.hits_with_bs(deed, target, _ASSAIL.rule):
        return
    _shove(deed, target.name, _ASSAIL.rule)
    if features.is_cultist(table, deed.fighter):
        features.pin(table, target.name, _ASSAIL.rule)
    for name in (
        (target.name, *(fact.names if fact else ())) if fact or deed.action.fact(INTO_TERRAIN) else ()
    ):
        features.pin(table, name, _ASSAIL.rule)
        shapes.smite(deed, battle.fighter(table, name), common.improvised(_ASSAIL.word, 3, 0, 1))


@_CRUSH.does
def crush(deed: Deed, target: Fighter) -> None:
    if shapes.hits_with_bs(deed, target, _CRUSH.rule):
        shapes.smite(deed, target, common.improvised(_CRUSH.word, 0, 0, 0).changed(damage=None))


@_HAILSTORM.does
def hail(deed: Deed, _: Fighter) -> None:
    table = deed.table
    for name in shapes.nearby(deed, _HAILSTORM, patterns.bystanders(table, deed.fighter)):
        target = battle.fighter(table, name)
        if battle.on_table(table, name) and shapes.hits_with_bs(deed, target, _HAILSTORM.rule):
            shapes.smite(deed, target, common.improvised(_HAILSTORM.word, 1, 0, 1))


@_FORCE_BLAST.does
def force_blast(deed: Deed, _: Fighter) -> None:
    table, who, rule = deed.table, deed.fighter, _FORCE_BLAST.rule
    cultist = features.is_cultist(table, who, "genestealer")
    if cultist and table.setting(WIDE_FORCE_BLAST) == "on":
        caught = shapes.nearby(
            deed, dataclasses.replace(_FORCE_BLAST, inches=6), patterns.bystanders(table, who)
        )
    else:
        caught = shapes.nearby(deed, _FORCE_BLAST, battle.enemies(table, who))
    for name in caught:
        inches = _shove(deed, name, rule, cultist)
        stopped = deed.action.fact(INTO_TERRAIN) and (
            len(caught) == 1 or table.choose(f"{name} hits it", (True, False))
        )
        if stopped:
            features.pin(table, name, rule)
            strength = table.choose("how far it was pushed", range(inches, 0, -1))
            shapes.smite(
                deed, battle.fighter(table, name), common.improvised(_FORCE_BLAST.word, strength, 0, 1)
            )


@_LEVITATION.during(when.PINNING)
def stay_aloft(pinning: Pinning, _: Held) -> None:
    pinning.pinned = False
