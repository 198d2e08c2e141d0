"""TAP tests under `assay run`."""

import pytest
from support.project import PASSING_TAP


@pytest.mark.parametrize(
    "output, status, cause",
    [
        ("1..2\nok 1\nok 2 - named\n", "pass", None),
        ("ok\nok\n1..2", "pass", None),
        ("1..1\nok 1 # skip not here\n", "pass", None),
        ("TAP version 14\n1..2\nok 2\nok 1\n", "pass", None),
        ("1..0\n", "skip", None),
        ("1..2\nok\nnot ok # TODO later\n", "known-bug", None),
        ("1..2\nnot ok\nnot ok # TODO later\n", "fail", "check"),
        ("1..1\nnot ok 1 # skip\n", "fail", "check"),
        ("TAP version 13\n1..1\nnot ok 1 # skip\n", "fail", "check"),
        ("TAP version 14\n1..1\nnot ok 1 # skip\n", "pass", None),
        ("TAP version 14\n1..1\n    1..1\n    not ok 1 # SKIP\nok 1\n", "pass", None),
        ("TAP version 14\n1..1\nnot ok 1 - a \\# SKIP\n", "fail", "check"),
        ("TAP version 14\n1..1\nok 1\nnot ok 2 # SKIP\n", "fail", "protocol"),
        ("", "fail", "protocol"),
        ("ok\n", "fail", "protocol"),
        ("1..1\nok\n1..1\n", "fail", "protocol"),
        ("1..2\nok 1\nok 3\n", "fail", "protocol"),
        ("1..0\nok\n", "fail", "protocol"),
        ("Bail out!\n", "fail", "protocol"),
        ("1..1\nok\nBail out! late\n", "fail", "protocol"),
    ],
)
def test_verdict(project, output, status, cause):
    project.printer("a.t", output)
    run = project.run()
    assert run.verdict == (status, cause) and run.code == (status == "fail")


@pytest.mark.parametrize("output", [PASSING_TAP, "echo 1..0"])
def test_a_non_zero_exit_fails_a_good_stream(project, output):
    project.script("a.t", f"{output}; exit 3")
    assert project.run().verdict == ("fail", "exit-code")


def test_a_todo_that_passes_is_pointed_out(project):
    project.printer("a.t", "1..1\nok 1 - loops # TODO stop it\n")
    run = project.run()
    assert run.verdict == ("pass", None) and run.only["checks"]["todo_passed"] == 1
    assert "a TODO now passes: ok 1 - loops" in run.out


def test_a_bail_out_stops_the_run(project):
    project.printer("a.t", "1..1\nBail out! no database\n")
    project.script("b.t", PASSING_TAP)
    run = project.run("-j1")
    assert run.statuses == {"a.t": "fail", "b.t": "not-run"} and "no database" in run.out


def test_a_failed_check_is_shown_with_its_subtests_yaml_and_errors(project):
    project.write(
        "a.t",
        "use Test::More; subtest outer => sub { pass 'fine'; is 1, 2, 'inner # 1' }; done_testing;",
    )
    project.printer("b.t", "TAP version 13\n1..1\nnot ok 1\n  ---\n  wanted: |-\n    two\n  ...\n")
    out = project.run().out
    assert "      not ok 1 - outer\n          not ok 2 - inner # 1\n" in out
    assert "expected: '2'" in out and "fine" not in out
    assert "      not ok 1\n        wanted: |-\n          two\n" in out


def test_standard_error_is_parsed_only_with_merge(project):
    project.script("a.t", "echo 1..1; echo ok >&2")
    assert project.run().verdict == ("fail", "protocol")
    assert project.run("--merge").verdict == ("pass", None)


def test_a_test_short_of_its_plan_waits_for_its_child(project):
    project.script("a.t", "echo 1..2; echo ok; (sleep 1.5; echo ok) &")
    assert project.run().verdict == ("pass", None)
    project.script("a.t", "echo 1..2; echo ok; sleep 600 &")
    assert project.run("--timeout", "0.5").verdict == ("fail", "timeout")


def test_the_first_line_picks_the_language(project):
    project.write("shell.t", f"#! /usr/bin/env sh\n{PASSING_TAP}\n")
    project.write("plain.t", 'print "1..1\\nok\\n";')
    project.write(
        "taint.t", '#!/no/such/perl -wT\r\nprint "1..1\\n", ${^TAINT} && $^W ? "ok\\n" : "";\r\n'
    )
    project.write(
        "binary.c", '#include <stdio.h>\nint main(void) { return puts("1..1\\nok") < 0; }'
    )
    project.command("cc", "binary.c", "-o", "binary.t")
    assert project.run().report["summary"]["passed"] == 4


def test_a_shell_test_needs_no_perl(project):
    project.write("a.t", f"#!/bin/sh\n{PASSING_TAP}\n")
    assert project.run(env={"PATH": "/nowhere"}).code == 0


def test_a_shell_script_with_crlf_gets_a_note_that_says_so(project):
    project.write("a.t", "#!/bin/sh\r\nif true; then\r\necho 1..0\r\nfi\r\n")
    assert "CRLF line ends" in project.run().out


def test_it_runs_where_assay_started_and_knows_of_the_harness(project):
    project.script(
        "t/a.t", f'[ -d t ] && [ "$HARNESS_ACTIVE$TAP_VERSION" = 113 ] && {{ {PASSING_TAP}; }}'
    )
    assert project.run().code == 0


def test_what_came_just_before_a_failed_check_is_shown(project):
    project.write("want", "one\n")
    project.script("a.t", "echo 1..2; echo early; echo ok; echo two | diff -u want -; echo not ok")
    run = project.run("--junit", "r.xml")
    for report in (run.out, project.read("r.xml")):
        assert "-one\n" in report and "+two\n" in report and "early" not in report


@pytest.mark.parametrize("plan, is_shown", [("1..0", True), ("1..0 # SKIP no disk", False)])
def test_a_skip_without_a_reason_shows_its_standard_error(project, plan, is_shown):
    project.script("a.t", f"echo '{plan}'; echo 'needs INET' >&2")
    run = project.run("--junit", "r.xml")
    assert run.verdict == ("skip", None)
    assert ("needs INET" in run.out) == ("needs INET" in project.read("r.xml")) == is_shown
