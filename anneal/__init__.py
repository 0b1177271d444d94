"""Optimisers for problems with a loss and no gradient."""

from anneal.annealing import solve
from anneal.core import metropolis
from anneal.core.assignment import Assignment
from anneal.core.cooling import geometric, linear
from anneal.core.problem import Problem
from anneal.parallel import restarts
from anneal.result import Interrupted, Result, Sample

COMPILED = not metropolis.__file__.endswith(".py")

__all__ = [
    "COMPILED",
    "Assignment",
    "Interrupted",
    "Problem",
    "Result",
    "Sample",
    "geometric",
    "linear",
    "restarts",
    "solve",
]
