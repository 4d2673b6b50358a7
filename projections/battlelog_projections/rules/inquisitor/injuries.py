"""Hit location, damage and its effects, and recovery."""

import math
import re

from msgspec import Struct
from msgspec.structs import replace

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.replay import slots
from battlelog_projections.rules.inquisitor import book, tables, words
from battlelog_projections.rules.inquisitor import characters as who
from battlelog_projections.rules.inquisitor.characters import Scene, nearest
from battlelog_schemas.events import Declared
from battlelog_schemas.forces import Stat

_DICE = re.compile(r"([1-6]?)D(3|6|10)([-+]\d{1,3})?", re.I)
_NOT_NOTED = "not noted"
_CALLED = "the book lacks the figures, so the gamesmaster's call is taken as given"


class Blow(Struct, frozen=True):
    """One hit. `bonus` is added to its `dice`; `shift` to its location roll, which a `placed` shot may
    adjust."""

    attacker: str
    target: str
    dice: Stat
    bonus: int = 0
    shift: int = 0
    melee: bool = False
    critical: bool = False
    placed: bool = False
    cover: int = 0
    to_come: int = 0


def over_fifty(value: int) -> int:
    """A point for each full ten above 50."""
    return max(value - 50, 0) // 10


def strike(table: Scene, blow: Blow) -> None:
    target = blow.target
    table.checkpoint(lambda: (blow.critical, blow.to_come))
    table.tally("hits", target)
    location = _location(table, blow)
    table.checkpoint(lambda: (blow.critical, blow.to_come, location))
    damage = (_damage_roll(table, blow) + blow.bonus) * (2 if blow.critical else 1)
    table.tally("wounds", target)
    damage -= _armour(table, blow, location)
    if blow.cover and table.choose(f"the {location} is behind cover", (True, False)):
        damage -= blow.cover
    if damage <= 0:
        return
    table.tally("unsaved", target)
    toughness = who.stat(table, target, "T")
    who.add(table, target, words.TOTAL, damage, book.DAMAGE)
    before = who.count(table, target, location)
    level = before + math.ceil(damage / max(nearest(toughness / 10), 1))
    table.set(slots.counter(target, location), level, book.LEVELS)
    table.memory.worst = table.memory.worst | {
        (target, location): max(level, table.memory.worst.get((target, location), 0))
    }
    weigh_total(table, target)
    _effects(table, target, location, range(before + 1, level + 1))
    # Once a character is out, system shock has nothing left to decide.
    due = not who.is_gone(table.state, target) or table.offered("shock", target, wise=False)
    if (
        damage >= nearest(toughness / 5)
        and due
        and not who.check(table, target, "T", "shock", book.SHOCK).passed
    ):
        take_out(table, target, words.OUT_OF_ACTION, book.SHOCK)


def _location(table: Scene, blow: Blow) -> str:
    chart = tables.hit_locations(table.setting(tables.HIT_LOCATIONS))
    if not chart:
        # With no table to read it on, the roll itself may go unnoted.
        if table.offered("location", blow.target, wise=False):
            table.number("location", book.LOCATION, blow.attacker, blow.target)
        table.unchecked(
            book.LOCATION, "the book lacks the table, so the gamesmaster's call is taken as given"
        )
        called = table.choose("location", (_NOT_NOTED, *tables.LOCATIONS))
        return (
            table.unknown(book.LOCATION, "it was not noted", tables.LOCATIONS)
            if called == _NOT_NOTED
            else called
        )
    roll = table.number("location", book.LOCATION, blow.attacker, blow.target) + blow.shift
    adjustments = sorted(range(-20, 21), key=abs) if blow.placed else [0]
    return table.choose(
        "location", list(dict.fromkeys(chart[min(max(roll + by, 1), 100)] for by in adjustments))
    )


def _damage_roll(table: Scene, blow: Blow) -> int:
    if isinstance(blow.dice, int):
        return blow.dice
    dice = _DICE.fullmatch(str(blow.dice))
    if dice is None:
        table.unsupported(f'Damage "{blow.dice}"')
        raise CannotFollow
    purpose = words.DAMAGE_DICE[int(dice[2])]
    return table.number(purpose, book.DAMAGE, blow.attacker, blow.target, int(dice[1] or 1)) + int(
        dice[3] or 0
    )


