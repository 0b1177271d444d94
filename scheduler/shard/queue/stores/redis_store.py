"""A store on a Redis or Valkey server. A table is a hash, and a log is a string."""

import time
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import redis
from redis.backoff import ExponentialBackoff
from redis.client import Pipeline
from redis.retry import Retry

from scheduler.errors import InputError
from scheduler.shard.queue.stores.store import PATIENCE, StoreError

# A dropped connection is tried again for about two seconds. A time-out has been long enough.
RETRY = Retry(ExponentialBackoff(cap=1, base=0.125), 3, supported_errors=(redis.ConnectionError,))


class RedisStore:
    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            if "@" in parts.path + parts.query + parts.fragment:
                raise ValueError("A part of the password would be taken for the host.")
            self._redis = redis.Redis.from_url(
                url, socket_timeout=PATIENCE, socket_connect_timeout=PATIENCE, retry=RETRY
            )
            self._redis.connection_pool.connection_kwargs["decode_responses"] = False
            self._redis.connection_pool.make_connection()  # This checks the URL's options.
        except (ValueError, TypeError, redis.RedisError):  # Their messages may quote the password.
            raise InputError(
                "The queue's URL is not like redis://:PASSWORD@HOST:6379/0. In a password, write "
                "/ ? # and @ as %2F %3F %23 and %40."
            ) from None
        self.name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    def now(self) -> float:
        return self._clock_offset + time.monotonic()

    def read(self, table: str) -> dict[str, bytes]:
        values = self._atomically(lambda pipe: pipe.hgetall(table))
        return {field.decode(errors="replace"): value for field, value in values.items()}

    def write(self, table: str, values: Mapping[str, bytes], ttl: int) -> None:
        def commands(pipe: Pipeline) -> None:
            for field, value in values.items():
                pipe.hset(table, field, value)
            pipe.expire(table, ttl)

        self._atomically(commands)

    def write_once(self, table: str, field: str, value: bytes, ttl: int) -> bytes:
        def commands(pipe: Pipeline) -> None:
            pipe.hsetnx(table, field, value)
            pipe.expire(table, ttl)
            pipe.hget(table, field)

        return bytes(self._atomically(commands))

    def remove(self, table: str, fields: Iterable[str]) -> None:
        self._atomically(lambda pipe: pipe.hdel(table, *fields))

    def append(self, log: str, data: bytes, offset: int, ttl: int) -> bytes:
        def commands(pipe: Pipeline) -> None:
            if data:
                pipe.append(log, data)
                pipe.expire(log, ttl)
            pipe.getrange(log, offset, -1)

        return bytes(self._atomically(commands))

    @cached_property
    def _clock_offset(self) -> float:
        seconds, microseconds = self._atomically(lambda pipe: pipe.time())
        return float(seconds + microseconds / 1e6 - time.monotonic())

    def _atomically(self, commands: Callable[[Pipeline], object]) -> Any:
        """Runs the commands as one transaction, in one round trip. Returns the last one's reply."""
        try:
            with self._redis.pipeline() as pipe:
                commands(pipe)
                return pipe.execute()[-1]
        except (redis.RedisError, OSError) as error:
            # A pipeline's error starts by quoting the command, with all of its data.
            reason = str(error).rpartition("caused error: ")[2].rstrip(". ")
            raise StoreError(f"The queue at {self.name} cannot be used: {reason}.") from None
