"""What every method returns."""

from dataclasses import dataclass
from typing import Generic, TypeVar

X = TypeVar("X")


@dataclass(frozen=True)
class Sample:
    """The search at one step."""

    step: int
    temperature: float
    loss: float
    best: float


@dataclass(frozen=True)
class Result(Generic[X]):
    """The best state seen, its loss, the number of losses computed, and why the search ended."""

    x: X
    fun: float
    nfev: int
    stop: str
    trace: tuple[Sample, ...] = ()
