"""Taking Wounds off models, and models off the table."""

from collections import Counter
from collections.abc import Iterator

from battlelog_projections.kernel.needs import Rule
from battlelog_projections.replay import slots
from battlelog_projections.replay.state import GameState
from battlelog_projections.rules.sixth_edition import book, words
from battlelog_projections.rules.sixth_edition.allocation import Group
from battlelog_projections.rules.sixth_edition.effects import Can
from battlelog_projections.rules.sixth_edition.hits import Hit, wounds_cost
from battlelog_projections.rules.sixth_edition.memory import Battle
from battlelog_projections.rules.sixth_edition.squads import Squad, add, keep
from battlelog_projections.rules.sixth_edition.troopers import Trooper
from battlelog_schemas import events as ev


def remove(table: Battle, trooper: Trooper, rule: Rule, status: str = words.REMOVED) -> None:
    # People write "destroyed" for a vehicle without saying how.
    loosely = trooper.is_vehicle and table.stated(slots.status(trooper.name)) == words.REMOVED
    table.set(slots.status(trooper.name), words.REMOVED if loosely else status, rule)
    if status == words.WITHDRAWN:
        return
    table.set(slots.wounds(trooper.name), 0, rule)
    if trooper.unit in table.state.units:
        add(table, slots.counter(trooper.unit, words.KILLED, "unit"), 1, rule)
        if not Squad(table, trooper.unit, apart=True).alive:
            table.set(slots.condition(trooper.unit, words.DESTROYED, "unit"), True, rule)


def remove_all(squad: Squad, rule: Rule, status: str = words.REMOVED) -> None:
    for trooper in squad.alive:
        remove(squad.table, trooper, rule, status)


def _still_owed(table: Battle, trooper: Trooper) -> int:
    """How many more Wounds the log has this model lose."""
    left = table.state.models[trooper.name].wounds
    if table.stated(slots.status(trooper.name)) in words.LOST:
        return max(left, 1)
    stated = table.stated(slots.wounds(trooper.name))
    return left - stated if isinstance(stated, int) else 0


def _victim(table: Battle, group: Group, hit: Hit) -> Trooper | None:
    """The owner chooses. Where the log does not say, take the wounded first and then the plainest."""
    pieces = table.state.models
    alive = [trooper for trooper in group if pieces[trooper.name].status == words.ACTIVE]
    if not alive:
        return None
    owed = {trooper.name: _still_owed(table, trooper) for trooper in alive}
    if named := sorted((name for name in owed if owed[name] > 0), key=lambda name: -owed[name]):
        if table.memory.presumed.intersection(trooper.name for trooper in alive):
            table.unsupported("Earlier wounds whose bearers the log did not name")
        # A wound that costs several may have been spent on a model with fewer left.
        kinds = {(owed[name], pieces[name].wounds): name for name in reversed(named)}
        options = list(reversed(kinds.values())) if wounds_cost(table, hit, group[0]) > 1 else named[:1]
        return table.memory.troopers[table.choose("who takes the heavy wound", options)]
    alike = Counter(trooper.likeness for trooper in alive)
    last_first = alive[::-1]
    ranked = sorted(
        last_first,
        key=lambda trooper: (
            pieces[trooper.name].wounds >= trooper.stats.get("W", 0),
            trooper.can(Can.CHARACTER) + trooper.can(Can.LEAD),
            -alike[trooper.likeness],
        ),
    )
    distinct: dict[tuple[str, int], str] = {}
    for trooper in ranked:
        distinct.setdefault((trooper.likeness, pieces[trooper.name].wounds), trooper.name)
    chosen = table.preferred("who takes the wound", list(distinct.values()))
    if chosen is None and (len(distinct) > 1 or (len(alive) > 1 and ranked[0].stats.get("W", 0) > 1)):
        table.memory.presumed |= {ranked[0].name}
    return table.memory.troopers[chosen] if chosen else ranked[0]


def suffer(table: Battle, group: Group, wounds: list[Hit]) -> None:
    """Surplus wounds are lost, and pass neither to another model nor to another group."""
    for hit in sorted(wounds, key=lambda hit: -wounds_cost(table, hit, group[0])):
        if (victim := _victim(table, group, hit)) is None:
            return
        left = max(table.state.models[victim.name].wounds - wounds_cost(table, hit, victim), 0)
        table.set(slots.wounds(victim.name), left, book.CASUALTIES)
        if not left:
            remove(table, victim, book.CASUALTIES)
        elif hit.can(Can.STUN):
            keep(table, "reeling", victim.name, str(table.memory.game("turns") + 1))


def settle(state: GameState) -> Iterator[ev.Outcome]:
    """Make the models agree with what was written of their units, and the reverse."""
    fallen = [
        name
        for name, piece in state.models.items()
        if piece.status == words.ACTIVE and not piece.wounds and state.profiles[name].profile.get("T")
        if state.profiles[name].profile.get("W")
    ]
    for unit, members in state.members.items():
        piece = state.units[unit]
        alive = [name for name in members if state.models[name].status == words.ACTIVE and name not in fallen]
        lost = sum(state.models[name].status in words.LOST or name in fallen for name in members)
        counted, destroyed = piece.counters.get(words.KILLED, 0), words.DESTROYED in piece.conditions
        more = alive[::-1][: len(alive) if destroyed else max(counted - lost, 0)]
        fallen += more
        if lost + len(more) > counted:
            yield ev.CounterChanged(unit, words.KILLED, lost + len(more) - counted, "unit")
        if lost + len(more) == len(members) and not destroyed:
            yield ev.ConditionChanged(unit, words.DESTROYED, scope="unit")
    yield from (ev.StatusChanged(name, words.REMOVED) for name in fallen)
