"""Weapon traits that move their target."""

from battlelog_projections.kernel import geometry
from battlelog_projections.kernel.needs import Need
from battlelog_projections.rules.necromunda import battle, board, casualties, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.effects import Held, trait
from battlelog_projections.rules.necromunda.timings import Hit

KNOCKBACK = words.purpose("knockback")
INTO_TERRAIN = words.fact("knocked into terrain")


@trait("Knockback", 46).needs(f"{INTO_TERRAIN}, or positions").at(when.HIT, late=True)
def knockback(hit: Hit, held: Held) -> None:
    table, name, attack = hit.table, hit.target.name, hit.attack
    if not hit.first or not _knocks_back(hit, held):
        return
    start, source = (
        table.state.models[name].position,
        attack.centre or table.state.models[hit.attacker.name].position,
    )
    walled = start and source and geometry.distance(start, board.away(table.state, name, source, 1)) < 0.8
    if battle.declared_fact(table, INTO_TERRAIN) or (walled and not attack.melee):
        hit.add_damage(1)
    if attack.melee and table.choose("follow up", (True, False)):
        return
    table.move(name, 1, held.rule, lambda: board.away(table.state, name, source, 1))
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
