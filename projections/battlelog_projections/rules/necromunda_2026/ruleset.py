"""The 2026 edition's `Ruleset`, which passes each step to the module that plays it."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from battlelog_events.formats import text
from battlelog_projections.audit.report import Report
from battlelog_projections.campaign.rules import CampaignRules
from battlelog_projections.kernel import Ruleset, common_actions, declared_in
from battlelog_projections.kernel.coverage import CoverageEntry
from battlelog_projections.kernel.read_only_context import ReadOnlyContext
from battlelog_projections.kernel.rosters import CheckedRoster, GangLists
from battlelog_projections.odds.duel import Choices, Duel
from battlelog_projections.odds.duel_game import in_duel
from battlelog_projections.odds.summary import Chances
from battlelog_projections.post_battle import SheetLine
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath, Value
from battlelog_schemas import events as ev
from battlelog_schemas.catalogue import necromunda_2026 as catalogue
from battlelog_schemas.errors import nearest
from battlelog_schemas.forces import Model
from battlelog_schemas.roster import Roster, RosterEntry
from . import (
    abilities,
    casualties,
    citations,
    close_combat,
    earlier_rosters,
    end_phase,
    fighters,
    model_builder,
    movement,
    next_steps,
    post_battle,
    shooting,
    turns,
    vocabulary as words,
    weapons,
)
from .state import Action, Context, State

_BLOWS = (words.CHARGES, words.ENGAGES, words.FIGHTS, words.STRIKES_BACK)
_TEMPORARY_CONDITIONS = (words.WEBBED, words.CONCUSSED, words.BLIND, words.INSANE)


class Necromunda2026(Ruleset[State]):
    currency = "credits"
    weapon_columns = catalogue.WEAPON_KEYS
    example_side = "gang: Escher\nVex (Gang Queen): boltgun, T4\nLyra (Gang Sister): lasgun"
    roster_files = "A BattleScribe or New Recruit file, a saved Munda Manager page, or a spreadsheet"

    def initial_state(self, state: GameState) -> State:
        return State({name: fighters.abilities_of(self.abilities, m) for name, m in state.profiles.items()})

    def play(self, ctx: Context, marker: ev.Marker) -> None:
        ctx.default_rule = citations.ACTIVATION
        match marker:
            case ev.Declared():
                action: Action = self.actions[marker.verb]
                ctx.default_rule = action.rule
                for name in (marker.actor, marker.target):
                    if name and name in ctx.state.models:
                        fighters.flag_unknown(ctx, name)
                turns.pay(ctx, marker)
                action.play(ctx, marker)
            case ev.RoundStarted():
                end_phase.finish(ctx)
                turns.start_round(ctx)
            case ev.PhaseStarted():
                end_phase.begin(ctx)
            case ev.DetailChanged() if marker.detail != "every roll":
                ctx.rules_state.ordered = False

    def track_without_dice(self, ctx: Context, action: ev.Declared) -> None:
        rules_state = ctx.rules_state
        if action.verb == words.PRIORITY:
            rules_state.stage, rules_state.priority = "action", None
            return
        turns.pay(ctx, action)
        if action.verb in _BLOWS:
            close_combat.track(ctx, action)
        elif action.verb == words.TESTS_BOTTLE:
            end_phase.begin(ctx)
            rules_state.to_flee = rules_state.to_flee | {action.actor or "": 0}
        elif fighters.own_activation(ctx, action.actor).owes:
            turns.update(ctx, owes=None)
        rules_state.loose |= action.verb in (words.GROUP_ACTIVATES, words.TESTS_BOTTLE) or bool(
            action.fact(words.OVERWATCH)
        )

    def follow_effect(
        self, rules_state: State, effect: ev.EffectDeclared, written: Sequence[ev.Outcome]
    ) -> None:
        extra, current = effect.modifiers.get("actions", 0), rules_state.activation
        if extra and current and current.fighter in effect.subjects:
            rules_state.activation = replace(current, left=max(current.left + extra, 0))
        rules_state.loose |= bool(extra) or not effect.modifiers

    def next_steps(self, state: GameState, rules_state: State) -> list[ev.Marker]:
        return next_steps.offers(ReadOnlyContext(self, state, rules_state))

    def open_verbs(self, state: GameState, rules_state: State, actor: str) -> list[str]:
        ctx = ReadOnlyContext(self, state, rules_state)
        return next_steps.open_verbs(ctx, actor, in_turn=False) if actor in state.models else []

    def implied_outcomes(self, state: GameState) -> Iterator[ev.Outcome]:
        models = state.models
        for name, piece in models.items():
            parted = [n for n in piece.contacts if {piece.status, models[n].status} != {words.ENGAGED}]
            yield from (ev.ContactChanged(name, other, on=False) for other in parted if name < other)
            if piece.status == words.ENGAGED and parted and len(parted) == len(piece.contacts):
                yield ev.StatusChanged(name, words.ACTIVE)
            hurt = piece.status == words.SERIOUSLY_INJURED or words.INJURED in piece.conditions
            if hurt and piece.wounds:
                yield ev.WoundsLost(name, piece.wounds)

    def paths_in_doubt(self, state: GameState, action: ev.Declared | None) -> Iterator[StatePath]:
        between_attacks = action is None and state.detail == "attacks"
        for name in state.models if action is None else (action.actor, action.target):
            if not name or name not in state.models:
                continue
            piece = state.models[name]
            if not between_attacks or piece.status in words.STANDING:
                yield state_paths.status(name)
            yield from (
                state_paths.condition(name, each)
                for each in _TEMPORARY_CONDITIONS
                if each in piece.conditions
            )
            if not between_attacks and (action is None or name == (action.target or action.actor)):
                yield state_paths.wounds(name)
            for key, weapon in state.profiles[name].weapons_by_key().items():
                paths = (
                    state_paths.weapon(name, key, words.OUT_OF_AMMO, each.name) for each in weapon.profiles
                )
                yield from (path for path in paths if not between_attacks or path.key in piece.weapons)

    def possible_values(self, state: GameState, path: StatePath) -> Sequence[Value]:
        recorded = state_paths.read(state, path)
        if path.aspect == "status":
            standing = state.detail == "attacks" and recorded in words.STANDING
            return () if recorded in words.GONE else words.STANDING if standing else words.IN_PLAY
        if path.aspect == "wounds" and isinstance(recorded, int):
            return range(min(recorded, 12), -1, -1)
        return (False, True) if isinstance(recorded, bool) else ()

    def coverage(self) -> Iterable[CoverageEntry]:
        return (*self[citations.CITED_RULES].values(), *super().coverage())

    def roster_objection(self, roster: Roster) -> str | None:
        return super().roster_objection(roster) or earlier_rosters.objection(roster)

    def build_model(self, gang: str | None, entry: RosterEntry) -> Model:
        return model_builder.build(gang, entry)

    def check_roster(self, roster: Roster) -> CheckedRoster:
        homes = {gang for entry in roster.entries for gang, _ in model_builder.types_named(None, entry.type)}
        gang = self.gang_name(roster.gang) if roster.gang else homes.pop() if len(homes) == 1 else None
        names = text.unique_names([entry.name for entry in roster.entries])
        models = [
            self.build_model(gang, replace(e, name=n)) for e, n in zip(roster.entries, names, strict=True)
        ]
        skills = [
            s for model in models for s in model.skills if not self.abilities.find(abilities.OF_A_FIGHTER, s)
        ]
        unknown = [*(name for model in models for name in model.unknown), *skills]
        known = list(self.known_names())
        return CheckedRoster(gang, models, {name: nearest(name, known) for name in unknown}, [])

    def gang_lists(self, gang: str) -> GangLists:
        from .gang_lists import gang_lists  # An audit starts sooner without it.

        return gang_lists(gang)

    def gang_name(self, gang: str) -> str:
        return catalogue.gang_name(gang) or gang

    def weapon_name(self, written: str) -> str | None:
        if written.lower() in ("unarmed", "fists", "bare hands"):
            return weapons.HAND_WEAPON
        name = catalogue.item_name(written)
        return name if name in catalogue.WEAPONS else None

    def known_names(self) -> Iterable[str]:
        learnt = (ability.name for ability in self.abilities.definitions.values())
        return [*catalogue.GANGS, *catalogue.WEAPONS, *catalogue.GEAR, *learnt]

    def post_battle_sheet(self, report: Report) -> list[SheetLine]:
        return post_battle.sheet(report)

    def campaign_rules(self) -> CampaignRules:
        from .campaign.rules import Campaign2026  # An audit starts sooner without it.

        return Campaign2026(self)

    def duel_odds(self, duel: Duel) -> Chances:
        return in_duel(duel, self)

    def duel_choices(self) -> Choices:
        rows = {kind: row for gang in catalogue.GANGS.values() for kind, row in gang.types.items()}
        whole = (kind for kind, row in rows.items() if catalogue.TO_BE_STATED not in row.figures)
        types = [kind for kind in whole if len(model_builder.types_named(None, kind)) == 1]
        armed = model_builder.build(None, RosterEntry("", types[0], items=tuple(catalogue.WEAPONS))).weapons
        guns = [f"{w.name} ({each.name})" if each.name else w.name for w in armed for each in w.profiles]
        skills = [skill.rule.name for skill in abilities.Skill]
        return Choices(sorted(types), sorted(guns), sorted(catalogue.GEAR), sorted(skills))


_PARTS = declared_in(
    words, citations, abilities, common_actions,
    turns, movement, shooting, close_combat, casualties, end_phase, post_battle, next_steps,
)  # fmt: skip
RULESET = Necromunda2026("necromunda-2026", "Necromunda 2026", "1", words.VOCABULARY, _PARTS)
