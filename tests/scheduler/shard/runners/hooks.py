"""Gives files to a runner's hook, as a plan or a queue would."""

from contextlib import contextmanager

from scheduler.shard.ci import Shard
from scheduler.shard.model.observation import Observation
from scheduler.shard.runners.detect import open_adapter
from scheduler.shard.running.runner import Runner, start_runner


@contextmanager
def started(*words, again=False):
    """The runner, once it has listed its tests. With `again`, it is the machine's second start."""
    with open_adapter(words) as adapter:
        earlier = Runner(adapter, Shard(1, 2)) if again else None
        if earlier:
            earlier.close()
        with start_runner(adapter, Shard(1, 2), after=earlier) as runner:
            yield runner


def give(runner, files, last=False):
    """Waits until the files have ended or, after the last batch, until the runner has exited."""
    runner.give(files, last)
    ended = {}
    while not runner.exited and (last or len(ended) < len(files)):
        if isinstance(event := runner.next_event(), Observation):
            ended[event.test] = event
    return ended


def statuses(ended):
    return {file: outcome.status for file, outcome in ended.items()}
