"""The actions that start, carry on and end a close combat (pp. 30-31 and 42)."""

import math

from msgspec.structs import replace

from battlelog_projections.kernel import geometry
from battlelog_projections.kernel.needs import Need, Rule
from battlelog_projections.replay import slots
from battlelog_projections.replay.state import Point
from battlelog_projections.rules.necromunda import battle, board, book, casualties, melee, targeting, words
from battlelog_projections.rules.necromunda.actions import action
from battlelog_projections.rules.necromunda.capabilities import Arm, Can
from battlelog_projections.rules.necromunda.fighters import Arms
from battlelog_projections.rules.necromunda.manoeuvres import allowance, travel
from battlelog_projections.rules.necromunda.memory import Battle, Melee
from battlelog_projections.rules.necromunda.timings import Deed, Movement
from battlelog_schemas.vocabulary import D3, Verb

CHARGE, RETREAT = words.purpose("charge", D3), words.purpose("retreat")
INTERRUPTED = words.fact("interrupted")
ALSO_ENGAGING = words.fact("also engaging", "models")
BLOWS = Verb(target="required", weapon="with", distance="at", facts=melee.FACTS, role="attack")


def reach(arms: list[Arms]) -> int:
    return max((weapon.number("range_long") or 0 for weapon in arms if weapon.can(Arm.REACH)), default=0)


def in_contact(table: Battle, one: str, other: str) -> bool:
    """Statuses that were written down, or are in doubt, do not say who is Engaged with whom."""
    if {battle.status(table, one), battle.status(table, other)} != {words.ENGAGED}:
        return False
    mine, theirs = table.state.models[one].contacts, table.state.models[other].contacts
    unsure = table.doubted(slots.status(one)) or table.doubted(slots.status(other))
    return other in mine or not mine or not theirs or unsure


def _check_enemy(deed: Deed) -> str:
    table, target = deed.table, battle.fighter(deed.table, deed.action.target)
    any_side = deed.any_side or battle.can(table, deed.fighter, Can.ATTACK_FRIENDS)
    if target.side == deed.fighter.side and not any_side:
        table.fault(book.CLOSE_COMBAT, f"{target.name} is not an enemy of {deed.fighter.name}.")
    return target.name


def _fight(deed: Deed, *, charging: bool = False, at_reach: bool = False) -> None:
    misses = melee.strike(deed, charging=charging, at_reach=at_reach)
    open_reactions(deed, misses)


def open_reactions(deed: Deed, misses: dict[str, int]) -> None:
    table, name, target = deed.table, deed.fighter.name, deed.action.target
    may_react = dict.fromkeys([*table.state.models[name].contacts, *([target] if target else [])])
    behind = target if deed.action.fact(words.FROM_BEHIND) else None
    table.memory.melee = Melee(name, tuple(may_react), True, behind, misses)


def _pick_for_charge(deed: Deed) -> None:
    """A charge that is `interrupted` keeps its free Fight for a later line."""
    melee.pick_weapons(deed)
    if deed.action.fact(INTERRUPTED):
        deed.table.memory.note("round", INTERRUPTED, deed.fighter.name)


@action("charges", BLOWS, book.CHARGE, "double", prepare=_pick_for_charge)
def charge(deed: Deed) -> None:
    table, name, target = deed.table, deed.fighter.name, _check_enemy(deed)
    gap = targeting.distance_to_target(deed, book.CHARGE)
    movement = allowance(table, deed.fighter, "charges")
    movement.inches -= deed.extra_inches
    made_contact, covered = _close_in(deed, movement, gap)
    in_reach = gap is not None and gap - covered <= reach(deed.arms)
    table.move(name, covered, book.CHARGE, lambda: _end_of_charge(table, name, target, covered, made_contact))
    if not made_contact:
        if in_reach and reach(deed.arms) and table.choose("strike from out of contact", (True, False)):
            _fight(deed, charging=True, at_reach=True)
        else:
            table.missed = True
    elif battle.status(table, target) == words.SERIOUSLY_INJURED:
        table.memory.melee = Melee(name, ())
        if table.choose("coup de grace as part of the charge", (False, True)):
            _finish_off(table, target)
    else:
        for enemy in (target, *_also_engaged(deed)):
            casualties.engage(table, name, enemy, book.CHARGE)
        if not deed.action.fact(INTERRUPTED):
            _fight(deed, charging=True)


