"""Logistic regression with a normal prior on every coefficient, on sparse matrices."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import cg
from scipy.special import expit

Floats = NDArray[np.float64]

_NEWTON_STEPS = 60
_CONVERGED = 1e-7


@dataclass(frozen=True)
class Problem:
    """A regression to fit. `scores` run from 0 to 1, and `spreads` are the priors' standard deviations."""

    design: sparse.csr_array
    scores: Floats
    weights: Floats
    spreads: Floats

    def loss(self, coefficients: Floats) -> float:
        odds = self.design @ coefficients
        misfit = self.weights @ (np.logaddexp(0, odds) - self.scores * odds)
        return float(misfit + np.sum((coefficients / self.spreads) ** 2) / 2)

    def gradient(self, coefficients: Floats) -> Floats:
        errors = self.weights * (expit(self.design @ coefficients) - self.scores)
        return np.asarray(self.design.T @ errors + coefficients / self.spreads**2)

    def curvature(self, coefficients: Floats) -> sparse.csr_array:
        chances = expit(self.design @ coefficients)
        information = self.design.multiply((self.weights * chances * (1 - chances))[:, None])
        return sparse.csr_array(self.design.T @ information + sparse.diags_array(self.spreads**-2))


def posterior_mode(problem: Problem, start: Floats) -> Floats:
    """The posterior mode, by Newton's method with step halving."""
    coefficients = start
    for _ in range(_NEWTON_STEPS):
        gradient = problem.gradient(coefficients)
        step = _solve(problem.curvature(coefficients), gradient)
        if gradient @ step < _CONVERGED:
            return coefficients - step
        before = problem.loss(coefficients)
        while problem.loss(coefficients - step) > before:
            step = step / 2
        coefficients = coefficients - step
    return coefficients


def leading_covariance(curvature: sparse.csr_array, count: int) -> Floats:
    """The marginal posterior covariance of the first `count` coefficients.

    It uses a Schur complement, so that thousands of other coefficients never need a dense matrix.
    """
    precision = curvature[:count, :count].toarray()
    if count < curvature.shape[0]:
        rest, cross = curvature[count:, count:], curvature[count:, :count].toarray()
        precision -= cross.T @ np.column_stack([_solve(rest, column) for column in cross.T])
    return np.asarray(np.linalg.inv(precision), dtype=np.float64)


def _solve(matrix: sparse.csr_array, target: Floats) -> Floats:
    solution, _ = cg(matrix, target, rtol=1e-9, M=sparse.diags_array(1 / matrix.diagonal()))
    return np.asarray(solution)
