"""Go's ids. A package takes the place of a file, because its tests share one process."""

from scheduler.shard.runners.common.ids import IdSyntax, Selects

SYNTAX = IdSyntax(Selects.LISTED_TESTS)
