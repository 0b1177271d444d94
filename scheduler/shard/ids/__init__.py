"""Test ids: their parts, and which spellings mean the same test. `pick` loads this: keep it light."""

from scheduler.shard.ids.matching import distinct, match
from scheduler.shard.ids.parts import Parts, in_file, parse
from scheduler.shard.ids.paths import plain_path

__all__ = ["Parts", "distinct", "in_file", "match", "parse", "plain_path"]
