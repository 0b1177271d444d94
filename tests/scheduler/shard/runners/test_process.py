import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

RUNNER = "pytest"
EVENLY = Path(sys.executable).with_name("evenly")
WAITING = """
import os, signal, time

def test_waits():
    signal.signal({number}, lambda *_: os._exit(42))
    print("\\nwaiting", flush=True)
    time.sleep(60)
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_reaches_the_runner_which_has_the_last_word(project, tmp_path, number):
    project.write("test_it.py", WAITING.format(number=int(number)))
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with subprocess.Popen(
        [EVENLY, "shard", "run", "--shard=1/1", "--", *project.command, "-s"],
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, "TMPDIR": str(scratch)},
        start_new_session=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # Background jobs ignore SIGINT.
    ) as job:
        assert "waiting\n" in job.stdout
        job.send_signal(number)
        assert job.wait(30) == 42
    assert list(scratch.glob("evenly-*")) == []


def test_a_runner_that_is_killed_gives_the_shells_code(project, evenly):
    project.write("test_it.py", "import os\ndef test_it():\n    os.kill(os.getpid(), 9)")

    assert evenly("shard", "run", "--shard=1/1", "--", *project.command).exit_code == 137


def test_a_runner_that_is_not_installed(evenly):
    result = evenly("shard", "run", "--shard=1/1", "--", "nowhere/pytest")

    assert result.exit_code == 2
    assert "Cannot start 'nowhere/pytest'" in result.stderr


def test_a_signal_reaches_a_runner_behind_a_shell_that_would_keep_it(project):
    project.write("test_it.py", WAITING.format(number=int(signal.SIGTERM)))
    like_npx = ["sh", "-c", '"$@"; exit', "sh"]
    line = [EVENLY, "shard", "run", "--shard=1/1", "--", *like_npx, *project.command, "-s"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, start_new_session=True) as job:
        assert "waiting\n" in job.stdout
        job.terminate()
        job.communicate(timeout=30)  # The pipe closes only when the runner has gone too.
        assert job.returncode == 128 + signal.SIGTERM