def _also_engaged(deed: Deed) -> list[str]:
    """A charger may touch several enemies, whom the line then names."""
    table, who = deed.table, deed.fighter
    able = [
        name
        for name in battle.enemies(table, who)
        if table.state.models[name].status != words.SERIOUSLY_INJURED
    ]
    if fact := deed.action.fact(ALSO_ENGAGING):
        return [name for name in fact.names if name in able]
    named = [name for name in table.named_in_log() if name in able and name != deed.action.target]
    return [name for name in named if table.choose(f"{name} is Engaged too", (False, True))]


def _close_in(deed: Deed, movement: Movement, gap: float | None) -> tuple[bool, float]:
    """Whether the charge makes base contact, and how far it could go."""
    table, name = deed.table, deed.fighter.name
    if gap is None:
        extra = table.number(movement.die or CHARGE, book.CHARGE, name) if movement.rolls else 0
        return table.unknown(
            book.CHARGE, "the log does not give the distance", (True, False)
        ), movement.inches + extra
    if not movement.rolls:
        return gap <= movement.inches, movement.inches
    label = f'{gap:g}" to cover, {", ".join(movement.notes)}'
    need = Need(
        max(math.ceil(gap - movement.inches), 1), label, words=("reaching the target", "falling short")
    )
    rolled = table.test(movement.die or CHARGE, book.CHARGE, need, name, reroll=movement.reroll)
    covered = movement.inches + rolled.natural + sum(by for _, by in table.declared(CHARGE, name))
    return rolled.passed, covered


def _end_of_charge(table: Battle, name: str, target: str, inches: float, made_contact: bool) -> Point:
    """In base contact, or stopped an inch short."""
    start = table.state.models[name].position or (0.0, 0.0)
    end = table.state.models[target].position or start
    wanted = geometry.distance(start, end) - board.BASE - (0 if made_contact else 1)
    return geometry.rounded(geometry.ahead(start, geometry.bearing(start, end), max(min(wanted, inches), 0)))


def _pick_for_fight(deed: Deed) -> None:
    melee.pick_weapons(deed)
    if deed.table.memory.noted(INTERRUPTED, deed.fighter.name):
        deed.cost = "free"
    if reach(deed.arms):
        deed.statuses = words.STANDING


def _within_reach(deed: Deed, inches: int, rule: Rule) -> None:
    table, name, target = deed.table, deed.fighter.name, deed.action.target
    gap = targeting.distance_to_target(deed, rule)
    if not inches:
        table.fault(rule, f"{name} is not Engaged with {target}.", doubt=slots.status(name))
    elif gap is None:
        table.unchecked(rule, "the log does not give the distance")
    elif gap > inches:
        table.fault(rule, f'{target} was {gap:g}" away, beyond {name}\'s reach of {inches}".')


@action("fights", BLOWS, book.CLOSE_COMBAT, "basic", (words.ENGAGED,), prepare=_pick_for_fight)
def fight(deed: Deed) -> None:
    table, name, target = deed.table, deed.fighter.name, _check_enemy(deed)
    touching = in_contact(table, name, target)
    if not touching and not deed.touching:
        _within_reach(deed, reach(deed.arms), book.CLOSE_COMBAT)
        # With nothing to reach with, the table was playing them as Engaged.
        touching = not reach(deed.arms) and battle.status(table, target) in (*words.STANDING, words.PINNED)
    if touching:
        casualties.engage(table, name, target, book.CLOSE_COMBAT)
    charging = bool(table.memory.noted(INTERRUPTED, name))
    if charging:
        table.memory.note("round", INTERRUPTED, name, value=0)
    _fight(deed, charging=charging, at_reach=not touching and bool(reach(deed.arms)))


def _pick_for_reaction(deed: Deed) -> None:
    deed.interrupts = True
    melee.pick_weapons(deed)


