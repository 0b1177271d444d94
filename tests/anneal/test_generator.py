import numpy as np
import pytest
from scipy.stats import ks_2samp

from anneal.generator import QuickGenerator


@pytest.mark.parametrize(
    ("method", "args"),
    [
        ("random", ()),
        ("uniform", (-2, 3.5)),
        ("normal", (1, 0.2)),
        ("integers", (5,)),
        ("integers", (-3, 4)),
        ("integers", (-3, 4, None, np.int8, True)),
    ],
)
def test_single_draws_are_spread_as_numpys_are(method, args):
    quick, numpy = QuickGenerator(np.random.PCG64(0)), np.random.default_rng(1)
    ours, theirs = ([getattr(rng, method)(*args) for _ in range(3000)] for rng in (quick, numpy))
    assert ks_2samp(ours, theirs, method="asymp").pvalue > 0.01


def test_arrays_and_errors_are_numpys():
    rng = QuickGenerator(np.random.PCG64(0))
    draws = rng.random(3), rng.normal(np.zeros(3)), rng.uniform(size=3), rng.integers([1, 2, 3])
    assert [draw.shape for draw in draws] == [(3,)] * 4
    with pytest.raises(ValueError, match="scale < 0"):
        rng.normal(0, -1)
