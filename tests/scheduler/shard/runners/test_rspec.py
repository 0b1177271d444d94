import json
from pathlib import Path

from scheduler import shard
from scheduler.shard.ci import Shard
from scheduler.shard.model.observation import Observation
from scheduler.shard.runners.detect import open_adapter
from scheduler.shard.running.runner import start_runner

RUNNER = "rspec"


def give(runner, stems, last=False):
    """Waits until these files have ended or RSpec has exited, and returns their statuses."""
    runner.give([f"spec/{stem}_spec.rb" for stem in stems], last)
    ended = []
    while not runner.exited and (last or len(ended) < len(stems)):
        if isinstance(event := runner.next_event(), Observation):
            ended.append(f"{event.test[5:-8]} {event.status}")
    return ended


def describe(project, **bodies):
    for stem, body in bodies.items():
        project.write(project.file(stem), f"RSpec.describe('{stem}') {{ {body} }}")


def configure(project, settings):
    project.write("spec/helper.rb", f"RSpec.configure {{ |config| {settings} }}")
    project.write(".rspec", "--require helper")


def test_one_process_takes_batches_and_writes_one_report(project):
    note = "File.write(ENV['LEDGER'], \"suite\\n\", mode: 'a')"
    configure(project, f"config.before(:suite) {{ {note} }}")
    describe(project, a="it { }", b="xit { }", c="after(:context) { raise }; it { }", d="it { }")

    command = ["rspec", "--format=json", "--out=report.json"]
    with open_adapter(command) as adapter, start_runner(adapter, Shard(1, 2)) as runner:
        assert give(runner, "c") == ["c failed"]
        assert give(runner, "ab") == ["a passed", "b skipped"]
        assert give(runner, "", last=True) == []

    assert runner.exited == (1, False)
    assert project.ran() == ["suite"]
    examples = json.loads(Path("report.json").read_text())["examples"]
    assert [each["full_description"][0] for each in examples] == ["c", "a", "b"]


def test_fail_fast_and_the_users_order_hold_and_a_later_start_keeps_the_report(project):
    configure(project, "config.register_ordering(:global, &:reverse)")
    describe(project, a="it { }", b="it { raise }", c="it { }")

    with open_adapter(["rspec", "--fail-fast", "-fd", "-o", "log.txt"]) as adapter:
        with start_runner(adapter, Shard(1, 1)) as first:
            assert give(first, "abc") == ["c passed", "b failed"]
        with start_runner(adapter, Shard(1, 1), after=first) as second:
            assert give(second, "a", last=True) == ["a passed"]

    assert (first.exited, second.exited) == ((1, False), (0, False))
    assert [test.stage for test in first.suite.tests] == [2, 1, 0]
    assert "2 examples, 1 failure" in Path("log.1.txt").read_text()
    assert "1 example, 0 failures" in Path("log.txt").read_text()


def test_a_load_error_fails_even_a_machine_without_tests(project, evenly, saved_plan, capfd):
    project.add("a", "it")
    project.write(project.file("b"), "no_such_name")
    plan = saved_plan(["spec/a_spec.rb", "spec/b_spec.rb"], [])

    assert evenly("shard", "run", plan, "--shard=2/2", "--", "rspec").exit_code == 1
    assert "no_such_name" in capfd.readouterr().out


def test_shared_examples_belong_to_the_spec_that_includes_them(project, pipeline, saved_plan):
    example = "it('works') { File.write(ENV['LEDGER'], \"#{name}\\n\", mode: 'a') }"
    project.write("spec/shared.rb", f"RSpec.shared_examples('it') {{ |name| {example} }}")
    project.write(".rspec", "--require shared")
    for name in "ab":
        project.write(
            project.file(name), f"RSpec.describe('x') {{ include_examples 'it', '{name}' }}"
        )

    assert pipeline(2, saved_plan(["spec/b_spec.rb"], ["spec/a_spec.rb"])) == [["b"], ["a"]]


def test_a_listing_and_a_spare_machine_write_no_reports(project, evenly):
    project.add("a", "it")
    project.write(".rspec", "--format json --out file.json")
    assert shard.list_tests(["rspec"]).listed == ("spec/a_spec.rb",)
    assert list(Path().glob("*.json")) == []

    assert evenly("shard", "run", "--shard=2/2", "--", "rspec").exit_code == 0
    assert list(Path().glob("*.json")) == []
