import math

import numpy as np
import pytest
from matplotlib.figure import Figure

import anneal
from tests.anneal.landscapes import double_well, step


@pytest.fixture
def ax():
    return Figure().subplots()


def test_trace_shows_loss_best_and_temperature(ax):
    result = anneal.anneal(double_well, 2.0, step, T0=2, steps=500, trace=True)
    anneal.plot.trace(result, ax)
    lines = {line.get_label(): line.get_ydata() for axes in ax.figure.axes for line in axes.lines}
    assert (lines["loss"][0], lines["best"][-1], lines["temperature"][0]) == (2, result.fun, 2)


def test_trace_says_how_to_get_one():
    with pytest.raises(ValueError, match="trace=True"):
        anneal.plot.trace(anneal.descend(double_well, 2.0, step, steps=5))


def test_acceptance_is_one_in_e_at_a_rise_of_the_temperature(ax):
    lines = anneal.plot.acceptance([0.5, 2], ax).lines
    assert np.interp(2, *lines[1].get_data()) == pytest.approx(1 / math.e, abs=1e-3)


def test_a_tour_returns_to_its_start(ax):
    (line,) = anneal.plot.tour([(0, 0), (1, 0), (5, 5)], [0, 2, 1], ax).lines
    assert line.get_xydata().tolist() == [[0, 0], [5, 5], [1, 0], [0, 0]]
