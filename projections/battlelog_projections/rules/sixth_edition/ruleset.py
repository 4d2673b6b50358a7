"""The sixth-edition draft of January 2012, as the kernel sees it. It is not the published game."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence

from battlelog_projections.kernel.context import CannotFollow
from battlelog_projections.kernel.coverage import Covered, status_of
from battlelog_projections.kernel.declarations import declared_in
from battlelog_projections.kernel.read_only_context import ReadOnlyContext
from battlelog_projections.kernel.rosters import printed_model
from battlelog_projections.kernel.ruleset import Ruleset
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath, Value
from battlelog_projections.rules.sixth_edition import (
    abilities,
    armoury,
    casualties,
    citations,
    gambit,
    melee,
    model_builder,
    morale,
    movement,
    playing,
    prompts,
    psykers,
    reserves,
    results,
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
from battlelog_projections.rules.sixth_edition.state import Context, DraftState
from battlelog_projections.rules.sixth_edition.troopers import UNIT_TYPES, Trooper
from battlelog_schemas import events as ev
from battlelog_schemas.forces import Model
from battlelog_schemas.roster import RosterEntry

_MORALE = (vocabulary.SHAKEN, vocabulary.BROKEN, vocabulary.STUNNED)


class SixthEditionDraft(Ruleset[DraftState]):
    def begin(self, state: GameState) -> DraftState:
        troopers = {m.name: Trooper(self, m, side.name) for side in state.opened.sides for m in side.models}
        units: dict[str, tuple[Trooper, ...]] = {}
        for trooper in troopers.values():
            units[trooper.unit] = (*units.get(trooper.unit, ()), trooper)
        gap = state.detail != "every roll"
        unseen = frozenset(units if gap else ())
        return DraftState(troopers, units, unseen=unseen, had_gap=gap, uncounted=state.detail == "result")

    def play(self, ctx: Context, marker: ev.Marker) -> None:
        playing.admit_mission(ctx)
        match marker:
            case ev.Declared():
                playing.take(ctx, marker)
                scoring.note_finisher(ctx, marker)
            case ev.RoundStarted():
                turns.SEQUENCE.start_round(ctx, marker.number)
            case ev.PhaseStarted():
                turns.SEQUENCE.start_phase(ctx, marker.phase, marker.side)
            case ev.DetailChanged() if marker.detail != "every roll" or ctx.rules_state.in_gap:
                turns.SEQUENCE.lose_track(ctx)
                ctx.rules_state.uncounted |= marker.detail == "result"
            case ev.GameEnded():
                scoring.end_game(ctx, marker)
        ctx.rules_state.in_gap = ctx.state.detail != "every roll"

    def track_without_dice(self, ctx: Context, action: ev.Declared) -> None:
        ctx.rules_state.dry = True
        with contextlib.suppress(CannotFollow):
            playing.take(ctx, action)
        ctx.rules_state.dry = False

    def offers(self, state: GameState, rules_state: DraftState) -> list[ev.Marker]:
        return prompts.offers(ReadOnlyContext(self, state, rules_state))

    def settle(self, state: GameState) -> Iterable[ev.Outcome]:
        return casualties.settle(state)

    def doubts(self, state: GameState, action: ev.Declared | None) -> Iterator[StatePath]:
        """Casualties are logged at every level but the last, so only lesser harm can go unseen."""
        named = (action.target or action.actor or "") if action else None
        for name, model in state.profiles.items():
            unit = model.unit or name
            if named not in (None, name, unit):
                continue
            yield from (
                state_paths.condition(unit, each, "unit" if model.unit else "model") for each in _MORALE
            )
            if "T" not in model.profile:
                yield from (
                    state_paths.condition(name, vocabulary.IMMOBILISED),
                    state_paths.counter(name, vocabulary.WEAPON_DAMAGE),
                )
            elif model.profile.get("W") != 1:
                yield state_paths.wounds(name)

    def possible(self, state: GameState, path: StatePath) -> Sequence[Value]:
        recorded = state_paths.read(state, path)
        if isinstance(recorded, bool):
            return False, True
        return range(recorded, 5) if isinstance(recorded, int) and path.aspect == "counter" else ()

    def muster(self, gang: str | None, entry: RosterEntry) -> Model:
        return model_builder.equipped(self, super().muster(gang, entry))

    def roster_advice(self, models: Sequence[Model]) -> Iterable[str]:
        return model_builder.lacking(self, models)

    def weapon_name(self, written: str) -> str | None:
        found = armoury.weapon_named(written)
        return found.name if found else None

    def coverage(self) -> Iterable[Covered]:
        yield from super().coverage()
        for name, (_, move, rules) in UNIT_TYPES.items():
            recorded = "its Gargantuan rule is not enforced" if "Gargantuan" in rules else ""
            where, written = citations.cite(name, "Unit Types").where, ", ".join([f"Move {move}", *rules])
            yield Covered("unit type", name, where, status_of("", recorded), recorded, written)
        for name, setting in self.vocabulary.settings.items():
            values = ", ".join(f"`{value}`" for value in setting.values)
            yield Covered("setting", name, "January 2012 draft", written=f"{values}. {setting.about}")


# Actions are offered in the order of their modules here.
_MODULES = (
    vocabulary, citations, vehicles, morale, reserves, results, transports, movement, targeting, melee,
    volleys, shooting, vehicle_actions, psykers, gambit, scoring, abilities,
)  # fmt: skip
_TITLE = "Sixth-edition draft (January 2012, not the published game)"
RULESET = SixthEditionDraft("sixth-edition", _TITLE, "1", vocabulary.VOCABULARY, declared_in(*_MODULES))
