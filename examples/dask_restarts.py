"""Restarts on a Dask cluster. It needs `dask[distributed]`.

This cluster is two local processes. For one of many machines, give `Client` its scheduler's
address, and install Evenly on the workers.
"""

from functools import partial

import numpy as np
from dask.distributed import Client, LocalCluster

import anneal

if __name__ == "__main__":
    cities = np.random.default_rng(0).uniform(0, 100, size=(200, 2))
    distances = np.linalg.norm(cities[:, None] - cities, axis=2)
    search = partial(anneal.tsp.solve, distances, steps=200_000)

    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        on_dask = anneal.restarts(search, 8, executor=client.get_executor())

    print(f"one run         {search().fun:.1f}")
    print(f"8 runs on Dask  {on_dask.fun:.1f}")
    print(f"8 runs here     {anneal.restarts(search, 8).fun:.1f}")
