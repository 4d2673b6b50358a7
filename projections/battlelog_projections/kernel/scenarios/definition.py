"""The shape of a scenario's TOML file, and the checks that it passes when it is read."""

import re
import tomllib
from collections.abc import Collection, Iterator
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from battlelog_projections.kernel.citation import Rule
from battlelog_projections.kernel.scenarios import formulas
from battlelog_schemas.errors import BadInput, did_you_mean

LONGEST = 8_000
"""The most characters in a scenario, so that a frozen one fits on a line of a battle file."""
EACH, ENEMY = "each", "enemy"
BUILT_IN = ("round", "present", "crew", "conceded", "victory_points", "points_given")
OF_THE_RESULT = ("won", "lost", "drew", "first_meeting")
_AMOUNT = re.compile(r"-?(?:\d{1,4}|\d?D[36](?:x\d{1,3}|\+\d{1,3})?)")

Formula = str
Words = Annotated[str, Meta(pattern=r"\w", max_length=200)]


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of a scenario's tables. A misspelt key is refused."""


class Crew(Part, frozen=True):
    """A role's limits. `size` and `reinforcements` (in one round) are the most that it may have."""

    size: Formula | None = None
    reinforcements: Formula | None = None
    may_leave: Formula | None = None
    rules: tuple[str, ...] = ()


class Tally(Part, frozen=True):
    """Counts a side's models that are any of `are`, all of `also` and none of `unless`.

    `named` is a word of the model's name, `did` an action that it took, and `at_round` counts as that round
    began, or at the end of a shorter game.
    """

    are: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    named: str | None = None
    did: str | None = None
    at_round: int | None = None


class Action(Part, frozen=True):
    """Something done to an object, counted from the lines that hold the words of `says` or `also`.

    An `optional` one takes no action at the table, so a log with no such line may just have left it out.
    """

    says: Words
    also: tuple[Words, ...] = ()
    by: str = EACH
    cost: Literal["free", "simple", "basic", "double"] = "free"
    most: Annotated[int, Meta(ge=1, le=100)] = 100
    optional: bool = False
    offered: bool = True


class Outcome(Part, frozen=True):
    """If `when` holds for a side, it wins, loses or draws, or the scenario leaves the result `open`.

    With `unless`, the text is unclear, so another result is only queried.
    """

    then: Literal["wins", "loses", "draw", "open"]
    because: str
    when: Formula = "1"
    unless: str | None = None


class Payment(Part, frozen=True):
    """A reward, once for each of `per`. XP goes `to` the Leader, the crew, or the models of a measure."""

    reason: str
    when: Formula = "1"
    per: Formula = "1"
    credits: str | int | None = None
    reputation: str | int | None = None
    xp: str | int | None = None
    to: str = "leader"


class Scenario(Part, frozen=True):
    name: Words
    outcomes: Annotated[tuple[Outcome, ...], Meta(min_length=1)]
    also: tuple[Words, ...] = ()
    source: str = ""
    objective: str = ""
    most_sides: int = 2
    roles: tuple[str, str] | None = None
    choices: Annotated[tuple[str, ...], Meta(max_length=6)] = ()
    ends: Formula | None = None
    crews: dict[str, Crew] = {}
    tallies: dict[str, Tally] = {}
    actions: dict[str, Action] = {}
    measures: Annotated[dict[str, Formula], Meta(max_length=20)] = {}
    score: dict[str, Formula] = {}
    rewards: tuple[Payment, ...] = ()

    @property
    def rule(self) -> Rule:
        return Rule(self.name, self.source)

    def crew(self, role: str | None) -> Crew:
        return self.crews.get(role or EACH) or self.crews.get(EACH) or Crew()


class SystemWords(Struct, frozen=True):
    """What a game system lets its scenarios name: kinds of model, measures of its own, and special rules."""

    tags: tuple[str, ...] = ()
    measures: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()


