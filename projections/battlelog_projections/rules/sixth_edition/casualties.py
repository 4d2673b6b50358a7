"""Taking Wounds off models, and removing casualties."""

from collections import Counter
from collections.abc import Iterator

from battlelog_projections.kernel import Rule
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import GameState
from battlelog_schemas import events as ev
from . import citations, notes, vocabulary
from .allocation import Group
from .capabilities import Can
from .hits import Hit, wounds_cost
from .models import Model
from .state import Context
from .units import Unit, add


def remove(ctx: Context, model: Model, rule: Rule, status: str = vocabulary.REMOVED) -> None:
    # People write "destroyed" for a vehicle without saying how.
    loosely = model.is_vehicle and ctx.written_value(state_paths.status(model.name)) == vocabulary.REMOVED
    ctx.set(state_paths.status(model.name), vocabulary.REMOVED if loosely else status, rule)
    if status == vocabulary.WITHDRAWN:
        return
    ctx.set(state_paths.wounds(model.name), 0, rule)
    if model.unit in ctx.state.units:
        add(ctx, model.unit, vocabulary.KILLED, 1, rule)
        if not Unit(ctx, model.unit, apart=True).alive:
            ctx.set_condition(model.unit, vocabulary.DESTROYED, rule)


def remove_all(unit: Unit, rule: Rule, status: str = vocabulary.REMOVED) -> None:
    for model in unit.alive:
        remove(unit.ctx, model, rule, status)


def _still_owed(ctx: Context, model: Model) -> int:
    """How many more Wounds the log has this model lose."""
    left = ctx.state.models[model.name].wounds
    if ctx.written_value(state_paths.status(model.name)) in vocabulary.LOST:
        return max(left, 1)
    stated = ctx.written_value(state_paths.wounds(model.name))
    return left - stated if isinstance(stated, int) else 0


def _victim(ctx: Context, group: Group, hit: Hit) -> Model | None:
    """The model that takes a wound. If the log names none: the wounded first, then the most ordinary."""
    pieces = ctx.state.models
    alive = [model for model in group if pieces[model.name].status == vocabulary.ACTIVE]
    if not alive:
        return None
    owed = {model.name: _still_owed(ctx, model) for model in alive}
    if named := sorted((name for name in owed if owed[name] > 0), key=lambda name: -owed[name]):
        if ctx.rules_state.presumes_any(alive):
            ctx.unsupported("Earlier wounds whose bearers the log did not name")
        # A wound that costs several may have been spent on a model with fewer left.
        kinds = {(owed[name], pieces[name].wounds): name for name in reversed(named)}
        options = list(reversed(kinds.values())) if wounds_cost(ctx, hit, group[0]) > 1 else named[:1]
        return ctx.rules_state.models[ctx.choose("who takes the heavy wound", options)]
    alike = Counter(model.profile_key for model in alive)

    def worth(model: Model) -> tuple[int, ...]:
        unhurt = pieces[model.name].wounds >= model.stats.get("W", 0)
        return unhurt, model.can(Can.CHARACTER) + model.can(Can.SQUAD_LEADER), -alike[model.profile_key]

    last_first = alive[::-1]
    ranked = sorted(last_first, key=worth)
    distinct: dict[tuple[str, int], str] = {}
    for model in ranked:
        distinct.setdefault((model.profile_key, pieces[model.name].wounds), model.name)
    chosen = ctx.logged_choice("who takes the wound", list(distinct.values()))
    if chosen is None and len(alive) > 1:
        notes.GUESSED_CASUALTY.mark(ctx, ranked[0].name)
    # Between identical one-wound models, the guess changes nothing but a name.
    if chosen is None and (len(distinct) > 1 or (len(alive) > 1 and ranked[0].stats.get("W", 0) > 1)):
        ctx.rules_state.presumed_casualties |= {ranked[0].name}
    return ctx.rules_state.models[chosen] if chosen else ranked[0]


def note_counted_losses(unit: Unit) -> None:
    """Notes whom `settle` will remove for a line without dice that only counts the unit's casualties."""
    ctx = unit.ctx
    killed = ctx.written_value(state_paths.counter(unit.name, vocabulary.KILLED, "unit"))
    if isinstance(killed, int):
        for model in unit.members[::-1][:killed]:
            if model in unit.alive and not _still_owed(ctx, model):
                notes.GUESSED_CASUALTY.mark(ctx, model.name)


def suffer(ctx: Context, group: Group, wounds: list[Hit]) -> None:
    """Applies unsaved wounds to an armour group. Any surplus is lost, and passes to no other model."""
    for hit in sorted(wounds, key=lambda hit: -wounds_cost(ctx, hit, group[0])):
        if (victim := _victim(ctx, group, hit)) is None:
            return
        left = max(ctx.state.models[victim.name].wounds - wounds_cost(ctx, hit, victim), 0)
        ctx.set(state_paths.wounds(victim.name), left, citations.CASUALTIES)
        if not left:
            remove(ctx, victim, citations.CASUALTIES)
        elif hit.can(Can.STUN):
            notes.STRIKES_LAST.mark(ctx, victim.name, str(ctx.rules_state.turn + 1))


def settle(state: GameState) -> Iterator[ev.Outcome]:
    """Makes the models agree with what was written of their units, and the reverse."""
    fallen = [
        name
        for name, piece in state.models.items()
        if piece.status == vocabulary.ACTIVE and not piece.wounds and state.profiles[name].profile.get("T")
        if state.profiles[name].profile.get("W")
    ]
    for unit, members in state.members.items():
        piece = state.units[unit]
        active = (name for name in members if state.models[name].status == vocabulary.ACTIVE)
        alive = [name for name in active if name not in fallen]
        lost = sum(state.models[name].status in vocabulary.LOST or name in fallen for name in members)
        counted = piece.counters.get(vocabulary.KILLED, 0)
        destroyed = vocabulary.DESTROYED in piece.conditions
        more = alive[::-1][: len(alive) if destroyed else max(counted - lost, 0)]
        fallen += more
        if lost + len(more) > counted:
            yield ev.CounterChanged(unit, vocabulary.KILLED, lost + len(more) - counted, "unit")
        if lost + len(more) == len(members) and not destroyed:
            yield ev.ConditionChanged(unit, vocabulary.DESTROYED, scope="unit")
    yield from (ev.StatusChanged(name, vocabulary.REMOVED) for name in fallen)
