"""A round trip through 30 made-up cities. Give a file name, such as tours.png, for a picture."""

import sys
from functools import partial

import numpy as np

import anneal

cities = np.random.default_rng(0).uniform(0, 100, size=(30, 2))
distances = np.linalg.norm(cities[:, None] - cities, axis=2)


def length(tour):
    return distances[tour[:-1], tour[1:]].sum() + distances[tour[-1], tour[0]]


def reverse_a_part(tour, rng, T):
    start, end = sorted([rng.integers(len(tour)), rng.integers(len(tour))])
    tour[start : end + 1] = tour[start : end + 1][::-1]
    return tour


search = length, np.arange(len(cities)), reverse_a_part
# This cooling freezes within a quarter of the steps. Reheating puts the rest to use.
hasty = {"T0": 15.0, "alpha": 0.9995}
methods = {
    "descent": partial(anneal.descend, *search),
    "annealing": partial(anneal.anneal, *search, **hasty),
    "with reheating": partial(anneal.anneal, *search, **hasty, reheat_after=5000),
    "tsp.solve": partial(anneal.tsp.solve, distances),
}
results = {}
for name, method in methods.items():
    runs = [method(steps=30_000, seed=seed, trace=True) for seed in range(5)]
    print(f"{name:15} {np.mean([run.fun for run in runs]):.1f} on average")
    results[name] = runs[0]

if len(sys.argv) > 1:
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(2, len(results), figsize=(18, 8), layout="constrained")
    for (name, result), (above, below) in zip(results.items(), axes.T, strict=True):
        anneal.plot.tour(cities, result.x, above).set_title(f"{name}: {result.fun:.1f}")
        anneal.plot.trace(result, below)
    figure.savefig(sys.argv[1])
