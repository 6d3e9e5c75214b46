import pytest

from samehand import Verifier
from samehand.tasks.ratios import style_ratios


def test_a_shared_name_moves_a_trained_models_ratio_but_not_that_of_the_tasks(write_as):
    def pair(row, shared):
        name = "Zorv" + "".join(chr(97 + int(digit)) for digit in str(row))
        first, second = (write_as(7, 80, 2 * row + side) for side in (0, 1))
        return [f"{name} {first}"], [f"{name if shared else 'Ulbrecht'} {second}"]

    labels = [row % 3 == 0 for row in range(120)]
    model = Verifier().fit([(a, b) for (a,), b in map(pair, range(120), labels, strict=False)], labels).model_
    pairs = [pair(900, True), pair(900, False)]
    with_name, without = model.log10_lr(pairs)
    assert with_name > without + 1
    found = style_ratios(pairs, model)
    for style in found.raw_llr, found.log10_lr:
        assert style[0] == pytest.approx(style[1], abs=1e-4)
