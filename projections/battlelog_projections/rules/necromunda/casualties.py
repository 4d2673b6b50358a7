"""Changes of status, Injury dice, and the Nerve checks that a casualty causes."""

from collections.abc import Iterator

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.replay import slots
from battlelog_projections.replay.state import GameState, Point
from battlelog_projections.rules.necromunda import battle, board, book, words
from battlelog_projections.rules.necromunda import timings as when
from battlelog_projections.rules.necromunda.capabilities import Can
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.memory import Battle
from battlelog_schemas.events import ContactChanged, CounterChanged, Face, Outcome, StatusChanged

RUN = words.purpose("run", dice=(2,))
RUN_OWED = "a free run for cover, which may be logged on a line of its own"
SEVERITY: dict[Face, int] = {"flesh": 0, "serious": 1, "out": 2}


def set_status(table: Battle, name: str, status: str, rule: Rule) -> None:
    """Only Standing fighters are Engaged, so going Prone or leaving frees any opponents."""
    if not battle.on_table(table, name):
        return
    if status in words.PRONE and battle.fighter(table, name).effects.can(Can.DRIVE):
        return
    table.set(slots.status(name), status, rule)
    if status != words.ENGAGED:
        for other in table.state.models[name].contacts:
            part(table, name, other, rule)
    if status == words.OUT_OF_ACTION:
        who = battle.fighter(table, name)
        battle.fire(table, who, when.TAKEN_OUT, when.Moment(table, who))


def engage(table: Battle, one: str, other: str, rule: Rule) -> None:
    table.set(slots.contact(one, other), True, rule)
    for name in (one, other):
        set_status(table, name, words.ENGAGED, rule)


def part(table: Battle, one: str, other: str, rule: Rule) -> None:
    table.set(slots.contact(one, other), False, rule)
    for name in (one, other):
        piece = table.state.models[name]
        if piece.status == words.ENGAGED and not piece.contacts:
            table.set(slots.status(name), words.ACTIVE, rule)


def settle(state: GameState) -> Iterator[Outcome]:
    """The same consequences, for outcomes that were taken as given."""
    statuses = {name: piece.status for name, piece in state.models.items()}
    for name, piece in state.models.items():
        if piece.status not in words.GONE and _worn_out(state, name):
            statuses[name] = words.OUT_OF_ACTION
            yield StatusChanged(name, words.OUT_OF_ACTION)
    for name, piece in state.models.items():
        ended = [o for o in piece.contacts if {statuses[name], statuses[o]} != {words.ENGAGED}]
        yield from (ContactChanged(name, other, on=False) for other in ended if name < other)
        if statuses[name] == words.ENGAGED and piece.contacts and len(ended) == len(piece.contacts):
            yield StatusChanged(name, words.ACTIVE)


def _worn_out(state: GameState, name: str) -> bool:
    if not (flesh_wounds := state.models[name].counters.get(words.FLESH_WOUND, 0)):
        return False
    who = Fighter(state.profiles[name], state.side_of[name])
    return flesh_wounds >= who.base("T") + who.effects.can(Can.BEAR_FLESH_WOUNDS) > 0


def flesh_wound(table: Battle, who: Fighter, rule: Rule) -> None:
    if who.effects.can(Can.DRIVE):
        return
    so_far = battle.flesh_wounds(table, who.name)
    table.apply(CounterChanged(who.name, words.FLESH_WOUND, 1), rule)
    if so_far + 1 >= battle.value(table, who, "T") + battle.can(table, who, Can.BEAR_FLESH_WOUNDS):
        set_status(table, who.name, words.OUT_OF_ACTION, rule)


def injure(injury: when.Injury, by: str) -> None:
    table, who, hit = injury.table, injury.fighter, injury.hit
    if hit:
        battle.fire_attacker(hit.attack, when.INJURING, injury)
    battle.fire(table, who, when.FACING_INJURY, injury)
    if injury.fatal:
        set_status(table, who.name, words.OUT_OF_ACTION, injury.fatal)
        return
    for _ in range(injury.dice):
        # The book stops rolling once the fighter is out; most tables roll all the dice at once.
        if _already_out(injury) and not table.offered(words.INJURY, who.name, wise=False):
            break
        injury.results.append(table.face(words.INJURY, book.INJURY, by, who.name, injury.reroll))
    if hit:
        battle.fire_attacker(hit.attack, when.INJURED, injury)
    battle.fire(table, who, when.INJURY_TAKEN, injury)
    for result in injury.results:
        if result == "flesh":
            flesh_wound(table, who, book.INJURY)
        else:
            status = words.OUT_OF_ACTION if result == "out" else words.SERIOUSLY_INJURED
            set_status(table, who.name, status, book.INJURY)


