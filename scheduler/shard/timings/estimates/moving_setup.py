"""Finds set-up that a report adds to whichever test runs first, and takes it out of the tests.

Such set-up shows as a jump of about the same size in every run, but not always in the same test.
"""

import numpy as np
import pandas as pd

from scheduler.shard.timings.estimates.samples import PASSED

LEAST_MS = 50
"""A shorter jump is as likely to be a pause of the machine."""
LOW, HIGH = 0.6, 1.6
"""A test has paid the set-up if its time has jumped by between these multiples of it."""
COVERED = 0.9
"""The fraction of runs, or of machines if they are known, in which some test must have paid."""
# Time-outs strike a varying number of tests, but set-up is paid once on each worker. These are the
# fractions of runs that must have the same number of payers. A file is split in some runs only.
SAME_FOR_FILE, SAME_FOR_SESSION = 0.4, 0.8


def move_to_files(samples: pd.DataFrame) -> pd.DataFrame:
    """Moves the set-up of files from `ms` to `setup`."""
    setup, paid = _find(samples, samples["file"], SAME_FOR_FILE, least_runs=2)
    return samples.assign(ms=samples["ms"] - paid, setup=samples["setup"].add(setup, fill_value=0))


def take_out_session(samples: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """Also returns the set-up that each machine's first test paid, whatever its file."""
    setup, paid = _find(samples, samples["file"] * 0, SAME_FOR_SESSION, least_runs=4)
    return samples.assign(ms=samples["ms"] - paid), int(setup.fillna(0).max())


def _find(
    samples: pd.DataFrame, scope: "pd.Series[int]", same: float, least_runs: int
) -> tuple["pd.Series[float]", "pd.Series[int]"]:
    """For each sample, the set-up of its scope or NaN, and how much of that is in its time."""
    rows = _with_jumps(samples.assign(scope=scope)[samples["status"] == PASSED])
    rows["pays"] = rows["jumped"]
    found = _recurring(rows, same, least_runs)
    rest = _with_usual_payer(rows[~rows["scope"].isin(found)])
    rest = rest[rest["scope"].isin(_recurring(rest, same, least_runs))]
    payers = pd.concat([rows[rows["scope"].isin(found)], rest]).query("pays")

    setup = scope.map(payers[payers["jumped"]].groupby("scope")["extra"].median().round())
    # A payer keeps its own usual time, because the noise in its time is mostly the set-up's.
    paid = payers["extra"].where(payers["jumped"], np.minimum(payers["ms"], setup[payers.index]))
    return setup, paid.reindex(samples.index, fill_value=0).astype("int64")


def _with_jumps(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of the scopes in which some time has doubled, with these columns added.

    base, extra   a short time of the test, and how much longer this time is
    size          the usual size of a run's greatest jump in the scope
    jumped        whether `extra` is about that size
    """
    base = rows["test"].map(rows.groupby("test")["ms"].quantile(0.25, interpolation="lower"))
    rows = rows.assign(base=base, extra=rows["ms"] - base)
    doubled = rows[rows["extra"] >= base.clip(lower=LEAST_MS)]
    sizes = doubled.groupby(["scope", "runs"])["extra"].max().groupby("scope").median()
    rows = rows.assign(size=rows["scope"].map(sizes)).dropna(subset="size")
    fits = (rows["extra"] / rows["size"]).between(LOW, HIGH)
    return rows.assign(jumped=fits & (2 * rows["extra"] >= rows["base"]))


def _with_usual_payer(rows: pd.DataFrame) -> pd.DataFrame:
    """A test that nearly always runs first shows no jump, but is the only one of that length."""
    fits = (rows["base"] / rows["size"]).between(0.8, HIGH) & (rows["ms"] >= LOW * rows["size"])
    alone = rows["test"].where(fits).groupby(rows["scope"]).transform("nunique") == 1
    return rows.assign(pays=rows["jumped"] | (fits & alone))


def _recurring(rows: pd.DataFrame, same: float, least_runs: int) -> "pd.Index[int]":
    """The scopes whose payers behave as those of set-up do."""
    scope, pays, jumped = rows["scope"], rows["pays"], rows["jumped"]
    on_machine = pays.groupby([scope, rows["runs"], rows["machine"]]).sum()
    in_run = on_machine.groupby(["scope", "runs"]).sum()
    runs = in_run.groupby("scope").size()
    is_regular = (
        (runs >= least_runs)
        & ((on_machine > 0).groupby("scope").mean() >= COVERED)
        & (in_run.groupby("scope").value_counts().groupby("scope").max() >= same * runs)
    )
    # One test that is slow at times is only unsteady, unless it is slow just when it has a machine
    # without the usual payer.
    changed = rows["test"].where(jumped | (rows["extra"] <= -LOW * rows["size"]))
    moves = (changed.groupby(scope).nunique() > 1) | (
        (on_machine.groupby("scope").max() == 1) & (in_run.groupby("scope").max() > 1)
    )
    # Noise has jumps of every size, and more small ones than large ones.
    halfway = (rows["extra"] / rows["size"]).between(LOW / 2, LOW, inclusive="left")
    halfway &= rows["base"] < rows["size"]
    is_distinct = 4 * halfway.groupby(scope).sum() < jumped.groupby(scope).sum()
    return runs.index[is_regular & moves & is_distinct]
