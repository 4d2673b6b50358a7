"""Gives the odds of one action in a player's words."""

from collections import defaultdict
from fractions import Fraction
from typing import Any

from msgspec import Struct

from battlelog_projections import notation_codec
from battlelog_projections.audit import step_validation
from battlelog_projections.audit.auditor import Auditor
from battlelog_projections.games import Game
from battlelog_projections.odds.attack import Attack
from battlelog_projections.odds.enumeration import Ending, Odds, odds
from battlelog_projections.odds.situation import out_of_range
from battlelog_projections.replay import state_paths
from battlelog_projections.replay.describe import describe_event, describe_outcomes
from battlelog_projections.replay.steps import Step
from battlelog_projections.rulesets import ruleset_named
from battlelog_schemas import events as ev
from battlelog_schemas.errors import BadInput
from battlelog_schemas.vocabulary import POSITIONS

_TALLIES = {"hits": "a hit", "wounds": "a wound", "unsaved": "an unsaved wound"}
_NEVER_DOWN = " of the time, but cannot put the target down."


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
    `summary` is the answer in a sentence. `results` are the endings by what they do to the target, where
    that is one model in range, the likeliest first.
    """

    action: str
    needs: list[str]
    outcomes: list[Chance]
    endings: list[Chance]
    expected: dict[str, float]
    notes: list[str]
    summary: str
    results: list[Chance]


def in_game(game: Game, line: str, at: int | None = None) -> Chances:
    """The odds of an action taken after event `at`, or after the last."""
    step = notation_codec.parse_step(line, game.opened)
    if (
        not isinstance(step.marker, ev.Declared)
        or step.marker.verb == POSITIONS
        or step.rolls
        or step.written
    ):
        raise BadInput('write an action without its dice, such as: Vex shoots Holt with boltgun at 11"')
    auditor = Auditor.after(
        ruleset_named(game.opened.rules), game.records[: None if at is None else max(at, 1)]
    )
    return _in_words(auditor, step.marker)


def of_attack(attack: Attack) -> Chances:
    return _in_words(attack.set_up(), attack.action, aimed=attack.aimed)


def _chance(outcome: str, probability: Fraction) -> Chance:
    return Chance(outcome, float(probability), str(probability))


def _likeliest_first(chances: dict[str, Fraction]) -> list[Chance]:
    return [_chance(*pair) for pair in sorted(chances.items(), key=lambda pair: (-pair[1], pair[0]))]


def _in_words(auditor: Auditor[Any], action: ev.Declared, *, aimed: bool = False) -> Chances:
    words = auditor.ruleset.vocabulary
    for problem in step_validation.problems(words, auditor.state, Step(0, action)):
        raise BadInput(problem)
    found = odds(auditor.ruleset, auditor.state, auditor.rules_state, action)
    each: dict[str, Fraction] = defaultdict(Fraction)
    together: dict[str, Fraction] = defaultdict(Fraction)
    for ending, chance in found.endings.items():
        described = describe_outcomes(ending.outcomes)
        together[", ".join(described) or "nothing changes"] += chance
        for outcome in described:
            each[outcome] += chance
    scored = {f"At least {name}": _scoring(found, tally) for tally, name in _TALLIES.items()}
    outcomes = [*(scored.items() if any(scored.values()) else ()), *sorted(each.items())]
    endings = _likeliest_first(together)
    if words.verbs[action.verb].role == "attack" and action.target is not None:
        summary, results = _against_target(auditor, action, found, aimed)
    else:
        summary, results = f"Most likely, at {endings[0].percent}: {endings[0].outcome}.", []
    return Chances(
        describe_event(action, words.distances),
        found.needs,
        [_chance(*pair) for pair in outcomes],
        endings,
        {tally: float(found.expected.get(tally, 0)) for tally in _TALLIES},
        found.faults,
        summary,
        results,
    )


def _scoring(found: Odds, tally: str) -> Fraction:
    return sum((chance for ending, chance in found.endings.items() if tally in ending.scored), Fraction())


def _against_target(
    auditor: Auditor[Any], action: ev.Declared, found: Odds, aimed: bool
) -> tuple[str, list[Chance]]:
    """An attack's odds in a sentence and, if its target is one model in range, what becomes of that."""
    words = auditor.ruleset.vocabulary
    if words.distances == "inches" and (too_far := out_of_range(auditor, action)):
        return too_far, []
    victims = auditor.state.members.get(action.target or "", (action.target,))
    down = Fraction()
    results: dict[str, Fraction] = defaultdict(Fraction)
    for ending, chance in found.endings.items():
        casualty = ending.casualty(victims, words)
        down += chance * bool(casualty)
        results[(casualty or _short_of_down(ending, action.target)).capitalize()] += chance
    summary = _subject(action, aimed, words.distances)
    if any(_scoring(found, tally) for tally in _TALLIES):
        summary += f" hits {_often(_scoring(found, 'hits'))}"
        summary += f" and puts the target down {_often(down)} of the time." if down else _NEVER_DOWN
    else:
        summary += " scores no hit."
    return summary, _likeliest_first(results) if action.target in auditor.state.models else []


def _short_of_down(ending: Ending, target: str | None) -> str:
    """What an ending does to a target that it does not put down, in a few words."""
    if not ending.scored:
        return "not hit"
    suffered = [o for o in ending.outcomes if (path := state_paths.path_of(o)) and path.subject == target]
    counters = [each.counter for each in suffered if isinstance(each, ev.CounterChanged)]
    wounded = ["wounded" for each in suffered if isinstance(each, ev.WoundsLost)]
    statuses = [each.status for each in suffered if isinstance(each, ev.StatusChanged)]
    return " and ".join([*(counters or wounded or ["hit, unhurt"])[:1], *statuses])


def _subject(action: ev.Declared, aimed: bool, distances: str) -> str:
    """Names an attack as a player would: An aimed boltgun at 12"."""
    name = " and ".join(use.weapon for use in action.weapons) or "attack"
    if action.verb == "charges":
        name = f"charge with {name}" if action.weapons else "charge"
    elif name.endswith("s") or action.weapons[1:]:
        name = f"attack with {name}"
    if aimed and action.verb == "shoots":
        name = f"aimed {name}"
    unit = '"' if distances == "inches" else f" {distances}"
    distance = f" at {action.distance:g}{unit}" if action.distance else ""
    return f"{'An' if name[0].lower() in 'aeiou' else 'A'} {name}{distance}"


def _often(chance: Fraction) -> str:
    """A whole percentage, which is 0% or 100% only if it is exactly so."""
    if 0 < chance < 1 and round(100 * chance) in (0, 100):
        return "over 99%" if round(100 * chance) else "under 1%"
    return f"{float(chance):.0%}"
