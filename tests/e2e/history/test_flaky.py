"""Retries, repeats, shuffling, and `assay flaky`."""

import re

from support.project import PASSING_TAP


def failing_on(project, name, attempts):
    """A test that fails on these attempts, counted over all runs."""
    project.script(
        name,
        f"echo >>{name}.count; echo 1..1\n"
        f'case $(wc -l <{name}.count) in {attempts}) echo "not ok 1 - by chance";; *) echo ok;; esac',
    )


def test_a_pass_on_a_retry_is_flaky_and_shows_the_failure(project):
    failing_on(project, "a.t", "1|2")
    project.script("b.t", f"echo >>b.count; {PASSING_TAP}")
    run = project.run("--retries", "3")
    assert run.code == 0 and run.statuses == {"a.t": "flaky", "b.t": "pass"}
    assert run.report["tests"][0]["attempts"] == 3 and project.read("b.count") == "\n"
    assert "by chance" in run.out and "1 flaky" in run.out
    assert [test["id"] for test in project.asked("flaky")["tests"]] == ["a.t"]
    assert "failed and passed within 1 run" in project.assay("flaky").out


def test_a_test_that_always_fails_is_no_flake(project):
    failing_on(project, "a.t", "*")
    run = project.run("--retries", "2")
    assert run.code == 1 and "3 of 3 attempts failed" in run.only["message"]
    assert project.asked("flaky")["tests"] == []


def test_the_last_retry_runs_alone_and_the_report_says_what_that_showed(project):
    for name, other in ("ab", "ba"):
        project.script(
            f"{name}.t",
            f"touch {name}.busy; echo 1..1\n"
            f"[ -e {name}.seen ] || until [ -e {other}.busy ]; do sleep 0.01; done\n"
            f"if [ -e {other}.busy ]; then echo not ok; else echo ok; fi\n"
            f"touch {name}.seen; until [ -e {other}.seen ]; do sleep 0.01; done; rm {name}.busy",
        )
    run = project.run("-j2", "--retries", "1")
    assert run.statuses == {"a.t": "flaky", "b.t": "flaky"}
    assert run.out.count("it failed once while other tests ran, and then passed once alone") == 2


def test_fail_fast_waits_for_the_retries(project):
    failing_on(project, "a.t", "1")
    project.script("b.t", PASSING_TAP)
    project.suite('tests = ["*.t"]\nretries = 1')
    assert project.run("-j1", "--fail-fast").statuses == {"a.t": "flaky", "b.t": "pass"}


def test_a_retry_that_skips_does_not_hide_the_failure(project):
    project.script(
        "a.t", "[ -e seen ] && exec echo '1..0 # SKIP'; touch seen; echo 1..1; echo not ok"
    )
    assert project.run("--retries", "2").verdict == ("fail", "check")


def test_a_retry_gets_its_fixture_and_its_earlier_stages_afresh(project):
    project.script("first.t", f"echo first >>log; {PASSING_TAP}")
    failing_on(project, "second.t", "1")
    project.suite(
        'tests = ["*.t"]\nstages = [["first"]]\nsetup = "echo up >>log"\nteardown = "echo down >>log"'
    )
    assert project.run("--retries", "1").statuses == {"first.t": "pass", "second.t": "flaky"}
    assert project.read("log").split() == ["up", "first", "down"] * 2


def test_one_failure_in_a_repeat_fails_the_test(project):
    failing_on(project, "a.t", "3")
    run = project.run("--repeat", "5")
    assert run.code == 1 and "1 of 5 attempts failed" in run.only["message"]
    run = project.run("--repeat", "2")
    assert (run.only["status"], run.only["attempts"]) == ("pass", 2)
    for flags in (["--repeat", "0"], ["--repeat", "-1"], ["--repeat", "2", "--retries", "1"]):
        assert project.run(*flags).code == 2


def test_output_that_differs_only_sometimes_is_not_accepted(project):
    project.script("a.test", "[ -e seen ] && echo right || echo wrong; touch seen", "right\n")
    project.run("--repeat", "2")
    assert "did not fail every time" in project.assay("accept").out


def test_a_verdict_that_keeps_changing_at_one_revision_is_flaky(project):
    failing_on(project, "a.t", "2")
    for revision in "12":
        project.run(env={"ASSAY_REVISION": revision})
    project.run(env={"ASSAY_REVISION": "2"})
    assert project.asked("flaky")["tests"] == []
    failing_on(project, "a.t", "4")
    project.run(env={"ASSAY_REVISION": "2"})
    assert project.asked("flaky")["tests"][0]["flips"] == 2


def test_the_printed_seed_repeats_a_shuffle(project):
    for number in range(20):
        project.script(f"{number:02}.t", f"echo $0 >>order; {PASSING_TAP}")
    flag = re.search(r"--shuffle=\d+", project.run("-j1", "--shuffle").out)[0]
    first = project.read("order").split()
    assert first != sorted(first) and len(set(first)) == 20
    project.run("-j1", flag)
    assert project.read("order").split() == first * 2


def test_a_setting_is_refused_without_an_experiment(project):
    run = project.assay("flaky", "--timeout", "3")
    assert run.code == 2 and "--timeout 3 requires --explain" in run.err


def test_a_retry_does_not_count_if_an_earlier_stage_then_fails(project):
    project.script("a.t", f"mkdir ran || exit 1; touch bad; {PASSING_TAP}")
    project.script("b.t", f"rm bad && exit 1; {PASSING_TAP}")
    project.suite('tests = "*.t"\nstages = [["a"], ["b"]]')
    assert project.run("--retries", "1").statuses == {"a.t": "pass", "b.t": "fail"}
