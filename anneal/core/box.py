"""A point between bounds, as a `Problem`."""

from math import exp
from typing import Final, final

from librt.random import Random

from anneal.core.objective import Objective, Point
from anneal.core.problem import Problem

JUMPS: Final = 0.6
LEAPS: Final = 0.1


@final
class Box(Problem[Point]):
    """Most moves change one coordinate, each in turn: by a step, or by a jump to another valley.

    A dimension's step grows when it is accepted and shrinks when it is not, so it comes to suit
    both the loss and the temperature. A few moves leap in all dimensions at once.
    """

    def __init__(self, objective: Objective, lows: Point, highs: Point) -> None:
        self._objective = objective
        self._lows, self._highs = lows, highs
        self._point = self._candidate = objective.best_point
        self._loss = self._candidate_loss = objective.best
        self._steps = [0.1] * len(lows)
        self._dimension = 0
        self._is_step = False

    def loss(self) -> float:
        return self._loss

    def propose(self, rng: Random, temperature: float) -> float:
        self._candidate = self._point.copy()
        dimension = self._dimension = (self._dimension + 1) % len(self._point)
        kind = rng.random()
        self._is_step = kind > JUMPS + LEAPS
        if self._is_step:
            self._shift(dimension, self._steps[dimension], rng)
        elif kind > LEAPS:
            self._shift(dimension, reach(rng), rng)
        else:
            share = reach(rng)
            for dimension in range(len(self._point)):
                self._shift(dimension, share, rng)
        loss = self._candidate_loss = self._objective.at(self._candidate)
        return 0.0 if loss == self._loss else loss - self._loss

    def accept(self) -> None:
        self._point, self._loss = self._candidate, self._candidate_loss
        self._scale_step(1.5)

    def reject(self) -> None:
        self._scale_step(0.8)

    def keep(self) -> None:
        """The objective has kept it already."""

    def best(self) -> Point:
        return self._objective.best_point

    def _shift(self, dimension: int, share: float, rng: Random) -> None:
        """Moves by up to that share of the box's width. The walls reflect."""
        low, high = self._lows[dimension], self._highs[dimension]
        moved = self._candidate[dimension] + (2 * rng.random() - 1) * share * (high - low)
        moved = 2 * low - moved if moved < low else 2 * high - moved if moved > high else moved
        self._candidate[dimension] = min(max(moved, low), high)

    def _scale_step(self, factor: float) -> None:
        if self._is_step:
            step = self._steps[self._dimension] * factor
            self._steps[self._dimension] = min(max(step, 1e-15), 1.0)


def reach(rng: Random) -> float:
    """A share of the box: mostly wide, at times a hundredth, as valleys may lie that close."""
    draw = rng.random()
    return exp(-5 * draw * draw)
