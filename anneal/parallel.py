"""Independent runs of one search, on as many cores or machines as an executor has."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from librt.random import Random

from anneal.result import Interrupted, Result

if TYPE_CHECKING:
    from concurrent.futures import Executor

X = TypeVar("X")


def restarts(
    search: Callable[..., Result[X]],
    runs: int,
    *,
    seed: int | None = 0,
    executor: "Executor | None" = None,
) -> Result[X]:
    """The best of `runs` calls of `search(seed=...)`, with `nfev` summed over them.

    The runs count in order, up to the first that reaches its bound or target, and the earliest
    wins a tie. So the result is the same on any executor, or none.
    """
    if runs < 1:
        raise ValueError(f"runs must be 1 or more, not {runs}")
    rng = Random(seed)
    seeds = [rng.randrange(2**32) for _ in range(runs)]
    run = partial(_run, search)
    outcomes: Iterator[Result[X]] = executor.map(run, seeds) if executor else map(run, seeds)
    results = []
    try:
        for result in outcomes:
            results.append(result)
            if result.stop in ("bound", "target"):
                break
    except KeyboardInterrupt as interrupt:
        if isinstance(interrupt, Interrupted):
            results.append(interrupt.result)
        if not results:
            raise
        raise Interrupted(replace(_best(results), stop="interrupted")) from None
    return _best(results)


def _run(search: Callable[..., Result[X]], seed: int) -> Result[X]:
    return search(seed=seed)


def _best(results: list[Result[X]]) -> Result[X]:
    best = min(results, key=lambda result: result.fun)
    return replace(best, nfev=sum(result.nfev for result in results))
