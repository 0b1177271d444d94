"""Places whole files. hook.cjs says how they are selected."""

from pathlib import Path

from scheduler.shard.runners.common.command import Command
from scheduler.shard.runners.common.node_adapter import NodeAdapter


class Vitest(NodeAdapter):
    hook = Path(__file__).with_name("hook.cjs")
    one_worker_options = ("--no-file-parallelism",)
    worker_options = ("--maxWorkers", "--max-workers")
    # Vitest's own reports leave out the time to start a file's worker, load its environment and
    # import it. That often outweighs the tests, and takes about this long with jsdom.
    default_setup = 1.0

    def root(self, command: Command, folder: Path) -> Path:
        """Reports give paths from the root, so two packages' reports can have the same ids."""
        config = Path(command.value("--config", "-c") or "")
        return folder / (command.value("--root", "-r") or config.parent)
