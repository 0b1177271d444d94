"""How the temperature falls."""

from collections.abc import Callable
from typing import final

from mypy_extensions import i64

Curve = Callable[[float, float, float], float]


def geometric(T0: float, T_end: float, done: float) -> float:
    """Spends as long on each halving of the temperature as on any other."""
    return float(T0 * (T_end / T0) ** done) if T0 else 0.0


def linear(T0: float, T_end: float, done: float) -> float:
    return T0 + (T_end - T0) * done


@final
class Cooling:
    """Goes from `T0` to `T_end` along `curve` in `span` moves, or else falls by `alpha` for ever.

    Each temperature is held for `hold` moves.
    """

    def __init__(
        self, T0: float, T_end: float, curve: Curve, alpha: float | None, span: i64, hold: i64
    ) -> None:
        self.T0 = T0
        self.T_end = T_end
        self.span = span
        self.temperature = T0
        self._curve = curve
        self._alpha = 0.0 if alpha is None else alpha
        self._hold = hold
        self._moves: i64 = 0
        self._next_drop = hold

    def advance(self) -> None:
        self._moves += 1
        if self._moves == self._next_drop:
            self._next_drop += self._hold
            if not self._alpha:
                self.temperature = self._on_curve()
            elif self.temperature > 1e-300:  # Arithmetic on smaller floats is many times slower.
                self.temperature *= self._alpha

    def reheat(self) -> None:
        self.temperature = self.T0
        self._moves = 0
        self._next_drop = self._hold

    def _on_curve(self) -> float:
        done = min(1.0, float(self._moves) / float(self.span))
        temperature = self._curve(self.T0, self.T_end, done)
        if not temperature >= 0:
            raise ValueError(f"cooling gave the temperature {temperature}; it must be 0 or more")
        return temperature
