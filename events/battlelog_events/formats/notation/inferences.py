"""What a typed file implies across its lines. An exported file states everything, and is left as it is."""

from itertools import pairwise

from msgspec.structs import replace

from battlelog_events.formats.notation.play import Line
from battlelog_schemas import events as ev
from battlelog_schemas.vocabulary import ARRIVES, Vocabulary


def with_reserves(opened: ev.GameOpened, lines: list[Line]) -> ev.GameOpened:
    """Puts in reserve each model whose first line is its arrival."""
    first_verbs: dict[str | None, str] = {}
    for line in lines:
        if isinstance(action := line.marker, ev.Declared):
            first_verbs.setdefault(action.actor, action.verb)
            first_verbs.setdefault(action.target, "")
    sides = []
    for side in opened.sides:
        names = (model.name for model in side.models)
        late = tuple(name for name in names if name in side.reserve or first_verbs.get(name) == ARRIVES)
        sides.append(replace(side, reserve=late))
    return replace(opened, sides=tuple(sides))


def link_continued_actions(lines: list[Line], vocabulary: Vocabulary) -> None:
    """Marks an action whose blows are on the next line, such as a charge followed by its Fight."""
    for line, following in pairwise(lines):
        action, then = line.marker, following.marker
        if not isinstance(action, ev.Declared) or not isinstance(then, ev.Declared):
            continue
        form = vocabulary.verbs.get(action.verb)
        verb, fact = (form and form.continued_by) or ("", "")
        struck = any(vocabulary.purposes[roll.purpose].role == "hit" for roll in line.rolls)
        if (then.actor, then.verb) == (action.actor, verb) and not struck and not action.fact(fact):
            line.marker = replace(action, facts=(*action.facts, ev.Fact(fact)))
            following.marker = replace(then, weapons=then.weapons or action.weapons)
