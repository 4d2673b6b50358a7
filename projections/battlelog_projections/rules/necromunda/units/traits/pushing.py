"""Traits that move their target, or carry on through it."""

from msgspec.structs import replace

from battlelog_projections.kernel import geometry
from battlelog_projections.kernel.needs import Need
from battlelog_projections.replay.state import Point
from battlelog_projections.rules.necromunda import battle, board, book, casualties, hits, targeting, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.effects import Held, trait
from battlelog_projections.rules.necromunda.timings import Hit
from battlelog_projections.rules.necromunda.units import common
from battlelog_schemas.vocabulary import D3

KNOCKBACK, IMPALE = words.purpose("knockback"), words.purpose("impale")
DRAG, DRAG_DISTANCE = words.purpose("drag"), words.purpose("drag distance", D3)
INTO_TERRAIN = words.fact("knocked into terrain")

_KNOCKBACK = trait("Knockback", 46).needs(f"{INTO_TERRAIN}, or positions")
_KNOCKBACK.written(
    "`knocked into terrain` adds the Damage. A Blast or template rolls `knockback 4` for each fighter."
    " In a fight, `-> Holt pinned` says that the attacker did not follow up"
)
_DRAG = trait("Drag", 44).written("`drag 4`, and if it succeeds `drag distance 2` (a D3)")
_IMPALE = trait("Impale", 46).needs("who is in line, or positions")
_IMPALE.written("`impale Dace 3` for each fighter in line, then `wound Dace 4` and so on")


def _source(hit: Hit) -> Point | None:
    return hit.attack.centre or hit.table.state.models[hit.attacker.name].position


@_KNOCKBACK.at(when.HIT, late=True)
def knockback(hit: Hit, held: Held) -> None:
    table, name, attack = hit.table, hit.target.name, hit.attack
    if not hit.first or not _knocks_back(hit, held) or battle.can(table, hit.target, Can.STAND_FIRM):
        return
    start, source = table.state.models[name].position, _source(hit)
    walled = start and source and geometry.distance(start, board.away(table.state, name, source, 1)) < 0.8
    if battle.declared_fact(table, INTO_TERRAIN) or (walled and not attack.melee):
        hit.add_damage(1)
    if attack.melee and table.choose("follow up", (True, False)):
        return
    common.push(table, name, source, 1, held.rule)
    if battle.status(table, name) in words.STANDING:
        casualties.set_status(table, name, words.PINNED, held.rule)


def _knocks_back(hit: Hit, held: Held) -> bool:
    table, strength = hit.table, battle.value(hit.table, hit.target, "S")
    if not hit.attack.area:
        return hit.natural >= strength
    # Without positions, a push that changes nothing else may go unrolled.
    matters = table.state.models[hit.target.name].position or battle.declared_fact(table, INTO_TERRAIN)
    if not matters and not table.offered(KNOCKBACK, hit.target.name):
        return False
    need = Need(strength, f"Strength {strength}")
    return table.test(KNOCKBACK, held.rule, need, hit.attacker.name, hit.target.name).passed


@_DRAG.at(when.AFTER_HIT, late=True)
def drag(hit: Hit, held: Held) -> None:
    table, by = hit.table, hit.attacker.name
    who = (
        battle.fighter(table, hit.attack.struck[-1]) if hit.attack.arms.effects.has("Impale") else hit.target
    )
    free = battle.on_table(table, who.name) and not battle.can(table, who, Can.STAND_FIRM)
    wise = free and not table.state.models[who.name].contacts
    if not hit.first or not table.offered(DRAG, who.name, wise=wise):
        return
    strength = battle.value(table, who, "S")
    pulled = table.test(DRAG, held.rule, Need(strength, f"Strength {strength}"), by, who.name).passed
    located = table.state.models[who.name].position is not None
    if pulled and free and (located or table.offered(DRAG_DISTANCE, who.name)):
        common.push(
            table, who.name, _source(hit), -table.number(DRAG_DISTANCE, held.rule, by, who.name), held.rule
        )


@_IMPALE.at(when.AFTER_HIT)
def impale(hit: Hit, held: Held) -> None:
    table, attack, strength = hit.table, hit.attack, hit.strength or 0
    if not hit.first or hit.target.name not in attack.harmed:
        return
    for name in _in_line(hit, held):
        if strength > 1 and table.test(IMPALE, held.rule, Need(3, held.name), hit.attacker.name, name).passed:
            strength -= 1
            spent = attack.arms.changed(remove=(held.name, _DRAG.name), strength=strength)
            hits.resolve(table, hits.hits_on(replace(attack, arms=spent, strength_bonus=0), name))


def _in_line(hit: Hit, held: Held) -> list[str]:
    """Those beyond the target and within an inch of the projectile's path, the nearest first."""
    table, by, target = hit.table, hit.attacker.name, hit.target.name
    models = table.state.models
    others = [name for name in models if name not in (by, target) and battle.on_table(table, name)]
    everyone, start, end = board.places(table.state), models[by].position, models[target].position
    if everyone is None or not start or not end:
        if others:
            table.unchecked(held.rule, book.NEEDS_POSITIONS)
        return table.ask_who(IMPALE, others)
    furthest = (targeting.longest_range(hit.attack) or 0) + board.BASE
    offsets = sorted((*geometry.along(start, end, everyone[name]), name) for name in others)
    return [
        name
        for along, aside, name in offsets
        if geometry.distance(start, end) < along <= furthest
        and aside <= 1 + board.BASE / 2
        and board.sees(table.state, start, everyone[name])
    ]
