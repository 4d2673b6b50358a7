"""One edition of one game as an immutable value: its notation keywords, abilities, actions and rules."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Generic, Self, TypeVar

from msgspec.structs import replace

from battlelog_events.formats import text
from battlelog_projections.kernel import declarations, game_results
from battlelog_projections.kernel.abilities import AbilityIndex
from battlelog_projections.kernel.coverage import CoverageEntry
from battlelog_projections.kernel.declarations import Declarations, K, Section, V
from battlelog_projections.kernel.notes import RulesState
from battlelog_projections.kernel.rosters import CheckedRoster, GangLists, printed_model
from battlelog_projections.kernel.scenarios import journal, library, results
from battlelog_projections.kernel.scenarios.definition import Scenario
from battlelog_projections.kernel.scenarios.system import ScenarioSystem
from battlelog_projections.odds.duel import Choices, Duel, NoDuels
from battlelog_projections.post_battle import SheetLine
from battlelog_projections.replay.state import GameState
from battlelog_projections.replay.state_paths import StatePath, Value
from battlelog_schemas.catalogue import ClubFile
from battlelog_schemas.errors import BadInput
from battlelog_schemas.events import Declared, EffectDeclared, GameEnded, GameOpened, Marker, Outcome
from battlelog_schemas.forces import Model
from battlelog_schemas.roster import Roster, RosterEntry
from battlelog_schemas.vocabulary import Die, Vocabulary

if TYPE_CHECKING:
    from battlelog_projections.audit.report import Report
    from battlelog_projections.campaign.rules import CampaignRules
    from battlelog_projections.kernel.context import RulesContext
    from battlelog_projections.odds.summary import Chances

S = TypeVar("S", bound=RulesState)


class Ruleset(ABC, Generic[S]):
    """A game system subclasses this, and builds one instance from its modules' declarations.

    Raise `version` whenever the rules change what they derive or find.
    """

    currency = "points"
    scenario_system = ScenarioSystem()
    weapon_columns: tuple[str, ...] = ()
    """The figures that every weapon profile has, where the game fixes them."""
    example_side = "NAME (TYPE, WS 4): WEAPON, ARMOUR"
    """Lines that a player might type for a roster."""
    roster_files = ""
    """The roster files that these rules take, in words. It is empty if there are none."""

    def __init__(
        self, name: str, title: str, version: str, vocabulary: Vocabulary, parts: Iterable[Declarations]
    ) -> None:
        """`vocabulary` gives the statuses, phases and characteristics; `parts` declare the other words."""
        self.name, self.title, self.version = name, title, version
        self.club: ClubFile | None = None
        self.derived_from: str | None = None
        self._declared = Declarations(parts)
        self.actions = self[declarations.ACTIONS]
        self.procedures = self[declarations.PROCEDURES]
        self.abilities = AbilityIndex(self[declarations.ABILITIES], self[declarations.ALIASES])
        self.vocabulary = replace(
            vocabulary,
            verbs=dict(self[declarations.VERBS]),
            purposes=dict(self[declarations.PURPOSES]),
            facts=dict(self[declarations.FACTS]),
            conditions=dict(self[declarations.CONDITIONS]),
            counters=dict(self[declarations.COUNTERS]),
            settings=dict(self[declarations.SETTINGS]),
            synonyms=dict(self[declarations.SYNONYMS]),
        )
        own = self.scenario_system.words
        tags = (*vocabulary.statuses, *self.vocabulary.conditions, *own.tags)
        self.scenarios = library.Library(self[library.SCENARIOS].values(), replace(own, tags=tags))

    def __getitem__(self, section: Section[K, V]) -> Mapping[K, V]:
        return MappingProxyType(self._declared.sections.get(section, {}))

    def derive(self, name: str, title: str, version: str, changes: Iterable[Declarations]) -> Self:
        """Makes an edition. Each of the `changes` replaces the entry of its name, or is a new one."""
        merged = Declarations([self._declared])
        for section, entries in Declarations(changes).sections.items():
            merged.sections.setdefault(section, {}).update(entries)
        edition = type(self)(name, title, version, self.vocabulary, [merged])
        edition.derived_from = self.name
        return edition

    def with_club(self, club: ClubFile | None) -> Self:
        """The same rules, with a club's own entries laid over the catalogue."""
        ruleset = copy.copy(self)
        ruleset.club = club
        return ruleset

    # Play

    @abstractmethod
    def initial_state(self, state: GameState) -> S:
        """The rules' own state at the start of a game."""

    @abstractmethod
    def play(self, ctx: "RulesContext[S]", marker: Marker) -> None:
        """Carries out one step. The audit, the recorder, the bots and the odds all come through here."""

    @abstractmethod
    def track_without_dice(self, ctx: "RulesContext[S]", action: Declared) -> None:
        """Keeps track of an action whose dice were not logged. It must not roll."""

    @abstractmethod
    def next_steps(self, state: GameState, rules_state: S) -> list[Marker]:
        """The steps that the rules expect next. Actions name only their actor and verb."""

    def later_steps(self, state: GameState, rules_state: S) -> list[Declared]:
        """The tests that will be due after the `next_steps`, as things stand."""
        return []

    def open_verbs(self, state: GameState, rules_state: S, actor: str) -> list[str]:
        """What a model or a unit can do, whether or not it is its turn."""
        steps = self.next_steps(state, rules_state)
        return [step.verb for step in steps if isinstance(step, Declared) and step.actor == actor]

    @abstractmethod
    def paths_in_doubt(self, state: GameState, action: Declared | None) -> Iterable[StatePath]:
        """The values that an action without dice may have changed. None stands for any unlogged play."""

    @abstractmethod
    def possible_values(self, state: GameState, path: StatePath) -> Sequence[Value]:
        """The values that a path in doubt could really have."""

    def judge_result(self, ctx: "RulesContext[S]", result: GameEnded) -> None:
        """Judges a result, after `play` has had it."""
        if not (ctx.scenario and results.judge(ctx, ctx.scenario, result)):
            game_results.check_unscored(ctx, result)

    def scenario(self, opened: GameOpened) -> Scenario | None:
        """The scenario that a game is played to, if these rules can score it."""
        usual = self.scenario_system.usual
        found = (
            self.scenarios.find(opened.scenario, opened.scoring, usual) if opened.scenario or usual else None
        )
        return found if found and 2 <= len(opened.sides) <= found.most_sides else None

    def is_scenario_action(self, opened: GameOpened, text: str) -> bool:
        scenario = self.scenario(opened)
        return bool(scenario and journal.action_meant(scenario, text))

    def scenario_names(self) -> Sequence[str]:
        return self.scenarios.names(self.club)

    def frozen_scenario(self, name: str | None, stated: str | None = None) -> str | None:
        """The text that a game's opening event keeps: one `stated` with the game, or else the club's own."""
        return self.scenarios.text_to_freeze(name, stated, self.club)

    def follow_effect(self, rules_state: S, effect: EffectDeclared, written: Sequence[Outcome]) -> None:
        """Updates `rules_state` for a declared effect, such as a card that changes who acts."""

    def implied_outcomes(self, state: GameState) -> Iterable[Outcome]:
        """The outcomes that follow, without dice, from outcomes that were taken as written."""
        return ()

    def die(self, state: GameState, purpose: str) -> Die:
        return self.vocabulary.purposes[purpose].die

    def setting(self, state: GameState, name: str) -> str:
        return state.opened.settings.get(name) or self.vocabulary.settings[name].values[0]

    def coverage(self) -> Iterable[CoverageEntry]:
        """Every named rule, with how far it is enforced. `battlelog coverage` makes a page of them."""
        return (ability.covered() for ability in self.abilities.definitions.values())

    # Rosters

    def roster_objection(self, roster: Roster) -> str | None:
        """Why these rules would misread a roster, as in "is for another game". None if it is their own."""
        if roster.rules and not self.name.startswith(roster.rules):
            return f"is for another game ({roster.rules})"
        return None

    def accept_roster(self, roster: Roster) -> Roster:
        """Refuses a roster for other rules, and adds entries at its end for models that it lists as kit."""
        if objection := self.roster_objection(roster):
            raise BadInput(f'the roster {objection}. The rules "{self.name}" would misread it.')
        return roster

    def build_model(self, gang: str | None, entry: RosterEntry) -> Model:
        """Builds the model that a game stores for a roster's entry."""
        return printed_model(entry, entry.name)

    def check_roster(self, roster: Roster) -> CheckedRoster:
        """Builds a whole roster's models, each with a name of its own, and says what is amiss with them."""
        names = text.unique_names([entry.name for entry in roster.entries])
        models = [printed_model(entry, name) for entry, name in zip(roster.entries, names, strict=True)]
        return CheckedRoster(roster.gang, models, {}, list(self.roster_advice(models)))

    def roster_advice(self, models: Sequence[Model]) -> Iterable[str]:
        """Remarks on the models that the default `check_roster` builds."""
        return ()

    def gang_lists(self, gang: str) -> GangLists:
        """What a player picks a paper gang from. With no `gang`, only the kinds of gang."""
        return GangLists()

    def gang_name(self, gang: str) -> str:
        """The catalogue's spelling of a gang's name."""
        return gang

    def weapon_name(self, written: str) -> str | None:
        """The catalogue's name for a weapon, whether or not anyone carries it."""
        return None

    def known_names(self) -> Iterable[str]:
        """The names of gangs, skills and kit, for suggestions after a typing mistake."""
        return ()

    def post_battle_sheet(self, report: "Report") -> list[SheetLine]:
        """Each fighter's experience and injuries after an audited game."""
        raise BadInput(f"{self.title} has no post-battle sheet.")

    def campaign_rules(self) -> "CampaignRules":
        """The tables and the steps between games of this edition's campaign."""
        raise BadInput(f"{self.title} has no campaign rules.")

    def duel_choices(self) -> Choices:
        """The fighters and kit that a duel can be set up with."""
        raise NoDuels(f"{self.title} has no odds outside a game.")

    def duel_odds(self, duel: Duel) -> "Chances":
        raise NoDuels(f"{self.title} has no odds outside a game.")
