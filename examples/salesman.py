"""A round trip through 60 made-up cities. Give a file name, such as tours.png, for a picture."""

import sys

import numpy as np

import anneal

cities = np.random.default_rng(0).uniform(0, 100, size=(60, 2))
distances = np.linalg.norm(cities[:, None] - cities, axis=2)


def length(tour):
    return distances[tour[:-1], tour[1:]].sum() + distances[tour[-1], tour[0]]


def reverse_a_part(tour, rng, T):
    start, end = sorted([rng.integers(len(tour)), rng.integers(len(tour))])
    tour[start : end + 1] = tour[start : end + 1][::-1]
    return tour


search = length, np.arange(len(cities)), reverse_a_part
hasty = {"T0": 10.0, "alpha": 0.9997, "steps": 80_000, "trace": True}
results = {
    "descent": anneal.descend(*search, steps=80_000, trace=True),
    # This cooling freezes within a fifth of the steps. Reheating puts the rest to use.
    "annealing": anneal.anneal(*search, **hasty),
    "with reheating": anneal.anneal(*search, **hasty, reheat_after=10_000),
    "tsp.solve": anneal.tsp.solve(distances, trace=True),
}
for name, result in results.items():
    print(f"{name:15} {result.fun:.1f}")

if len(sys.argv) > 1:
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(2, len(results), figsize=(18, 8), layout="constrained")
    for (name, result), (above, below) in zip(results.items(), axes.T, strict=True):
        anneal.plot.tour(cities, result.x, above).set_title(f"{name}: {result.fun:.1f}")
        anneal.plot.trace(result, below)
    figure.savefig(sys.argv[1])
