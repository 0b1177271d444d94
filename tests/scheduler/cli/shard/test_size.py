import json

import pytest


@pytest.mark.parametrize(("target", "fewest", "code"), [("3m", 2, 0), ("2m", None, 1)])
def test_it_exits_1_if_no_size_meets_the_target(evenly, tmp_path, target, fewest, code):
    timings = tmp_path / "t.csv"
    timings.write_text("test,seconds\na,90\nb,60\nc,30\n")
    result = evenly("shard", "size", timings, "--target", target, "--startup", "1m", "--json")
    assert (json.loads(result.stdout)["fewest"], result.exit_code) == (fewest, code)
