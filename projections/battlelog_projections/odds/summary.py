"""Answers a request for the odds of one action, written in the notation, with chances in words."""

from collections import defaultdict
from fractions import Fraction

from msgspec import Struct

from battlelog_projections import notation_codec
from battlelog_projections.audit import step_validation
from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.games import Game
from battlelog_projections.odds.enumeration import Ending, Odds, odds
from battlelog_projections.replay.describe import describe_event
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput

_TALLIES = {"hits": "a hit", "wounds": "a wound", "unsaved": "an unsaved wound"}


class Chance(Struct, frozen=True):
    """`exact` is the probability as a fraction."""

    outcome: str
    probability: float
    exact: str

    @property
    def percent(self) -> str:
        """The probability as a percentage, never rounded to 0% or 100%."""
        if 0.999 < self.probability < 1:
            return "over 99.9%"
        return "under 0.1%" if 0 < self.probability < 0.001 else f"{self.probability:.1%}"


class Chances(Struct, frozen=True):
    """An action's odds. Its `outcomes` may overlap; its `endings` exclude each other and add up to 1.

    `expected` is the mean number of hits, wounds and unsaved wounds. `notes` say what is illegal or left out.
    """

    action: str
    needs: list[str]
    outcomes: list[Chance]
    endings: list[Chance]
    expected: dict[str, float]
    notes: list[str]


def in_game(game: Game, line: str, at: int | None = None) -> Chances:
    """The odds of an action taken after event `at`, or after the last."""
    step = notation_codec.parse_step(line, game.opened)
    if not isinstance(step.marker, ev.Declared) or step.rolls or step.written:
        raise BadInput('write an action without its dice, such as: Vex shoots Holt with boltgun at 11"')
    auditor = Auditor.after(ruleset_named(game.opened.rules), game.records[: at and max(at, 1)])
    for problem in step_validation.problems(auditor.ruleset.vocabulary, auditor.state, step):
        raise BadInput(problem)
    return _in_words(step.marker, odds(auditor.ruleset, auditor.state, auditor.rules_state, step.marker))


def _described(ending: Ending) -> list[str]:
    return [describe_event(o) for o in ending.outcomes if not isinstance(o, ev.ContactChanged | ev.Moved)]


def _chance(outcome: str, probability: Fraction) -> Chance:
    return Chance(outcome, float(probability), str(probability))


def _in_words(action: ev.Declared, found: Odds) -> Chances:
    each: dict[str, Fraction] = defaultdict(Fraction)
    together: dict[str, Fraction] = defaultdict(Fraction)
    scored = {tally: Fraction() for tally in _TALLIES}
    for ending, chance in found.endings.items():
        together[", ".join(_described(ending)) or "nothing changes"] += chance
        for outcome in _described(ending):
            each[outcome] += chance
        for tally in ending.scored & scored.keys():
            scored[tally] += chance
    attacks = any(scored.values())
    outcomes = [_chance(f"At least {name}", scored[tally]) for tally, name in _TALLIES.items() if attacks]
    return Chances(
        describe_event(action),
        found.needs,
        outcomes + [_chance(*pair) for pair in sorted(each.items())],
        [_chance(*pair) for pair in sorted(together.items(), key=lambda pair: (-pair[1], pair[0]))],
        {tally: float(found.expected.get(tally, 0)) for tally in _TALLIES},
        found.faults,
    )
