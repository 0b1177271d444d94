"""The one Metropolis loop."""

from collections.abc import Callable
from math import exp, inf, log
from typing import Final, TypeVar

from librt.random import Random
from mypy_extensions import i64

from anneal.core.problem import Problem
from anneal.result import Result, Sample

X = TypeVar("X")

SAMPLED_MOVES: Final = 200
CHECKPOINTS: Final = 200


def solve(
    problem: Problem[X],
    *,
    steps: int,
    T0: float | None = None,
    alpha: float | None = None,
    acceptance: float = 0.65,
    seed: int = 0,
    callback: Callable[[Sample], object] | None = None,
    trace: bool = False,
) -> Result[X]:
    """Anneals `problem` for `steps` moves, or until it reaches its bound."""
    rng = Random(seed)
    temperature = starting_temperature(problem, rng, acceptance) if T0 is None else T0
    cooling: float = exp(log(1e-3) / max(steps, 1)) if alpha is None else alpha
    best, bound = problem.loss(), problem.bound()
    problem.keep()
    samples = [Sample(0, temperature, best, best)]

    step: i64 = 0
    while step < steps and best > bound:
        checkpoint: i64 = min(steps, int(step) + steps // CHECKPOINTS + 1)
        while step < checkpoint and best > bound:
            change = problem.propose(rng, temperature)
            if change <= 0 or (
                change < 37 * temperature and rng.random() < exp(-change / temperature)
            ):
                problem.accept()
                loss = problem.loss()
                if loss < best:
                    best = loss
                    problem.keep()
            else:
                problem.reject()
            temperature *= cooling
            step += 1
        samples.append(Sample(step, temperature, problem.loss(), best))
        if callback is not None:
            callback(samples[-1])

    stop = "bound" if best <= bound else "steps"
    return Result(problem.best(), best, step, stop, tuple(samples) if trace else ())


def starting_temperature(problem: Problem[X], rng: Random, acceptance: float) -> float:
    """The temperature at which an average uphill move is accepted that often."""
    uphill = []
    for _ in range(SAMPLED_MOVES):
        change = problem.propose(rng, 1.0)
        problem.reject()
        if 0 < change < inf:
            uphill.append(change)
    return -sum(uphill) / len(uphill) / log(acceptance) if uphill else 1.0
