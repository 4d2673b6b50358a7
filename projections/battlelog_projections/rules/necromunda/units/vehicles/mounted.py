"""The Mounted condition (p. 23), and the Lance trait (p. 46)."""

import math

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.rules.necromunda import battle, book, hits, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.actions import when_declared
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.effects import Held, gear, special_rule, trait, unit
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_projections.rules.necromunda.timings import (
    Attack,
    Check,
    Deed,
    Fight,
    Hit,
    Moment,
    Nearby,
    Pinning,
    Reading,
)
from battlelog_projections.rules.necromunda.units import common, patterns
from battlelog_projections.rules.necromunda.units.terrain import features

RIDE_BY = words.fact("ride by", "number")
_MOVED, _UNMEASURED, _THROWN = "tenths of an inch moved", "moved some way", "knocked down"
_KNOCKS = ((3, 0, 1), (5, -1, 1), (7, -2, 2))

MOUNTED = unit("condition", "Mounted", 23).grants(Can.RIDE, Can.PASS_CLOSE)
MOUNTED.written(
    "Comes with a mount, or `skills: Mounted`. After a ranged hit, `initiative Holt 2`; a failure adds a"
    " `wound` and pins, and `stands up` then rolls `initiative`. A Ride By is `Vex fights Holt with axe,"
    " ride by 6`, with the inches moved so far, on the line after her `moves`"
)
special_rule("Mounted", 23).brings(MOUNTED).written("The condition, as a roster lists it")
_DIRTBIKE = gear("waster's dirtbike", 105).brings(MOUNTED).written('Mounted, with Movement 8"')
_HELAMITE = gear("dustback helamite", None).brings(MOUNTED).grants(Can.LEAP, amount=2)
_HELAMITE.written('Mounted, with Movement 8" and Mighty Leap')


@_DIRTBIKE.at(when.READING)
@_HELAMITE.at(when.READING)
def ride(reading: Reading, _: Held) -> None:
    if reading.key == "M":
        reading.base = 8


@MOUNTED.at(when.ACTIVATED)
def set_out(moment: Moment, _: Held) -> None:
    for note in (_MOVED, _UNMEASURED):
        moment.table.memory.note("game", note, moment.fighter.name, value=0)


@MOUNTED.at(when.DECLARING)
def count_the_inches(deed: Deed, _: Held) -> None:
    memory, name, gone = deed.table.memory, deed.fighter.name, deed.action.distance
    if deed.action.verb not in common.MOVING_VERBS:
        return
    if gone is None or deed.action.verb == "charges":
        memory.note("game", _UNMEASURED, name)
    else:
        memory.note("game", _MOVED, name, value=memory.noted(_MOVED, name) + round(gone * 10))


@MOUNTED.at(when.PINNING)
def stay_in_the_saddle(pinning: Pinning, _: Held) -> None:
    pinning.pinned = False


@MOUNTED.at(when.WEATHERED)
def knock_down(hit: Hit, held: Held) -> None:
    table, who, attack = hit.table, hit.target, hit.attack
    if attack.melee or attack.hazard or attack.arms.can(Arm.NO_PINNING) or not common.is_active(table, who):
        return
    jolt = ("Blast or Knockback", -patterns.has_trait(hit, "Blast", "Knockback"))
    if not battle.check(table, who, "I", held.rule, jolt).passed:
        features.pin(table, who.name, held.rule)
        table.memory.note("game", _THROWN, who.name)
        arms = common.improvised(_THROWN, *_knock(table, who.name, held.rule))
        hits.resolve(table, hits.hits_on(Attack(table, who, arms, who.name, hazard=True), who.name))


def _knock(table: Battle, name: str, rule: Rule) -> tuple[int, int, int]:
    inches = math.ceil(table.memory.noted(_MOVED, name) / 10)
    row = (inches > 5) + (inches > 9)
    if table.state.detail != "every roll" or not table.state.round:
        return table.unknown(
            rule, "the log may not show the last move", (*_KNOCKS[row:], *_KNOCKS[:row]), presume=True
        )
    # A charge's path is the player's own, and at least as long as the log shows.
    return (
        table.choose("how fast the rider was going", _KNOCKS[row:])
        if table.memory.noted(_UNMEASURED, name)
        else _KNOCKS[row]
    )


@MOUNTED.at(when.BEGINNING)
def remount(deed: Deed, held: Held) -> None:
    table, who = deed.table, deed.fighter
    if deed.action.verb == "stands up" and table.memory.noted(_THROWN, who.name):
        deed.stopped = not battle.check(table, who, "I", held.rule).passed
        table.memory.note("game", _THROWN, who.name, value=deed.stopped)


@MOUNTED.at(when.CHECKING)
def retreat_quickly(check: Check, held: Held) -> None:
    if check.rule == book.RETREAT and features.is_actor(check.table, check.fighter):
        check.modifiers.append((held.name, 2))


@MOUNTED.at(when.FIGHTING)
def keep_a_hand_on_the_reins(fight: Fight, held: Held) -> None:
    if len(fight.arms) > 1:
        fight.table.fault(held.rule, f"{fight.fighter.name} is Mounted, and fights with one weapon at most.")


@MOUNTED.at(when.INTERRUPTING)
def ride_by(deed: Deed, held: Held) -> None:
    table, name, activation = deed.table, deed.fighter.name, deed.table.memory.activation
    if deed.action.verb != "fights" or not deed.action.fact(RIDE_BY):
        return
    moves = activation.taken.count("moves") if activation and activation.fighter == name else 0
    unused = moves and common.use_up(table, "activation", held, RIDE_BY, str(moves))
    if not unused and table.state.detail == "every roll":
        table.fault(held.rule, "A Ride By is one attack in a move, on the line after it.")
    common.make_free(deed)
    deed.statuses, deed.touching, deed.single_attack = (words.ACTIVE,), True, True
    speed = math.ceil(features.inches(table, RIDE_BY))
    table.memory.note("activation", RIDE_BY, name, deed.action.target or "", value=speed)


@when_declared(RIDE_BY)
def require_a_mount(deed: Deed) -> None:
    if not battle.can(deed.table, deed.fighter, Can.RIDE):
        deed.table.fault(MOUNTED.rule, f"{deed.fighter.name} is not Mounted.")


@MOUNTED.at(when.witnessed(when.DECLARING))
def answer_a_ride_by(nearby: Nearby[Deed], _: Held) -> None:
    deed = nearby.of
    answers = deed.action.verb == common.REACTS and deed.action.target == nearby.bearer.name
    if answers and deed.table.memory.noted(RIDE_BY, nearby.bearer.name, deed.fighter.name):
        deed.touching = deed.single_attack = True


@MOUNTED.at(when.STRUCK)
def ride_into_the_blow(hit: Hit, _: Held) -> None:
    speed = hit.table.memory.noted(RIDE_BY, hit.target.name, hit.attacker.name)
    if hit.attack.reaction and speed and hit.strength is not None:
        hit.strength = speed


@trait("Lance", 46).written("+1 Strength for a Mounted fighter's charge or `ride by`").at(when.HIT)
def lance(hit: Hit, _: Held) -> None:
    at_speed = hit.attack.charging or battle.declared_fact(hit.table, RIDE_BY)
    if at_speed and hit.strength is not None and battle.can(hit.table, hit.attacker, Can.RIDE):
        hit.strength += 1
