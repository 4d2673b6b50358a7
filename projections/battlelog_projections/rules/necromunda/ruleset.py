"""Necromunda, as the kernel sees it."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence

from battlelog_projections.kernel.context import CannotFollow
from battlelog_projections.kernel.coverage import Covered
from battlelog_projections.kernel.ruleset import Ruleset
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath, Value
from battlelog_projections.rules.necromunda import (
    actions,
    casualties,
    close_combat,
    end_phase,
    model_builder,
    post_battle,
    prompts,
    turns,
    vocabulary,
)
from battlelog_projections.rules.necromunda.declarations import all_units
from battlelog_projections.rules.necromunda.fighters import Fighter
from battlelog_projections.rules.necromunda.kit import known_names
from battlelog_projections.rules.necromunda.state import Context, NecromundaState
from battlelog_projections.rules.necromunda.timings import Witnessed
from battlelog_schemas import events as ev
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.catalogue.necromunda import load
from battlelog_schemas.forces import Model
from battlelog_schemas.roster import RosterEntry
from battlelog_schemas.vocabulary import Die

# Units add their own words to the vocabulary as they load.
all_units()


class Necromunda(Ruleset[NecromundaState]):
    name = "necromunda"
    title = "Necromunda"
    version = "1"
    vocabulary = vocabulary.VOCABULARY

    def begin(self, state: GameState) -> NecromundaState:
        sides = state.opened.sides
        on = tuple(name for name, value in state.opened.settings.items() if value == "on")
        fighters = {model.name: Fighter(model, side.name, on) for side in sides for model in side.models}
        crews = {side.name: tuple(model.name for model in side.models) for side in sides}
        witnesses: dict[object, list[Fighter]] = {}
        for who in fighters.values():
            for timing in who.abilities.hooks:
                if isinstance(timing, Witnessed):
                    witnesses.setdefault(timing.of, []).append(who)
        return NecromundaState(fighters, crews, witnesses=witnesses, after_gap=state.detail != "every roll")

    def play(self, ctx: Context, marker: ev.Marker) -> None:
        match marker:
            case ev.Declared(verb=turns.PRIORITY):
                turns.roll_priority(ctx)
            case ev.Declared(verb=post_battle.CONVALESCES):
                post_battle.convalesce(ctx, marker.actor or "")
            case ev.Declared() if marker.verb in end_phase.TESTS:
                end_phase.take(ctx, marker)
            case ev.Declared():
                actions.take(ctx, marker)
                ctx.rules_state.after_gap = ctx.state.detail != "every roll"
            case ev.RoundStarted():
                end_phase.finish(ctx)
                turns.start_round(ctx)
            case ev.PhaseStarted():
                end_phase.begin(ctx)
            case ev.DetailChanged() if marker.detail != "every roll":
                ctx.rules_state.ordered, ctx.rules_state.after_gap = False, True
            case ev.GameEnded():
                _end_game(ctx)

    def track_without_dice(self, ctx: Context, action: ev.Declared) -> None:
        rules_state = ctx.rules_state
        if action.verb == turns.PRIORITY:
            rules_state.stage, rules_state.ranking, rules_state.had_priority = "action", (), None
        elif action.verb in end_phase.TESTS:
            end_phase.declare(ctx, action)
        elif action.verb in actions.ACTIONS:
            rules_state.unsure_who_is_ready = True
            with contextlib.suppress(CannotFollow):
                act = actions.declare(ctx, action)
                if action.verb in ("charges", "fights"):
                    close_combat.open_reactions(act, {})

    def offers(self, state: GameState, rules_state: NecromundaState) -> list[ev.Marker]:
        return prompts.offers(state, rules_state)

    def settle(self, state: GameState) -> Iterable[ev.Outcome]:
        return casualties.settle(state)

    def doubts(self, state: GameState, action: ev.Declared | None) -> Iterator[StatePath]:
        if action is None or action.verb == end_phase.BOTTLE:
            sides = state.sides if action is None else [action.actor or ""]
            yield from (state_paths.condition(side, vocabulary.BOTTLED, "side") for side in sides)
        if action is None:
            for name in state.models:
                yield from (*_health(name), *_ammunition(state, name))
        elif action.actor in state.models:
            yield from _ammunition(state, action.actor)
            yield from _health(action.target or action.actor)
            if action.verb != "shoots":
                yield state_paths.status(action.actor)

    def possible(self, state: GameState, path: StatePath) -> Sequence[Value]:
        recorded = state_paths.read(state, path)
        if path.aspect == "status":
            return () if recorded in vocabulary.GONE else vocabulary.ON_THE_TABLE
        if path.aspect == "wounds" and isinstance(recorded, int):
            return range(min(recorded, 12), -1, -1)
        if path.aspect == "counter" and isinstance(recorded, int):
            toughness = state.profiles[path.subject].profile.get("T")
            return range(recorded, min(toughness, 12) if isinstance(toughness, int) else 0)
        return (False, True) if isinstance(recorded, bool) else ()

    def die(self, state: GameState, purpose: str) -> Die:
        if purpose == vocabulary.INJURY and self.setting(state, vocabulary.INJURY_DIE) == "book":
            return vocabulary.INJURY_DIE_AS_PRINTED
        return super().die(state, purpose)

    def coverage(self) -> Iterable[Covered]:
        return (unit.covered() for unit in all_units().values() if unit.kind != "dose")

    def muster(self, gang: str | None, entry: RosterEntry, club: ClubFile | None) -> Model:
        return model_builder.muster(gang, entry, club)

    def gang_name(self, gang: str, club: ClubFile | None) -> str:
        return model_builder.gang_name(gang, club)

    def known_names(self, club: ClubFile | None) -> Iterator[str]:
        yield from (gang.name for gang in load(club).gangs())
        yield from (unit.name for unit in all_units().values())
        yield from known_names(load(club))

    def weapon_name(self, written: str, club: ClubFile | None) -> str | None:
        if written.lower() in ("unarmed", "fists", "bare hands"):
            return "unarmed"
        found = load(club).weapon(written)
        return found.name if found else None


def _end_game(ctx: Context) -> None:
    """A game may be conceded at any point up to its Bottle tests, and needs no End phase with one gang
    left."""
    rules_state = ctx.rules_state
    turns.close_run(ctx)
    if rules_state.stage == "end" and rules_state.contested and rules_state.end_step:
        end_phase.finish(ctx)


def _health(name: str) -> list[StatePath]:
    counter, broken = (
        state_paths.counter(name, vocabulary.FLESH_WOUND),
        state_paths.condition(name, vocabulary.BROKEN),
    )
    return [state_paths.status(name), state_paths.wounds(name), counter, broken]


def _ammunition(state: GameState, name: str) -> list[StatePath]:
    return [
        state_paths.weapon(name, key, vocabulary.OUT_OF_AMMO, profile)
        for key, weapon in state.profiles[name].weapons_by_key().items()
        for profile in (None, *(profile.name for profile in weapon.profiles))
    ]


RULESET = Necromunda()
