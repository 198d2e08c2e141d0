"""Tests that have a name and a command, but no file."""

import pytest
from support.project import PASSING_TAP


def declare(project, *tests, head=""):
    tables = "".join(f'[[suite.test]]\nname = "{name}"\n{keys}\n' for name, keys in tests)
    project.suite(f"{head}\n{tables}")


def test_each_has_its_own_id_settings_and_reference(project):
    declare(
        project,
        ("version", 'command = "echo 1.0"'),
        ("api/tap", f'command = "test -f assay.toml && {{ {PASSING_TAP}; }}"\nformat = "tap"'),
        ("version-long", ""),
        head='command = "echo {name}"',
    )
    run = project.run()
    assert run.statuses == {
        "assay.toml::version": "fail",
        "assay.toml::api/tap": "pass",
        "assay.toml::version-long": "fail",
    }
    assert "assay accept assay.toml::version\n" in run.out
    assert project.assay("accept", "assay.toml::version").code == 0
    assert project.read("version.ref") == "1.0\n" and not (project / "version-long.ref").exists()
    assert project.run("assay.toml::version").verdict == ("pass", None)
    assert project.run("--failed").only["id"] == "assay.toml::version-long"
    assert project.listed("--orphans") == []


def test_a_file_of_the_same_name_plays_no_part(project):
    project.write("lint", '# assay: skip = "never"\n')
    declare(project, ("lint", 'command = "exit 1"'))
    assert project.run().verdict == ("fail", "exit-code")
    assert "has no such test" in project.run("assay.toml::lin").err


def test_overrides_stages_and_two_suites_know_it_by_name(project):
    project.script("use.test", "cat made", "1\n")
    head = 'tests = "use.test"\nstages = ["make"]\noverride = [{ tests = "ma*", env.N = "1", command = "false" }]'
    declare(project, ("make", 'command = "echo $N >made; echo Test Ok"'), head=head)
    assert project.run("use.test").statuses == {"assay.toml::make": "pass", "use.test": "pass"}
    project.suite('[[suite.test]]\nname = "make"\ncommand = "false"', "other")
    assert project.run("other:assay.toml::make").only["id"] == "other:assay.toml::make"


@pytest.mark.parametrize(
    "tests, cause",
    [
        ([("a", "")], 'assay.toml:5:8: the test "a" needs a "command"'),
        ([("a", 'command = "true"')] * 2, 'already has a test called "a"'),
        ([("../a", 'command = "true"')], "like a relative path"),
        ([("a", 'command = "true"\nformat = "list"')], "a list test needs a file"),
    ],
)
def test_a_faulty_one_stops_the_run(project, tests, cause):
    declare(project, *tests)
    run = project.run()
    assert run.code == 2 and cause in run.err
