"""Opens the store that a user names, and keeps its password from the runner."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

from scheduler.errors import InputError, warn
from scheduler.shard.queue.stores.store import Store

VARIABLE = "EVENLY_QUEUE"
Address = str | os.PathLike[str]

REDIS_URL = re.compile(r"(?i)rediss?://")
LIKE_A_SERVER = re.compile(r"(?i)://|^(redis|valkey)s?:|:[^/\\]*@|:\d+(/\d*)?$")
PASSWORD = re.compile(r"://[^:@]*:(.+)@|[?&]password=([^&]+)")
UNMISTAKABLE = 12
"""A password of this length is not a part of another value by chance."""


def open_store(address: Address) -> Store:
    """Nothing is sent until the store is used."""
    text = os.fspath(address).strip()
    if REDIS_URL.match(text):
        from scheduler.shard.queue.stores.redis_store import RedisStore

        return RedisStore(REDIS_URL.sub(lambda scheme: scheme[0].lower(), text, count=1))
    if not text or (LIKE_A_SERVER.search(text) and not Path(text).is_dir()):
        # As a folder, a mistyped URL would give each machine a queue of its own.
        raise InputError("The queue is a folder, or a URL that starts with redis:// or rediss://.")
    from scheduler.shard.queue.stores.folder import FolderStore

    return FolderStore(Path(text))


@contextmanager
def hidden_from_runners(address: Address) -> Iterator[None]:
    """Takes the queue's variable, and any other that holds its password, out of the environment."""
    text = os.fspath(address).strip()
    found = PASSWORD.search(text)
    passwords = {found[1] or found[2], unquote(found[1] or found[2])} if found else set()
    hidden = {
        name: os.environ.pop(name)
        for name, value in list(os.environ.items())
        if name == VARIABLE or any(_holds(value, password) for password in passwords)
    }
    for name in sorted(hidden.keys() - {VARIABLE}):
        warn(f"{name} holds the queue's password, so the runner does not get that variable.")
    try:
        yield
    finally:
        os.environ.update(hidden)


def _holds(value: str, password: str) -> bool:
    if len(password) >= UNMISTAKABLE:
        return password in value
    return value == password or f":{password}@" in value or f"password={password}" in value
