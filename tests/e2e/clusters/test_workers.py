"""Workers on this machine, started without ssh so that faults can be put on their line.
tests/rigs has the same through real ssh and Slurm."""

import json
import os
import signal

import pytest
from support.boards.fake_board import FakeBoard
from support.project import ASSAY, PASSING_TAP
from support.remote_tests import *  # noqa: F403
from support.remote_tests import HANGS_ONCE, Background, many


def through(project, line):
    """`line` is a script that gets the host and the worker's command."""
    project.script("../login", line)
    return ["--ssh-command", str(project / "../login"), "--ssh", "one", "two"]


@pytest.fixture
def spread(project):
    # As under ssh, the worker starts elsewhere, is no child of assay's, and outlives it.
    return through(project, 'cd /; exec 3<&0; (setsid sh -c "exec $2" <&3 &) | cat')


def test_a_banner_is_quoted(project):
    many(project, 1)
    run = project.run(*through(project, 'printf "\\n\\033[1mWelcome\\n"; exec $2'))
    assert run.code == 2 and r'"\x1b[1mWelcome"' in run.err and "login banner" in run.err


def test_a_host_that_never_answers_is_given_up(project):
    many(project, 1)
    run = project.run(*through(project, "exec sleep 100"), "--worker-patience", "1")
    assert run.code == 2 and "said nothing for 4s" in run.err


@pytest.mark.parametrize("garble", [r"s/status\x02/status\x01/", "/status/s/$/noise/"])
def test_a_garbled_failure_never_becomes_a_pass(project, garble):
    many(project, 4, "exit 1")
    run = project.run(*through(project, f"[ $1 = one ] || exec $2; $2 | sed -u '{garble}'"), "-j1")
    assert "lost the worker on one: a message was garbled" in run.err
    assert {(test["status"], test["node"]) for test in run.report["tests"]} == {("fail", "two")}


@pytest.mark.parametrize("stdin, code", [(b"", 0), (b"hello\n", 2)])
def test_a_worker_ends_with_its_input(project, stdin, code):
    process = project.command(ASSAY, "worker", stdin=stdin)
    assert process.returncode == code and (b"garbled" in process.stderr) == (code == 2)


def test_a_test_that_is_signalled_with_its_worker_has_not_failed(project, spread):
    project.script(
        "a.t",
        f"mkdir hit && (sleep 0.03; kill $PPID) & sleep 0.01; [ -e done ] || {{ touch done; kill $$; }}; {PASSING_TAP}",
    )
    assert project.run(*spread).verdict == ("pass", None)


def test_a_test_that_kills_every_worker_gets_only_three(project, spread):
    project.script("a.t", "kill -9 $PPID; sleep 5")
    project.script("b.t", PASSING_TAP)
    project.suite('tests = ["*.t"]\nserial = true')
    run = project.run(*spread, "three", "three")
    assert run.statuses == {"a.t": "not-run", "b.t": "pass"} and "3 workers were lost" in run.out


def test_a_lost_fixture_starts_afresh_with_its_earlier_stages(project, spread):
    project.script("first.t", f'touch "$DATA/table"; {PASSING_TAP}')
    project.script("second.t", f'[ -e "$DATA/table" ] || exit 1; {HANGS_ONCE}')
    project.script("third.t", f'[ -e "$DATA/table" ] && {PASSING_TAP}')
    project.suite(
        'tests = ["*.t"]\nenv = { DATA = "{suite_tmp}" }\nstages = [["first"], ["second"]]\n'
        'setup = "echo up >> log"\nteardown = "echo down >> log"'
    )
    run = Background(project, *spread)
    project.pid_in("pid")
    os.kill(project.pid_in("worker"), signal.SIGKILL)
    assert run.finish() == 0 and project.read("log").split() == ["up", "up", "down"]


def test_retries_fail_fast_and_accept_work_on_workers(project, spread):
    project.script("a.t", f"mkdir once && exit 1; {PASSING_TAP}")
    project.script("b.test", "echo new", "old\n")
    run = project.run(*spread, "--retries", "1", "--accept")
    assert (
        run.statuses == {"a.t": "flaky", "b.test": "pass"} and project.read("b.test.ref") == "new\n"
    )
    project.script("a.t", "exit 1")
    project.script("b.test", "exec sleep 100")
    assert project.run(*spread, "--fail-fast").statuses == {"a.t": "fail", "b.test": "not-run"}


def test_the_longest_tests_go_first(project, spread):
    many(project, 4)
    project.script("t/long.t", f"sleep 0.3; {PASSING_TAP}")
    project.run()
    tests = project.run(*spread, "-j1").report["tests"]
    assert min(tests, key=lambda test: test["started"])["id"] == "t/long.t"


@pytest.fixture
def boards():
    made = []
    yield lambda fault="": made.append(FakeBoard(fault)) or made[-1].port
    for board in made:
        board.close()


def board_tests(project, count):
    for name in [f"{number}.py" for number in range(count)] + ["job/a.py"]:
        project.write(name, "1")
        project.write(f"{name}.exp", "1")
    member = {"protocol": "micropython-repl-raw", "tst-proc": ["a.py"]}
    project.write("job/__job__.json", json.dumps({"job-tests": [member, member]}))
    project.suite('tests = ["."]\nboard-patience = 0.5')


def test_a_job_gets_its_boards_on_one_worker(project, spread, boards):
    board_tests(project, 6)
    run = project.run(*spread, "--ports", f"{boards()}@one", f"{boards()}@two", f"{boards()}@two")
    nodes = {test["id"]: test["node"] for test in run.report["tests"]}
    assert run.code == 0 and nodes["job"] == "two" and "one" in nodes.values(), run.out
    split = project.run(*spread, "--ports", f"{boards()}@one", f"{boards()}@two", "job")
    assert split.verdict == ("fail", "device")


def test_a_worker_whose_boards_are_dead_takes_no_board_tests(project, spread, boards):
    board_tests(project, 4)
    ports = [f"{boards('silent')}@one", f"{boards()}@two", f"{boards()}@two"]
    run = project.run(*spread, "--ports", *ports)
    assert {(test["status"], test["node"]) for test in run.report["tests"]} == {("pass", "two")}


def test_with_no_board_on_any_worker_the_run_stops(project, spread):
    board_tests(project, 1)
    run = project.run(*spread, "--ports", "unplugged")
    assert run.code == 2 and "no worker has what the tests need" in run.err
