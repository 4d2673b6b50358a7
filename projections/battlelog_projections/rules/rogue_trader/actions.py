"""The register of actions. Each is declared beside its procedure."""

from collections.abc import Callable

from msgspec import Struct

from battlelog_projections.kernel import declarations
from battlelog_projections.kernel.citation import Rule
from battlelog_projections.rules.rogue_trader.bands import Band
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb

Procedure = Callable[[Band, Declared], None]


class Action(Struct, frozen=True):
    """One with no `phases` may come at any time. A `reaction` may be made in either side's turn, and a
    `forced` one by those who can do nothing of their own will. `offered` says who is likely to want it."""

    run: Procedure
    rule: Rule
    phases: tuple[str, ...]
    offered: Callable[[Band], object]
    reaction: bool
    forced: bool


class Declarations(declarations.Declarations):
    def action(
        self,
        verb: str,
        form: Verb,
        rule: Rule,
        *phases: str,
        offered: Callable[[Band], object],
        reaction: bool = False,
        forced: bool = False,
    ) -> Callable[[Procedure], Procedure]:
        """Decorates the function that carries out an action."""

        def register(run: Procedure) -> Procedure:
            self.add_action(verb, form, Action(run, rule, phases, offered, reaction, forced))
            return run

        return register
