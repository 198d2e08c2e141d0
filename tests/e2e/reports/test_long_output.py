"""What a failure shows of a long output, and a reader that does not keep up."""

import json

import pytest
from support.project import PASSING_TAP, wait_until
from support.samples import page_data


@pytest.mark.parametrize("lines", [100, 100_000])
def test_the_first_error_and_the_end_are_shown(project, lines):
    noise = f"seq -f 'ok %g - reports an error: fine' {lines}; echo '0 failed'"
    body = (
        f"{noise}; echo 'a.c:3: error: no luck'; echo why; seq {lines}; echo FAILED again; exit 1"
    )
    project.script("a.test", body)
    run = project.run("--html", "report")
    assert f"the first error, on line {lines + 2}:" in run.out
    assert "0 failed\n        a.c:3: error: no luck\n        why\n" in run.out
    assert f"{lines}\n        FAILED again\n" in run.out and len(run.out.splitlines()) < 50
    assert "no luck" in project.assay("show").out
    assert "no luck" in page_data(project)["details"]["0"]["blocks"][0]["text"]


def test_an_error_within_the_end_is_shown_once(project):
    project.script("a.test", "seq 100; echo error: late; exit 1")
    assert project.run().out.count("error: late") == 1


def test_a_paused_reader_holds_up_no_test_and_no_other_report(project):
    for number in range(30):
        project.script(f"{number}.test", "seq -f %400g 25; exit 1")
    project.script("last.t", f"sleep 0.3; {PASSING_TAP}")
    project.script("later.t", PASSING_TAP)
    process = project.start("run", "-j1", "--in-order", "--events", "log")
    try:
        wait_until(
            lambda: (project / "log").exists() and project.read("log").count("test-finished") == 32
        )
        assert process.poll() is None  # it has more to say than a pipe holds
    finally:
        report = process.communicate()[0].decode()
    assert report.count("FAIL ") == 30 and "2 passed, 30 failed" in report
    assert json.loads(project.read("log").splitlines()[-1])["summary"]["failed"] == 30
