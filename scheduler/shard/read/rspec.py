"""RSpec's JSON report: examples, in seconds."""

from typing import Any

from scheduler.shard.read.observation import Observation, add_up, checked_seconds, status_of


def recognises(report: Any) -> bool:
    return isinstance(report, dict) and isinstance(report.get("examples"), list)


def read(report: Any) -> list[Observation]:
    return add_up(map(_example, report["examples"]))


def _example(example: Any) -> Observation:
    # `file_path` is where a shared example is defined; the id has the file that runs it.
    file = example.get("id", "").rpartition("[")[0] or example["file_path"]
    test = f"{file}::{example['full_description'].strip()}"
    seconds = checked_seconds(example.get("run_time"), test)
    return Observation(test, seconds, status_of(example["status"]))
