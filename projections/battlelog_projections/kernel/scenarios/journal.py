"""Notes what a scenario needs from the log and the game's state does not keep: who did what, and when."""

import re
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from battlelog_events.formats.notation.stems import stems
from battlelog_projections.kernel.notes import Flag, Note
from battlelog_projections.kernel.scenarios.definition import Scenario
from battlelog_schemas import events as ev

if TYPE_CHECKING:
    from battlelog_projections.kernel.context import RulesContext

Tags = tuple[frozenset[str], ...]
"""Each set of words, such as a status and a rank, that may describe a model."""
_NUMBERS = {"no": 0, "zero": 0, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "both": 2}


class LoggedAction(Struct, frozen=True):
    """One logged line. An `action` of None could have been any of them. One that is not `sure` was tried."""

    model: str
    action: str | None
    count: int = 1
    sure: bool = True


ACTIONS = Note[tuple[LoggedAction, ...]]("game", ())
ROLE = Note[str | None]("game", None)
"""Noted against a side."""
CHOICE = Note[str | None]("game", None)
TAGS_AT = Note[Tags]("game", ())
"""Noted against a round's number and a model."""
LOGGED_AT = Flag("game")
"""Noted against each level of detail that the log has changed to."""
ABANDONED, FORCED_BACK = Flag("game"), Flag("game")
"""Noted against a side that left the battle, and one whose nerve failed, so that it may have had to."""
PLAYED, RULED = Flag("game"), Flag("game")
"""Whether the log has any action, and whether a referee gave the result."""


def _stems(text: str) -> tuple[str, ...]:
    return stems(" ".join(re.findall(r"[^\W_]+", text)))


def action_meant(scenario: Scenario, text: str) -> str | None:
    """The action whose first word begins the text, and whose other words are in it."""
    said = _stems(text)
    for name, action in scenario.actions.items():
        for phrase in map(_stems, (action.says, *action.also)):
            if said[:1] == phrase[:1] and set(phrase) <= set(said):
                return name
    return None


def _count(text: str) -> int:
    """The number after the verb, as in "claims all four caskets". With none, it was done once."""
    word = next((word for word in text.lower().split()[1:] if word not in ("all", "the")), "")
    return int(word) if word.isdecimal() else _NUMBERS.get(word, 1)


def note_action(ctx: "RulesContext[Any]", model: str, text: str, *, sure: bool = True) -> str | None:
    """Notes what a model did, and returns the scenario's name for it."""
    scenario = ctx.scenario
    if scenario is None or not scenario.actions:
        return None
    line = LoggedAction(model, action_meant(scenario, text), _count(text), sure)
    ACTIONS.set(ctx, to=(*ACTIONS.get(ctx), line))
    return line.action


def note_choice(ctx: "RulesContext[Any]", side: str, text: str) -> bool:
    """Notes a side's role, or the objective in play. Returns False if the scenario has no such thing."""
    scenario, said = ctx.scenario, set(_stems(text))
    if scenario is None:
        return False
    options = (*(scenario.roles or ()), *scenario.choices)
    option = next((each for each in options if said.issuperset(_stems(each))), None)
    if option in scenario.choices:
        CHOICE.set(ctx, to=option)
    elif option:
        ROLE.clear(ctx)
        ROLE.set(ctx, side, to=option)
    return option is not None


def follow(ctx: "RulesContext[Any]", scenario: Scenario) -> None:
    """Notes a step that is about to be played."""
    match ctx.marker:
        case ev.DetailChanged(detail):
            LOGGED_AT.mark(ctx, detail)
        case ev.RoundStarted(number) if any(each.at_round == number for each in scenario.tallies.values()):
            for name in ctx.state.models:
                TAGS_AT.set(ctx, str(number), name, to=ctx.ruleset.scenario_system.tags(ctx, name))
        case ev.Declared() if not PLAYED.get(ctx):
            PLAYED.mark(ctx)


def logged_at(ctx: "RulesContext[Any]", *details: ev.Detail) -> bool:
    """Whether any of the game was logged at one of these levels."""
    return ctx.state.opened.detail in details or any(LOGGED_AT.get(ctx, detail) for detail in details)