def read_scenario(text: str, source: str, words: SystemWords) -> Scenario:
    if len(text) > LONGEST:
        raise BadInput(f"a scenario may have at most {LONGEST:,} characters.", source)
    try:
        scenario = msgspec.convert(tomllib.loads(text), Scenario)
        _check(scenario, words)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInput(f"is not valid TOML: {error}.", source) from error
    except msgspec.ValidationError as error:
        cause, _, place = str(error).replace("`", '"').partition(' - at "$.')
        cause = cause.replace("Object contains unknown field", "there is no key")
        cause = re.sub(r'Expected "str" matching regex.*', "it cannot be empty", cause)
        cause = cause.replace("Object missing required field", "it needs the key")
        place = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", place.rstrip('"'))
        raise BadInput(f"{cause}.", source, place.replace("[...]", "") or None) from error
    except BadInput as error:
        raise error.at(source) from error
    return scenario


def _require(word: str | None, known: Collection[str], what: str, place: str) -> None:
    if word is not None and word not in known:
        hint = did_you_mean(word, known) or f" There are: {', '.join(known) or 'none'}."
        raise BadInput(f'there is no {what} "{word}".{hint}', place=place)


def _check(scenario: Scenario, words: SystemWords) -> None:
    roles = scenario.roles or ()
    if roles and scenario.most_sides > 2:
        raise BadInput("a scenario with roles is for two sides.", place="most_sides")
    for role, crew in scenario.crews.items():
        _require(role, (EACH, *roles), "role", "crews")
        for rule in crew.rules:
            _require(rule, words.rules, "special rule", f"crews.{role}")
    for name, tally in scenario.tallies.items():
        _require(tally.did, scenario.actions, "action", f"tallies.{name}")
        for tag in (*tally.are, *tally.also, *tally.unless):
            _require(tag, words.tags, "status or kind of model", f"tallies.{name}")
    for name, action in scenario.actions.items():
        _require(action.by, (EACH, *roles), "role", f"actions.{name}")
    for number, payment in enumerate(scenario.rewards, 1):
        recipients = ("leader", "crew", *scenario.tallies, *scenario.actions)
        _require(payment.to, recipients, "recipient", f"rewards {number}")
        amounts = [each for each in (payment.credits, payment.reputation, payment.xp) if each is not None]
        if not amounts or not all(_AMOUNT.fullmatch(str(amount)) for amount in amounts):
            cause = 'give credits, reputation or xp as a number or as dice, such as "2D6x10".'
            raise BadInput(cause, place=f"rewards {number}")
    known = [*BUILT_IN, *words.measures]
    declared = [*roles, *scenario.choices, *scenario.tallies, *scenario.actions]
    for name in (names := [*declared, *scenario.measures]):
        if not name.isidentifier() or [*known, *names, *OF_THE_RESULT, "points", ENEMY].count(name) > 1:
            raise BadInput(f'"{name}" is not one word, or is a name that is already in use.')
    for place, formula, usable in _formulas(scenario, known + declared):
        _check_formula(formula, usable, (ENEMY, *roles), place)


def _formulas(scenario: Scenario, known: list[str]) -> Iterator[tuple[str, str, list[str]]]:
    """Each formula's place, and the names that it may use: those above it, so that none depends on itself."""
    for name, formula in scenario.measures.items():
        yield f"measures.{name}", formula, known
        known = [*known, name]
    yield from ((f'score."{label}"', formula, known) for label, formula in scenario.score.items())
    known = [*known, "points"]
    yield "ends", scenario.ends or "0", known
    for role, crew in scenario.crews.items():
        limits = filter(None, (crew.size, crew.reinforcements, crew.may_leave))
        yield from ((f"crews.{role}", formula, known) for formula in limits)
    yield from ((f"outcomes {n}", outcome.when, known) for n, outcome in enumerate(scenario.outcomes, 1))
    for number, payment in enumerate(scenario.rewards, 1):
        for formula in (payment.when, payment.per):
            yield f"rewards {number}", formula, [*known, *OF_THE_RESULT]


def _check_formula(formula: str, names: list[str], owners: tuple[str, ...], place: str) -> None:
    def look_up(whose: str | None, name: str) -> formulas.Range:
        _require(whose, owners, "role", place)
        _require(name, names, "measure", place)
        return formulas.NO

    try:
        formulas.evaluate(formula, look_up)
    except BadInput as error:
        raise BadInput(error.cause, place=place) from error
