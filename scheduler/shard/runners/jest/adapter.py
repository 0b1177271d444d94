"""Places whole files. hook.cjs says how they are selected."""

from pathlib import Path

from scheduler.shard.ci import Shard
from scheduler.shard.runners.common.command import Command
from scheduler.shard.runners.common.node_adapter import NodeAdapter


class Jest(NodeAdapter):
    hook = Path(__file__).with_name("hook.cjs")
    one_worker_options = ("--runInBand", "-i")
    worker_options = ("--maxWorkers", "--max-workers", "-w")

    def hooked(self, shard: Shard, start: int) -> Command:
        # Without this variable, jest-junit names no files, so `record` and `verify` cannot work.
        return super().hooked(shard, start).plus(JEST_JUNIT_ADD_FILE_ATTRIBUTE="true")
