"""The Rogue Trader ruleset, built from the declarations of this package's modules."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from battlelog_projections.kernel import Ruleset, common_actions, declared_in
from battlelog_projections.kernel.coverage import CoverageEntry
from battlelog_projections.kernel.read_only_context import ReadOnlyContext
from battlelog_projections.kernel.scenarios.definition import Scenario
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import GameState, starting_wounds
from battlelog_projections.replay.state_paths import StatePath, Value
from battlelog_schemas import events as ev, forces
from battlelog_schemas.catalogue.names import key
from battlelog_schemas.roster import RosterEntry
from . import (
    abilities,
    charges,
    citations,
    dispatch,
    farm_scenario,
    melee,
    model_builder,
    morale,
    movement,
    psionics,
    psychology,
    shooting,
    special_damage,
    turns,
    vehicles,
    vocabulary,
    volleys,
)
from .models import Can, Model
from .state import Context, RogueTraderState

_OF_UNITS = (vocabulary.ROUTING, vocabulary.CONFUSED, vocabulary.FRENZIED)
_UNTIL_TESTED = {vocabulary.ROUTING: True, vocabulary.CONFUSED: False, vocabulary.FRENZIED: False}
"""The value of each condition that only a test can change."""
_POSTURES = (vocabulary.HIDING, vocabulary.PRONE, vocabulary.REGROUPING)
_OF_MACHINES = (vocabulary.OUT_OF_CONTROL, vocabulary.HALTED, vocabulary.BURNING, vocabulary.UNCOORDINATED)


class RogueTrader(Ruleset[RogueTraderState]):
    scenario_system = farm_scenario.FarmScenario()
    example_side = (
        "weapon: slug gun (short 12, long 24, short hit +1, strength 4, save -1)\n"
        "unit: Guards\nSergeant (Human, Ld 8): slug gun, sword\n4 x Guard (Human): slug gun, flak armour"
    )

    def initial_state(self, state: GameState) -> RogueTraderState:
        index = self.abilities
        models = {name: Model(index, model, state.side_of[name]) for name, model in state.profiles.items()}
        names = dict.fromkeys(model.unit for model in models.values())
        units = {unit: tuple(models[name] for name in state.members.get(unit, (unit,))) for unit in names}
        logged = state.detail == "every roll"
        in_doubt = frozenset(() if logged else units)
        return RogueTraderState(models, units, fully_logged=logged, combat_in_doubt=in_doubt)

    def play(self, ctx: Context, marker: ev.Marker) -> None:
        if isinstance(marker, ev.Declared):
            dispatch.take(ctx, marker)
        elif isinstance(marker, ev.PhaseStarted):
            turns.SEQUENCE.start_phase(ctx, marker.phase, marker.side)
        elif isinstance(marker, ev.RoundStarted):
            turns.SEQUENCE.start_round(ctx, marker.number)
        elif isinstance(marker, ev.DetailChanged) and marker.detail != "every roll":
            turns.SEQUENCE.lose_track(ctx)

    def scenario(self, opened: ev.GameOpened) -> Scenario | None:
        """The Farm can be scored only if its characters are in the game."""
        if opened.scoring:
            return super().scenario(opened)
        return (
            super().scenario(replace(opened, scenario=citations.FARM.name))
            if farm_scenario.cast(opened)
            else None
        )

    def track_without_dice(self, ctx: Context, action: ev.Declared) -> None:
        dispatch.track_without_dice(ctx, action)

    def next_steps(self, state: GameState, rules_state: RogueTraderState) -> list[ev.Marker]:
        return dispatch.offers(ReadOnlyContext(self, state, rules_state))

    def implied_outcomes(self, state: GameState) -> Iterator[ev.Outcome]:
        for name, piece in state.models.items():
            at_zero_wounds = not piece.wounds and starting_wounds(state.profiles[name])
            if piece.status == vocabulary.ACTIVE and at_zero_wounds:
                yield ev.StatusChanged(name, vocabulary.REMOVED)

    def paths_in_doubt(self, state: GameState, action: ev.Declared | None) -> Iterator[StatePath]:
        """Casualties are logged at every level but the last, so only lesser harm can go unseen."""
        psychic = any("Psi" in model.profile for model in state.profiles.values())
        for name, model in state.profiles.items():
            unit = model.unit or name
            struck = action is None or (action.target or action.actor) in (name, unit)
            if "Psi" in model.profile and (struck or (action and action.actor in (name, unit))):
                yield state_paths.counter(name, vocabulary.PSI_USED)
                yield state_paths.counter(name, vocabulary.AURA)
                yield state_paths.condition(name, vocabulary.HAMMERHAND)
            if not struck:
                continue
            moods = _OF_UNITS + _POSTURES if action is None or not action.target else (vocabulary.ROUTING,)
            scope: ev.Scope = "unit" if model.unit else "model"
            # With every attack and test logged, only a psyker can heal a wound or stand in for a test unseen.
            sure = action is None and state.detail == "attacks" and not psychic
            for each in moods:
                path = state_paths.condition(unit, each, scope)
                if not sure or _UNTIL_TESTED.get(each) is not bool(state_paths.read(state, path)):
                    yield path
            if starting_wounds(model) > 1 and (
                not sure or Model(self.abilities, model, "").can(Can.REGENERATION)
            ):
                yield state_paths.wounds(name)
            if (action is None or not action.target) and Model(self.abilities, model, "").machine:
                yield from (state_paths.condition(name, each) for each in _OF_MACHINES)
                yield state_paths.counter(name, vocabulary.POWER_LOSS)

    def possible_values(self, state: GameState, path: StatePath) -> Sequence[Value]:
        if path.aspect == "wounds":
            return range(state.models[path.subject].wounds, 0, -1)
        if path.aspect != "counter":
            return (False, True) if path.aspect == "condition" else ()
        points = state.profiles[path.subject].profile.get("Psi")
        if path.key == (vocabulary.PSI_USED,) and isinstance(points, int):
            return range(min(points, 100) + 1)
        return range(5)

    def build_model(self, gang: str | None, entry: RosterEntry) -> forces.Model:
        return model_builder.completed(self, entry, super().build_model(gang, entry))

    def weapon_name(self, written: str) -> str | None:
        return weapon.name if (weapon := model_builder.WEAPONS.get(key(written))) else None

    def coverage(self) -> Iterator[CoverageEntry]:
        yield from super().coverage()
        for name, setting in self.vocabulary.settings.items():
            choices = " or ".join(f"`{value}`" for value in setting.values)
            yield CoverageEntry("setting", name, "Rogue Trader", written=f"{choices}. {setting.about}")


# Actions are offered in the order of their modules here.
_MODULES = (
    vocabulary, citations, morale, movement, farm_scenario, psionics, psychology, charges, vehicles,
    volleys, shooting, melee, special_damage, abilities,
)  # fmt: skip
RULESET = RogueTrader(
    "rogue-trader", "Rogue Trader (1987)", "2", vocabulary.VOCABULARY, declared_in(*_MODULES, common_actions)
)
