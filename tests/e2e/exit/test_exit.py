"""Programs that are judged by their exit code."""

import pytest
from support.project import output_of


@pytest.mark.parametrize(
    "body, settings, verdict, message",
    [
        ("echo FAILED", "", ("pass", None), ""),
        ("echo fine; exit 1", "", ("fail", "exit-code"), "exit code 1"),
        ("echo no network; exit 77", "", ("skip", None), "no network"),
        ("exit 77", "", ("skip", None), "exit code 77"),
        ("exit 77", "skip-exit = 4", ("fail", "exit-code"), "exit code 77"),
        ("exit 77", "exit = 77", ("pass", None), ""),
        ("exit 0", "exit = 3", ("fail", "exit-code"), "exit code 0, not 3"),
        ("kill -SEGV $$", 'exit = "any"', ("fail", "signal"), "killed by signal 11 (SIGSEGV)"),
        ("sleep 60", "timeout = 0.2", ("fail", "timeout"), "timeout after 0.2s"),
        ("exit 1", 'known-bug = "soon"', ("known-bug", None), "known bug: soon"),
        ("exit 99", 'known-bug = "soon"', ("fail", "exit-code"), "exit code 99"),
        ("exit 77", 'known-bug = "soon"', ("skip", None), "exit code 77"),
    ],
)
def test_the_exit_code_decides(project, body, settings, verdict, message):
    project.script("check", body)
    project.suite(f'tests = "check"\nformat = "exit"\n{settings}')
    run = project.run()
    assert (run.verdict, run.only["message"], run.only["format"]) == (verdict, message, "exit")


def test_both_streams_are_shown_in_order_and_only_on_failure(project):
    project.script("a dir/check", "cat data; echo two >/dev/stderr; echo three; exit $CODE")
    project.write("a dir/data", "one\n")
    run = project.run("--format", "exit", "a dir/check", env={"CODE": "1"})
    assert "one\n        two\n        three\n" in run.out and "accept" not in run.out
    assert "rerun: assay run --format exit 'a dir/check'" in run.out
    assert project.assay("accept").code == 1
    assert "two" not in project.run("--format", "exit", "a dir/check", env={"CODE": "0"}).out


def test_nothing_is_such_a_test_unless_it_is_said_to_be(project):
    project.script("check", "true")
    assert project.run().code == project.run("--format", "exit").code == 2
    assert project.run("check").only["format"] == "golden"


def test_a_file_that_cannot_run_fails(project):
    project.write("notes", "true\n")
    assert project.run("--format", "exit", "notes").verdict == ("fail", "setup")


def test_a_failed_assertion_of_a_c_program_is_shown(project):
    source = project.write("a.c", "#include <assert.h>\nint main(void) { assert(1 > 2); }")
    output_of("gcc", source, "-o", project / "a")
    run = project.run("--format", "exit", "a")
    assert run.verdict == ("fail", "signal") and "1 > 2" in run.out


def test_a_reference_is_not_taken_for_a_check(project):
    project.suite('format = "exit"\nreference = "x"\n[[suite.test]]\nname = "a"\ncommand = "true"')
    run = project.run()
    assert run.code == 0 and '"reference" has no effect on exit tests' in run.err
