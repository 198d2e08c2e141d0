"""Boards and ports that misbehave."""

import os

import pytest
from support.boards.fake_board import FakeBoard

SCRIPT = "".join(f"line {number}\n" for number in range(12))


@pytest.fixture
def fake(project):
    boards = []
    for name in "ab":
        project.write(f"{name}.py", SCRIPT)
        project.write(f"{name}.py.exp", SCRIPT)
    project.suite('tests = ["."]\nboard-patience = 1.5\ntimeout = 2')

    def plug(fault):
        boards.append(FakeBoard(fault))
        return boards[-1].port

    yield plug
    for board in boards:
        board.close()


def causes(run):
    return [test["cause"] or test["status"] for test in run.report["tests"]]


@pytest.mark.parametrize(
    "fault, expected, words",
    [
        ("boot noise", ["pass", "pass"], ""),
        ("trickle", ["pass", "pass"], ""),
        ("refuses paste", ["pass", "pass"], ""),
        ("aborts paste", ["exit-code", "exit-code"], "MemoryError"),
        ("stalled window", ["device", "device"], "no room for more of the script"),
        ("reset", ["device", "device"], "reset in the middle"),
        ("vanish", ["device", "not-run"], "port has vanished"),
        ("wedge", ["timeout", "not-run"], "is set aside"),
        ("silent", ["device", "not-run"], "no raw REPL prompt"),
    ],
)
def test_on_the_only_board(project, fake, fault, expected, words):
    """Those that fail first print all that is expected of them."""
    run = project.run("--ports", fake(fault))
    assert causes(run) == expected and words in run.out, run.out


def test_the_others_take_over_from_a_board_that_vanishes(project, fake):
    project.write("c.py", "x")
    project.write("c.py.exp", "x")
    run = project.run("--ports", fake("vanish"), fake("none"))
    assert sorted(causes(run)) == ["device", "pass", "pass"] and project.assay("accept").code == 1


@pytest.mark.parametrize("fault", ["wedge", "no prompt"])
def test_a_friendly_test_does_not_pass_on_a_dead_board(project, fake, fault):
    project.write("f.json", '{"commands": ["x"], "regex": true, "exp-value": ["########"]}')
    assert project.run("f.json", "--ports", fake(fault)).verdict == ("fail", "device")


def test_a_bad_port_is_named_and_the_rest_are_used(project, fake):
    run = project.run("--ports", "missing", "/dev/null", fake("none"), "a.py")
    assert run.verdict == ("pass", None)
    assert "missing: No such file" in run.err and "/dev/null is not a serial port" in run.err


def test_a_forbidden_port_names_its_place_and_its_group(project, fake):
    port = fake("none")
    os.chmod(port, 0o060)
    project.write("assay.toml", project.read("assay.toml") + f'ports = ["{port}"]\n')
    under = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    run = project.run(under=under)
    assert (
        run.code == 2 and "assay.toml:6: no permission" in run.err and "join the group" in run.err
    )


def test_an_emulator_that_does_not_start_says_why(project):
    project.write("a.py", "")
    project.suite(
        'tests = ["a.py"]\nformat = "board"\nboard-command = "echo no image >&2"\nboard-patience = 1'
    )
    run = project.run()
    assert run.verdict == ("fail", "device") and "no image" in run.only["message"]
