"""The method of Nelder and Mead."""

from bisect import bisect_right
from collections.abc import Callable
from typing import final

from anneal.core.objective import Point


@final
class Simplex:
    """One vertex more than there are dimensions, kept in order from best to worst.

    It starts at `origin` and `edges[i]` further along each dimension i.
    """

    def __init__(self, loss: Callable[[Point], float], origin: Point, edges: Point) -> None:
        self._loss = loss
        self._vertices: list[Point] = []
        self._losses: list[float] = []
        # The classic 2, 1/2 and 1/2 stall in many dimensions. These are from Gao and Han (2012).
        size = max(len(origin), 2)
        self._expansion = 1 + 2 / size
        self._contraction = 0.75 - 0.5 / size
        self._shrinkage = 1 - 1 / size
        self._insert(origin, loss(origin))
        for dimension, edge in enumerate(edges):
            vertex = origin.copy()
            vertex[dimension] += edge
            self._insert(vertex, loss(vertex))

    def best(self) -> Point:
        return self._vertices[0]

    def step(self) -> None:
        """Moves the worst vertex along the line through the centre of the others."""
        worst, worst_loss = self._vertices.pop(), self._losses.pop()
        centre = centroid(self._vertices)
        point = towards(centre, worst, -1.0)
        loss = self._loss(point)
        if loss < self._losses[0]:
            expanded = towards(centre, point, self._expansion)
            expanded_loss = self._loss(expanded)
            if expanded_loss < loss:
                point, loss = expanded, expanded_loss
        elif loss >= self._losses[-1]:
            to_beat = min(loss, worst_loss)
            point = towards(centre, point if loss < worst_loss else worst, self._contraction)
            loss = self._loss(point)
            if loss >= to_beat:
                self._shrink([*self._vertices[1:], worst])
                return
        self._insert(point, loss)

    def is_within(self, tolerances: Point) -> bool:
        """Whether it has shrunk to that size in each dimension, or as far as floats allow."""
        best = self.best()
        for vertex in reversed(self._vertices):
            for i in range(len(best)):
                if abs(vertex[i] - best[i]) > tolerances[i] + 1e-14 * abs(best[i]):
                    return False
        return True

    def _shrink(self, others: list[Point]) -> None:
        best = self.best()
        self._vertices, self._losses = [best], self._losses[:1]
        for vertex in others:
            point = towards(best, vertex, self._shrinkage)
            self._insert(point, self._loss(point))

    def _insert(self, vertex: Point, loss: float) -> None:
        rank = bisect_right(self._losses, loss)
        self._vertices.insert(rank, vertex)
        self._losses.insert(rank, loss)


def towards(start: Point, end: Point, share: float) -> Point:
    return [start[i] + share * (end[i] - start[i]) for i in range(len(start))]


def centroid(points: list[Point]) -> Point:
    centre = []
    for dimension in range(len(points[0])):
        total = 0.0  # Not `sum`, which rounds differently when it is interpreted.
        for point in points:
            total += point[dimension]
        centre.append(total / len(points))
    return centre
