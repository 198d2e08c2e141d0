"""Each common flag and command works in every format."""

import re

import pytest
from junitparser import JUnitXml
from support.all_formats import SUITES, AllFormats, results_in

REPORT = "a.c:1:2: runtime error: signed integer overflow"


@pytest.fixture
def tests(project):
    return AllFormats(project)


def test_selecting(project, tests):
    tests.set(second="false")
    assert results_in(project.run("--filter", "third")) == tests.due(None, None, "pass")
    assert results_in(project.run("--shuffle", "-j3")) == tests.due("pass", "fail", "pass")
    assert results_in(project.run("--failed")) == tests.due(None, "fail", None)
    for suite in SUITES:
        run = project.run("--suite", suite, "--fail-fast", "--in-order", "-j1", "--batch", "1")
        assert list(results_in(run).values()) == ["pass", "fail", "not-run"], suite


def test_the_next_steps_after_a_failure(project, tests):
    tests.set(second="false")
    run = project.run("--junit", "../junit.xml", "--tap", "../results.tap", "--html", "../page")
    cases = [case for suite in JUnitXml.fromfile(str(project / "../junit.xml")) for case in suite]
    assert sum(not case.is_passed for case in cases) == len(SUITES)
    assert len(re.findall("^not ok", project.read("../results.tap"), re.M)) == len(SUITES)
    for test in run.report["tests"]:
        if test["status"] == "fail":
            assert "FAIL" in project.assay("show", test["id"]).out
            assert project.run(test["id"]).only["status"] == "fail"
            assert project.assay("history", test["id"]).out.count("fail") >= 2


def test_repeating(project, tests):
    tests.set(second='rm "$TOP/$1.tried" 2>/dev/null || ! touch "$TOP/$1.tried"')
    flags = ["--batch", "1", "--stacks", "never"]
    assert results_in(project.run("--retries", "1", *flags)) == tests.due("pass", "flaky", "pass")
    assert results_in(project.run("--repeat", "2", *flags)) == tests.due("pass", "fail", "pass")


def test_a_timeout(project, tests):
    tests.set(second="sleep 600")
    run = project.run("--timeout", "2", "--filter", "second", "-j", str(len(SUITES)))
    assert results_in(run, key="cause") == tests.due(None, "timeout", None)


def test_the_path_and_a_variant(project, tests):
    project.script("../tools/tool", "true")
    tests.set(first="tool", second='[ "$TEST_VARIANT" = port ]')
    run = project.run("--path", "../tools", "--variant", "port")
    assert results_in(run) == tests.due("pass", "pass", "pass")


def test_a_wrapper(project, tests):
    tests.set(second='[ "$WRAPPED" = 1 ]')
    assert results_in(project.run("--wrap", "env WRAPPED=1")) == tests.due("pass", "pass", "pass")


def test_a_sanitizers_report(project, tests):
    tests.set(second=f"echo '{REPORT}' >&2")
    assert results_in(project.run("--fail-on-sanitizer")) == tests.due("pass", "fail", "pass")


def test_a_known_bug(project):
    tests = AllFormats(project, settings='known-bug = "later"')
    tests.set(first="false", third="false")
    assert results_in(project.run()) == tests.due("known-bug", "fail", "known-bug")
