"""`anneal.tsp.solve` against simanneal and OR-Tools routing, on TSPLIB with 2 seconds each.

The data folder holds `tsplib/optima.csv` (name, optimum) and an EUC_2D `NAME.tsp` for each row.
Evenly's figure is the mean of three seeds, and its time includes setting up. simanneal gets a
greedy start, 2-opt moves priced incrementally, temperatures scaled to that tour's edges, and as
many steps as a pilot run shows to fit. OR-Tools runs guided local search on the matrix.
"""

import csv
import random
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import numpy as np
from ortools.constraint_solver import pywrapcp, routing_enums_pb2
from simanneal import Annealer

import anneal
from benchmarks.measure import Figure, timed

SECONDS = 2
Matrix = list[list[int]]


def run(data: Path | None) -> Iterator[Figure]:
    if data is None:
        return
    for row in csv.DictReader((data / "tsplib/optima.csv").read_text().splitlines()):
        name, matrix = row["name"], read(data / f"tsplib/{row['name']}.tsp")
        annealed = mean(anneal.tsp.solve(matrix, seconds=SECONDS, seed=s).fun for s in range(3))
        ours, *peers = (
            length / int(row["optimum"]) - 1
            for length in (annealed, with_simanneal(matrix), with_or_tools(matrix))
        )
        yield Figure(
            f"{name}: gap to the optimum after {SECONDS} s",
            f"{ours:.2%}",
            "simanneal {:.2%}, OR-Tools {:.2%}".format(*peers),
            "half the better peer's" + (", under 2%" if name == "pr1002" else ""),
            ours <= min(peers) / 2 and (name != "pr1002" or ours < 0.02),
        )


def read(path: Path) -> Matrix:
    numbers = path.read_text().split("NODE_COORD_SECTION")[1].replace("EOF", "").split()
    points = np.array(numbers, dtype=float).reshape(-1, 3)[:, 1:]
    return (np.linalg.norm(points[:, None] - points, axis=2) + 0.5).astype(int).tolist()


class TwoOpt(Annealer):
    copy_strategy = "slice"
    updates = 0

    def __init__(self, matrix: Matrix) -> None:
        tour, left = [0], set(range(1, len(matrix)))
        while left:
            tour.append(min(left, key=matrix[tour[-1]].__getitem__))
            left.remove(tour[-1])
        self.matrix, self.state = matrix, tour
        self.Tmax = 0.3 * self.energy() / len(tour)
        self.Tmin = self.Tmax / 10

    def energy(self) -> int:
        return sum(self.matrix[self.state[i - 1]][city] for i, city in enumerate(self.state))

    def move(self) -> int:
        tour, matrix = self.state, self.matrix
        i, j = sorted((random.randrange(len(tour)), random.randrange(len(tour))))
        a, b, c, d = tour[i - 1], tour[i], tour[j - 1], tour[j]
        tour[i:j] = tour[i:j][::-1]
        return matrix[a][c] + matrix[b][d] - matrix[a][b] - matrix[c][d] if i < j else 0


def with_simanneal(matrix: Matrix) -> int:
    random.seed(0)
    pilot, search = TwoOpt(matrix), TwoOpt(matrix)
    pilot.steps = 20_000
    search.steps = int(pilot.steps * SECONDS / timed(pilot.anneal)[1])
    return search.anneal()[1]


def with_or_tools(matrix: Matrix) -> int:
    cities = pywrapcp.RoutingIndexManager(len(matrix), 1, 0)
    model = pywrapcp.RoutingModel(cities)
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(matrix))
    settings = pywrapcp.DefaultRoutingSearchParameters()
    settings.first_solution_strategy = routing_enums_pb2.FirstSolutionStrategy.PATH_CHEAPEST_ARC
    settings.local_search_metaheuristic = (
        routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    )
    settings.time_limit.seconds = SECONDS
    return model.SolveWithParameters(settings).ObjectiveValue()
