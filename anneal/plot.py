"""Pictures of a search. They need matplotlib, which the `plot` extra installs."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from anneal.result import Result

try:
    from matplotlib import pyplot
    from matplotlib.axes import Axes
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("anneal.plot needs matplotlib: install evenly[plot]") from error


def trace(result: Result[Any], ax: Axes | None = None) -> Axes:
    """The loss and the best loss over the steps, with the temperature on a second axis."""
    if not result.trace:
        raise ValueError("this result has no trace: search with trace=True")
    ax = ax or _new_axes()
    steps = [sample.step for sample in result.trace]
    lines = ax.plot(steps, [sample.loss for sample in result.trace], linewidth=0.8, label="loss")
    lines += ax.plot(steps, [sample.best for sample in result.trace], label="best")
    ax.set(xlabel="step", ylabel="loss")
    temperatures = [sample.temperature for sample in result.trace]
    front = ax
    if any(temperatures):
        front = ax.twinx()
        lines += front.plot(steps, temperatures, "--", color="grey", label="temperature")
        front.set_ylabel("temperature")
    front.legend(handles=lines, loc="upper right")
    return ax


def acceptance(temperatures: Iterable[float], ax: Axes | None = None) -> Axes:
    """The chance that an uphill move is accepted, by its size: a curve for each temperature."""
    temperatures = list(temperatures)
    if not temperatures or min(temperatures) <= 0:
        raise ValueError(f"give one or more temperatures above 0, not {temperatures}")
    ax = ax or _new_axes()
    rise = np.linspace(0, 4 * max(temperatures), 400)
    for temperature in temperatures:
        ax.plot(rise, np.exp(-rise / temperature), label=f"T = {temperature:g}")
    ax.set(xlabel="rise in loss", ylabel="chance of acceptance")
    ax.legend()
    return ax


def tour(points: ArrayLike, order: Sequence[int], ax: Axes | None = None) -> Axes:
    """The round trip through `points`, an (x, y) pair for each city."""
    ax = ax or _new_axes()
    x, y = np.asarray(points)[[*order, order[0]]].T
    ax.plot(x, y, marker="o", markersize=3, linewidth=1)
    ax.set_aspect("equal")
    return ax


def _new_axes() -> Axes:
    return pyplot.subplots(layout="constrained")[1]
