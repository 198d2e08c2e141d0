"""The least that can run scripts on a board: board_client.py PORT SCRIPT... It compares nothing."""

import os
import sys
import termios
from pathlib import Path

BANNER = b"raw REPL; CTRL-B to exit\r\n>"


def main(port: str, scripts: list[str]) -> None:
    line = os.open(port, os.O_RDWR | os.O_NOCTTY)

    def ask(keys: bytes, end: bytes) -> bytes:
        os.write(line, keys)
        answer = b""
        while not answer.endswith(end):
            answer += os.read(line, 4096)
        return answer

    termios.tcflush(line, termios.TCIFLUSH)
    ask(b"\r\x01", BANNER)
    for script in scripts:
        ask(b"\x04", BANNER)
        ask(b"\x05A\x01", b"\x01")  # a short script needs no more than the first window
        sys.stdout.buffer.write(ask(Path(script).read_bytes() + b"\x04", b"\x04>"))
    ask(b"\r\x02", b">>> ")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
