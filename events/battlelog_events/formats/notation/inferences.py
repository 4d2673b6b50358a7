"""Fills in what a typed file implies across its lines. An exported file states everything already."""

from itertools import pairwise

from msgspec.structs import replace

from battlelog_events.formats.notation.names import Lexicon
from battlelog_events.formats.notation.play import Line
from battlelog_schemas import events as ev
from battlelog_schemas.vocabulary import ARRIVES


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


def spread_unit_conditions(lines: list[Line], lexicon: Lexicon) -> None:
    """Reads `Sergeant routs` as said of his unit, since only a whole unit can rout."""

    def spread(outcome: ev.Outcome) -> ev.Outcome:
        if not isinstance(outcome, ev.ConditionChanged) or outcome.scope != "model":
            return outcome
        unit = lexicon.models[outcome.subject].unit
        of_units = lexicon.vocabulary.conditions[outcome.condition] == "unit"
        return replace(outcome, subject=unit, scope="unit") if unit and of_units else outcome

    for line in lines:
        line.written = list(map(spread, line.written))


def link_continued_actions(lines: list[Line], lexicon: Lexicon) -> None:
    """Marks an action that goes on in the next line, such as a charge followed by its Fight.

    An attack that its target's test may finish also goes on in the same unit's next attack on that target.
    """
    vocabulary = lexicon.vocabulary

    def parties(*names: str | None) -> list[str | None]:
        return list(map(lexicon.unit_of, names))

    for line, following in pairwise(lines):
        action, then = line.marker, following.marker
        if not isinstance(action, ev.Declared) or not isinstance(then, ev.Declared):
            continue
        form = vocabulary.verbs.get(action.verb)
        verb, fact = (form and form.continued_by) or ("", "")
        struck = any(vocabulary.purposes[roll.purpose].role == "hit" for roll in line.rolls)
        if not verb or action.fact(fact):
            continue
        marked = replace(action, facts=(*action.facts, ev.Fact(fact)))
        if vocabulary.verbs[verb].role == "aftermath":
            tests = then.verb == verb and parties(then.actor) == parties(action.target)
            same = parties(then.actor, then.target) == parties(action.actor, action.target)
            if tests or (same and then.verb == action.verb):
                line.marker = marked
        elif (then.actor, then.verb) == (action.actor, verb) and not struck:
            line.marker = marked
            following.marker = replace(then, weapons=then.weapons or action.weapons)
