"""Current MicroPython, with raw-paste: its Unix port."""

import json

import pytest
from support.boards.rack import UNIX_PORT, Rack
from support.boards.real_board_tests import *  # noqa: F403
from support.boards.real_board_tests import RAW_CASES, friendly, run_on
from support.boards.usb import under_usb
from support.micropython import INTERPRETER
from support.samples import copy_examples, edit


@pytest.fixture
def rack():
    rack = Rack(UNIX_PORT)
    yield rack
    rack.close()


def test_a_long_script_and_a_long_output_arrive_whole(project, rack):
    project.write("a.py", "".join(f"print({number} * 3)\n" for number in range(5000)))
    project.write("a.py.exp", "".join(f"{number * 3}\n" for number in range(5000)))
    assert run_on(project, [rack.plug()]).code == 0


def test_ctrl_c_in_a_friendly_test_is_no_failure(project, rack):
    expected = {"exp-value": ["########", "5", ">>>"], "regex": True}
    project.write("a.json", friendly(["import time", "time.sleep(99)", "CTRL-C", "5"], **expected))
    assert run_on(project, [rack.plug()]).code == 0


def test_two_boards_and_the_host_pass_data_round(project, rack):
    """Each waits for another at a named pipe, so all three must run at once."""
    project.command("mkfifo", "ping", "pong", "host")
    send = f"with open('{project.root}/%s', 'w') as f: f.write(%s)\n"
    receive = f"got = open('{project.root}/%s').read()\nprint(got)\n"
    project.write("job/ping.py", send % ("pong", "'a'") + receive % "ping")
    project.write("job/ping.py.exp", "abc")
    project.write("job/pong.py", receive % "pong" + send % ("host", "got + 'b'"))
    project.write("job/pong.py.exp", "a")
    members = [
        {"protocol": "micropython-repl-raw", "tst-proc": [n]} for n in ("ping.py", "pong.py")
    ]
    relay = "got=$(cat host); echo $got; printf %sc $got > ping"
    members.append(
        {"protocol": "host-process", "shell": True, "tst-proc": [relay], "exp-value": ["ab"]}
    )
    project.write("job/__job__.json", json.dumps({"job-tests": members}))
    run = run_on(project, [rack.plug(), rack.plug()], "-j1")
    assert [part["status"] for part in run.only["parts"]] == ["pass"] * 3, run.out


def with_usb(project, rack, devices, *arguments):
    return project.assay(*arguments, under=under_usb(project, rack, dict(enumerate(devices))))


def test_only_known_usb_ids_are_probed(project, rack):
    project.write("a.py", "print(1)")
    project.write("a.py.exp", "1")
    project.suite('tests = ["a.py"]\nusb-ids = ["1234:ABCD"]')
    devices = [("0403", "6011", 1), ("0403", "6011", 2), ("051d", "0002", 0), ("1234", "abcd", 0)]
    boards = json.loads(with_usb(project, rack, devices, "boards", "--json", "-").out)["boards"]
    assert [(board["port"], board["id"], board["firmware"][:11]) for board in boards] == [
        ("/dev/ttyUSB1", "0403:6011 S1", "MicroPython"),
        ("/dev/ttyUSB3", "1234:abcd S3", "MicroPython"),
    ]
    assert with_usb(project, rack, devices, "run").code == 0
    assert (
        "/dev/ttyUSB1 /dev/ttyUSB3"
        in with_usb(project, rack, devices, "engine", "--test-dirs", ".").out
    )


@pytest.mark.parametrize("command", [["run"], ["engine", "--test-cases"]])
def test_with_no_board_the_run_stops(project, rack, command):
    project.write("a.py", "print(1)")
    run = with_usb(project, rack, [("051d", "0002", 0)], *command, "a.py")
    assert run.code == 2 and "none was found" in run.err


def test_the_interpreter_is_a_board_without_an_adapter(project):
    for name, (code, expected, *_) in RAW_CASES.items():
        project.write(f"{name}.py", code)
        project.write(f"{name}.py.exp", expected)
    keys = ["import time", "time.sleep(99)", "CTRL-C", "x = 5", "CTRL-D", "'x' in dir()"]
    expected = {"exp-value": ["########", "False", ">>>"], "regex": True}
    project.write("typed.json", friendly(keys, **expected))
    run = project.run("--interpreter", INTERPRETER)
    due = {f"{name}.py": status for name, (_, _, status, _) in RAW_CASES.items()}
    assert run.statuses == due | {"typed.json": "pass"}, run.out
    assert not (project.root.parent / ".micropython.history").exists()


def test_an_interpreter_that_hangs_or_crashes_fails(project):
    project.write("hangs.py", "while True: pass")
    project.write("crashes.py", "import uctypes\nuctypes.bytearray_at(8, 1)[0] = 1")
    run = project.run("--interpreter", INTERPRETER, "--timeout", "1", "crashes.py", "hangs.py")
    assert [test["cause"] for test in run.report["tests"]] == ["device", "timeout"], run.out


def test_a_script_that_wipes_its_board_leaves_the_project_alone(project):
    project.write("a.py", "import os\nfor name in os.listdir(): os.remove(name)")
    before = project.files()
    assert project.run("--interpreter", INTERPRETER, "a.py").code == 0
    assert project.files() == before


def test_the_board_example_runs_in_the_interpreter(project):
    copy_examples(project)
    edit(project, "assay.toml", "/usr/share/firmware", "/nowhere")
    run = project.run("--interpreter", INTERPRETER, "examples/board")
    assert set(run.statuses.values()) == {"pass"}
    engine = project.assay(
        "engine", "--interpreter", INTERPRETER, "--test-suites", "examples/board/suite.json"
    )
    assert engine.code == 0, engine.out
