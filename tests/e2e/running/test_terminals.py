"""A verdict does not depend on assay's terminal, and a test can have one of its own."""

import pytest
from support.needs import need
from support.project import PASSING_TAP
from support.samples import FORMATS, shell_test


@pytest.mark.parametrize("format", FORMATS)
def test_a_test_cannot_reach_the_terminal_of_assay(project, format):
    need("bash")
    project.script("probe", "bash -ic true 2>/dev/null; ! (exec </dev/tty) 2>/dev/null")
    test = shell_test(project, format, f"{project.root}/probe")
    assert project.terminal("run", "--format", format, "--timeout", "20", test).finish() == 0


def test_a_test_can_ask_for_a_terminal(project):
    checks = "test -t 0 && test -t 1 && : </dev/tty"
    project.suite('tests = ["a.test", "b.t"]\nterminal = true')
    project.script("a.test", f"{checks} && echo one && echo two >&2", "one\ntwo\n")
    project.script("b.t", f"{checks} || exit 1; {PASSING_TAP}")
    run = project.run()
    assert run.code == 0 and "note" not in run.out
    assert project.terminal("run").finish() == 0


def test_a_test_with_a_terminal_still_times_out(project):
    project.script("a.test", "# assay: terminal = true\nread -r line", "")
    assert project.run("--timeout", "0.3").verdict == ("fail", "timeout")


def test_ctrl_c_under_prove_lets_a_test_clean_up(project):
    # A shell runs its trap only when the present command ends. A signal that comes as it starts
    # one misses that command, so each must be short.
    project.script(
        "a.t",
        "trap 'sleep 0.3; echo done >cleaned; exit 1' INT; echo $$ >pid\n"
        "while :; do sleep 0.05; done",
    )
    terminal = project.terminal("prove", "a.t")
    project.pid_in("pid")
    terminal.type("\x03")
    assert terminal.finish() != 0
    assert project.read("cleaned") == "done\n"


def test_a_terminal_keeps_what_a_child_prints_after_the_test_exits(project):
    project.script("a.test", "# assay: terminal = true\n(sleep 0.2; echo late) &", "")
    assert project.run().verdict == ("fail", "mismatch")
    project.write("a.test.ref", "late\n")
    assert project.run().code == 0
