"""Starts the user's command for `run`, with or without a queue."""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager

from scheduler.errors import InputError
from scheduler.shard.ci import Shard
from scheduler.shard.id_list import IdList, ids_in, narrowed, suite_of
from scheduler.shard.model.placeholders import has_placeholder
from scheduler.shard.model.suite import Suite
from scheduler.shard.runners.detect import open_adapter
from scheduler.shard.running.runner import Runner, start_runner


@contextmanager
def launch(
    command: Sequence[str],
    name: str | None,
    shard: Shard,
    tests: IdList | None,
    known: Container[str],
) -> Iterator[tuple[Runner, Suite]]:
    """Gives the runner, once it has listed its tests, and those of them that `tests` names.

    For a command with a placeholder, `tests` is the listing.
    """
    given = None
    if tests is not None and has_placeholder(command):
        given, tests = suite_of(ids_in(tests), name), None
    with (
        open_adapter(command, name, given) as adapter,
        start_runner(adapter, shard, known) as runner,
    ):
        yield runner, runner.suite if tests is None else narrowed(runner.suite, tests)
    if runner.wait() and not runner.suite.tests and not runner.signal:
        raise InputError(f"`{adapter.command}` finds no tests. Check its filters and its folder.")
