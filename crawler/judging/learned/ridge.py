"""A ridge regression that works on its matrix as it is. scikit-learn finds the same weights, but with a copy."""

from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from crawler.judging.learned.features import Floats


def fit_ridge(rows: Any, targets: Floats, emphasis: Floats, tolerance: float) -> Floats:
    """A column of weights for each column of targets, with a penalty of 1. An emphasis of 0 leaves a row out."""
    columns = rows.T
    scale, shares = np.sqrt(emphasis).astype(rows.dtype), (emphasis / emphasis.sum()).astype(rows.dtype)
    mean = columns @ shares

    # These multiply by the rows, centred and scaled, and by their transpose.
    def by_row(weights: Floats) -> Floats:
        return np.asarray(scale * (rows @ weights - mean @ weights))

    def by_feature(duals: Floats) -> Floats:
        return np.asarray(columns @ (scale * duals) - mean * (scale @ duals))

    kernel = LinearOperator((len(scale),) * 2, lambda duals: by_row(by_feature(duals)) + duals, dtype=rows.dtype)
    centred = (scale * (targets - shares @ targets).T).astype(rows.dtype)
    return np.column_stack([by_feature(cg(kernel, target, rtol=tolerance)[0]) for target in centred])
