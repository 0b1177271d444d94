from dataclasses import replace

import pytest

from scheduler import shard
from scheduler.shard.model import suite

SECONDS = {"a::1": 1, "a::2": 5, "b::1": 3, "b::C::1": 2, "b::C::2": 9}


@pytest.fixture
def timings(tmp_path):
    path = tmp_path / "timings.csv"
    path.write_text("test,seconds\n" + "".join(f"{id},{time}\n" for id, time in SECONDS.items()))
    return shard.read_timings(path)


def order(timings, **options):
    plan = shard.plan(timings, 1, workers=2, **options)
    assert plan.lpt.timeline.equals(plan.timeline)
    return " ".join(plan.timeline["test"])


@pytest.mark.parametrize(
    ("setup", "expected"),
    [
        pytest.param(0.0, "b::C::2 a::2 b::1 b::C::1 a::1", id="none: the longest first"),
        pytest.param(0.04, "b::C::2 a::2 b::1 b::C::1 a::1", id="negligible for long tests"),
        pytest.param(1.0, "b::1 b::C::1 b::C::2 a::1 a::2", id="files keep their order"),
        pytest.param(None, "b::C::1 b::C::2 b::1 a::2 a::1", id="unknown: no fixture is left"),
    ],
)
def test_the_longest_come_first_unless_that_repeats_set_up(timings, setup, expected):
    measured = shard.Timings(timings.observations.assign(setup=setup).astype({"setup": float}))
    assert order(measured, runner="pytest") == expected


@pytest.mark.parametrize("runner", [None, "playwright"])
def test_other_runners_keep_their_own_order(timings, runner):
    assert order(timings, runner=runner, setup=0) == " ".join(SECONDS)


def test_stages_come_in_turn_and_a_unit_keeps_the_listed_order(timings):
    tests = [suite.Test(id, id[0], id[:4], id[:4], stage=int(id == "a::2")) for id in SECONDS]
    listed = suite.Suite(tuple(tests), tuple(SECONDS)[::-1], reorderable=True)
    assert order(timings, tests=listed, setup=0) == "b::C::2 b::C::1 b::1 a::1 a::2"
    assert order(timings, tests=replace(listed, reorderable=False)).endswith("a::2")


def test_a_long_test_that_starts_first_ends_sooner(timings):
    free, fixed = (shard.plan(timings, 1, workers=2, setup=0, runner=r) for r in ("pytest", None))
    assert (free.makespan, fixed.makespan) == (10, 14)
