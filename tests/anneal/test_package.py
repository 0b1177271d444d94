import shutil
import subprocess
import sys
from pathlib import Path

import anneal

ROOT = Path(anneal.__file__).parent.parent

EVERY_METHOD = """
import pickle, random
import numpy as np
import anneal
from landscapes import *

states = lambda: pickle.dumps((random.getstate(), np.random.get_state()))
before = states()
print(anneal.COMPILED)
for result in [
    anneal.anneal(double_well, 2.0, step, trace=True, steps=3000, reheat_after=700),
    anneal.anneal(double_well, 2.0, step, trace=True, steps=3000, cooling=anneal.linear),
    anneal.descend(double_well, 2.0, step, steps=300),
    anneal.tsp.solve(cities(40), steps=20_000, trace=True),
    anneal.minimize(rastrigin, [(-5, 5)] * 3, steps=2000, trace=True),
    anneal.random_search(bowl, [(-5, 5)] * 3, steps=100),
    anneal.nelder_mead(rosenbrock, [0] * 4, restarts=1),
    anneal.hill_climb(bowl, [0] * 3),
]:
    print(np.ravel(result.x).tolist(), result.fun, result.nfev, result.stop, result.trace)
assert states() == before
"""


def python(script, folder):
    line = [sys.executable, "-c", script]
    return subprocess.run(line, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_results_are_the_same_interpreted_and_leave_global_randomness_alone(tmp_path):
    shutil.copy(Path(__file__).with_name("landscapes.py"), tmp_path)
    _, *installed = python(EVERY_METHOD, tmp_path).splitlines()
    binaries = shutil.ignore_patterns("*.so", "*.pyd")
    shutil.copytree(ROOT / "anneal", tmp_path / "anneal", ignore=binaries)
    compiled, *interpreted = python(EVERY_METHOD, tmp_path).splitlines()
    assert (compiled, interpreted) == ("False", installed)


def test_solving_a_problem_loads_no_heavy_library():
    script = (
        "from anneal import COMPILED, Problem, restarts, solve; import sys; print(*sys.modules)"
    )
    assert not {"numpy", "rich", "matplotlib", "scipy"} & set(python(script, ROOT).split())
