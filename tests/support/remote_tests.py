"""What must hold over any way to reach workers. A module that imports these gives the fixture
`spread`: the flags that put a run on two workers."""

import json
import os
import signal
import subprocess

import pytest
from support.faults import add_faulty, place_of
from support.project import ASSAY, PASSING_TAP, is_gone, wait_until
from support.samples import break_every_format, copy_examples
from support.puppets import Puppet

# The first time, it tells its own process and its worker's, and hangs.
HANGS_ONCE = (
    f"mkdir hung || {{ {PASSING_TAP}; exit; }}; echo $PPID > worker; echo $$ > pid; exec sleep 100"
)


def many(project, count, body=""):
    for number in range(count):
        project.script(f"t/{number}.t", f"{body}\n{PASSING_TAP}")


class Background:
    """A run that goes on while the test does something to it."""

    def __init__(self, project, *flags):
        self.project = project
        self.errors = project.root.parent / "errors"
        with open(self.errors, "w") as errors:
            self.process = subprocess.Popen(
                [ASSAY, "run", *flags, "--events", "events", "--json", project.report_file],
                cwd=project.root,
                env=project.env,
                stdout=subprocess.PIPE,
                stderr=errors,
            )

    def finish(self):
        self.out = self.process.communicate(timeout=100)[0].decode()
        self.err = self.errors.read_text()
        self.tests = {t["id"]: t for t in json.loads(self.project.report_file.read_text())["tests"]}
        events = map(json.loads, self.project.read("events").splitlines())
        finished = [each["test"]["id"] for each in events if each["event"] == "test-finished"]
        assert sorted(finished) == sorted(self.tests)
        return self.process.returncode


def test_every_format_gets_its_local_verdict_and_can_be_accepted(project, spread):
    def verdicts(report):
        keys = ("id", "status", "cause", "message", "checks")
        return [[test[key] for key in keys] for test in report["tests"]]

    def diff():
        return project.asked("show", "examples/filters")["tests"][0]["details"]

    copy_examples(project)
    break_every_format(project)
    local, local_diff = project.run().report, diff()
    remote = project.run(*spread, "--html", "report")
    assert verdicts(remote.report) == verdicts(local) and diff() == local_diff, remote.err
    assert local["summary"]["failed"] == 5 and len(list(project.root.glob("report/*/*.wav"))) == 3
    nodes = [test["node"] for test in remote.report["tests"]]
    assert len(set(nodes)) == 2 and [t["node"] for t in project.asked("show")["tests"]] == nodes
    assert project.assay("accept").out.count("updated ") == 3
    assert project.run().report["summary"]["failed"] == 2


def test_stacks_groups_and_a_baseline_come_through_workers(project, spread):
    add_faulty(project)
    for name in "ab":
        project.script(f"{name}.t", "exec faulty null")
    run = project.run(*spread)
    assert place_of("parse") in run.out and "2 tests fail alike" in run.out
    assert project.assay("accept", "--baseline=known.txt").code == 0
    assert project.run("--baseline=known.txt", *spread).code == 0


def test_tests_get_the_environment_and_the_folder_of_the_run(project, spread):
    project.script("a b/é.test", 'echo "$COLOUR"; cat; basename "$PWD"', "deep red\na b\n")
    assert project.run(*spread, ".", cwd="a b", env={"COLOUR": "deep red"}).code == 0


@pytest.mark.parametrize("setting", ['locks = ["db"]', "serial = true"])
def test_locks_and_serial_hold_across_workers(project, spread, setting):
    many(project, 8, "mkdir held || exit 1; echo $0 >> order; sleep 0.05; rmdir held")
    project.script("busy.t", f"sleep 0.2; {PASSING_TAP}")
    project.suite('tests = ["busy.t"]', "busy")
    project.suite(f'tests = ["t"]\n{setting}')
    run = project.run(*spread, "-j4")
    order = project.read("order").split()
    assert run.code == 0 and order == sorted(order)
    assert len({test["node"] for test in run.report["tests"][1:]}) == 2


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGTERM, signal.SIGSTOP])
def test_the_others_take_over_from_a_lost_worker(project, spread, fault):
    project.script("a.t", HANGS_ONCE)
    many(project, 10, "sleep 0.1")
    run = Background(project, *spread, "-j2", "--worker-patience", "4")
    hung = project.pid_in("pid")
    os.kill(project.pid_in("worker"), fault)
    assert run.finish() == 0 and run.err.count("lost the worker on") == 1, run.err
    assert f"worker on {run.tests['a.t']['node']}:" not in run.err
    if not is_gone(project.pid_in("worker")) and fault == signal.SIGSTOP:
        os.kill(project.pid_in("worker"), signal.SIGCONT)
    wait_until(lambda: is_gone(hung) and is_gone(project.pid_in("worker")))


def test_with_no_worker_left_the_run_names_what_did_not_run(project, spread):
    many(project, 5, "kill -9 $PPID; sleep 5")
    run = Background(project, *spread, "-j1")
    assert run.finish() == 1 and "no worker is left" in run.out
    for name, test in run.tests.items():
        assert test["status"] == "not-run" and f"STOP  {name}" in run.out


def test_ctrl_c_ends_the_tests_and_tears_down(project, spread):
    project.script("a.t", HANGS_ONCE)
    project.suite('tests = ["a.t"]\nteardown = "sleep 0.2; touch down"')
    run = Background(project, *spread)
    hung = project.pid_in("pid")
    run.process.send_signal(signal.SIGINT)
    assert run.finish() == 130 and run.tests["a.t"]["status"] == "not-run" and run.err == ""
    assert is_gone(hung) and is_gone(project.pid_in("worker")) and (project / "down").exists()


def test_workers_end_when_assay_is_killed(project, spread):
    project.script("a.t", HANGS_ONCE)
    run = Background(project, *spread)
    hung = project.pid_in("pid")
    run.process.kill()
    run.process.communicate()
    wait_until(lambda: is_gone(hung) and is_gone(project.pid_in("worker")))


def test_a_worker_that_does_not_start_stops_the_run(project, spread):
    many(project, 1)
    run = project.run(*spread, "--worker-program", "/nowhere/assay")
    assert run.code == 2 and "cannot use the worker on" in run.err and "/nowhere" in run.err


def test_a_worker_of_another_version_stops_the_run(project, spread):
    many(project, 1)
    project.script("old", "echo 'worker of assay 0.0.1, protocol 1'; cat >/dev/null")
    run = project.run(*spread, "--worker-program", project / "old")
    assert run.code == 2 and "it is assay 0.0.1" in run.err


def test_cases_run_in_batches_on_the_workers(project, spread):
    puppet = Puppet(project, "gtest")
    puppet.write([*(f"nap S.c{number}" for number in range(8)), "crash S.bad", "pass S.last"])
    run = project.run(*spread, "-j1", "prog")
    assert [name for name, status in run.statuses.items() if status != "pass"] == ["prog::S.bad"]
    assert len({test["node"] for test in run.report["tests"]}) == 2
    assert max(map(len, puppet.batches())) > 1
