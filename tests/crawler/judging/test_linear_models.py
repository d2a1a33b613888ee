import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from crawler.judging.learned.ridge import fit_ridge
from crawler.judging.learned.svm import fit_svm


@pytest.fixture(params=[(12, 200), (400, 30)])
def problem(request):
    """Rows, their labels, and a cost for each, which is 0 for a third of them."""
    shape, chance = request.param, np.random.default_rng(0)
    dense = chance.random(shape) * (chance.random(shape) < 0.2)
    is_positive = dense[:, :5].sum(axis=1) > np.median(dense[:, :5].sum(axis=1))
    costs = chance.random(shape[0]) * (np.arange(shape[0]) % 3 > 0)
    return dense, is_positive, costs


def test_the_ridge_regression_finds_the_weights_that_scikit_learn_does(problem):
    dense, is_positive, costs = problem
    targets, used = np.eye(2)[is_positive.astype(int)], costs > 0
    theirs = Ridge().fit(dense[used], targets[used], sample_weight=costs[used])

    weights = fit_ridge(csr_matrix(dense, dtype=np.float32), targets, costs, 1e-5)

    assert weights == pytest.approx(theirs.coef_.T, abs=0.001)


def test_the_svm_finds_the_weights_that_scikit_learn_does(problem):
    dense, is_positive, costs = problem
    used = costs > 0
    theirs = LinearSVC(tol=1e-8).fit(dense[used], is_positive[used], sample_weight=costs[used])

    weights, intercept = fit_svm(csr_matrix(dense, dtype=np.float32), is_positive, costs)

    assert [*weights, intercept] == pytest.approx([*theirs.coef_[0], *theirs.intercept_], abs=0.002)
