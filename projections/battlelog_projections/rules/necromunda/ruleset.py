"""The Necromunda ruleset: gathers the rule modules, and passes each step of a game to the right one."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence

from battlelog_projections.audit.report import Report
from battlelog_projections.campaign.rules import CampaignRules
from battlelog_projections.kernel import CannotFollow, Ruleset, common_actions, declared_in
from battlelog_projections.kernel.coverage import CoverageEntry
from battlelog_projections.kernel.rosters import CheckedRoster, GangLists
from battlelog_projections.odds.duel import Choices, Duel
from battlelog_projections.odds.duel_game import in_duel
from battlelog_projections.odds.summary import Chances
from battlelog_projections.post_battle import SheetLine
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath, Value
from battlelog_schemas import events as ev
from battlelog_schemas.catalogue.necromunda import WEAPON_KEYS, Catalogue, load
from battlelog_schemas.forces import Model
from battlelog_schemas.roster import Roster, RosterEntry
from battlelog_schemas.vocabulary import DOES, Die
from . import (
    abilities,
    actions,
    beasts,
    blasts,
    cards,
    casualties,
    close_combat,
    damage_dice,
    duels,
    end_phase,
    general_actions,
    hits,
    melee,
    model_builder,
    next_steps,
    post_battle,
    roster_editions,
    scenario_actions,
    scenarios,
    shooting,
    targeting,
    turns,
    vocabulary,
    weapons,
)
from .campaign.tables import tables_of
from .declarations import GANG_ACTIONS, WEAPON_REVISIONS
from .fighters import Fighter
from .gang_advice import advice
from .gang_lists import gang_lists
from .kit import known_names
from .scenarios.system import NecromundaScenarios
from .state import Context, NecromundaState
from .timings import Witnessed

_UP_OR_DOWN = (vocabulary.ACTIVE, vocabulary.PINNED)


class Necromunda(Ruleset[NecromundaState]):
    currency = "credits"
    scenario_system = NecromundaScenarios()
    weapon_columns = WEAPON_KEYS
    example_side = "gang: Escher\nVex (Gang Queen): boltgun, BS 2+\nLyra (Gang Sister): lasgun"
    roster_files = (
        "A YakTribe, BattleScribe or New Recruit file, a saved Gyrinx or Munda Manager page, or a spreadsheet"
    )

    @property
    def catalogue(self) -> Catalogue:
        """The fighter types, weapons and gear."""
        return load(self.club, *self[WEAPON_REVISIONS].values())

    def initial_state(self, state: GameState) -> NecromundaState:
        sides = state.opened.sides
        on = tuple(name for name, value in state.opened.settings.items() if value == "on")
        models = [(model, side.name) for side in sides for model in side.models]
        fighters = {model.name: Fighter(self.abilities, model, side, on) for model, side in models}
        crews = {side.name: tuple(model.name for model in side.models) for side in sides}
        witnesses: dict[object, list[Fighter]] = {}
        for who in fighters.values():
            for timing in who.abilities.hooks:
                if isinstance(timing, Witnessed):
                    witnesses.setdefault(timing.of, []).append(who)
        return NecromundaState(
            fighters,
            crews,
            witnesses=witnesses,
            unseen=frozenset(fighters),
            after_gap=state.detail != "every roll",
        )

    def play(self, ctx: Context, marker: ev.Marker) -> None:
        match marker:
            case ev.Declared():
                self._act(ctx, marker)
            case ev.RoundStarted():
                end_phase.finish(ctx)
                turns.start_round(ctx)
            case ev.PhaseStarted():
                end_phase.begin(ctx)
            case ev.DetailChanged() if marker.detail != "every roll":
                ctx.rules_state.ordered, ctx.rules_state.after_gap = False, True
            case ev.GameEnded():
                _end_game(ctx)

    def _act(self, ctx: Context, action: ev.Declared) -> None:
        if action.verb == turns.PRIORITY:
            turns.roll_priority(ctx)
        elif action.verb == post_battle.CONVALESCES:
            post_battle.convalesce(ctx, action.actor or "")
        elif action.verb in end_phase.TESTS:
            end_phase.take(ctx, action)
        elif action.verb in self[GANG_ACTIONS]:
            self[GANG_ACTIONS][action.verb](ctx, action.actor or "")
        else:
            if ctx.scenario:
                scenario_actions.follow(ctx, action, dice=True)
            actions.take(ctx, action)
            ctx.rules_state.after_gap = ctx.state.detail != "every roll"

    def track_without_dice(self, ctx: Context, action: ev.Declared) -> None:
        rules_state = ctx.rules_state
        if action.verb == turns.PRIORITY:
            rules_state.skip_priority()
        elif action.verb in end_phase.TESTS:
            end_phase.announce(ctx, action)
        elif action.verb in self.actions:
            rules_state.unsure_who_is_ready = True
            if ctx.scenario:
                scenario_actions.follow(ctx, action, dice=False)
            with contextlib.suppress(CannotFollow):
                act = actions.announce(ctx, action)
                if action.verb in ("charges", "fights"):
                    close_combat.open_reactions(act, {})

    def follow_effect(
        self, rules_state: NecromundaState, effect: ev.EffectDeclared, written: Sequence[ev.Outcome]
    ) -> None:
        cards.follow(rules_state, effect, written)

    def next_steps(self, state: GameState, rules_state: NecromundaState) -> list[ev.Marker]:
        return next_steps.offers(self, state, rules_state)

    def later_steps(self, state: GameState, rules_state: NecromundaState) -> list[ev.Declared]:
        return next_steps.later_tests(state, rules_state, self.next_steps(state, rules_state))

    def open_verbs(self, state: GameState, rules_state: NecromundaState, actor: str) -> list[str]:
        return next_steps.verbs_to_offer(self, state, rules_state, actor)

    def implied_outcomes(self, state: GameState) -> Iterable[ev.Outcome]:
        return casualties.implied_outcomes(self.abilities, state)

    def paths_in_doubt(self, state: GameState, action: ev.Declared | None) -> Iterator[StatePath]:
        if action is None and state.detail == "attacks":
            yield from _changed_between_attacks(state)
            return
        if action and action.verb == DOES:
            # It may be a Nerve check on a line of its own.
            yield state_paths.condition(action.actor or "", vocabulary.BROKEN)
            return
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

    def possible_values(self, state: GameState, path: StatePath) -> Sequence[Value]:
        recorded = state_paths.read(state, path)
        if path.aspect == "status" and state.detail == "attacks" and recorded in _UP_OR_DOWN:
            return _UP_OR_DOWN
        if path.aspect == "status":
            return () if recorded in vocabulary.GONE else vocabulary.IN_PLAY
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

    def coverage(self) -> Iterable[CoverageEntry]:
        return (covered for covered in super().coverage() if covered.kind != "dose")

    def roster_objection(self, roster: Roster) -> str | None:
        return super().roster_objection(roster) or roster_editions.objection(
            roster, self.name, load(self.club)
        )

    def accept_roster(self, roster: Roster) -> Roster:
        return beasts.with_beasts(super().accept_roster(roster), self.catalogue)

    def build_model(self, gang: str | None, entry: RosterEntry) -> Model:
        return model_builder.recruit(gang, entry, self.catalogue, self.abilities).model

    def check_roster(self, roster: Roster) -> CheckedRoster:
        catalogue, index = self.catalogue, self.abilities
        gang = self.gang_name(roster.gang) if roster.gang else model_builder.gang_of_types(roster, catalogue)
        recruits = model_builder.recruits(roster, roster.gang or gang, catalogue, index)
        models = [model_builder.with_unknown_skills(recruit.model, index) for recruit in recruits]
        unknown = model_builder.suggestions(models, gang, catalogue, index)
        return CheckedRoster(gang, models, unknown, list(advice(recruits, catalogue.gang(gang or ""))))

    def gang_lists(self, gang: str) -> GangLists:
        return gang_lists(gang, self.catalogue, self.abilities)

    def gang_name(self, gang: str) -> str:
        known = self.catalogue.gang(gang)
        return known.name if known else gang

    def known_names(self) -> Iterator[str]:
        yield from (gang.name for gang in self.catalogue.gangs())
        yield from (ability.name for ability in self.abilities.definitions.values())
        yield from known_names(self.catalogue)

    def weapon_name(self, written: str) -> str | None:
        if written.lower() in ("unarmed", "fists", "bare hands"):
            return "unarmed"
        found = self.catalogue.weapon(written)
        return found.name if found else None

    def post_battle_sheet(self, report: Report) -> list[SheetLine]:
        return post_battle.sheet(report, tables_of(self), self.catalogue)

    def campaign_rules(self) -> CampaignRules:
        from .campaign.dominion import Dominion  # An audit starts sooner without it.

        return Dominion(self, self.catalogue)

    def duel_choices(self) -> Choices:
        return duels.choices(self.catalogue, self.coverage())

    def duel_odds(self, duel: Duel) -> Chances:
        return in_duel(duel, self)


def _end_game(ctx: Context) -> None:
    """Reports skipped End phase tests, unless the game was conceded before them or one gang is left."""
    rules_state = ctx.rules_state
    turns.close_streak(ctx)
    conceded = any(common_actions.CONCEDED in side.conditions for side in ctx.state.sides.values())
    if rules_state.stage == "end" and rules_state.contested and rules_state.end_step and not conceded:
        end_phase.finish(ctx)


def _changed_between_attacks(state: GameState) -> Iterator[StatePath]:
    """What can change when only attacks and tests are logged: standing up, taking cover and reloading."""
    for name, piece in state.models.items():
        if piece.status in _UP_OR_DOWN:
            yield state_paths.status(name)
        yield from (path for path in _ammunition(state, name) if path.key in piece.weapons)


def _health(name: str) -> list[StatePath]:
    flesh_wounds = state_paths.counter(name, vocabulary.FLESH_WOUND)
    broken = state_paths.condition(name, vocabulary.BROKEN)
    return [state_paths.status(name), state_paths.wounds(name), flesh_wounds, broken]


def _ammunition(state: GameState, name: str) -> list[StatePath]:
    return [
        state_paths.weapon(name, key, vocabulary.OUT_OF_AMMO, profile)
        for key, weapon in state.profiles[name].weapons_by_key().items()
        for profile in (None, *(profile.name for profile in weapon.profiles))
    ]


# Actions are offered in the order of their modules.
_DECLARED = declared_in(
    vocabulary, turns, casualties, hits, damage_dice, weapons, targeting, blasts, shooting,
    general_actions, melee, close_combat, end_phase, post_battle, abilities,
    scenario_actions, scenarios, next_steps,
)  # fmt: skip
RULESET = Necromunda("necromunda", "Necromunda", "2", vocabulary.BASE, _DECLARED)
