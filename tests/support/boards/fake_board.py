"""A scripted board, only for faults. It runs no Python: it prints each line of a script back."""

import os
import threading
import time

from support.boards.rack import open_port

RAW_BANNER = b"raw REPL; CTRL-B to exit\r\n>"
BANNER = b'MicroPython fake\r\nType "help()" for more information.\r\n>>> '
WINDOW = 32


class Unplugged(Exception):
    pass


class FakeBoard:
    """`fault` is one of the words that serve() and execute() look for."""

    def __init__(self, fault):
        self.fault = fault
        self.master, self.port, self.slave = open_port()
        self.scripts = []
        self.thread = threading.Thread(target=self.live, daemon=True)
        self.thread.start()

    def close(self):
        os.close(self.slave)
        self.thread.join(10)

    def live(self):
        try:
            self.serve()
        except (OSError, Unplugged):
            os.close(self.master)

    def key(self):
        return os.read(self.master, 1)

    def say(self, data):
        for piece in [bytes([byte]) for byte in data] if self.fault == "trickle" else [data]:
            os.write(self.master, piece)
            time.sleep(0.001 if self.fault == "trickle" else 0)

    def go_silent(self):
        while True:
            self.key()

    def serve(self):
        if self.fault == "silent":
            self.go_silent()
        if self.fault == "boot noise":
            while self.key() != b"\x01":
                self.say(b"\xff\x00ets Jun  8 rst:0x1 OK\x04>\r\n")
        raw = False
        text = b""
        while True:
            key = self.key()
            if key == b"\x01" and text == b"\x05A":
                raw = self.paste()
            elif key == b"\x01":
                raw = True
                self.say(b"\r\n" + RAW_BANNER)
            elif key == b"\x02":
                raw = False
                self.say(b"" if self.fault == "no prompt" else b"\r\n" + BANNER)
            elif key == b"\x04" and raw and text:
                self.say(b"OK")
                raw = self.execute(text)
            elif key == b"\x04" and raw:
                self.say(b"OK\r\nMPY: soft reboot\r\nboot.py says > hello\r\n" + RAW_BANNER)
            elif key == b"\r" and not raw and text:
                self.say(text + b"\r\n")
                if self.fault == "wedge":
                    self.go_silent()
                self.say(b">>> ")
            elif key != b"\x03":
                text += key
                continue
            text = b""

    def paste(self):
        if self.fault == "refuses paste":
            self.say(b"R\x00>")
            return True
        self.say(b"R\x01" + WINDOW.to_bytes(2, "little"))
        text = b""
        while (key := self.key()) != b"\x04":
            if key == b"\x03":
                self.say(b"\x04\x04KeyboardInterrupt\r\n\x04>")
                return True
            text += key
            if len(text) % WINDOW == 0 and self.fault == "aborts paste":
                self.say(b"\x04")
                assert self.key() == b"\x04"
                self.say(b"\x04MemoryError: memory allocation failed\r\n\x04>")
                return True
            if len(text) % WINDOW == 0 and self.fault != "stalled window":
                self.say(b"\x01")
        self.say(b"\x04")
        return self.execute(text)

    def execute(self, text):
        """Whether it is still in the raw REPL."""
        self.scripts.append(text)
        self.say(text.replace(b"\n", b"\r\n"))
        if self.fault == "vanish":
            time.sleep(0.1)
            raise Unplugged
        if self.fault == "wedge":
            self.go_silent()
        if self.fault == "reset":
            self.say(b"\xff\r\n" + BANNER)
            return False
        self.say(b"\x04\x04>")
        return True
