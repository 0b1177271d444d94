"""Optimisers for problems with a loss and no gradient."""

from anneal.core import metropolis
from anneal.core.assignment import Assignment
from anneal.core.metropolis import solve
from anneal.core.problem import Problem
from anneal.result import Result, Sample

COMPILED = not metropolis.__file__.endswith(".py")

__all__ = ["COMPILED", "Assignment", "Problem", "Result", "Sample", "solve"]
