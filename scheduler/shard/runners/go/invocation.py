"""The user's `go test` or gotestsum command, taken apart so that it can be put together again."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from scheduler.errors import InputError
from scheduler.shard.runners.common.command import Command, program_name
from scheduler.shard.runners.common.listing import read_objects
from scheduler.shard.runners.go.flags import Arguments, Flags, parse_go, parse_gotestsum

OLDEST = (1, 22)
"""Earlier versions do not apply `-skip` to examples, or have no `-skip` at all."""
GOTESTSUM_FILES = ("junitfile", "jsonfile", "jsonfile-timing-events", "rerun-fails-report")


@dataclass(frozen=True)
class Invocation:
    command: Command
    go: tuple[str, ...]
    """The words that start the go command, as in `env CGO_ENABLED=0 go`."""
    start: tuple[str, ...]
    """The words up to the first flag, as in `go test` or `go tool gotestsum`."""
    gotestsum: Flags | None
    arguments: Arguments

    @classmethod
    def of(cls, command: Command) -> "Invocation":
        launcher, rest = command.launcher, command.words[len(command.launcher) :]
        go = (*launcher[:-1], "go") if _is_gotestsum(launcher[-1]) else launcher
        folder = parse_go(rest).flags.only("C").words if rest and rest[0][:2] == "-C" else []
        words = rest[len(folder) :]
        if _is_gotestsum(launcher[-1]):
            start = launcher
        elif words[:1] == ("test",) and not command.scripted:
            return cls(command, go, (*go, "test"), None, parse_go([*folder, *words[1:]]))
        elif not folder and len(words) > 1 and _is_gotestsum(words[1]):
            start = (*go, *words[:2])
        else:
            raise InputError(
                "Evenly must see Go's arguments. Write `-- go test ./...` or gotestsum."
            )
        own, passed = parse_gotestsum(command.words[len(start) :])
        for flag in filter(own.is_on, ("raw-command", "watch")):
            raise InputError(
                f"Take --{flag} out of gotestsum's command: Evenly picks the packages."
            )
        return cls(command, go, start, own, parse_go(passed))

    @cached_property
    def flags(self) -> Flags:
        """The flags that `go test` obeys: those of GOFLAGS, and then the command's."""
        folder = self.arguments.flags.only("C").words
        settings: Any = next(iter(self.ask("env", *folder, "-json", "GOVERSION", "GOFLAGS")), {})
        found = re.search(r"go(\d+)\.(\d+)", settings.get("GOVERSION", ""))
        if not found or (int(found[1]), int(found[2])) < OLDEST:
            version = found[0] if found else "older"
            raise InputError("Evenly needs Go {}.{} or later. This is {}.".format(*OLDEST, version))
        inherited = Flags().plus(*shlex.split(settings["GOFLAGS"], posix=os.name != "nt"))
        return Flags(inherited.given + self.arguments.flags.given)

    @property
    def patterns(self) -> tuple[str, ...]:
        """The packages as the user names them. With none, Go tests the working directory's."""
        return (*self.arguments.packages, *self._gotestsum_patterns)

    @property
    def cover_profile(self) -> Path | None:
        name, folder = self.flags.value("coverprofile"), self.flags.value("outputdir")
        return Path(self.flags.value("C"), folder, name) if name else None

    def gotestsum_file(self, flag: str) -> Path | None:
        variable = f"GOTESTSUM_{flag.upper().replace('-', '_')}"
        name = self.gotestsum and (self.gotestsum.value(flag) or self._environment.get(variable))
        return Path(name) if name else None

    def ask(self, *words: str) -> list[Any]:
        """The JSON objects that the go command prints when it is given these words."""
        return read_objects(self._with(self.go, words))

    def testing(
        self, packages: Sequence[str], added: Sequence[str], own: Sequence[str] = ()
    ) -> Command:
        """The command for these packages. The flags `added` are Go's, and `own` are gotestsum's."""
        arguments = replace(self.arguments, packages=tuple(packages)).plus(*added)
        if self.gotestsum is None:
            return self._with(self.start, arguments.words)
        flags = self.gotestsum.plus(*own)
        if self._gotestsum_patterns:  # --rerun-fails needs the packages apart from the arguments.
            flags = flags.without("packages").plus(f"--packages={' '.join(packages)}")
            arguments = replace(arguments, packages=())
        return self._with(self.start, [*flags.words, "--", *arguments.words])

    def _with(self, start: tuple[str, ...], words: Sequence[str]) -> Command:
        return replace(self.command, launcher=start, arguments=tuple(words), operands=())

    @property
    def _gotestsum_patterns(self) -> list[str]:
        """The packages that gotestsum adds to the arguments."""
        if self.gotestsum is None:
            return []
        named = " ".join(self.gotestsum.values("packages")).split()
        default = self._environment.get("TEST_DIRECTORY") or (
            "" if self.arguments.words else "./..."
        )
        return named or default.split()

    @property
    def _environment(self) -> Mapping[str, str]:
        """It includes what a launcher such as `env NAME=VALUE` sets."""
        settings = (word.partition("=") for word in self.go)
        return {**os.environ, **{name: value for name, equals, value in settings if equals}}


def _is_gotestsum(word: str) -> bool:
    return program_name(word) == "gotestsum"
