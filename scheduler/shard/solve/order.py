"""Chooses the order in which workers take the units, for a runner that lets Evenly choose."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scheduler.shard.model.groups import merge_groups
from scheduler.shard.model.suite import Test

Ints = NDArray[np.int64]

UNKNOWN = -1
"""The set-up of a file that no run has measured."""
NEGLIGIBLE_SETUP = 100
"""A test that is this many times longer than its file's set-up may be taken away from the file."""


def longest_first_turns(tests: Sequence[Test], units: Ints, durations: Ints, setups: Ints) -> Ints:
    """Each test's turn. Tests with the same turn keep their order. `setups` are by test.

    The longest units come first, so that short ones fill the gaps at the end. But a worker that
    returns to a file or a class repeats its fixtures, so those move as a whole unless their set-up
    is known to be negligible.
    """
    stages = least(units, np.array([test.stage for test in tests], dtype=np.int64))
    bound = (setups == UNKNOWN) | (NEGLIGIBLE_SETUP * setups > durations)
    files, scopes = [], []
    for test, stage, setup, stays in zip(tests, stages, setups, bound, strict=True):
        # Measured set-up may be that of a fixture with parameters, which only the listing keeps
        # in a row. So the whole file keeps its order.
        scope = _class_of(test) if setup == UNKNOWN else test.file
        files.append((stage, test.file) if stays else None)
        scopes.append((stage, scope) if stays and scope else None)
    inner = np.array(merge_groups(units.tolist(), scopes), dtype=np.int64)
    outer = np.array(merge_groups(inner.tolist(), files), dtype=np.int64)

    lengths = np.bincount(units, durations)[units].astype(np.int64) + np.maximum(setups, 0)
    keys = [stages, least(outer, -lengths), outer, least(inner, -lengths), inner]
    return np.unique(np.column_stack(keys), axis=0, return_inverse=True)[1].ravel()


def least(groups: Ints, values: Ints) -> Ints:
    """For each member of a group, the least value in the group."""
    by_group = np.full(len(groups), values.max(initial=0))
    np.minimum.at(by_group, groups, values)
    return by_group[groups]


def _class_of(test: Test) -> str | None:
    """The id of the outermost class that the test is in."""
    names = test.id.partition("[")[0].split("::")
    return "::".join(names[:2]) if len(names) > 2 else None
