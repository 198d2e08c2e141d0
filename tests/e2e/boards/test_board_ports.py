"""Which ports are probed, and the state in which they are left."""

import json
import termios
from types import SimpleNamespace

import pytest
from support.boards.fake_board import FakeBoard
from support.boards.usb import under_usb
from support.needs import need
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


def test_micropythons_boards_are_probed_but_not_their_vendors_other_products(project, plug):
    need("USB", "umockdev-run")
    known = ["0483:374e", "1b4f:0026", "2341:056b", "239a:80f2", "2886:0045", "2e8a:101f"]
    others = ["2341:0043", "2e8a:000c"]  # an Arduino Uno, and Raspberry Pi's debug probe
    devices = {number: (*id.split(":"), 0) for number, id in enumerate(known + others)}
    under = under_usb(project, SimpleNamespace(plug=lambda: plug().port), devices)
    boards = json.loads(project.assay("boards", "--json", "-", under=under).out)["boards"]
    assert [board["id"].split()[0] for board in boards] == known
