"""The reports that a runner writes on this machine, over all of its starts."""

import os
from contextlib import AbstractContextManager
from pathlib import Path

from scheduler.shard.runners.common.adapter import Adapter
from scheduler.shard.runners.common.outputs import Version, keeping, version, with_numbered
from scheduler.shard.runners.labels import Label, add_labels


class Reports:
    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._labelled: set[Path] = set()
        self._old: set[Version | None] = set()

    def begin(self) -> None:
        """The files that exist now are not those of the start that is about to happen."""
        self._old = {None, *map(version, [*self._adapter.report_files(), *self._labelled])}

    def written(self) -> list[Path]:
        """The files of this start. A hook also notes some that are not reports."""
        files = {path.absolute() for path in self._adapter.report_files()}
        return sorted(path for path in files if version(path) not in self._old)

    def kept(self) -> AbstractContextManager[None]:
        """A process that runs in this context destroys nothing that an earlier one wrote."""
        earlier = (each for path in self._labelled for each in with_numbered(path))
        return keeping([*earlier, *self.written(), *self._adapter.outputs()])

    def label(self, label: Label) -> None:
        self._labelled.update(add_labels(self.written(), label))
        # Some runners print their report, and the shell sends that output to a file.
        for path in add_labels([Path(os.path.realpath("/dev/stdout"))], label):
            with path.open("ab") as labelled:  # It is a new file. The next start adds to it.
                os.dup2(labelled.fileno(), 1)