def _armour(table: Scene, blow: Blow, location: str) -> int:
    """A piece of gear gives its value for the location, else for arms or legs, else its plain `armour`."""
    total = 0
    for item in table.state.profiles[blow.target].gear:
        keys = (location, f"{location.split()[-1]}s", "armour")
        layers = [next((item.stats[key] for key in keys if key in item.stats), 0)]
        for layer in layers if blow.melee else [*layers, item.stats.get("field", 0)]:
            if isinstance(layer, int):
                total += layer
            else:
                table.unsupported(item.name)
    return total


def _effects(table: Scene, name: str, location: str, levels: range) -> None:
    if chart := tables.injury_effects(table.setting(tables.INJURY_EFFECTS)):
        for effect in chart:
            if effect.location == location and effect.level in levels:
                _suffer(table, name, effect)
        return
    table.unchecked(book.EFFECTS, _CALLED)
    take_called_effects(table, name, book.EFFECTS)


def take_calls(table: Scene, rule: Rule, *open_to_call: slots.Slot) -> None:
    """Where the book gives no figure, what the log says stands."""
    for slot in open_to_call:
        if (called := table.stated(slot)) not in (None, slots.read(table.state, slot)):
            table.unchecked(rule, _CALLED)
            table.set(slot, called, rule)


def take_called_effects(table: Scene, name: str, rule: Rule) -> None:
    counters = (slots.counter(name, counter) for counter in (words.STUNNED, words.BLEEDING, words.BURNING))
    take_calls(table, rule, *counters, slots.condition(name, words.PRONE))
    if (status := table.stated(slots.status(name))) in words.GONE:
        table.unchecked(rule, _CALLED)
        take_out(table, name, str(status), rule)


def _suffer(table: Scene, name: str, effect: tables.Effect) -> None:
    if effect.name in words.GONE:
        take_out(table, name, effect.name, book.EFFECTS)
    elif effect.name == words.PRONE:
        table.set(slots.condition(name, words.PRONE), True, book.EFFECTS)
    else:
        who.add(table, name, effect.name, effect.amount, book.EFFECTS)


def weigh_total(table: Scene, name: str) -> None:
    total, toughness = who.count(table, name, words.TOTAL), who.stat(table, name, "T")
    if total > toughness:
        take_out(table, name, words.DEAD, book.DEATH)
    elif total >= nearest(toughness / 2) + (table.setting("unconscious at") != "half"):
        take_out(table, name, words.OUT_OF_ACTION, book.CONSCIOUSNESS)


def take_out(table: Scene, name: str, status: str, rule: Rule) -> None:
    if table.state.models[name].status != words.DEAD:
        table.set(slots.status(name), status, rule)
    end_combat(table, name)


def end_combat(table: Scene, name: str) -> None:
    opponents = table.state.models[name].contacts
    for other in opponents:
        table.set(slots.contact(name, other), False, book.ENDING)
    for freed in (name, *opponents) if opponents else ():
        if not table.state.models[freed].contacts:
            table.set(slots.condition(freed, words.ARMS_LENGTH), False, book.ENDING)
            if table.memory.turn and table.memory.turn.character == freed:
                table.memory.turn = replace(table.memory.turn, must_pause=True, plan=None)


def heal(table: Scene, name: str, rule: Rule) -> bool:
    if not who.check(table, name, "T", "toughness", rule).passed:
        return False
    points = table.number("healing", rule, name) + over_fifty(who.stat(table, name, "T"))
    who.add(table, name, words.TOTAL, -points, rule)
    return True


def assist(table: Scene, action: Declared) -> None:
    table.unchecked(book.HELPING, "the book gives no bonus")
    if table.dice_left("toughness") or table.dice_left("healing"):
        table.unsupported("A recovery with help")


def recover(table: Scene, action: Declared) -> None:
    name, fact = action.actor or "", action.fact("location")
    location = fact.names[0].lower() if fact and fact.names else None
    if location is not None and location not in tables.LOCATIONS:
        table.unsupported(f'The location "{location}"')
    if heal(table, name, book.RECOVERY) and location in tables.LOCATIONS:
        level = who.count(table, name, location)
        if level > table.memory.worst.get((name, location), level) - 2:
            who.add(table, name, location, -1, book.RECOVERY)
