"""What every method returns."""

from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

X = TypeVar("X")

Stop = Literal["steps", "seconds", "target", "bound", "callback", "converged", "interrupted"]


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
    stop: Stop
    trace: tuple[Sample, ...] = field(default=(), repr=False)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search. It ends the program as usual, unless you catch it for `result`."""

    def __init__(self, result: Result[Any]) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return f"the best loss so far is {self.result.fun}; its state is in this error's .result"
