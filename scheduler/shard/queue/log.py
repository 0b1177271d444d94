"""The log of one run in a store: a line of JSON for each entry."""

import json
from collections.abc import Iterator

from scheduler.shard.queue.entries import Entry
from scheduler.shard.queue.plan import QueuePlan
from scheduler.shard.queue.state import RunState
from scheduler.shard.queue.stores.store import Store, StoreError, untrusted

RUN_TTL = 14 * 86_400
OVERLAP = 100
"""Each read repeats this many bytes. If they differ, the store has lost entries."""


class RunLog:
    def __init__(self, store: Store, key: str, plan: QueuePlan) -> None:
        self.store, self.key = store, key
        self.state = RunState(plan)
        self._lines = bytearray()
        self._numbers: dict[str, int] = {}

    def exchange(self, entry: Entry | None = None) -> bytes:
        """Writes an entry, if one is given. Returns the lines that `replay` has not seen yet."""
        line = json.dumps(entry, separators=(",", ":")).encode() + b"\n" if entry else b""
        known = bytes(self._lines[-OVERLAP:])
        found = self.store.append(self.key, line, len(self._lines) - len(known), RUN_TTL)
        if not found.startswith(known):
            raise StoreError(f"The queue at {self.store.name} has lost this run.")
        return found[len(known) : found.rfind(b"\n") + 1]

    def replay(self, lines: bytes) -> None:
        with untrusted():
            for entry in _entries(lines, self._numbers):
                self.state.apply(entry)
        self._lines += lines

    def catch_up(self) -> RunState:
        self.replay(self.exchange())
        return self.state

    def entries(self) -> Iterator[Entry]:
        """The entries that have been replayed."""
        return (e for e in _entries(bytes(self._lines), {}) if e["member"] in self.state.members)


def _entries(lines: bytes, numbers: dict[str, int]) -> Iterator[Entry]:
    """`numbers` has the number of each member's latest entry, so that repeats are left out."""
    for entry in json.loads(b"[%s]" % lines.rstrip().replace(b"\n", b",")):
        if entry["number"] > numbers.get(entry["member"], 0):
            numbers[entry["member"]] = entry["number"]
            yield entry
