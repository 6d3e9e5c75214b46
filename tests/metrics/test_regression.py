import numpy as np
import pytest
from scipy.special import expit

from samehand.metrics.regression import logistic_regression


@pytest.mark.filterwarnings("error::FutureWarning")
@pytest.mark.parametrize("C", [0.1, 10])
def test_c_weighs_the_loss_against_the_penalty_without_a_warning(C):
    rng = np.random.default_rng(0)
    features = rng.normal(size=(50, 2))
    labels = features[:, 0] + rng.normal(size=50) > 0
    fitted = logistic_regression(C, tol=1e-10).fit(features, labels)
    errors = labels - expit(fitted.decision_function(features))
    assert fitted.coef_[0] == pytest.approx(C * errors @ features, abs=1e-3)
