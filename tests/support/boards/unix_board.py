"""Makes MicroPython's Unix port act as a board on standard input and output: unix_board.py PROGRAM"""

import os
import pty
import re
import select
import signal
import sys
import termios

RAW_BANNER = b"raw REPL; CTRL-B to exit\r\n>"


def say(data):
    while data:
        data = data[os.write(1, data) :]


class Interpreter:
    def __init__(self, program):
        self.line, inner = pty.openpty()
        mode = termios.tcgetattr(inner)
        mode[0] = mode[1] = mode[3] = 0  # or it would echo ^C and double each CR
        termios.tcsetattr(inner, termios.TCSANOW, mode)
        streams = [(os.POSIX_SPAWN_DUP2, inner, fd) for fd in range(3)]
        self.pid = os.posix_spawn(
            program, [program], os.environ, file_actions=streams, setsigdef=[signal.SIGINT]
        )
        os.close(inner)

    def read(self):
        try:
            return os.read(self.line, 65536)
        except OSError:
            return b""

    def skip_to(self, end):
        seen = b""
        while not seen.endswith(end):
            data = self.read()
            assert data, f"the interpreter ended: {seen!r}"
            seen += data

    def runs_code(self):
        with open(f"/proc/{self.pid}/status") as status:
            caught = int(re.search(r"SigCgt:\s*(\w+)", status.read())[1], 16)
        return caught >> (signal.SIGINT - 1) & 1

    def type(self, keys):
        if b"\x03" in keys and self.runs_code():
            os.kill(self.pid, signal.SIGINT)
        else:
            os.write(self.line, keys.replace(b"\r\n", b"\r"))


def main(program):
    interpreter = Interpreter(program)
    raw = False
    recent = b""
    while True:
        if interpreter.line not in select.select([0, interpreter.line], [], [])[0]:
            keys = os.read(0, 1024)
            if not keys:
                os.kill(interpreter.pid, signal.SIGKILL)
                return
            interpreter.type(keys)
        elif data := interpreter.read():
            cr = b"\r" if recent.endswith(b"\r") else b""
            say(re.sub(rb"(?<!\r)\n", b"\r\n", cr + data)[len(cr) :])
            recent = recent[-40:] + data
            raw = RAW_BANNER in recent or (raw and not recent.endswith(b"\n>>> "))
        else:  # Ctrl-D or SystemExit, at which a board reboots
            os.close(interpreter.line)
            os.waitpid(interpreter.pid, 0)
            say(b"MPY: soft reboot\r\n")
            interpreter = Interpreter(program)
            recent = b""
            if raw:
                interpreter.skip_to(b">>> ")
                os.write(interpreter.line, b"\x01")
                interpreter.skip_to(RAW_BANNER)
                say(RAW_BANNER)


if __name__ == "__main__":
    main(sys.argv[1])
