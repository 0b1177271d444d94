from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context

import pytest

import anneal
from anneal import Interrupted, Result, restarts
from tests.anneal.landscapes import cities


def scripted(*outcomes):
    remaining = iter(outcomes)

    def search(seed):
        if isinstance(outcome := next(remaining), BaseException):
            raise outcome
        return outcome

    return search


@pytest.mark.parametrize(
    "pool", [ThreadPoolExecutor, partial(ProcessPoolExecutor, mp_context=get_context("spawn"))]
)
def test_the_result_is_the_same_on_any_executor(pool):
    search = partial(anneal.tsp.solve, cities(60), steps=3000)
    with pool(2) as executor:
        assert restarts(search, 5, executor=executor) == restarts(search, 5)
    assert restarts(search, 5) != restarts(search, 5, seed=1)


def test_each_run_has_its_own_seed():
    seeds = set()
    restarts(lambda seed: seeds.add(seed) or Result(0, 0, 1, "steps"), 50)
    assert len(seeds) == 50


def test_the_earliest_best_run_wins():
    runs = Result("a", 2, 10, "steps"), Result("b", 1, 10, "steps"), Result("c", 1, 10, "steps")
    assert restarts(scripted(*runs), 3) == Result("b", 1, 30, "steps")


def test_no_run_counts_after_one_reaches_the_bound():
    assert restarts(scripted(Result("a", 2, 5, "bound")), 9) == Result("a", 2, 5, "bound")


def test_ctrl_c_leaves_the_best_of_all_runs():
    search = scripted(Result("a", 1, 10, "steps"), Interrupted(Result("b", 2, 3, "interrupted")))
    with pytest.raises(Interrupted) as caught:
        restarts(search, 3)
    assert caught.value.result == Result("a", 1, 13, "interrupted")
