"""Which ports are probed, and the state in which they are left."""

import termios

import pytest
from support.boards.fake_board import FakeBoard
from support.project import wait_until


@pytest.fixture
def plug():
    boards = []

    def plug(fault="none"):
        boards.append(FakeBoard(fault))
        return boards[-1]

    yield plug
    for board in boards:
        board.close()


def set_up_port(project, board, hangs_up):
    project.write("a.py", "x")
    project.write("a.py.exp", "x")
    project.command("stty", "-F", board.port, "9600", "ixon", "hupcl" if hangs_up else "-hupcl")
    return termios.tcgetattr(board.slave)


@pytest.mark.parametrize("hangs_up", [True, False])
def test_a_port_gets_its_settings_back(project, plug, hangs_up):
    board = plug()
    before = set_up_port(project, board, hangs_up)
    assert project.run("--ports", board.port).verdict == ("pass", None)
    assert termios.tcgetattr(board.slave) == before


def test_a_port_still_hangs_up_after_a_run_that_was_killed(project, plug):
    board = plug("silent")
    set_up_port(project, board, True)
    process = project.start("--ports", board.port)
    wait_until(lambda: termios.tcgetattr(board.slave)[4] == termios.B115200)
    process.kill()
    process.communicate()
    assert termios.tcgetattr(board.slave)[2] & termios.HUPCL
