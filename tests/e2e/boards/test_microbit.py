"""Real, old firmware with no raw-paste: the micro:bit's, under QEMU."""

import json

import pytest
from support.boards.rack import MICROBIT, Rack
from support.boards.real_board_tests import *  # noqa: F403
from support.boards.real_board_tests import friendly, run_on
from support.needs import need

need("micro:bit")


@pytest.fixture
def rack():
    rack = Rack(MICROBIT)
    yield rack
    rack.close()


def test_only_a_friendly_test_may_reset_the_board(project, rack):
    expected = ["########", r">>> machine.reset\(\)", "########", ".?MicroPython .*", "########"]
    commands = ["import machine", "machine.reset()"]
    project.write("a.json", friendly(commands, regex=True, **{"exp-value": expected}))
    project.write("b.py", "\n".join(commands))
    project.write("b.py.exp", "")
    project.write("c.json", friendly(["1"]))
    run = run_on(project, [rack.plug()])
    assert [test["cause"] for test in run.report["tests"]] == [None, "device", None], run.out


def test_an_emulator_that_dies_fails_its_test_and_is_started_again(project):
    command = json.dumps(["sh", "-c", 'echo $$ > pid; exec "$@"', "sh", *MICROBIT])
    project.suite(f'tests = ["."]\nboard-command = {command}\npace = {{ bytes = 16 }}')
    spin = {"protocol": "micropython-repl-friendly", "tst-proc": ["while 1: pass", ""]}
    kill = {"protocol": "host-process", "shell": True, "tst-proc": ["kill -9 $(cat pid)"]}
    project.write("a/__job__.json", json.dumps({"job-tests": [spin, kill]}))
    project.write("b.json", friendly(["1"]))
    run = project.run()
    assert [test["cause"] for test in run.report["tests"]] == ["device", None], run.out
