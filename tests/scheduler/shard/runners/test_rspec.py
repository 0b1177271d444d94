from pathlib import Path

RUNNER = "rspec"


def test_shared_examples_belong_to_the_spec_that_includes_them(project, pipeline, saved_plan):
    example = "it('works') { File.write(ENV['LEDGER'], \"#{name}\\n\", mode: 'a') }"
    project.write("spec/shared.rb", f"RSpec.shared_examples('it') {{ |name| {example} }}")
    project.write(".rspec", "--require shared")
    for name in "ab":
        project.write(
            project.file(name), f"RSpec.describe('x') {{ include_examples 'it', '{name}' }}"
        )

    assert pipeline(2, saved_plan(["spec/b_spec.rb"], ["spec/a_spec.rb"])) == [["b"], ["a"]]


def test_a_listing_writes_none_of_the_users_reports(project, evenly):
    project.add("a", "it")
    project.write(".rspec", "--format json --out file.json")
    command = ["rspec", "-fj", "-o", "line.json"]
    variables = {"SPEC_OPTS": "--format json --out variable.json"}

    assert evenly("shard", "run", "--shard=2/2", "--", *command, env=variables).exit_code == 0
    assert list(Path().glob("*.json")) == []
