"""A caller's loss over points in space."""

from collections.abc import Callable
from math import inf, isnan
from typing import Any, final

import numpy as np

Point = list[float]


@final
class Objective:
    """Counts the calls of `loss` and remembers the best point. NaN counts as infinity."""

    def __init__(self, loss: Callable[[Any], Any]) -> None:
        self._loss = loss
        self._array: Callable[[Point], object] = np.array
        self.calls = 0
        self.nans = 0
        self.latest = inf
        self.best = inf
        self.best_point: Point = []

    def at(self, point: Point) -> float:
        # Each call gets its own array, so the loss may keep it or change it.
        value = number(self._loss(self._array(point)))
        self.calls += 1
        if isnan(value):
            self.nans += 1
            value = inf
        if value < self.best or not self.best_point:
            self.best_point, self.best = point.copy(), value
        self.latest = value
        return value


def number(loss: Any) -> float:
    """What a loss returned, as a float. An array of one element will do."""
    if isinstance(loss, (float, int)):
        return float(loss)
    try:
        return float(np.asarray(loss).item())
    except (TypeError, ValueError):
        raise TypeError(f"loss must return one number, not {loss!r}") from None
