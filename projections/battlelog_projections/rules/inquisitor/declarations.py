"""Lets a module of Inquisitor's rules declare actions and cite rules."""

from collections.abc import Callable

from msgspec import Struct

from battlelog_projections.kernel import Rule, declarations
from battlelog_projections.kernel.coverage import CoverageEntry, status_of
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from .characters import Context

Play = Callable[[Context, Declared], None]
CITED_RULES = declarations.Section[str, CoverageEntry]("rule")


class Action(Struct, frozen=True):
    """What a verb does. A `bookkeeping` verb, such as "declares", is not one of a character's actions."""

    play: Play
    bookkeeping: bool


class Declarations(declarations.Declarations):
    def action(
        self, *verbs: str, form: Verb | None = None, bookkeeping: bool = False
    ) -> Callable[[Play], Play]:
        """Decorates the function that plays these verbs."""

        def register(play: Play) -> Play:
            for verb in verbs:
                self.add_action(verb, form or Verb(), Action(play, bookkeeping))
            return play

        return register

    def rule(self, name: str, section: str, *, given: str = "", recorded: str = "") -> Rule:
        """Cites a rule. `given` names the facts it depends on; `recorded` says why it is not enforced."""
        where, status = f"Inquisitor summary, {section}", status_of(given, recorded)
        self.add(CITED_RULES, name, CoverageEntry("rule", name, where, status, recorded or given))
        return Rule(name, where)
