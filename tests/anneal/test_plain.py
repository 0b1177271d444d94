import math
import random
from dataclasses import dataclass
from itertools import permutations
from statistics import mean

import numpy as np
import pytest
from scipy.optimize import dual_annealing

from anneal import Interrupted, anneal, descend
from tests.anneal.landscapes import Counted, cities, double_well, length, step


@pytest.mark.parametrize("options", [{"T0": 2.0, "alpha": 0.995, "steps": 5000}, {}])
def test_every_seed_finds_the_deeper_well(options):
    scipy = dual_annealing(lambda x: double_well(x[0]), [(-3, 3)], seed=0, maxiter=100)
    assert (scipy.x[0], scipy.fun) == pytest.approx((-1.4730, -5.4442), abs=1e-4)
    for seed in range(20):
        result = anneal(double_well, 2.0, step, seed=seed, **options)
        assert result.x == pytest.approx(scipy.x[0], abs=2e-3)
        assert result.fun == pytest.approx(scipy.fun, abs=5e-5)


def test_descent_stays_where_gradient_descent_does():
    x = 2.0
    for _ in range(1000):
        x -= 0.01 * (4 * x**3 - 8 * x + 1)
    result = descend(double_well, 2.0, lambda x, rng, T: x + rng.uniform(-0.05, 0.05))
    assert result.x == pytest.approx(x, abs=1e-3)
    assert (round(result.x, 3), round(result.fun, 4)) == (1.347, -2.6186)


@pytest.mark.parametrize("scale", [1e-9, 1e9])
@pytest.mark.parametrize("x0", [2.0, 0.125, 60.0])
def test_its_own_settings_suit_any_scale_and_start(scale, x0):
    result = anneal(lambda x: scale * double_well(x), x0, step)
    assert result.x == pytest.approx(-1.473, abs=5e-3)


def reverse_a_part(tour, rng, T):
    a, b = sorted([rng.integers(len(tour)), rng.integers(len(tour))])
    return tour[:a] + tour[a : b + 1][::-1] + tour[b + 1 :]


def test_nine_cities_equal_brute_force():
    distances = cities(9).tolist()
    shortest = min(length((0, *rest), distances) for rest in permutations(range(1, 9)))
    result = anneal(lambda tour: length(tour, distances), list(range(9)), reverse_a_part)
    assert result.fun == pytest.approx(shortest)


def test_on_thirty_cities_annealing_beats_descent():
    distances = cities(30).tolist()
    search = lambda tour: length(tour, distances), list(range(30)), reverse_a_part
    annealed, descended = (
        mean(method(*search, seed=seed).fun for seed in range(6)) for method in (anneal, descend)
    )
    assert annealed < descended


def test_nfev_is_the_calls_of_loss():
    loss = Counted(double_well)
    assert anneal(loss, 2.0, step).nfev == len(loss.points)


@pytest.mark.parametrize("barred", [math.inf, math.nan])
def test_a_state_that_is_not_allowed_is_never_entered(barred):
    neighbor = Counted(lambda x: x)
    result = anneal(
        lambda x: barred if x < 0 else double_well(x), 2.0, lambda x, *_: step(neighbor(x), *_)
    )
    assert min(neighbor.points) >= 0
    assert result.x == pytest.approx(1.347, abs=2e-3)


def test_a_start_that_is_not_allowed_is_left():
    result = anneal(lambda x: math.inf if x > 3 else 1e9 * double_well(x), 6.0, step)
    assert result.x == pytest.approx(-1.473, abs=5e-3)


@dataclass
class Holder:
    items: list


@pytest.mark.parametrize(
    ("x0", "numbers"),
    [
        ([3, 1, 2, 0], lambda x: x),
        (np.array([3, 1, 2, 0]), lambda x: x),
        ([[3, 1, 2, 0]], lambda x: x[0]),
        ({"a": (1, [3, 1, 2, 0])}, lambda x: x["a"][1]),
        (Holder([3, 1, 2, 0]), lambda x: x.items),
    ],
)
def test_a_neighbor_may_change_its_argument(x0, numbers):
    def bump(x, rng, T):
        numbers(x)[rng.integers(4)] += 2 * rng.integers(2) - 1
        return x

    result = anneal(lambda x: sum(abs(n - 9) for n in numbers(x)), x0, bump, steps=2000)
    assert (list(numbers(result.x)), result.fun) == ([9, 9, 9, 9], 0)
    assert list(numbers(x0)) == [3, 1, 2, 0]


def test_changing_an_object_inside_the_state_is_an_error():
    def bump(x, rng, T):
        x[0].items[0] += rng.normal()
        return x

    x0 = [Holder([5])]
    with pytest.raises(ValueError, match="neighbor must copy"):
        anneal(lambda x: abs(x[0].items[0]), x0, bump)
    assert x0 == [Holder([5])]


def test_a_noisy_loss_is_no_error():
    noise = random.Random(0)
    result = anneal(
        lambda x: x[0] ** 2 + noise.gauss(0, 0.01), [5], lambda x, *_: [step(x[0], *_)], steps=2000
    )
    assert abs(result.x[0]) < 0.3


@pytest.mark.parametrize(
    ("loss", "neighbor", "message"),
    [
        (lambda x: math.nan, step, "starting state is nan"),
        (lambda x: None, step, "one number"),
        (lambda x: np.ones(2), step, "one number"),
        (abs, lambda x, rng, T: None, "must return the new state"),
    ],
)
def test_a_bad_function_is_named(loss, neighbor, message):
    with pytest.raises((ValueError, TypeError), match=message):
        anneal(loss, 2.0, neighbor)


def test_ctrl_c_leaves_the_best_so_far():
    def interrupted(x):
        if len(loss.points) == 3000:
            raise KeyboardInterrupt
        return double_well(x)

    loss = Counted(interrupted)
    with pytest.raises(Interrupted) as caught:
        anneal(loss, 2.0, step, T0=1, alpha=1)
    result = caught.value.result
    assert (result.x, result.nfev) == (min(loss.points[:-1], key=double_well), 3000)
