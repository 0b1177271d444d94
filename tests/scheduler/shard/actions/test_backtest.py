import json

import pytest

from scheduler import shard
from scheduler.errors import InputError


def write(path, *runs):
    rows = [
        f"{n},{test},{s}" for n, run in enumerate(runs) for test, s in zip("abcd", run, strict=True)
    ]
    path.write_text("\n".join(["run,test,seconds", *rows]))
    return path


def test_a_plan_does_not_see_the_run_that_scores_it(tmp_path):
    # The past says a | b c d. The next run would have been even as a c | b d.
    scores = shard.backtest(write(tmp_path / "h.csv", (9, 3, 3, 3), (5, 5, 5, 5)), 2).scores
    assert scores[["run", "method", "makespan", "bound", "excess"]].to_numpy().tolist() == [
        ["1", "Evenly", 15, 10, 0.5],
        ["1", "LPT on the estimates", 15, 10, 0.5],
        ["1", "LPT on the last run", 15, 10, 0.5],
        ["1", "Equal count", 10, 10, 0],
        ["1", "Evenly with stealing", 10, 10, 0],
        ["1", "One longest-first queue", 10, 10, 0],
    ]


def test_a_time_out_misleads_only_the_method_that_trusts_the_last_run(tmp_path):
    usual = (5, 5, 5, 5)
    history = write(tmp_path / "h.csv", usual, usual, (600, 5, 5, 5), usual)
    excess = shard.backtest(history, 2, last=1).summary().set_index("method")["excess"]
    assert (excess["Evenly"], excess["LPT on the last run"]) == (0, 0.5)


def test_the_model_and_the_listed_tests_apply(tmp_path):
    history = write(tmp_path / "h.csv", (5, 5, 5, 5), (5, 5, 5, 5))
    assert set(shard.backtest(history, 2, tests=["a", "b"], setup=3).scores["makespan"]) == {8}


def test_a_runner_that_must_start_again_gains_less_from_stealing(tmp_path):
    history = write(tmp_path / "h.csv", (90, 30, 30, 30), (50, 50, 50, 50))

    def stealing(runner):
        scores = shard.backtest(history, 2, runner=runner).scores.set_index("method")
        return scores["makespan"]["Evenly with stealing"]

    assert stealing("pytest") == 100
    assert 100 < stealing("cypress") < 150


def test_one_run_is_too_few(tmp_path):
    with pytest.raises(InputError, match="two runs"):
        shard.backtest(write(tmp_path / "h.csv", (1, 2, 3, 4)), 2)


def test_the_command_scores_each_method(evenly, samples):
    result = evenly("shard", "backtest", samples / "timings.csv", "-m", 6, "--last", 2, "--json")
    assert result.exit_code == 0
    assert "LPT on the last run" in str(json.loads(result.stdout))
