"""Test ids and their spellings. `pick` loads this, so it needs only the standard library."""

from scheduler.shard.ids.matching import distinct, match
from scheduler.shard.ids.parts import Parts, in_file, parse
from scheduler.shard.ids.paths import plain_path

__all__ = ["Parts", "distinct", "in_file", "match", "parse", "plain_path"]
