"""Descent stays in the nearer, shallower well. Annealing climbs out and finds the deeper one."""

from anneal import anneal, descend


def loss(x):
    return x**4 - 4 * x**2 + x


def small_step(x, rng, T):
    return x + rng.uniform(-0.05, 0.05)


def step(x, rng, T):
    return x + rng.normal(0, 1)


results = {
    "descent": descend(loss, 2.0, small_step),
    "annealing, as told": anneal(loss, 2.0, step, T0=2.0, alpha=0.995, steps=5000),
    "annealing, by itself": anneal(loss, 2.0, step),
}
for name, result in results.items():
    print(f"{name:22} x = {result.x:6.3f}  f = {result.fun:.4f}")