def _already_out(injury: when.Injury) -> bool:
    table, who = injury.table, injury.fighter
    if not battle.on_table(table, who.name):
        return True
    if injury.discards or not injury.results:
        return False
    spare = battle.can(table, who, Can.BEAR_FLESH_WOUNDS)
    worn_out = injury.results.count("flesh") >= battle.toughness(table, who) + spare
    return "out" in injury.results or worn_out


def shake(table: Battle, victim: Fighter) -> None:
    """Friends within 3" of a new casualty check Nerve."""
    steady = [
        name
        for name in battle.friends(table, victim)
        if table.state.models[name].status != words.SERIOUSLY_INJURED
    ]
    steady = battle.fire(table, victim, when.SHAKING, when.Casualty(table, victim, steady)).onlookers
    if not steady:
        return
    located = board.places(table.state) is not None and table.state.models[victim.name].position is not None
    if located:
        shaken = [name for name in steady if board.within(table.state, name, victim.name, 3)]
    else:
        table.unchecked(book.NERVE, book.NEEDS_POSITIONS)
        shaken = table.ask_who(words.NERVE, steady)
    for name in shaken:
        piece = table.state.models[name]
        # Only a Standing fighter can become Broken (p. 21), so for anyone else the check is idle.
        idle = words.BROKEN in piece.conditions or piece.status not in words.STANDING
        if not (idle and located) or table.offered(words.NERVE, name, wise=False):
            check_nerve(table, battle.fighter(table, name), table.state.models[victim.name].position)


def check_nerve(
    table: Battle, who: Fighter, danger: Point | None, *modifiers: tuple[str, int], even_prone: bool = False
) -> None:
    comrades = [
        name
        for name in battle.friends(table, who)
        if table.state.models[name].status != words.SERIOUSLY_INJURED
        and words.BROKEN not in table.state.models[name].conditions
    ]
    support = ('comrades within 3"', count_within(table, who, comrades, 3, book.NERVE))
    passed = battle.check(table, who, "Cl", book.NERVE, support, *modifiers, purpose=words.NERVE).passed
    table.memory.unsure_who_is_ready |= table.guessing
    if passed:
        return
    # Page 32 has Prone fighters running for cover, so a table may read it that way.
    standing = battle.status(table, who.name) in words.STANDING
    if standing or even_prone or table.choose("a Prone fighter breaks", (False, True)):
        break_and_run(table, who, danger)


def count_within(table: Battle, who: Fighter, others: list[str], inches: float, rule: Rule) -> int:
    near = [board.within(table.state, who.name, name, inches) for name in others]
    least = near.count(True)
    return table.unknown(rule, book.NEEDS_POSITIONS, range(least, least + near.count(None) + 1), presume=True)


def break_and_run(table: Battle, who: Fighter, danger: Point | None) -> None:
    if battle.can(table, who, Can.NEVER_BREAK):
        return
    table.set(slots.condition(who.name, words.BROKEN), True, book.NERVE)
    table.memory.ready -= {who.name}
    if run_for_cover(table, who, danger) is None:
        table.memory.note("activation", RUN_OWED, who.name)


def run_for_cover(table: Battle, who: Fighter, danger: Point | None = None) -> float | None:
    """How far the fighter may flee. The dice only matter, and are only demanded, where positions are kept."""
    located = table.state.models[who.name].position is not None
    status = battle.status(table, who.name)
    if status == words.ENGAGED:
        if not located and not table.offered(words.INITIATIVE, who.name):
            return None
        if not battle.check(table, who, "I", book.RUNNING_FOR_COVER).passed:
            return 0
        set_status(table, who.name, words.ACTIVE, book.RUNNING_FOR_COVER)
    if status in words.PRONE:
        inches = half(battle.value(table, who, "M"))
    elif located or table.offered(RUN, who.name):
        inches = table.number(RUN, book.RUNNING_FOR_COVER, who.name, dice=2)
    else:
        return None
    table.move(
        who.name, inches, book.RUNNING_FOR_COVER, lambda: board.away(table.state, who.name, danger, inches)
    )
    return inches


def half(inches: int) -> int:
    """Halves round up (p. 15)."""
    return (inches + 1) // 2
