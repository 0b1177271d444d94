"""A lower bound on the makespan that owes nothing to Evenly's (Gilmore and Gomory, 1961).

A pattern is a set of tests that fit on one machine. If even fractions of patterns cannot cover the
tests with the machines at hand, then no plan can.
"""

import numpy as np
from numpy.typing import NDArray
from ortools.linear_solver import pywraplp

Ints = NDArray[np.int64]
TOLERANCE = 1e-7


def floor(durations: Ints, machines: int, reached: int) -> int:
    """The least makespan that is not ruled out, found by stepping down from one that is reached."""
    while _may_fit(durations, machines, reached - 1):
        reached -= 1
    return reached


def _may_fit(durations: Ints, machines: int, limit: int) -> bool:
    if durations.max() > limit or durations.sum() > machines * limit:
        return False
    sizes, counts = np.unique(durations, return_counts=True)
    program = pywraplp.Solver.CreateSolver("GLOP")
    # Presolving would throw away the last solution, from which the next is a step or two.
    program.SetSolverSpecificParametersAsString("use_preprocessing: false")
    rows = [program.Constraint(count, program.infinity()) for count in counts.tolist()]

    def add(pattern: list[int]) -> None:
        uses = program.NumVar(0, program.infinity(), "")
        program.Objective().SetCoefficient(uses, 1)
        for kind in set(pattern):
            rows[kind].SetCoefficient(uses, pattern.count(kind))

    for kind in range(len(sizes)):
        add([kind])
    while program.Solve() == program.OPTIMAL and program.Objective().Value() > machines + TOLERANCE:
        prices = np.maximum([row.dual_value() for row in rows], 0)
        pattern = _dearest(sizes, counts, prices, limit)
        if prices @ counts > machines * prices[pattern].sum() + TOLERANCE:
            return False
        add(pattern)
    return True


def _dearest(sizes: Ints, counts: Ints, prices: NDArray[np.float64], room: int) -> list[int]:
    """The pattern of the highest price: a knapsack, by dynamic programming."""
    best, choices = np.zeros(room + 1), []
    for kind in np.repeat(np.arange(len(sizes)), np.minimum(counts, room // sizes) * (prices > 0)):
        size = sizes[kind]
        with_it = best[:-size] + prices[kind]
        choices.append((kind, with_it > best[size:]))
        np.maximum(best[size:], with_it, out=best[size:])
    pattern = []
    for kind, is_taken in reversed(choices):
        if room >= sizes[kind] and is_taken[room - sizes[kind]]:
            pattern.append(kind)
            room -= sizes[kind]
    return pattern
