"""What a test was doing when its time was up."""

import errno
import re

import pytest
from support.faults import FATAL, add_faulty, place_of, without
from support.project import PASSING_TAP, is_gone
from support.puppets import Puppet

# Long enough for a busy machine to get the test as far as its hang.
TIMEOUT = "--timeout=3"


def test_a_hang_shows_its_tree_and_folds_equal_threads(project):
    add_faulty(project)
    project.script("a.t", "faulty deadlock | cat")
    run = project.run(TIMEOUT)
    assert run.verdict == ("fail", "timeout")
    tree = re.search(
        r"^ {8}(\d+) /bin/sh a.t  waits for a child\n"
        r" {10}(\d+) faulty deadlock  waits for a lock.*each of 4 other threads waits for a lock.*\n"
        r" {10}(\d+) cat  reads from a pipe that is also open in \2\n",
        run.out,
        re.M,
    )
    assert tree and all(is_gone(pid) for pid in tree.groups()), run.out
    assert re.search(
        rf"4 threads of faulty .*\n.*libc.*\n +wait_for_lock +\S*{place_of('lock')}", run.out
    )
    assert run.out.count(place_of("lock")) == run.out.count(place_of("join")) == 1


def test_a_loop_and_an_orphan_are_seen(project):
    add_faulty(project)
    project.script("a.t", "(faulty spin &); mkfifo pipe; read line < pipe")
    out = project.run(TIMEOUT).out
    assert "a.t  waits for a named pipe" in out and "faulty spin  is running" in out, out
    assert re.search(r"main +\S*faulty.c:", out)


def test_the_test_still_gets_its_signal_and_its_last_words(project):
    project.script("a.t", "trap 'echo last words >&2; exit' TERM; sleep 100 & wait")
    run = project.run(TIMEOUT)
    assert "sleep 100  sleeps" in run.out and "last words" in run.out.partition("standard error")[2]


@pytest.mark.parametrize("error", [errno.EPERM, FATAL])
def test_without_ptrace_the_tree_comes_with_the_reason(project, error):
    add_faulty(project)
    project.script("a.t", "exec faulty deadlock")
    run = project.run(TIMEOUT, under=without(project, "ptrace", error))
    assert run.verdict == ("fail", "timeout") and "faulty deadlock  waits" in run.out
    assert "no stack: ptrace is refused" in run.out


def test_a_process_that_is_traced_already_gives_the_reason(project):
    add_faulty(project)
    project.script("a.t", "exec faulty deadlock")
    run = project.run(TIMEOUT, "--wrap", "strace -f -o /dev/null")
    assert run.verdict == ("fail", "timeout") and "traced already" in run.out


def test_only_the_case_that_hangs_gets_the_stack(project):
    Puppet(project, "gtest").write(["pass S.a", "hang S.b", "pass S.c"])
    run = project.run("-j1", "prog", TIMEOUT)
    assert list(run.statuses.values()) == ["pass", "fail", "pass"]
    assert run.out.count("waits for a signal") == 1 and re.search(r"^ +perform ", run.out, re.M)


def test_the_status_line_names_a_test_that_is_far_past_its_usual_time(project):
    project.script("a.t", f"while [ -e stay ]; do sleep 0.05; done; {PASSING_TAP}")
    assert project.run().code == 0
    project.write("stay", "")
    terminal = project.terminal("run")
    terminal.expect("(usually ")
    (project / "stay").unlink()
    assert terminal.finish() == 0 and re.search(r"\(usually [\d.]+s\) a.t", terminal.text)
