"""Current MicroPython, with raw-paste: its Unix port."""

import json

import pytest
from support.boards.rack import UNIX_PORT, Rack
from support.boards.real_board_tests import *  # noqa: F403
from support.boards.real_board_tests import friendly, run_on
from support.boards.usb import under_usb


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
