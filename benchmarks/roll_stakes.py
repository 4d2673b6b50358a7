"""Measures what each kind of roll decides, and prints the `stakes.toml` that luck is weighted by.

    python benchmarks/roll_stakes.py [GAMES] > pipelines/battlelog_pipelines/statistics/stakes.toml

Dice are a randomised experiment. Regressing a game's final margin, in models gone, on how far each kind of
roll beat its expectation gives the average effect of that roll, with all that follows from it.
"""

import sys
from collections import Counter
from collections.abc import Iterator

import numpy as np

from battlelog_pipelines.simulation.games import play_game
from battlelog_projections.audit.report import RollReport
from battlelog_projections.games import audit_records
from battlelog_projections.kernel.target_numbers import total
from battlelog_projections.rulesets import RULESETS, ruleset_named

Term = tuple[str, str | None]
"""A purpose, and a face or None for passing."""
KEPT_WITHIN = 0.2
"""A stake is kept if its standard error is below this many models. Faces must also clearly differ."""


def surprises(judged: RollReport) -> Iterator[tuple[Term, float]]:
    roll, need, die = judged.roll, judged.target_number, judged.die
    if need and die:
        for faces in filter(None, (roll.first, roll.faces)):
            yield (roll.purpose, None), need.passes(total(faces)) - float(need.chance(die))
    elif die and len(roll.faces) == 1:
        # The first face is the baseline.
        for face, sides in list(Counter(die.faces).items())[1:]:
            yield (roll.purpose, str(face)), ((roll.first or roll.faces)[0] == face) - sides / len(die.faces)


def observe(rules: str, seed: int) -> tuple[dict[Term, float], int]:
    """The first side's surprises less the other's, and its margin."""
    report = audit_records(play_game(rules, f"stakes {seed}"))
    state, gone = report.state, ruleset_named(rules).vocabulary.gone
    first = state.opened.sides[0].name
    terms: dict[Term, float] = {}
    for judged in (judged for step in report.steps for judged in step.roll_reports if judged.by):
        for term, surprise in surprises(judged):
            # A face is good or bad for the model that it concerns, whoever rolls it.
            whose = (judged.about if term[1] and judged.about in state.side_of else judged.by) or ""
            sign = 1 if state.side_of.get(whose, whose) == first else -1
            terms[term] = terms.get(term, 0) + sign * surprise
    lost = [state.side_of[name] == first for name, piece in state.models.items() if piece.status in gone]
    return terms, lost.count(False) - lost.count(True)


def measure(rules: str, games: int) -> dict[Term, tuple[float, float]]:
    """Each term's stake and standard error."""
    observed = [observe(rules, seed) for seed in range(games)]
    terms = sorted({term for seen, _ in observed for term in seen}, key=str)
    design = np.array([[seen.get(term, 0) for term in terms] for seen, _ in observed])
    margins = np.array([margin for _, margin in observed])
    inverse = np.linalg.inv(design.T @ design + 1e-6 * np.eye(len(terms)))
    stakes = inverse @ design.T @ margins
    errors = np.sqrt(np.diag(inverse) * np.var(margins - design @ stakes))
    return dict(zip(terms, zip(stakes.tolist(), errors.tolist(), strict=True), strict=True))


def lines(measured: dict[Term, tuple[float, float]]) -> Iterator[str]:
    for purpose in sorted({purpose for purpose, _ in measured}):
        faces = {face: figures for (name, face), figures in measured.items() if name == purpose and face}
        if (purpose, None) in measured:
            stake, error = measured[purpose, None]
            if error < KEPT_WITHIN:
                yield f'"{purpose}" = {max(stake, 0):.2f}  # ± {error:.2f}'
        elif any(error < min(KEPT_WITHIN, abs(stake) / 3) for stake, error in faces.values()):
            stakes = ", ".join(f'"{face}" = {stake:.2f}' for face, (stake, _) in faces.items())
            yield f'"{purpose}" = {{ {stakes} }}  # ± {max(error for _, error in faces.values()):.2f}'


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    print(
        f"# Written by benchmarks/roll_stakes.py from {count:,} bots' games a system, with standard errors."
    )
    print("# In models: what passing is worth to whoever rolls, or what each face is worth, beyond the die's")
    print("# first face, to the model that the roll concerns.")
    for name in RULESETS:
        print(f"\n[{name}]", *lines(measure(name, count)), sep="\n")
