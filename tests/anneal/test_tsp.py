import math
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from librt.random import Random

import anneal
from anneal.core.tour import NEAR, Salesman
from tests.anneal.landscapes import cities, length


@pytest.mark.parametrize("size", range(1, 10))
def test_equals_brute_force(size):
    distances = cities(size, seed=size).tolist()
    result = anneal.tsp.solve(distances, steps=20_000)
    shortest = min(length((0, *rest), distances) for rest in permutations(range(1, size)))
    assert (result.x[0], sorted(result.x)) == (0, list(range(size)))
    assert result.fun == pytest.approx(shortest) == length(result.x, distances)


@given(st.integers(4, 14), st.integers(0, 1000))
def test_every_move_changes_the_length_by_its_price(size, seed):
    distances, rng = cities(size, seed).round(), Random(seed)
    near = [(a + rng.randrange(1, size)) % size for a in range(size) for _ in range(NEAR)]
    problem = Salesman(distances.ravel().tolist(), near, list(range(size)))
    for _ in range(100):
        before, change = problem.loss(), problem.propose(rng, 1.0)
        if change < math.inf:
            problem.accept()
            problem.keep()
            assert sorted(problem.best()) == list(range(size))
            assert problem.loss() == before + change == length(problem.best(), distances)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e12])
def test_a_grid_is_toured_along_its_lines_in_any_unit(unit):
    points = np.random.default_rng(0).permutation(list(np.ndindex(6, 8))) * unit
    result = anneal.tsp.solve(np.linalg.norm(points[:, None] - points, axis=2), steps=100_000)
    assert result.fun / unit == pytest.approx(48)


def test_missing_roads_are_avoided():
    distances, ring = cities(30), np.random.default_rng(0).permutation(30)
    roads = np.random.default_rng(1).random((30, 30)) < 0.08
    roads[ring, np.roll(ring, 1)] = True
    result = anneal.tsp.solve(np.where(roads | roads.T, distances, math.inf), steps=200_000)
    assert result.fun <= length(ring, distances)


def test_without_a_round_trip_the_length_is_infinite():
    distances = cities(6)
    distances[0, 2:] = distances[2:, 0] = math.inf
    assert anneal.tsp.solve(distances, steps=1000).fun == math.inf


def test_cities_may_share_a_place():
    assert anneal.tsp.solve(np.zeros((12, 12)), steps=1000).fun == 0


@pytest.mark.parametrize(
    ("distances", "message"),
    [
        ([[0, 1], [2, 0]], r"symmetric, but \[0\]\[1\] is 1.0 and \[1\]\[0\] is 2.0"),
        ([[0, math.nan], [math.nan, 0]], r"\[0\]\[1\] is nan"),
        ([[0, 1], [1, 0], [2, 2]], "square"),
        ([], "square"),
    ],
)
def test_a_bad_matrix_is_refused(distances, message):
    with pytest.raises(ValueError, match=message):
        anneal.tsp.solve(distances)
