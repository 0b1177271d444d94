"""How the tests of a batch ended, for a runner that has no hook."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from math import nan
from pathlib import Path

from scheduler.errors import InputError
from scheduler.shard.model.observation import Observation, Status, add_up
from scheduler.shard.model.suite import file_of
from scheduler.shard.runners.common.adapter import Adapter, Batch


def outcomes(
    adapter: Adapter, batch: Batch, code: int, reports: Sequence[Path]
) -> list[Observation]:
    """What the adapter says, made more exact by the reports that this start wrote.

    The exit code decides whether anything failed. The reports only say which tests those were, so
    they are not believed unless they account for a failure.
    """
    told = list(adapter.outcomes(batch, code))
    if not (adapter.reports_tell_outcomes and reports):
        return told
    shown, has_stray_failure = _by_listed_id(_read(reports), batch)
    has_failure = any(each.status is Status.FAILED for each in shown.values())
    is_believed = has_failure and not has_stray_failure if code else not has_failure
    return [
        shown[each.test]._replace(status=shown[each.test].status if is_believed else each.status)
        if each.test in shown
        else each
        for each in told
    ]


def _read(reports: Sequence[Path]) -> list[Observation]:
    """A command may write the same results both as XML and as JSON, so only one kind is used."""
    # These load pandas, which a run that follows a plan does without.
    from scheduler.shard.timings.read.folders import File
    from scheduler.shard.timings.read.formats import Purpose, Reader

    kinds: dict[str, list[Observation]] = defaultdict(list)
    for path in reports:
        with suppress(InputError):  # A runner that crashed may leave half of a report.
            found = Reader(Purpose.VERIFY).read(File(path, is_named=False))
            kinds[path.suffix] += found if isinstance(found, list) else []
    return max(kinds.values(), key=len, default=[])


def _by_listed_id(reported: list[Observation], batch: Batch) -> tuple[dict[str, Observation], bool]:
    """Also says whether a test failed that belongs to none of the batch's ids."""
    from scheduler.shard.matching import match

    ran = [each for each in reported if each.status is not Status.NOT_RUN]
    ids = match((each.test for each in ran), batch.tests)
    parts = [
        each._replace(test=id, seconds=each.seconds / len(ids[each.test]))
        for each in ran
        for id in ids.get(each.test, ())
    ]
    # An id that stands for a whole file has the file's set-up in its own time.
    shown = {
        each.test: each._replace(seconds=each.seconds + each.setup, setup=nan)
        if each.test == file_of(each.test) and each.setup > 0
        else each
        for each in add_up(parts)
    }
    return shown, any(each.status is Status.FAILED and each.test not in ids for each in ran)
