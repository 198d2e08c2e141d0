"""Tests for every way to a bare target. They need the fixture `target`, a Reach."""

import signal
from dataclasses import dataclass
from pathlib import Path

from support.project import PASSING_TAP, is_gone, wait_until
from support.travellers import add_scripts, check_same_as_at_home


@dataclass
class Reach:
    flags: list
    scratch: Path  # the target's $TMPDIR, as it is seen from here
    logins: Path  # has a line for each

    def pid_in(self, name):
        """Waits for a test to write a process id to that file in $TMPDIR."""
        path = self.scratch / name
        wait_until(lambda: path.exists() and path.read_text().endswith("\n"))
        return int(path.read_text())

    def leftovers(self):
        return list(self.scratch.glob("assay-*"))


SLEEPER = 'sleep 300 & echo $! >"$TMPDIR/child"; setsid sleep 300 & echo $! >"$TMPDIR/apart"; wait'


def test_results_are_those_of_home_and_one_login_leaves_nothing(project, target):
    add_scripts(project)
    run = check_same_as_at_home(project, *target.flags, "-j4")
    assert run.statuses["g/writes.test"] == run.statuses["f/2.t"] == "pass"
    assert target.logins.read_text().count("\n") == 1 and target.leftovers() == []


def test_what_was_recorded_there_is_accepted_at_home(project, target):
    project.script("a.test", "echo new", "old\n")
    project.write("b.t", "  $ echo new\n  old\n")
    assert project.run(*target.flags).code == 1
    assert project.assay("accept").code == 0
    assert project.read("a.test.ref") == "new\n" and project.read("b.t").endswith("  new\n")


def test_a_file_that_nothing_names_is_not_there(project, target):
    project.write("secret", "")
    project.script("a.t", f"[ ! -e secret ] && {PASSING_TAP}")
    assert project.run(*target.flags).code == 0
    assert project.run(*target.flags, "--files", "sec*").code == 1


def test_a_timeout_ends_the_test_and_its_children(project, target):
    project.script("a.t", f"trap '' TERM; {SLEEPER}")
    assert project.run(*target.flags, "--timeout", "2").verdict == ("fail", "timeout")
    assert is_gone(target.pid_in("child")) and is_gone(target.pid_in("apart"))


def interrupt(project, target, number):
    project.script("a.t", SLEEPER)
    assay = project.start(*target.flags)
    children = [target.pid_in("child"), target.pid_in("apart")]
    assay.send_signal(number)
    assay.communicate()
    wait_until(lambda: all(map(is_gone, children)) and not target.leftovers())
    return assay.returncode


def test_ctrl_c_ends_the_test_there(project, target):
    assert interrupt(project, target, signal.SIGINT) == 130


def test_a_daemon_is_ended_with_the_run(project, target):
    project.script("a.t", f'sleep 300 >/dev/null 2>&1 & echo $! >"$TMPDIR/child"; {PASSING_TAP}')
    assert project.run(*target.flags).code == 0
    wait_until(lambda: is_gone(target.pid_in("child")))


def test_a_lost_shell_is_no_pass_and_no_exit_code(project, target):
    project.script("a.t", f"{PASSING_TAP}; kill -9 $PPID")
    project.script("b.t", f"{PASSING_TAP}; exit 255")
    project.script("c.t", PASSING_TAP)
    run = project.run(*target.flags, "-j1", "--in-order")
    assert [test["cause"] for test in run.report["tests"]] == ["device", "exit-code", None]
    assert "was lost" in run.report["tests"][0]["message"]


def test_no_later_copy_undoes_what_a_stage_wrote(project, target):
    project.script("writes.test", "echo new >reads.in", "")
    project.script("reads.test", "cat", "old\n")
    project.write("reads.in", "old\n")
    project.suite(
        'tests = "*.test"\nstages = ["writes.test", "reads.test"]\nstdin = "{dir}/{stem}.in"'
    )
    assert project.run(*target.flags).statuses == {"writes.test": "pass", "reads.test": "fail"}