@action(
    "reacts against", BLOWS, book.REACTION, "free", words.STANDING,
    also=("reacts to",), prepare=_pick_for_reaction, when_broken=True,
)  # fmt: skip
def react(deed: Deed) -> None:
    table, name, attacker = deed.table, deed.fighter.name, _check_enemy(deed)
    last = table.memory.melee
    if not table.memory.after_gap and not (last and last.attacker == attacker and name in last.may_react):
        table.fault(book.REACTION, f"{name} had no reaction to make: it follows {attacker}'s fight, once.")
    touching = in_contact(table, name, attacker) or bool(last and last.parting) or deed.touching
    sidearm = next((arms for arms in deed.arms if arms.shoots), None)
    if not touching and sidearm and not reach(deed.arms):
        deed.arms, deed.single_attack = [sidearm], True
    elif not touching:
        _within_reach(deed, reach(deed.arms), book.REACTION)
    melee.strike(deed, reaction=True, at_reach=not touching)
    if last:
        table.memory.melee = replace(
            last, may_react=tuple(other for other in last.may_react if other != name)
        )


def _free_after_a_fight(deed: Deed) -> None:
    last = deed.table.memory.melee
    if last and last.attacker == deed.fighter.name and last.may_finish:
        deed.cost, deed.interrupts = "free", True
        deed.table.memory.melee = replace(last, may_finish=False)


_FINISH = Verb(target="required", distance="at", role="finish")


@action(
    "finishes", _FINISH, book.COUP_DE_GRACE, "simple", also=("finishes off",), prepare=_free_after_a_fight
)
def finish(deed: Deed) -> None:
    table, target = deed.table, _check_enemy(deed)
    if (status := battle.status(table, target)) != words.SERIOUSLY_INJURED:
        table.fault(book.COUP_DE_GRACE, f"{target} is {status}, not Seriously Injured.")
    gap = targeting.distance_to_target(deed, book.COUP_DE_GRACE)
    if gap is not None and gap > 1 + geometry.TOLERANCE:
        table.fault(book.COUP_DE_GRACE, f'{target} was {gap:.1f}" away, not within 1".')
    elif gap is None and not deed.interrupts:
        table.unchecked(book.COUP_DE_GRACE, book.NEEDS_POSITIONS)
    _finish_off(table, target)


def _finish_off(table: Battle, target: str) -> None:
    if battle.can(table, battle.fighter(table, target), Can.SURVIVE_COUP):
        table.fault(book.COUP_DE_GRACE, f"{target} is immune to a coup de grace.")
    casualties.set_status(table, target, words.OUT_OF_ACTION, book.COUP_DE_GRACE)
    casualties.shake(table, battle.fighter(table, target))


@action("consolidates", Verb(distance="direct"), book.CONSOLIDATE, "free", prepare=_free_after_a_fight)
def consolidate(deed: Deed) -> None:
    if not deed.interrupts:
        deed.table.fault(
            book.CONSOLIDATE, "A fighter consolidates straight after a fight, in place of a coup de grace."
        )
    movement = allowance(deed.table, deed.fighter, "consolidates", 2)
    movement.notes[0] = "a consolidation"
    travel(deed, movement, book.CONSOLIDATE)


@action("retreats", Verb(distance="direct"), book.RETREAT, "basic", (words.ENGAGED,))
def retreat(deed: Deed) -> None:
    """The enemies' reactions come first in the book, and on the lines that follow in a log."""
    table, who = deed.table, deed.fighter
    opponents = table.state.models[who.name].contacts or table.ask_who(
        words.INITIATIVE, battle.enemies(table, who)
    )
    quick = [
        name
        for name in opponents
        if battle.check(table, battle.fighter(table, name), "I", book.RETREAT).passed
    ]
    table.memory.melee = Melee(who.name, tuple(quick), may_finish=False, parting=True)
    if battle.check(table, who, "I", book.RETREAT).passed:
        inches = table.number(RETREAT, book.RETREAT, who.name)
        casualties.set_status(table, who.name, words.ACTIVE, book.RETREAT)
        threat = table.state.models[opponents[0]].position if opponents else None
        if deed.action.distance is not None and deed.action.distance > inches:
            table.fault(
                book.RETREAT, f'{who.name} retreated {deed.action.distance:g}", having rolled {inches}.'
            )
        table.move(who.name, inches, book.RETREAT, lambda: board.away(table.state, who.name, threat, inches))
