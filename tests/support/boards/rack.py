"""Real MicroPython, each behind a pseudo-terminal that serves as its port."""

import os
import pty
import signal
import subprocess
import sys
import tty
from pathlib import Path

from support.micropython import INTERPRETER
from support.needs import FIRMWARE

MICROBIT = [
    *"qemu-system-arm -M microbit -display none -monitor none -serial stdio -device".split(),
    f"loader,file={FIRMWARE}",
]
UNIX_PORT = [
    sys.executable,
    str(Path(__file__).with_name("unix_board.py")),
    str(INTERPRETER),
]


def open_port():
    """The board's end, the port's name, and a descriptor that keeps the line up between users."""
    master, slave = pty.openpty()
    tty.setraw(slave)
    return master, os.ttyname(slave), slave


class Rack:
    def __init__(self, command):
        self.command = command
        self.processes = {}
        self.held = []

    def plug(self):
        master, port, slave = open_port()
        self.held.append(slave)
        self.processes[port] = subprocess.Popen(
            self.command, stdin=master, stdout=master, process_group=0
        )
        os.close(master)
        return port

    def signal(self, port, number):
        os.killpg(self.processes[port].pid, number)

    def close(self):
        for port, process in self.processes.items():
            self.signal(port, signal.SIGKILL)
            process.wait()
        for fd in self.held:
            os.close(fd)
