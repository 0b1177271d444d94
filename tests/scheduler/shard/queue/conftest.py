import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from scheduler.shard.ci import COMMIT_IDS, FIRST_ATTEMPTS, OTHER_MARKERS
from scheduler.shard.queue.branch import BRANCHES, DEFAULT_BRANCHES, PULL_REQUESTS
from tests.scheduler.shard.queue.servers import RedisServer

EVENLY = Path(sys.executable).with_name("evenly")


@pytest.fixture(autouse=True)
def outside_ci(monkeypatch, tmp_path):
    names = *OTHER_MARKERS, *COMMIT_IDS, *FIRST_ATTEMPTS, *BRANCHES, *DEFAULT_BRANCHES
    for name in (*names, *PULL_REQUESTS, "GITHUB_EVENT_PATH", "EVENLY_QUEUE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def redis_server(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed: run `apt install redis-server`")
    with RedisServer(tmp_path) as server:
        yield server


@pytest.fixture
def queue(request, tmp_path):
    """The address of an empty store. It is Redis where that is installed, unless a test says."""
    kind = getattr(request, "param", "redis" if shutil.which("redis-server") else "folder")
    return request.getfixturevalue("redis_server").url if kind == "redis" else str(tmp_path / "q")


@pytest.fixture
def start(project, queue):
    """Starts a machine as a process of its own. `finish()` gives its exit code and its output."""
    started = []

    def start(shard, *options, arguments=(), **variables):
        line = [EVENLY, "shard", "run", f"--shard={shard}", "--run=1", *options, "--"]
        machine = Machine(
            [*line, *project.command, "--reruns=0", *arguments],
            env={**os.environ, "EVENLY_QUEUE": queue, "MACHINE": shard[0], **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        started.append(machine)
        return machine

    yield start
    for machine in started:
        with suppress(ProcessLookupError), machine:
            machine.kill()


class Machine(subprocess.Popen):
    def finish(self):
        self.output = self.communicate(timeout=120)[0]
        assert "Traceback" not in self.output
        return self.returncode
