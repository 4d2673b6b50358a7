"""Logistic regression with a normal prior on every coefficient, on sparse matrices."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

Floats = NDArray[np.float64]

_NEWTON_STEPS = 60
_CONVERGED = 1e-4  # The last step is still taken, and is within a hundredth of a standard error.


@dataclass(frozen=True)
class Problem:
    """A regression to fit. `scores` run from 0 to 1, and `spreads` are the priors' standard deviations.

    The log-odds are `scales * (design @ terms @ coefficients)`. The two matrices are never multiplied
    together, because their product is many times larger than either.
    """

    design: sparse.csr_array
    terms: sparse.csr_array
    scales: Floats
    scores: Floats
    weights: Floats
    spreads: Floats

    def odds(self, coefficients: Floats) -> Floats:
        return np.asarray(self.scales * (self.design @ (self.terms @ coefficients)))

    def loss(self, coefficients: Floats, odds: Floats) -> float:
        misfit = self.weights * (np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds))) - self.scores * odds)
        return float(misfit.sum() + np.sum((coefficients / self.spreads) ** 2) / 2)

    def information(self, odds: Floats) -> Floats:
        """How much each row tells about its row of `design`."""
        chances = expit(odds)
        return np.asarray(self.weights * self.scales**2 * chances * (1 - chances))

    def curvature(self, coefficients: Floats) -> sparse.csr_array:
        weighted = sparse.diags_array(self.information(self.odds(coefficients))) @ self.design
        seen = self.terms.T @ (self.design.T @ weighted) @ self.terms
        return sparse.csr_array(seen + sparse.diags_array(self.spreads**-2))


def preconditioner(curvature: sparse.csr_array, count: int) -> LinearOperator:
    """A rough inverse of a curvature: exact among the first `count` coefficients, and diagonal after."""
    leading, rest = np.linalg.inv(curvature[:count, :count].toarray()), curvature.diagonal()[count:]
    return LinearOperator(
        curvature.shape, lambda x: np.concatenate([leading @ x[:count], x[count:] / rest]), dtype=np.float64
    )


def posterior_mode(problem: Problem, start: Floats, rough_inverse: LinearOperator) -> Floats:
    """The posterior mode, by Newton's method with step halving, solving each step by conjugate gradients."""
    coefficients, odds = start, problem.odds(start)
    for _ in range(_NEWTON_STEPS):
        step, promise = _newton_step(problem, coefficients, odds, rough_inverse)
        if promise < _CONVERGED:
            return coefficients - step
        before, change = problem.loss(coefficients, odds), problem.odds(step)
        while problem.loss(coefficients - step, odds - change) > before:
            step, change = step / 2, change / 2
        coefficients, odds = coefficients - step, odds - change
    return coefficients


def _newton_step(
    problem: Problem, coefficients: Floats, odds: Floats, rough_inverse: LinearOperator
) -> tuple[Floats, float]:
    """The step to subtract, and twice the fall in the loss that it promises."""
    design, terms, precisions = problem.design, problem.terms, problem.spreads**-2
    design_t, terms_t, information = design.T, terms.T, problem.information(odds)
    errors = problem.weights * problem.scales * (expit(odds) - problem.scores)
    gradient = terms_t @ (design_t @ errors) + precisions * coefficients

    def curve(x: Floats) -> Floats:
        return np.asarray(terms_t @ (design_t @ (information * (design @ (terms @ x)))) + precisions * x)

    curvature = LinearOperator(rough_inverse.shape, curve, dtype=np.float64)
    step, _ = cg(curvature, gradient, rtol=3e-3, M=rough_inverse)
    return step, float(gradient @ step)


def leading_covariance(curvature: sparse.csr_array, count: int) -> Floats:
    """The marginal posterior covariance of the first `count` coefficients.

    It uses a Schur complement, so that thousands of other coefficients never need a dense matrix.
    """
    precision = curvature[:count, :count].toarray()
    if count < curvature.shape[0]:
        rest, cross = curvature[count:, count:], curvature[:count, count:]
        scale = sparse.diags_array(1 / rest.diagonal())
        for index in range(count):
            precision[index] -= cross @ cg(rest, cross[[index]].toarray()[0], rtol=1e-8, M=scale)[0]
    return np.asarray(np.linalg.inv(precision), dtype=np.float64)
