"""Losses whose minima are known."""

import numpy as np


def double_well(x):
    return x**4 - 4 * x**2 + x


def step(x, rng, T):
    return x + rng.normal()


def bowl(x):
    return np.sum((x - np.arange(1, len(x) + 1)) ** 2)


def rosenbrock(x):
    return np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)


def rastrigin(x):
    x = x - 1.7
    return 10 * len(x) + np.sum(x**2 - 10 * np.cos(2 * np.pi * x))


def cities(count, seed=0):
    points = np.random.default_rng(seed).uniform(0, 100, (count, 2))
    return np.linalg.norm(points[:, None] - points, axis=2)


def length(tour, distances):
    return sum(distances[tour[i - 1]][city] for i, city in enumerate(tour))


class Counted:
    def __init__(self, loss):
        self.loss, self.points = loss, []

    def __call__(self, x):
        self.points.append(x)
        return self.loss(x)
