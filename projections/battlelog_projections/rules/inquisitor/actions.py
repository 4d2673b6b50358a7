"""The description of an action, and the decorator that declares one."""

from collections.abc import Callable

from msgspec import Struct

from battlelog_projections.kernel import declarations
from battlelog_schemas.events import Declared
from battlelog_schemas.vocabulary import Verb
from .characters import Context

Play = Callable[[Context, Declared], None]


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
