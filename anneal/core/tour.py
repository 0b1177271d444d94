"""The travelling salesman, as the model of a fast `Problem`.

A move is priced from the few edges that it changes, and is made only if it is accepted. It joins
a city to a near one, since hardly any other edge belongs in a short tour.
"""

from collections.abc import Iterable
from typing import Final, final

from librt.random import Random
from librt.vecs import vec
from mypy_extensions import i64

from anneal.core.problem import Problem

NEAR: Final = 8
NOT_ALLOWED: Final = float("inf")


@final
class Tour:
    """Cities in a ring. A direction along it is 1 or -1."""

    def __init__(self, order: list[int]) -> None:
        self.size: i64 = len(order)
        self.order = vec[i64](order)
        self._place = vec[i64](order)
        for place in range(self.size):
            self._place[self.order[place]] = place

    def after(self, city: i64, direction: i64) -> i64:
        return self.order[self._wrapped(self._place[city] + direction)]

    def steps(self, start: i64, end: i64, direction: i64) -> i64:
        return self._wrapped((self._place[end] - self._place[start]) * direction)

    def exchange(self, a: i64, b: i64, c: i64, d: i64) -> None:
        """Turns a-b ... c-d into a-c ... b-d, by reversing the shorter side of the ring."""
        if self.after(a, 1) != b:
            a, b, c, d = d, c, b, a
        if 2 * self.steps(b, c, 1) > self.size:
            b, c = d, a
        left, right = self._place[b], self._place[c]
        for _ in range((self.steps(b, c, 1) + 1) >> 1):
            first, last = self.order[left], self.order[right]
            self.order[left], self._place[last] = last, left
            self.order[right], self._place[first] = first, right
            left, right = self._wrapped(left + 1), self._wrapped(right - 1)

    def _wrapped(self, place: i64) -> i64:
        return (
            place + self.size if place < 0 else place - self.size if place >= self.size else place
        )


@final
class Salesman(Problem[list[int]]):
    """`distances` and `near` are flat tables with a row for each city; `near` is NEAR wide."""

    def __init__(self, distances: Iterable[float], near: list[int], order: list[int]) -> None:
        self._distances = vec[float](distances)
        self._near = vec[i64](near)
        self._tour = Tour(order)
        self._size: i64 = len(order)
        self._kept = vec[i64](order)
        self._length = 0.0
        self._change = 0.0
        self._city: i64 = 0
        self._move: tuple[i64, i64, i64, i64, i64, i64] = (0, 0, 0, 0, 0, 0)
        for city in order:
            self._length += self._distance(city, self._tour.after(city, 1))

    def loss(self) -> float:
        return self._length

    def propose(self, rng: Random, temperature: float) -> float:
        # Taking the cities in turn keeps their rows in the cache, and one draw makes four choices.
        a = self._city = self._city + 1 if self._city + 1 < self._size else 0
        draw = rng.randrange(8 * NEAR * NEAR)
        direction = 1 - 2 * (draw & 1)
        b = self._tour.after(a, direction)
        c = self._near[a * NEAR + (draw >> 3) % NEAR]
        if c == b:
            return NOT_ALLOWED
        if draw & 2:
            self._change = self._two_opt(a, b, c, direction)
        else:
            self._change = self._or_opt(a, b, c, direction, (draw >> 3) // NEAR, draw & 4 == 0)
        return self._change

    def accept(self) -> None:
        a, b, c, d, e, f = self._move
        if e < 0:
            self._tour.exchange(a, b, c, d)
        else:
            forward = (self._tour.after(a, 1) == b) == (self._tour.after(e, 1) == f)
            first, second = (e, f) if forward else (f, e)
            self._tour.exchange(a, b, first, second)
            self._tour.exchange(a, first, c, d)
            if not forward:
                self._tour.exchange(f, d, b, e)
        self._length += self._change

    def keep(self) -> None:
        self._kept = self._tour.order[:]

    def best(self) -> list[int]:
        order = [city for city in self._kept]  # noqa: C416
        start = order.index(0)
        return order[start:] + order[:start]

    def _two_opt(self, a: i64, b: i64, c: i64, direction: i64) -> float:
        """Reverses the path b ... c."""
        d = self._tour.after(c, direction)
        if d == a:
            return NOT_ALLOWED
        self._move = (a, b, c, d, -1, -1)
        added = self._distance(a, c) + self._distance(b, d)
        return added - self._distance(a, b) - self._distance(c, d)

    def _or_opt(self, a: i64, b: i64, c: i64, direction: i64, rank: i64, turned: bool) -> float:
        """Cuts out the path b ... d between a and c, and puts it in between f and e."""
        tour = self._tour
        d = tour.after(c, -direction)
        e = self._near[d * NEAR + rank]
        f = tour.after(e, direction if turned else -direction)
        if f in (b, d) or tour.steps(c, e, direction) > tour.steps(c, a, direction):
            return NOT_ALLOWED
        self._move = (a, b, c, d, e, f)
        added = self._distance(a, c) + self._distance(d, e) + self._distance(b, f)
        return added - self._distance(a, b) - self._distance(c, d) - self._distance(e, f)

    def _distance(self, a: i64, b: i64) -> float:
        return self._distances[a * self._size + b]
