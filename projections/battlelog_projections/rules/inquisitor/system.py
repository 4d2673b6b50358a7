"""Inquisitor, as the kernel sees it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from battlelog_projections.kernel.coverage import Covered
from battlelog_projections.kernel.system import System
from battlelog_projections.replay import slots
from battlelog_projections.replay.slots import Slot, Value
from battlelog_projections.replay.state import GameState
from battlelog_projections.rules.inquisitor import book, combat, injuries, movement, shooting, turns, words
from battlelog_projections.rules.inquisitor import characters as who
from battlelog_projections.rules.inquisitor.characters import Memory, Scene
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Model
from battlelog_schemas.roster import RosterEntry

Procedure = Callable[[Scene, ev.Declared], object]


def _resist(table: Scene, action: ev.Declared) -> None:
    table.number("resistance", book.GAS, action.actor or "")
    table.unchecked(book.GAS, "the book does not say what the test needs")
    movement.leave_to_gamesmaster(table, "The effect of a gas")


def _maintain(table: Scene, action: ev.Declared) -> None:
    who.check(table, action.actor or "", "Wp", "willpower", book.PERSISTENT)
    movement.leave_to_gamesmaster(table, "The effect of a psychic ability")


_UPKEEP: dict[str, Procedure] = {"declares": turns.declare, "delays": turns.delay, "endures": turns.endure}
_ACTIONS: dict[str, Procedure] = {
    **dict.fromkeys(words.RATES, movement.move),
    "jumps": movement.jump,
    "vaults": movement.vault,
    **dict.fromkeys(("stands", "drops prone"), movement.stand),
    "steadies": movement.steady,
    "pauses": lambda *_: None,
    "attempts": movement.attempt,
    "aims": shooting.aim,
    "watches": shooting.watch,
    "shoots": shooting.shoot,
    "charges": combat.charge,
    **dict.fromkeys(("attacks", "advances on", "counters"), combat.attack),
    "fires at": combat.fire_pistol,
    **dict.fromkeys(("circles", "steps back"), combat.circle),
    "breaks off": combat.break_off,
    "recovers": injuries.recover,
    "helps": injuries.assist,
    "maintains": _maintain,
    "resists": _resist,
}


class Inquisitor(System[Memory]):
    name = "inquisitor"
    title = "Inquisitor"
    version = "2"
    vocabulary = words.VOCABULARY

    def begin(self, state: GameState) -> Memory:
        return Memory()

    def play(self, table: Scene, marker: ev.Marker) -> None:
        match marker:
            case ev.Declared():
                _act(table, marker)
            case ev.RoundStarted():
                turns.start(table)
            case ev.PhaseStarted():
                turns.end(table)
            case ev.DetailChanged() if marker.detail != "every roll":
                table.memory.ordered = False

    def skim(self, table: Scene, action: ev.Declared) -> None:
        if action.verb == "declares":
            turns.take_turn(table, action.actor or "")
        elif action.verb == "endures":
            table.memory.endured |= {action.actor or ""}
        elif action.verb in _ACTIONS:
            turns.pay(table, action)
            _remember(table, action)

    def offers(self, state: GameState, memory: Memory) -> list[ev.Marker]:
        if not state.round or memory.ended:
            ailing = [
                name
                for name in state.models
                if turns.needs_upkeep(state, name) and name not in memory.endured
            ]
            due: list[ev.Marker] = [ev.Declared("endures", name) for name in ailing if state.round]
            return due or [ev.RoundStarted(state.round + 1)]
        found: list[ev.Marker] = [ev.Declared(verb or "attacks", name) for name, verb in sorted(memory.free)]
        if (turn := memory.turn) and turn.left != 0 and not who.is_gone(state, turn.character):
            found += [ev.Declared(verb, turn.character) for verb in _open_to(state, turn)]
        waiting = turns.waiting(state, memory)
        found += [ev.Declared(verb, name) for name in waiting[:1] for verb in ("declares", "delays")]
        return found if waiting else [*found, ev.PhaseStarted("end")]

    def settle(self, state: GameState) -> Iterator[ev.Outcome]:
        for name, piece in state.models.items():
            for other in piece.contacts if who.is_gone(state, name) else ():
                yield ev.ContactChanged(name, other, on=False)

    def doubts(self, state: GameState, action: ev.Declared | None) -> Iterator[Slot]:
        names = state.models if action is None else [action.actor, action.target]
        for name in names:
            if name in state.models:
                yield from (slots.condition(name, condition) for condition in words.VOCABULARY.conditions)
                if action is None or name == (action.target or action.actor):
                    yield from (slots.counter(name, counter) for counter in words.VOCABULARY.counters)

    def possible(self, state: GameState, slot: Slot) -> Sequence[Value]:
        if slot.aspect != "counter":
            return (False, True) if slot.aspect == "condition" else ()
        if slot.key != (words.TOTAL,):
            return range(4)
        # Only the thresholds that a total is short of matter.
        return 0, 1, max(who.nearest(who.printed(state.profiles[slot.subject], "T") / 2) - 1, 0)

    def muster(self, gang: str | None, entry: RosterEntry, folder: Path | None) -> Model:
        if not entry.profile:
            raise BadInput(
                f'the book has no characters, so give the profile: "{entry.name} (WS 60, BS 55, ...)".'
            )
        kit = (entry.weapons, entry.gear, entry.skills, entry.rules, entry.items)
        return Model(entry.name, entry.type, entry.profile, *kit, cost=entry.cost)

    def coverage(self) -> Iterable[Covered]:
        return book.COVERAGE


def _remember(table: Scene, action: ev.Declared) -> None:
    """What an action without dice may have left behind for later ones."""
    name, memory = action.actor or "", table.memory
    if action.verb == "shoots":
        shooting.lose_aim(table, name)
    elif action.verb == "aims":
        shooting.maybe_aim(table, name)
    elif action.verb == "watches":
        shooting.watch(table, action)
    elif action.verb in (*words.RATES, "jumps", "vaults"):
        movement.note_move(table, action)
    elif action.verb == "breaks off":
        memory.free |= {(enemy, "") for enemy in table.state.models[name].contacts}
    elif action.target and action.verb != "helps":
        memory.free |= {(action.target, "counters")}
        memory.unsure_parries |= {action.target}


def _act(table: Scene, action: ev.Declared) -> None:
    name = action.actor or ""
    if action.verb in _ACTIONS:
        turns.pay(table, action)
    for involved in filter(None, (name, action.target)):
        # Nothing forbids finishing off the unconscious.
        barred = words.GONE if involved == name else (words.DEAD,)
        status, slot = table.state.models[involved].status, slots.status(involved)
        if status in barred and action.verb != "endures" and not table.doubted(slot):
            table.fault(book.CONSCIOUSNESS, f"{involved} is {status}.", doubt=slot)
        if action.verb not in ("declares", "delays"):
            who.take_part(table, involved)
    (_ACTIONS | _UPKEEP)[action.verb](table, action)


def _open_to(state: GameState, turn: who.Turn) -> Sequence[str]:
    piece = state.models[turn.character]
    if words.PINNED in piece.conditions:
        return ["steadies"]
    if turn.must_pause:
        return ["pauses"]
    elsewhere = [verb for verb in _ACTIONS if verb not in (*turns.IN_COMBAT[:-1], "counters", "steadies")]
    return turns.IN_COMBAT if piece.contacts else elsewhere


SYSTEM = Inquisitor()
