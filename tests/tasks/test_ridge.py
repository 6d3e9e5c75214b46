import numpy as np
import pytest

from samehand.tasks.attribution import ridge
from samehand.tasks.attribution.ridge import Ridge


@pytest.mark.parametrize("seed", range(5))
def test_left_out_scores_are_those_of_a_fit_without_the_document_or_the_author(seed):
    rng = np.random.default_rng(seed)
    rows, documents = rng.normal(size=(24, 40)), np.repeat(np.arange(12), 2)
    kernel, authors = rows @ rows.T, documents % 3
    fitted, kept = Ridge.fit(kernel, authors, documents), documents != 5
    system = kernel + ridge._PENALTY * kernel.diagonal().mean() * np.eye(24)
    targets = np.eye(3)[authors] - 1 / 3
    again = kernel[~kept][:, kept] @ np.linalg.solve(system[kept][:, kept], targets[kept])
    scale = fitted.duals[0] / np.linalg.solve(system, targets)[0]
    assert fitted.left_out[~kept] == pytest.approx(again * scale - fitted.offsets)

    kept = authors != 0
    again = kernel[~kept][:, kept] @ np.linalg.solve(system[kept][:, kept], targets[kept])
    assert fitted.absent[~kept] == pytest.approx((again * scale - fitted.offsets)[:, 1:].max(1))
