"""Steps a second of `anneal(loss, x0, neighbor)` against simanneal, where the loss is cheap.

Both run the same loss and move for 100,000 steps between the same temperatures, and the best of
five runs counts. Each draws from its own generator. simanneal copies a list by slicing, its
quickest way, and a number by its default, a deep copy, as it has no other way for one.
"""

import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from numpy.random import Generator
from simanneal import Annealer

from anneal import anneal
from benchmarks.measure import Figure, timed

STEPS, HOT, COLD = 100_000, 2.0, 0.01


def double_well(x: float) -> float:
    return x**4 - 4 * x**2 + x


def step(x: float, rng: Generator, T: float) -> float:
    return x + rng.normal(0, 0.5)


def ends_apart(order: list[int]) -> int:
    return abs(order[0] - order[-1])


def swap(order: list[int], rng: Generator, T: float) -> list[int]:
    a, b = rng.integers(20), rng.integers(20)
    order[a], order[b] = order[b], order[a]
    return order


class Well(Annealer):
    def energy(self) -> float:
        x = self.state
        return x**4 - 4 * x**2 + x

    def move(self) -> None:
        self.state += random.gauss(0, 0.5)


class Order(Annealer):
    copy_strategy = "slice"

    def energy(self) -> int:
        return abs(self.state[0] - self.state[-1])

    def move(self) -> None:
        order, a, b = self.state, random.randrange(20), random.randrange(20)
        order[a], order[b] = order[b], order[a]


def run(data: Path | None) -> Iterator[Figure]:
    yield compare("the double well", double_well, 2.0, step, Well)
    yield compare("swaps in a list of 20", ends_apart, list(range(20)), swap, Order)


def compare(name: str, loss: Any, x0: Any, neighbor: Any, kind: type[Annealer]) -> Figure:
    peer = kind.__new__(kind)  # Its __init__ would take over Ctrl-C.
    peer.state, peer.Tmax, peer.Tmin, peer.steps, peer.updates = x0, HOT, COLD, STEPS, 0
    ours = rate(lambda: anneal(loss, x0, neighbor, T0=HOT, T_end=COLD, steps=STEPS))
    theirs = rate(peer.anneal)
    return Figure(
        f"the plain form, {name}: steps a second",
        f"{ours / 1e6:.2f} M ({ours / theirs:.1f}x)",
        f"simanneal {theirs / 1e6:.2f} M",
        "2x",
        ours >= 2 * theirs,
    )


def rate(search: Callable[[], object]) -> float:
    return STEPS / min(timed(search)[1] for _ in range(5))
