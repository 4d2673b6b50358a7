"""Inquisitor's `Ruleset`, which passes each step to the module that plays it."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from battlelog_projections.kernel import Ruleset, common_actions, declared_in
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath, Value
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput
from battlelog_schemas.forces import Model
from battlelog_schemas.roster import RosterEntry
from . import characters, citations, combat, injuries, movement, notes, shooting, turns, vocabulary
from .actions import Action
from .characters import Context, InquisitorState, is_gone


class Inquisitor(Ruleset[InquisitorState]):
    example_side = (
        "weapon: slug pistol (range A, damage 2D6+2, weight 20); traits: pistol\n"
        "Kade (WS 70, BS 65, S 60, T 62, I 70, Wp 70, Sg 65, Nv 75, Ld 70): slug pistol"
    )

    def initial_state(self, state: GameState) -> InquisitorState:
        return InquisitorState()

    def play(self, ctx: Context, marker: ev.Marker) -> None:
        match marker:
            case ev.Declared():
                _act(ctx, _as_meant(ctx, marker))
            case ev.RoundStarted():
                turns.start_round(ctx)
            case ev.PhaseStarted():
                turns.end_round(ctx)
            case ev.DetailChanged() if marker.detail != "every roll":
                ctx.rules_state.fully_logged = False

    def track_without_dice(self, ctx: Context, action: ev.Declared) -> None:
        action = _as_meant(ctx, action)
        if action.verb == "declares":
            turns.take_turn(ctx, action.actor or "")
        elif action.verb == "endures":
            ctx.rules_state.endured |= {action.actor or ""}
        elif not self.actions[action.verb].bookkeeping:
            turns.pay(ctx, action)
            _remember(ctx, action)

    def next_steps(self, state: GameState, rules_state: InquisitorState) -> list[ev.Marker]:
        if not state.round or rules_state.ended:
            ailing = (name for name in state.models if state.round and turns.needs_upkeep(state, name))
            due = [ev.Declared("endures", name) for name in ailing if name not in rules_state.endured]
            return [*due] or [ev.RoundStarted(state.round + 1)]
        free = sorted(rules_state.free_actions)
        found: list[ev.Marker] = [ev.Declared(verb or "attacks", name) for name, verb in free]
        if (turn := rules_state.turn) and turn.actions_left != 0 and not is_gone(state, turn.character):
            found += [ev.Declared(verb, turn.character) for verb in _verbs_allowed(self.actions, state, turn)]
        waiting = turns.waiting(state, rules_state)
        found += [ev.Declared(verb, name) for name in waiting[:1] for verb in ("declares", "delays")]
        return found if waiting else [*found, ev.PhaseStarted("end")]

    def implied_outcomes(self, state: GameState) -> Iterator[ev.Outcome]:
        for name, piece in state.models.items():
            for other in piece.contacts if is_gone(state, name) else ():
                yield ev.ContactChanged(name, other, on=False)

    def paths_in_doubt(self, state: GameState, action: ev.Declared | None) -> Iterator[StatePath]:
        if action is None and state.detail == "attacks":
            yield from self._changed_between_attacks(state)
            return
        if action and action.verb == "charges" and action.actor and action.target:
            yield state_paths.contact(action.actor, action.target)
        names = state.models if action is None else [action.actor, action.target]
        for name in names:
            if name in state.models:
                yield from (state_paths.condition(name, each) for each in self.vocabulary.conditions)
                if action is None or name == (action.target or action.actor):
                    yield from (state_paths.counter(name, counter) for counter in self.vocabulary.counters)

    def _changed_between_attacks(self, state: GameState) -> Iterator[StatePath]:
        """What can change with no attack: a stance, and the course of an injury that is in the log."""
        for name, piece in state.models.items():
            yield from (state_paths.condition(name, each) for each in self.vocabulary.conditions)
            ailments = [vocabulary.TOTAL, *piece.counters] if piece.counters else []
            yield from (state_paths.counter(name, counter) for counter in ailments)

    def possible_values(self, state: GameState, path: StatePath) -> Sequence[Value]:
        if path.aspect != "counter":
            return (False, True) if path.aspect == "condition" else ()
        if path.key != (vocabulary.TOTAL,):
            return range(4)
        # Unhurt, hurt, and a point short of unconscious stand for every total.
        return 0, 1, max(characters.nearest(characters.printed(state.profiles[path.subject], "T") / 2) - 1, 0)

    def build_model(self, gang: str | None, entry: RosterEntry) -> Model:
        if not entry.profile:
            example = f"{entry.name} (WS 60, BS 55, ...)"
            raise BadInput(f'the book has no characters, so give the profile: "{example}".')
        # Every character acts alone.
        return replace(super().build_model(gang, entry), unit=None)


def _remember(ctx: Context, action: ev.Declared) -> None:
    """Notes what an action logged without dice may have changed for later ones, such as an aim."""
    name, rules_state = action.actor or "", ctx.rules_state
    if action.verb == "shoots":
        shooting.lose_aim(ctx, name)
    elif action.verb == "aims":
        shooting.maybe_aim(ctx, name)
    elif action.verb == "watches":
        shooting.watch(ctx, action)
    elif action.verb in (*vocabulary.RATES, "jumps", "vaults"):
        movement.note_move(ctx, action)
    elif action.verb == "breaks off":
        rules_state.free_actions |= {(enemy, "") for enemy in ctx.state.models[name].contacts}
    elif action.target and action.verb != "helps":
        rules_state.free_actions |= {(action.target, "counters")}
        notes.PARRIES_IN_DOUBT.mark(ctx, action.target)


def _as_meant(ctx: Context, action: ev.Declared) -> ev.Declared:
    """The verb for what was done: a shot is "fires at" only in close combat, and upkeep is "endures"."""
    name = action.actor or ""
    if action.verb == "recovers" and ctx.rules_state.ended and not action.fact("location"):
        return replace(action, verb="endures")
    if action.verb == "shoots" and action.target in ctx.state.models[name].contacts:
        return action if characters.combat_in_doubt(ctx, name) else replace(action, verb="fires at")
    if action.verb != "fires at" or ctx.state.models[name].contacts:
        return action
    ranged = action.distance is not None or action.fact("range modifier")
    if not ranged and characters.combat_in_doubt(ctx, name):
        why = "the log does not show whether the shot was fired in close combat"
        if ctx.unknown(citations.COMBAT_ACTIONS, why, (False, True), presume=True):
            return action
    return replace(action, verb="shoots")


def _act(ctx: Context, action: ev.Declared) -> None:
    name = action.actor or ""
    definition: Action = ctx.ruleset.actions[action.verb]
    if not definition.bookkeeping:
        turns.pay(ctx, action)
    for involved in filter(None, (name, action.target)):
        # Nothing forbids finishing off the unconscious.
        barred = vocabulary.GONE if involved == name else (vocabulary.DEAD,)
        status, path = ctx.state.models[involved].status, state_paths.status(involved)
        if status in barred and action.verb != "endures" and not ctx.in_doubt(path):
            ctx.fault(citations.CONSCIOUSNESS, f"{involved} is {status}.", doubt=path)
        if action.verb not in ("declares", "delays"):
            characters.report_unknowns(ctx, involved)
    definition.play(ctx, action)


def _verbs_allowed(actions: Mapping[str, Action], state: GameState, turn: characters.Turn) -> Sequence[str]:
    piece = state.models[turn.character]
    if vocabulary.PINNED in piece.conditions:
        return ["steadies"]
    if turn.must_pause:
        return ["pauses"]
    barred = (*turns.COMBAT_ONLY, "counters", "steadies")
    elsewhere = [verb for verb, action in actions.items() if not action.bookkeeping and verb not in barred]
    return turns.IN_COMBAT if piece.contacts else elsewhere


# Actions are offered to a player in the order of these modules.
_PARTS = declared_in(vocabulary, citations, movement, shooting, combat, injuries, turns, common_actions)
RULESET = Inquisitor("inquisitor", "Inquisitor", "3", vocabulary.VOCABULARY, _PARTS)
