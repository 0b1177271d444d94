"""A real Redis server for one test, on a free port of the loopback address."""

import socket
import subprocess
import time

import redis

PASSWORD = "made-up/pass#word"


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


class RedisServer:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"redis://:made-up%2Fpass%23word@127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        self.folder = folder

    def start(self):
        options = {"port": self.port, "bind": "127.0.0.1", "requirepass": PASSWORD, "save": ""}
        line = [word for name, value in options.items() for word in (f"--{name}", str(value))]
        self.process = subprocess.Popen(
            ["redis-server", *line], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        wait_until(self._listens)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.client.close()
        self.stop()
