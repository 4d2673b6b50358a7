"""Collects the traits, skills, gear, special rules and actions that one module adds to Necromunda."""

from collections.abc import Callable
from enum import Enum

from msgspec import Struct

from battlelog_projections.kernel import Ability, Rule, Section, declarations
from battlelog_schemas.vocabulary import Verb
from . import vocabulary
from .citations import cite
from .fighters import Kind
from .state import Context
from .timings import ActionContext, Cost

Handler = Callable[[ActionContext], None]

FACT_RULES = Section[str, Handler]("rule for the fact")
"""What follows from declaring a fact, whoever declares it."""
GANG_ACTIONS = Section[str, Callable[[Context, str], None]]("gang's action")
"""Carries out a verb whose actor is a side."""
WEAPON_REVISIONS = Section[str, str]("file of revised weapons")
"""The catalogue's files that hold an edition's changes to weapon profiles."""


class Action(Struct, frozen=True):
    """One kind of action. `prepare` picks its weapons and adjusts it before any hook runs. Only a fighter
    with the capability in `needs` has it, and a Broken fighter only if `when_broken`.
    """

    rule: Rule
    cost: Cost
    statuses: tuple[str, ...]
    carry_out: Handler
    prepare: Handler | None = None
    needs: Enum | None = None
    when_broken: bool = False
    prompted: bool = True
    """False if it needs terrain that the rules cannot see, so that a recorder does not suggest it."""


class Declarations(declarations.Declarations):
    """A `page` of None cites the outside reference. `aliases` are other spellings that rosters use."""

    def cited(self, kind: Kind, name: str, page: int | None, *aliases: str) -> Ability:
        """Declares an ability of any kind."""
        return self.ability(kind, cite(name, page) if page else Rule(name, "outside reference"), *aliases)

    def trait(self, name: str, page: int | None, *aliases: str) -> Ability:
        return self.cited("trait", name, page, *aliases)

    def skill(self, name: str, page: int | None, *aliases: str) -> Ability:
        return self.cited("skill", name, page, *aliases)

    def gear(self, name: str, page: int | None, *aliases: str) -> Ability:
        return self.cited("gear", name, page, *aliases)

    def special_rule(self, name: str, page: int | None, *aliases: str) -> Ability:
        return self.cited("rule", name, page, *aliases)

    def action(
        self,
        name: str,
        form: Verb,
        rule: Rule,
        cost: Cost,
        statuses: tuple[str, ...] = (vocabulary.ACTIVE,),
        *,
        also: tuple[str, ...] = (),
        prepare: Handler | None = None,
        needs: Enum | None = None,
        when_broken: bool = False,
        prompted: bool = True,
    ) -> Callable[[Handler], Handler]:
        """Decorates the function that carries out a verb."""

        def register(carry_out: Handler) -> Handler:
            action = Action(rule, cost, statuses, carry_out, prepare, needs, when_broken, prompted)
            self.add_action(name, form, action, *also)
            return carry_out

        return register

    def when_declared(self, fact: str) -> Callable[[Handler], Handler]:
        """Decorates the function that runs on any action with this fact."""
        return lambda handler: self.add(FACT_RULES, fact, handler)
