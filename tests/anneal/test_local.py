import math

import numpy as np
import pytest
from scipy import optimize

from anneal import hill_climb, nelder_mead
from tests.anneal.landscapes import Counted, bowl, rosenbrock

both = pytest.mark.parametrize("method", [hill_climb, nelder_mead])


@both
@pytest.mark.parametrize("x0", [[0], [0, 0, 0], [1e-15, -400, 7]])
def test_finds_the_bottom_of_a_bowl(method, x0):
    loss = Counted(bowl)
    result = method(loss, x0)
    assert result.x == pytest.approx(np.arange(1, len(x0) + 1), abs=1e-4)
    assert (result.stop, result.nfev) == ("converged", len(loss.points))


@both
def test_coordinates_may_differ_in_scale(method):
    result = method(lambda x: (x[0] / 3e-9 - 1) ** 2 + (x[1] / 4e6 - 1) ** 2, [1e-9, 1e6])
    assert result.x == pytest.approx([3e-9, 4e6], rel=1e-4, abs=0)


@both
def test_stops_on_steps_or_a_good_enough_loss(method):
    assert method(rosenbrock, [-1.2, 1], steps=3, trace=True).trace[-1].step == 3
    result = method(bowl, [9, 9], target=0.5)
    assert (result.stop, 1e-9 < result.fun <= 0.5) == ("target", True)


@both
@pytest.mark.parametrize("barred", [math.inf, math.nan])
def test_stays_out_of_what_is_not_allowed(method, barred):
    result = method(lambda x: barred if x[0] < 2 else bowl(x), [5])
    assert result.x == pytest.approx([2], abs=1e-5)


@both
def test_a_loss_may_change_its_argument(method):
    def loss(x):
        x -= 3
        return x @ x

    x0 = np.zeros(2)
    assert method(loss, x0).x == pytest.approx([3, 3], abs=1e-5)
    assert not x0.any()


@both
@pytest.mark.parametrize("x0", [[], [[1, 2]], [math.nan]])
def test_a_bad_start_is_refused(method, x0):
    with pytest.raises(ValueError, match="x0 must be"):
        method(bowl, x0)


@both
@pytest.mark.parametrize(("value", "message"), [(math.nan, "is nan"), (math.inf, "is inf")])
def test_a_start_without_a_loss_is_refused(method, value, message):
    with pytest.raises(ValueError, match=message):
        method(lambda x: value, [1])


def test_hill_climb_scales_its_stride_by_the_winning_factor():
    loss = Counted(lambda x: -x[0])
    hill_climb(loss, [0], acceleration=2, steps=2)
    first, second = [-0.2, -0.05, 0.05, 0.2], [-0.2, 0.1, 0.3, 0.6]
    assert np.ravel(loss.points) == pytest.approx([0, *first, *second])


def test_hill_climb_wakes_a_dimension_that_long_stayed_put():
    def loss(x):
        # The second coordinate matters only after hundreds of steps along the first.
        return (x[1] - 5) ** 2 if x[0] > 1e300 else 1e3 - math.asinh(x[0])

    assert hill_climb(loss, [0, 0], acceleration=4).x[1] == pytest.approx(5, abs=1e-4)


@pytest.mark.parametrize("size", [2, 5, 10])
def test_nelder_mead_is_as_accurate_as_scipys(size):
    x0 = np.zeros(size)
    result = nelder_mead(rosenbrock, x0)
    assert result.fun <= optimize.minimize(rosenbrock, x0, method="Nelder-Mead").fun
    assert result.x == pytest.approx(np.ones(size), abs=1e-5)


def test_restarts_free_a_collapsed_simplex():
    def creased(x):
        return np.abs(x - np.arange(8)).sum()

    assert nelder_mead(creased, np.zeros(8)).fun > 1e-3
    assert nelder_mead(creased, np.zeros(8), restarts=5).fun < 1e-5
