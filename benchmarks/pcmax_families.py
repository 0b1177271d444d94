"""Made-up makespan instances, drawn as the literature's benchmark families are."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

# Durations and machines.
Drawn = Iterator[tuple[NDArray[np.int64], int]]
Family = Callable[[Generator], Drawn]


def lawrinenko(rng: Generator) -> Drawn:
    """Two to three tests a machine."""
    for ratio, size in product((2, 2.25, 2.5, 2.75, 3), (20, 60)):
        machines = size + 4 * int(rng.integers(-2, 4))
        tests = int(ratio * machines)
        for least, most in ((1, 100), (20, 100), (50, 100), (tests, 4 * tests)):
            yield rng.integers(least, most + 1, tests), machines
        for mean, deviation in ((100, 20), (100, 50), (4 * tests, tests)):
            yield _whole(rng.normal(mean, deviation, tests)), machines


def frangioni(rng: Generator) -> Drawn:
    """Uniform, or with 98% of the tests nearly alike and the rest short."""
    for tests, machines, most in product((50, 100, 500), (5, 10, 25), (100, 1000, 10_000)):
        yield rng.integers(1, most + 1, tests), machines
        durations = rng.integers(most * 9 // 10, most + 1, tests)
        durations[: tests // 50] = rng.integers(1, most // 5 + 1, tests // 50)
        yield durations, machines


def berndt(rng: Generator) -> Drawn:
    """Few machines, and often a test or two more than divides among them."""
    ranges = ((1, 20), (20, 50), (1, 100), (100, 200), (100, 800))
    for machines, each, (least, most) in product((3, 8, 10), (3, 5), ranges):
        yield rng.integers(least, most + 1, machines * each + rng.integers(3)), machines


def planted(rng: Generator) -> Drawn:
    """Equally full machines cut at random. In every other instance, a few tests then grow by 1."""
    for each, machines, load in product((2, 2.5, 3, 4, 7), (10, 50), (100, 300, 1000, 3000)):
        points = np.arange(machines * load + 1)
        for grown in (0, rng.choice((0.01, 0.05, 0.1))):
            inside = points[points % load != 0]
            cuts = rng.choice(inside, int((each - 1) * machines), replace=False)
            durations = rng.permutation(np.diff(np.union1d(cuts, points[::load])))
            durations[: int(np.ceil(grown * len(durations)))] += 1
            yield durations, machines


def narrow(rng: Generator) -> Drawn:
    """Like measured running times: a floor, most tests close above it, and a tail."""
    for tests, machines in ((31, 7), (50, 10), (60, 20), (80, 20), (100, 20)) * 3:
        yield _whole(370 + rng.lognormal(4.7, 0.8, tests)), machines
        yield _whole(rng.lognormal(7, 0.25, tests)), machines


def small(rng: Generator) -> Drawn:
    """Like a graph's degrees or a formula's clause lengths: a few small sizes, many times over."""
    for machines, each in product((200, 500, 1000), (2.05, 2.5, 4.1)):
        tests = int(machines * each)
        yield 3 + rng.poisson(3, tests), machines
        yield rng.choice((6, 7, 11, 23), tests, p=(0.6, 0.25, 0.1, 0.05)), machines


def _whole(durations: NDArray[np.float64]) -> NDArray[np.int64]:
    return np.maximum(durations.round(), 1).astype(np.int64)


FAMILIES = (lawrinenko, frangioni, berndt, planted, narrow, small)
