"""The temperatures that a caller asks for."""

from dataclasses import dataclass
from math import inf
from typing import TypedDict

from anneal.core.cooling import Cooling, Curve, geometric


class ScheduleOptions(TypedDict, total=False):
    T0: float | None
    T_end: float | None
    acceptance: float
    cooling: Curve
    alpha: float | None
    moves_per_temperature: int | None
    reheat_after: int | None


@dataclass(frozen=True)
class Schedule:
    """Whatever is left as None is set from the problem's own moves and from the budget."""

    T0: float | None = None
    T_end: float | None = None
    acceptance: float = 0.65
    cooling: Curve = geometric
    alpha: float | None = None
    moves_per_temperature: int | None = None
    reheat_after: int | None = None

    def __post_init__(self) -> None:
        for name in "T0", "T_end":
            if (value := getattr(self, name)) is not None and not 0 <= value < inf:
                raise ValueError(f"{name} must be a finite temperature, 0 or more, not {value}")
        for name in "moves_per_temperature", "reheat_after":
            if (value := getattr(self, name)) is not None and not (value >= 1 and value % 1 == 0):
                raise ValueError(f"{name} must be a whole number, 1 or more, not {value}")
        if not 0 < self.acceptance < 1:
            raise ValueError(f"acceptance must be between 0 and 1, not {self.acceptance}")
        if not callable(self.cooling):
            raise TypeError(
                "cooling must be anneal.geometric, anneal.linear or a function like them"
            )
        if self.alpha is not None and not 0 < self.alpha <= 1:
            raise ValueError(f"alpha must be more than 0 and at most 1, not {self.alpha}")
        if self.alpha is not None and (self.T_end is not None or self.cooling is not geometric):
            raise ValueError("alpha sets the cooling by itself: give it without T_end and cooling")
        if self.T0 is not None and self.T_end is not None and self.T_end > self.T0:
            raise ValueError(f"T_end={self.T_end} is above T0={self.T0}")
        if self.T_end == 0 and self.T0 != 0 and self.cooling is geometric:
            raise ValueError("geometric cooling never reaches T_end=0: use cooling=anneal.linear")

    def start(self, span: int) -> Cooling:
        """Cooling over `span` moves, with a guess for each temperature that is yet to be fitted."""
        T0 = (self.T_end or 1.0) if self.T0 is None else self.T0
        T_end = T0 / 10 if self.T_end is None else self.T_end
        # A point on the curve costs several moves of a compiled problem, and 1,000 make it smooth.
        hold = self.moves_per_temperature or (1 if self.alpha else min(span // 1000 + 1, 100))
        return Cooling(float(T0), float(T_end), self.cooling, self.alpha, span, int(hold))
