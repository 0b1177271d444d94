"""Timings from the files that teams already have. Each format is told from its content."""

from scheduler.shard.read.sources import read_timings, tests_run

__all__ = ["read_timings", "tests_run"]
