"""A run is green only if its tests ran, and no earlier run's report speaks for it."""

import pytest
from support.project import PASSING_TAP, wait_until

REPORTS = {
    "--junit": "r.xml",
    "--tap": "r.tap",
    "--json": "r.json",
    "--events": "r.log",
    "--html": "page",
}
REPORT_FLAGS = [word for pair in REPORTS.items() for word in pair]


def test_failed_takes_the_tests_that_did_not_run(project):
    project.script("a.t", "exit 1")
    project.script("b.t", "exit 1")
    project.script("c.t", PASSING_TAP)
    project.run("-j1", "--fail-fast")
    project.script("a.t", PASSING_TAP)
    assert project.run("--failed").statuses == {"a.t": "pass", "b.t": "fail", "c.t": "pass"}
    assert project.listed("--failed") == ["b.t"]


@pytest.mark.parametrize("condition", ['"misspelt --version"', '["misspelt", "--version"]'])
def test_a_condition_that_is_not_found_skips_with_warnings(project, condition):
    project.suite(f'tests = "*.t"\nskip-unless = {condition}')
    project.script("a.t", PASSING_TAP)
    project.script("b.t", PASSING_TAP)
    run = project.run()
    assert run.code == 0 and set(run.statuses.values()) == {"skip"}
    assert run.err.count("not found, so its tests are skipped") == 1
    assert "nothing was tested" in run.err


def test_fail_on_skip_fails_the_run_and_keeps_the_status(project):
    project.script("a.t", PASSING_TAP)
    assert project.run("--fail-on-skip").code == 0
    project.script("b.t", "echo '1..0 # SKIP no disk'")
    assert project.run().err == ""
    run = project.run("--fail-on-skip")
    assert run.code == 1 and run.statuses == {"a.t": "pass", "b.t": "skip"}
    stored = project.asked("report")["tests"]
    assert [(test["status"], test["message"]) for test in stored] == [
        (test["status"], test["message"]) for test in run.report["tests"]
    ]


def reports_in(project):
    return [name for name in project.files() if name.startswith(("r.", "page/index"))]


@pytest.mark.parametrize("fault", ["missing.t", "--no-such-flag", "--timeout=soon"])
def test_a_run_that_cannot_start_leaves_no_old_report(project, fault):
    project.script("a.t", PASSING_TAP)
    assert project.assay(*REPORT_FLAGS).code == 0 and len(reports_in(project)) == 5
    assert project.assay("run", *REPORT_FLAGS, "--help").code == 0
    assert len(reports_in(project)) == 5
    assert project.assay(fault, *REPORT_FLAGS).code == 2
    assert reports_in(project) == []


def test_a_killed_run_leaves_no_old_report(project):
    project.script("a.t", PASSING_TAP)
    project.assay("--junit=r.xml")
    project.script("a.t", "touch started; sleep 60")
    process = project.start("--junit=r.xml")
    wait_until((project / "started").exists)
    process.kill()
    process.communicate()
    assert reports_in(project) == []


def test_only_old_reports_are_removed(project):
    project.script("a.t", PASSING_TAP)
    project.assay("--json", "r.json")
    assert project.assay("--junit", "a.t", "missing.t").code == 2
    assert project.assay("--shard", "1/1", "--timings", "r.json", "--json", "./r.json").code == 0


@pytest.mark.parametrize("command", [["run", "--tap"], ["list", "--json"], ["run", "--events"]])
@pytest.mark.parametrize("file", ["a.t", "b.test.ref", "c.sh", "c.ok", "c.in", "assay.toml"])
def test_a_report_does_not_replace_a_file_of_the_project(project, command, file):
    project.suite('tests = "c.sh"\nreference = "c.ok"\nstdin = "c.in"')
    project.script("a.t", PASSING_TAP)
    project.script("b.test", "echo 1", "1\n")
    project.script("c.sh", "cat")
    project.write("c.ok", "1\n")
    project.write("c.in", "1\n")
    before = project.files()
    run = project.assay(*command, file)
    assert run.code == 2 and "a report needs a file name of its own" in run.err
    assert project.files() == before


def test_failed_runs_a_test_whose_accept_was_undone(project):
    project.script("a.test", "echo new", "old\n")
    assert project.run("--accept").code == 0
    assert project.assay("accept", "--undo").code == 0
    assert project.run("--failed").statuses == {"a.test": "fail"}


def test_failed_remembers_a_failure_whose_run_is_pruned(project):
    project.write("assay.toml", "[history]\nkeep-runs = 2\n")
    project.script("a.t", "exit 1")
    project.script("b.t", PASSING_TAP)
    project.run("a.t")
    for _ in range(4):
        project.run("b.t")
    assert project.run("--failed", ".").statuses == {"a.t": "fail"}


def test_failed_names_a_failure_under_a_variant_that_it_does_not_run(project):
    project.script("a.t", "exit 1")
    project.run("--variant", "port")
    assert "a.t [port] failed when it last ran" in project.run("--failed").err
