import math

import numpy as np
import pytest

from anneal import minimize, random_search
from tests.anneal.landscapes import Counted, bowl, rastrigin, rosenbrock

both = pytest.mark.parametrize("method", [minimize, random_search])


def test_random_search_returns_the_best_of_its_draws():
    loss = Counted(bowl)
    result = random_search(loss, [(-3, 3), (0, 4)])
    assert result.nfev == len(loss.points) == 5000
    assert result.fun == min(map(bowl, loss.points)) == bowl(result.x) < 0.01


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("loss", "best"), [(rastrigin, 1.7), (rosenbrock, 1)])
def test_minimize_finds_the_global_minimum(loss, best, seed):
    assert minimize(loss, [(-5, 5)] * 6, seed=seed).x == pytest.approx([best] * 6, abs=1e-6)


def test_minimize_follows_a_crease():
    assert minimize(lambda x: np.abs(np.cumsum(x - 1)).max(), [(-5, 5)] * 4).fun < 1e-7


def test_minimize_finds_a_minimum_on_a_wall_with_one_dimension_fixed():
    result = minimize(bowl, [(-1, 0.5), (7, 7), (0, 1e6)])
    assert result.x == pytest.approx([0.5, 7, 3], abs=1e-5)


def test_minimize_shares_out_a_small_budget():
    result = minimize(bowl, [(-9, 9)] * 3, steps=200)
    assert result.fun < 1e-5
    assert result.nfev <= 205


def test_minimize_is_never_worse_than_its_start():
    result = minimize(lambda x: float(x[0] != 0.123), [(0, 1)], x0=[0.123], steps=500)
    assert result.fun == 0
    with pytest.raises(ValueError, match="within bounds"):
        minimize(bowl, [(0, 1)], x0=[2])


@both
def test_the_loss_is_called_only_within_bounds(method):
    loss = Counted(bowl)
    result = method(loss, [(0.1, 0.3), (2.5, 3)], steps=2000)
    assert result.nfev == len(loss.points)
    assert np.all((np.array(loss.points) >= [0.1, 2.5]) & (np.array(loss.points) <= [0.3, 3]))


@both
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("barred", [math.inf, math.nan])
def test_stays_out_of_what_is_not_allowed(method, barred):
    result = method(lambda x: barred if x[0] < 4 else bowl(x), [(-5, 5)])
    assert result.x == pytest.approx([4], abs=0.01)


@both
def test_a_loss_that_is_always_nan_is_an_error(method):
    with pytest.raises(ValueError, match="nan"):
        method(lambda x: math.nan, [(0, 1)], steps=50)


@both
@pytest.mark.parametrize(
    "bounds", [[], [()], [(1, 0)], [(0, math.inf)], [(0, None)], [(0, 1, 2)], [(0, 1), (2,)]]
)
def test_bad_bounds_are_refused(method, bounds):
    with pytest.raises(ValueError, match="bounds"):
        method(bowl, bounds)
