"""The ruleset of the January 2012 draft, built from the declarations of this package's modules."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence

from battlelog_projections.kernel import CannotFollow, Ruleset, common_actions, declared_in, game_results
from battlelog_projections.kernel.coverage import CoverageEntry, status_of
from battlelog_projections.kernel.read_only_context import ReadOnlyContext
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath, Value
from battlelog_schemas import events as ev, forces
from battlelog_schemas.catalogue.sixth_edition import UNIT_TYPES, weapon_named
from battlelog_schemas.roster import RosterEntry
from . import (
    abilities,
    casualties,
    citations,
    combat_results,
    dispatch,
    gambit,
    melee,
    model_builder,
    morale,
    movement,
    next_steps,
    psykers,
    reserves,
    scoring,
    shooting,
    targeting,
    transports,
    turns,
    vehicle_actions,
    vehicles,
    vocabulary,
    volleys,
)
from .models import Model
from .state import Context, DraftState


class SixthEditionDraft(Ruleset[DraftState]):
    roster_files = "A BattleScribe or New Recruit file with the classic statline"
    scenario_system = scoring.Missions()
    example_side = (
        "unit: Wardens\n"
        "5 x Warden (Infantry, WS 4, BS 4, S 4, T 4, W 1, I 4, A 1, Ld 8, Sv 3+): boltgun; rules: Troops"
    )

    def initial_state(self, state: GameState) -> DraftState:
        models = {m.name: Model(self, m, side.name) for side in state.opened.sides for m in side.models}
        units: dict[str, tuple[Model, ...]] = {}
        for model in models.values():
            units[model.unit] = (*units.get(model.unit, ()), model)
        gap = state.detail != "every roll"
        move_unknown = frozenset(units if gap else ())
        return DraftState(
            models, units, move_unknown=move_unknown, had_gap=gap, casualties_unknown=state.detail == "result"
        )

    def play(self, ctx: Context, marker: ev.Marker) -> None:
        dispatch.report_unsupported_mission(ctx)
        match marker:
            case ev.Declared():
                dispatch.take(ctx, marker)
                scoring.note_finisher(ctx, marker)
            case ev.RoundStarted():
                turns.SEQUENCE.start_round(ctx, marker.number)
            case ev.PhaseStarted():
                turns.SEQUENCE.start_phase(ctx, marker.phase, marker.side)
            case ev.DetailChanged() if marker.detail != "every roll" or ctx.rules_state.in_gap:
                turns.SEQUENCE.lose_track(ctx)
                ctx.rules_state.casualties_unknown |= marker.detail == "result"
            case ev.GameEnded():
                scoring.end_game(ctx)
        ctx.rules_state.in_gap = ctx.state.detail != "every roll"

    def judge_result(self, ctx: Context, result: ev.GameEnded) -> None:
        """A game that ended early may have been conceded, so it is not held to its score."""
        if not scoring.is_over(ctx) and not ctx.state.opened.scoring:
            game_results.check_unscored(ctx, result)
            return
        if scoring.lacks_figures(ctx):
            why = "it needs the kill points roll, each unit's cost and role, and every objective"
            ctx.unchecked(citations.VICTORY, why)
        super().judge_result(ctx, result)

    def track_without_dice(self, ctx: Context, action: ev.Declared) -> None:
        ctx.rules_state.without_dice = True
        with contextlib.suppress(CannotFollow):
            dispatch.take(ctx, action)
        ctx.rules_state.without_dice = False

    def next_steps(self, state: GameState, rules_state: DraftState) -> list[ev.Marker]:
        return next_steps.offers(ReadOnlyContext(self, state, rules_state))

    def implied_outcomes(self, state: GameState) -> Iterable[ev.Outcome]:
        return casualties.settle(state)

    def paths_in_doubt(self, state: GameState, action: ev.Declared | None) -> Iterator[StatePath]:
        """Casualties are logged at every level but the last, so only lesser harm can go unseen."""
        if action is None and state.detail == "attacks":
            yield from _changed_between_attacks(state)
            return
        named = (action.target or action.actor or "") if action else None
        for name, model in state.profiles.items():
            unit = model.unit or name
            if named not in (None, name, unit):
                continue
            yield from (
                state_paths.condition(unit, each, "unit" if model.unit else "model")
                for each in vocabulary.MORALE_CONDITIONS
            )
            if "T" not in model.profile:
                yield state_paths.condition(name, vocabulary.IMMOBILISED)
                yield state_paths.counter(name, vocabulary.WEAPON_DAMAGE)
            elif model.profile.get("W") != 1:
                yield state_paths.wounds(name)

    def possible_values(self, state: GameState, path: StatePath) -> Sequence[Value]:
        recorded = state_paths.read(state, path)
        if isinstance(recorded, bool):
            return False, True
        return range(recorded, 5) if isinstance(recorded, int) and path.aspect == "counter" else ()

    def build_model(self, gang: str | None, entry: RosterEntry) -> forces.Model:
        return model_builder.equipped(self, super().build_model(gang, entry))

    def roster_advice(self, models: Sequence[forces.Model]) -> Iterable[str]:
        return model_builder.lacking(self, models)

    def weapon_name(self, written: str) -> str | None:
        found = weapon_named(written)
        return found.name if found else None

    def coverage(self) -> Iterable[CoverageEntry]:
        yield from super().coverage()
        for name, (_, move, rules) in UNIT_TYPES.items():
            recorded = "its Gargantuan rule is not enforced" if "Gargantuan" in rules else ""
            where, written = citations.cite(name, "Unit Types").where, ", ".join([f"Move {move}", *rules])
            yield CoverageEntry("unit type", name, where, status_of("", recorded), recorded, written)
        for name, setting in self.vocabulary.settings.items():
            values = ", ".join(f"`{value}`" for value in setting.values)
            yield CoverageEntry("setting", name, "January 2012 draft", written=f"{values}. {setting.about}")


def _changed_between_attacks(state: GameState) -> Iterator[StatePath]:
    """What can change with no attack or test: conditions that lapse, and Wounds that a unit patches up."""
    for name, model in state.profiles.items():
        for condition in (vocabulary.SHAKEN, vocabulary.STUNNED):
            yield state_paths.condition(model.unit or name, condition, "unit" if model.unit else "model")
        if model.profile.get("W", 1) != 1 and len(state.members.get(model.unit or name, ())) > 1:
            yield state_paths.wounds(name)


# Actions are offered in the order of their modules here.
_MODULES = (
    vocabulary, citations, vehicles, morale, reserves, combat_results, transports, movement, targeting,
    melee, volleys, shooting, vehicle_actions, psykers, gambit, scoring, abilities,
)  # fmt: skip
_TITLE = "Sixth-edition draft (January 2012, not the published game)"
RULESET = SixthEditionDraft(
    "sixth-edition", _TITLE, "2", vocabulary.VOCABULARY, declared_in(*_MODULES, common_actions)
)
