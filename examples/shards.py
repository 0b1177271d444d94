"""40 made-up tests on 6 machines, with only a loss and a neighbour, beside the greedy rule."""

import numpy as np

from anneal import anneal

MACHINES = 6
seconds = np.random.default_rng(0).integers(60, 420, size=40)


def loads(plan):
    return np.bincount(plan, weights=seconds, minlength=MACHINES)


def loss(plan):
    # Few moves change the slowest machine, so the spread shows which of the others help.
    times = loads(plan).tolist()
    return max(times) + (max(times) - min(times)) / 2


def move_or_swap(plan, rng, T):
    a, b = rng.integers(len(plan)), rng.integers(len(plan))
    if rng.random() < 0.2:
        plan[a] = rng.integers(MACHINES)
    else:
        plan[a], plan[b] = plan[b], plan[a]
    return plan


def longest_first():
    """LPT: each test, longest first, goes to the machine with the least work."""
    plan, busy = np.zeros(len(seconds), dtype=int), np.zeros(MACHINES)
    for test in np.argsort(-seconds, kind="stable"):
        plan[test] = busy.argmin()
        busy[plan[test]] += seconds[test]
    return plan


greedy = longest_first()
annealed = anneal(loss, greedy, move_or_swap, steps=50_000).x
print(f"LPT          {loads(greedy).max():.0f} s")
print(f"annealing    {loads(annealed).max():.0f} s")
print(f"lower bound  {np.ceil(seconds.sum() / MACHINES):.0f} s")
