"""Aiming, shooting and pinning."""

from msgspec.structs import replace

from battlelog_projections.kernel.needs import Modifier, Need
from battlelog_projections.kernel.table import CannotFollow
from battlelog_projections.replay import slots
from battlelog_projections.rules.inquisitor import book, injuries, movement, tables, words
from battlelog_projections.rules.inquisitor import characters as who
from battlelog_projections.rules.inquisitor.characters import Scene, Wielded, nearest
from battlelog_schemas.events import Declared

HIT_OR_MISS = ("a hit", "a miss")
_MOST_SHOTS = 20
_CALLS = (0, *range(-5, -55, -5), *range(5, 30, 5))
_FLAT = {"rested": 10, "off-hand": -20, "both hands": -20}


def aim(table: Scene, action: Declared) -> None:
    name, memory = action.actor or "", table.memory
    closer = int(action.number("closer enemies") or 0)
    crowding = ("more enemies", -10 * (closer - 1))
    nerve = who.check(table, name, "Nv", "nerve", book.AIMING, crowding) if closer else None
    if nerve and not nerve.faces:
        maybe_aim(table, name)
    elif nerve and not nerve.passed:
        memory.free |= {(name, "shoots")}
        lose_aim(table, name)
    else:
        memory.aims = memory.aims | {name: memory.aims.get(name, 0) + 1}


def maybe_aim(table: Scene, name: str) -> None:
    """The log does not say how the Nerve test went, so either the bonus or the snap shot may follow."""
    memory = table.memory
    memory.aims = memory.aims | {name: memory.aims.get(name, 0) + 1}
    memory.unsure_aims |= {name}
    memory.free |= {(name, "shoots")}


def lose_aim(table: Scene, name: str) -> None:
    table.memory.aims = table.memory.aims | {name: 0}
    table.memory.unsure_aims -= {name}


def watch(table: Scene, action: Declared) -> None:
    table.memory.watching |= {action.actor or ""}


def shoot(table: Scene, action: Declared) -> None:
    name, target = action.actor or "", action.target or ""
    weapon = who.wielded(table, action, book.TO_HIT) or _only_gun(table, name)
    table.wielding = weapon.use
    if "range" not in weapon.stats:
        table.fault(book.TO_HIT, f"The {weapon.use.weapon} is not a ranged weapon.")
    shots = min(max(int(action.number("shots") or 1), 1), _MOST_SHOTS)
    if shots > (most := weapon.number("shots") or shots):
        table.fault(
            book.TO_HIT, f"The {weapon.use.weapon} fires at most {most} shots an action, not {shots}."
        )
    aims = table.memory.aims.get(name, 0)
    if not table.memory.ordered and table.state.round:
        aims = table.unknown(
            book.AIMING, "earlier actions may not be in the log", range(aims, aims + 4), presume=True
        )
    elif name in table.memory.unsure_aims:
        aims = table.unknown(book.AIMING, "the Nerve test was not noted", range(aims, -1, -1), presume=True)
    lose_aim(table, name)
    need = _need(table, action, weapon, shots, aims)
    rolls = [table.test("hit", book.TO_HIT, replace(need, coarse=True), name, target) for _ in range(shots)]
    needed = table.modified("hit", need, name).target
    strength = injuries.over_fifty(who.stat(table, name, "S")) if "thrown" in weapon.traits else 0
    blow = injuries.Blow(
        name, target, weapon.stats.get("damage"), strength, cover=int(action.number("cover") or 0)
    )
    hits = [roll.natural for roll in rolls if roll.passed]
    for done, natural in enumerate(hits):
        placed = natural <= nearest(needed / 10) or (aims > 0 and natural <= needed - (action.distance or 0))
        injuries.strike(table, replace(blow, placed=placed, to_come=len(hits) - done - 1))
    table.missed = not hits
    pin(table, target)


def _only_gun(table: Scene, name: str) -> Wielded:
    guns = [weapon for weapon in who.carried(table.state.profiles[name]) if "range" in weapon.stats]
    if not guns:
        table.fault(book.TO_HIT, f"{name} has no ranged weapon.")
        raise CannotFollow
    return table.unknown(book.TO_HIT, "the log does not say which weapon was used", guns, presume=True)


def _need(table: Scene, action: Declared, weapon: Wielded, shots: int, aims: int) -> Need:
    name = action.actor or ""
    skill, weight = who.stat(table, name, "BS"), weapon.number("weight")
    modifiers: list[Modifier] = [
        ("accuracy", weapon.number("accuracy")),
        ("range", _range_modifier(table, action, weapon)),
        ("aimed", 20 * aims),
        who.size_modifier(table.state.profiles[action.target or ""]),
        (f"{shots} shots", -10 * shots * (shots > 1)),
        ("weight", min(who.stat(table, name, "S") - weight, 0) if weight else 0),
        *((fact, by) for fact, by in _FLAT.items() if action.fact(fact)),
    ]
    chance = skill + sum(by for _, by in modifiers)
    modifiers += movement.while_moving(table, action, chance, 10 if "heavy" in weapon.traits else 5)
    return who.percentile(skill, f"BS {skill}", *modifiers, results=HIT_OR_MISS)


def _range_modifier(table: Scene, action: Declared, weapon: Wielded) -> int:
    code = str(weapon.stats.get("range")).lower()
    chart = [
        (yards, by)
        for its_code, yards, by in tables.range_modifiers(table.setting(tables.RANGE_MODIFIERS))
        if its_code == code
    ]
    if action.distance is not None and (band := [by for yards, by in chart if action.distance <= yards]):
        return band[0]
    called = action.number("range modifier")
    if called is None and (action.distance is not None or not chart):
        called = table.preferred("range modifier", _CALLS)
    if called is not None:
        table.unchecked(book.RANGE, "the book lacks the chart, so the gamesmaster's call is taken as given")
        return int(called)
    options = [by for _, by in chart] if chart and action.distance is None else [0, 100, -100]
    return table.unknown(book.RANGE, "the log gives no modifier, and no chart has one for it", options)


def pin(table: Scene, target: str) -> None:
    if who.is_gone(table.state, target) or who.count(table, target, words.STUNNED):
        # The test may have been taken before the damage was worked out.
        if table.offered("nerve", target, wise=False):
            table.number("nerve", book.PINNING, target)
    elif not who.check(
        table, target, "Nv", "nerve", book.PINNING, ("the shot missed", 20 * table.missed)
    ).passed:
        if table.offered("dive", target):
            table.number("dive", book.PINNING, target)
        for condition in (words.PINNED, words.PRONE):
            table.set(slots.condition(target, condition), True, book.PINNING)
