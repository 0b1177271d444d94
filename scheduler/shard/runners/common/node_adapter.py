"""What Jest and Vitest share: a hook that Node preloads lists the files and runs those it is given.

The command gets no arguments from Evenly, so a script may run anything before or after the runner.
node_share.cjs describes the listing.
"""

import json
import os
import shlex
from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from typing import Any

from scheduler.errors import InputError
from scheduler.shard.ci import Shard
from scheduler.shard.model.suite import Suite, Test
from scheduler.shard.runners.common.adapter import Adapter
from scheduler.shard.runners.common.command import Command
from scheduler.shard.runners.common.listing import read_listing

NODE_WRAPPER = """#!/bin/sh
export NODE_OPTIONS="$NODE_OPTIONS "{preloads}
folder={folder}
exec "$(PATH=${{PATH##*"$folder":}} command -v node)" "$@"
"""
"""Stands in for `node`, to put the hook back after a script's `NODE_OPTIONS=... jest`."""


class NodeAdapter(Adapter):
    shard_options = ("--shard",)
    has_hook = True
    live = True
    hook: Path
    one_worker_options: tuple[str, ...]
    worker_options: tuple[str, ...]
    default_setup = 0.0

    def list_tests(self) -> Suite:
        file = self.command.listing_file
        try:
            listing = read_listing(self._with_hook(self.command, listingFile=str(file)))
        except InputError:
            # After listing, the hook fails the runner, so that the rest of a script does not run.
            if not file.exists():
                raise
            listing = json.loads(file.read_bytes())
        if not listing["passesIfEmpty"]:
            self.require_tests(listing["files"])
        return self.read_suite(listing, ())

    def hooked(self, shard: Shard, start: int) -> Command:
        return self._with_hook(
            self.command.noting_node_reports(),
            addressFile=str(self.command.address_file),
            shard=f"{shard.number}-{shard.total}",
            start=start,
        )

    def read_suite(self, listing: Any, known: Container[str]) -> Suite:
        files = {file["id"]: file for file in listing["files"]}
        stages = sorted({file["stage"] for file in files.values()})
        tests = [
            Test(id, id, f["unit"], f["unit"], stages.index(f["stage"])) for id, f in files.items()
        ]
        # Both runners start with their largest files. Their own order also depends on a cache,
        # and machines that disagree about the order would make different plans.
        tests.sort(key=lambda test: (test.stage, -Path(test.unit).stat().st_size, test.unit, test))
        # These are the arguments that the runner got, so they include those of a script.
        command = replace(self.command, arguments=tuple(listing["arguments"]))
        return Suite(
            tuple(tests),
            tuple(test.id for test in tests),
            self.command.runner,
            1 if command.has(*self.one_worker_options) else command.count(*self.worker_options),
            reorderable=listing["reorderable"],
            default_setup=self.default_setup,
            root=self.root(command, Path(os.path.relpath(listing["folder"]))),
        )

    def root(self, command: Command, folder: Path) -> Path:
        """The folder that gives the suite its name. `folder` is the one that the runner ran in."""
        return folder

    def _with_hook(self, command: Command, **settings: object) -> Command:
        command = command.with_node_preload(self.hook)
        users = os.getenv("NODE_OPTIONS", "")
        preloads = command.variables["NODE_OPTIONS"].removeprefix(users).strip()
        wrapper = command.scratch / "bin" / "node"
        wrapper.parent.mkdir(exist_ok=True)
        quoted = {"preloads": shlex.quote(preloads), "folder": shlex.quote(str(wrapper.parent))}
        wrapper.write_text(NODE_WRAPPER.format(**quoted), "utf-8")
        wrapper.chmod(0o700)
        settings |= {"cwd": str(Path.cwd()), "preloads": preloads, "bin": str(wrapper.parent)}
        path = os.pathsep.join([str(wrapper.parent), *os.get_exec_path()])
        return command.plus(EVENLY_NODE=json.dumps(settings), PATH=path)
