import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from crawler.judging.learned.svm import fit_svm


@pytest.mark.parametrize("shape", [(12, 200), (400, 30)])
def test_it_finds_the_weights_that_scikit_learn_does_from_the_rows_that_have_a_cost(shape):
    chance = np.random.default_rng(0)
    dense = chance.random(shape) * (chance.random(shape) < 0.2)
    is_positive = dense[:, :5].sum(axis=1) > np.median(dense[:, :5].sum(axis=1))
    costs = chance.random(shape[0]) * (np.arange(shape[0]) % 3 > 0)
    used = costs > 0
    theirs = LinearSVC(tol=1e-8).fit(dense[used], is_positive[used], sample_weight=costs[used])

    weights, intercept = fit_svm(csr_matrix(dense, dtype=np.float32), is_positive, costs)

    assert [*weights, intercept] == pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=0.002)
