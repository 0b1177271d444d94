import re
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"


def figures(name, *args):
    """The numbers that the example prints, in order."""
    line = [sys.executable, EXAMPLES / f"{name}.py", *args]
    output = subprocess.run(line, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [float(number) for number in re.findall(r"(?<= )-?[\d.]+(?!\S)", output)]


def test_every_example_has_a_test():
    assert {f"test_{path.stem}" for path in EXAMPLES.glob("*.py")} <= set(globals())


def test_double_well():
    assert figures("double_well") == [1.347, -2.6186, -1.473, -5.4442, -1.473, -5.4442]


def test_salesman(tmp_path):
    descent, annealing, reheated, compiled = figures("salesman", tmp_path / "tours.png")
    assert descent > annealing > reheated >= compiled
    assert (tmp_path / "tours.png").read_bytes().startswith(b"\x89PNG")


def test_shards():
    greedy, annealed, bound = figures("shards")
    assert greedy > annealed >= bound


def test_release_train():
    first_come, annealed = figures("release_train")
    assert annealed < first_come


def test_dask_restarts():
    _, on_dask, here = figures("dask_restarts")
    assert on_dask == here
