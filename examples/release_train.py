"""Made-up changes board weekly releases: valuable ones early, risky ones apart."""

from collections import Counter
from math import inf
from typing import NamedTuple

from anneal import anneal


class Change(NamedTuple):
    value: int
    risk: int
    needs: tuple[str, ...] = ()


DEPARTURES, SEATS = 4, 3
CHANGES = {
    "schema": Change(value=1, risk=5),
    "billing-api": Change(4, 4, needs=("schema",)),
    "invoices": Change(9, 2, needs=("billing-api",)),
    "login": Change(3, 5),
    "single-sign-on": Change(8, 3, needs=("login",)),
    "search-index": Change(2, 4, needs=("schema",)),
    "search-page": Change(6, 1, needs=("search-index",)),
    "dark-mode": Change(5, 1),
    "export": Change(4, 2),
    "typos": Change(1, 0),
}


def loss(train):
    """Value lost by waiting, plus each departure's risk squared. `train` maps change to week."""
    crowded = max(Counter(train.values()).values()) > SEATS
    early = any(train[name] < train[need] for name in train for need in CHANGES[name].needs)
    if crowded or early:
        return inf
    risks = Counter()
    for name, week in train.items():
        risks[week] += CHANGES[name].risk
    waiting = sum(CHANGES[name].value * week for name, week in train.items())
    return waiting + sum(risk**2 for risk in risks.values()) / 2


def move_or_swap(train, rng, T):
    a, b = (list(train)[rng.integers(len(train))] for _ in range(2))
    if rng.random() < 0.5:
        return train | {a: rng.integers(DEPARTURES)}
    return train | {a: train[b], b: train[a]}


first_come = {name: place // SEATS for place, name in enumerate(CHANGES)}
result = anneal(loss, first_come, move_or_swap)
print(f"first come   {loss(first_come)}")
print(f"annealing    {result.fun}")
for week in range(DEPARTURES):
    print(f"week {week + 1}:", ", ".join(name for name in CHANGES if result.x[name] == week))
