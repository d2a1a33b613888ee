"""A linear SVM that works on its matrix as it is.

It finds the weights that scikit-learn's LinearSVC does, which would make copies of over three times the matrix's size.
"""

from typing import Any

import numpy as np
from scipy.optimize import minimize

from crawler.judging.learned.dataset import Mask
from crawler.judging.learned.features import Floats

TOLERANCE = 1e-3  # on the gradient's length, which also bounds the error of the weights


def fit_svm(rows: Any, is_positive: Mask, costs: Floats) -> tuple[Floats, float]:
    """The weights and the intercept. `costs` is C for each row of the sparse matrix, and 0 leaves a row out."""
    signs = np.where(is_positive, 1.0, -1.0)
    columns = rows.T
    latest: Floats = np.zeros(rows.shape[1] + 1)
    short_costs = costs  # of the rows that fall short of their margin, at the latest weights

    # The intercept is the last weight. A vector of another type than the matrix would have scipy copy the matrix.
    def margins(weights: Floats) -> Floats:
        return np.asarray((rows @ weights[:-1].astype(rows.dtype)).astype(float) + weights[-1])

    def by_weight(by_row: Floats) -> Floats:
        return np.append(columns @ by_row.astype(rows.dtype), by_row.sum())

    def loss(weights: Floats) -> tuple[float, Floats]:
        """The squared hinge, and its gradient."""
        shortfalls = np.maximum(1 - signs * margins(weights), 0)
        value = weights @ weights / 2 + costs @ shortfalls**2
        return float(value), weights - 2 * by_weight(costs * signs * shortfalls)

    def curvature(weights: Floats, direction: Floats) -> Floats:
        nonlocal latest, short_costs
        if not np.array_equal(weights, latest):
            latest, short_costs = weights.copy(), costs * (signs * margins(weights) < 1)
        return direction + 2 * by_weight(short_costs * margins(direction))

    found = minimize(loss, latest, method="trust-ncg", jac=True, hessp=curvature, options={"gtol": TOLERANCE}).x
    return found[:-1], float(found[-1])
