"""The description of an action, and the decorator that declares one."""

from collections.abc import Callable

from msgspec import Struct

from battlelog_projections.kernel import Rule, declarations
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from .units import Unit

Play = Callable[[Unit, Declared], None]


class Action(Struct, frozen=True):
    """An action with no `phases` may come at any time.

    A `reaction` may be made in either side's turn. A `forced` one is open even to a unit that cannot act of
    its own will, such as a routing one. `offered` says whether to suggest it for a unit.
    """

    run: Play
    rule: Rule
    phases: tuple[str, ...]
    offered: Callable[[Unit], object]
    reaction: bool
    forced: bool


class Declarations(declarations.Declarations):
    def action(
        self,
        verb: str,
        rule: Rule,
        *phases: str,
        form: Verb | None = None,
        offered: Callable[[Unit], object] = lambda _: False,
        reaction: bool = False,
        forced: bool = False,
    ) -> Callable[[Play], Play]:
        """Decorates the function that carries out an action."""

        def register(run: Play) -> Play:
            self.add_action(verb, form or Verb(), Action(run, rule, phases, offered, reaction, forced))
            return run

        return register
