"""Timings from the files that teams already have. Each format is told from its content."""

from scheduler.shard.read.folders import Paths
from scheduler.shard.read.sources import read_timings, tests_run

__all__ = ["Paths", "read_timings", "tests_run"]
