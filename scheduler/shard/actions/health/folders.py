"""Adds up the tests' times by folder."""

import re
from itertools import takewhile

import pandas as pd

from scheduler.shard.model.paths import EXTENSION, plain_path

CLASS_NAME = re.compile(r"(\w+\.)+[A-Z][\w$]*")


def folder_times(tests: pd.DataFrame) -> pd.DataFrame:
    """A row for each folder, the longest first. `top` is the first folder that not all share."""
    tests = tests.dropna(subset=["before", "seconds"], how="all")
    paths = {file: _folder(file) for file in tests["file"].unique()}
    if len(set(paths.values())) == 1:  # One folder would say nothing, so its files are shown.
        paths = {file: (plain_path(file),) for file in paths}
    levels = zip(*paths.values(), strict=False)
    depth = 1 + len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    folder = tests["file"].map({file: "/".join(path) or "." for file, path in paths.items()})
    top = tests["file"].map({file: "/".join(path[:depth]) or "." for file, path in paths.items()})
    folders = tests.groupby([folder.rename("folder"), top.rename("top")]).agg(
        tests=("seconds", "count"), before=("before", "sum"), seconds=("seconds", "sum")
    )
    return folders.sort_values("seconds", ascending=False, kind="stable").reset_index()


def _folder(file: str) -> tuple[str, ...]:
    """A JVM class is in the folder of its package. A Go package is a folder itself."""
    if CLASS_NAME.fullmatch(file):
        return tuple(file.split(".")[:-1])
    parts = tuple(plain_path(file).split("/"))
    return parts[:-1] if EXTENSION.search(file) or len(parts) == 1 else parts
