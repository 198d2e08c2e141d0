"""A folder of tests that the end-to-end tests fill, and the real assay program run in it."""

import fcntl
import json
import os
import pty
import re
import select
import socket
import struct
import subprocess
import termios
import time
from pathlib import Path

from support.needs import need

REPOSITORY = Path(__file__).resolve().parents[2]
ASSAY = os.environ.get("ASSAY", str(REPOSITORY / "build/release/bin/assay"))
PATIENCE = 120  # seconds; only ever reached if something hangs
PASSING_TAP = "echo 1..1; echo ok"


def output_of(*argv, **options):
    """Of a command that must succeed."""
    process = subprocess.run(argv, text=True, errors="replace", capture_output=True, **options)
    assert process.returncode == 0, process.stdout[-8000:] + process.stderr[-3000:]
    return process.stdout


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def state_of(pid):
    """The letter that ps shows; X if there is no such process."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return "X"


def is_gone(pid):
    return state_of(pid) in "XZ"


def compile_library(source, library, *flags, compiler="g++"):
    need(compiler)
    strict = ["-Wall", "-Wextra", "-Werror", f"-I{REPOSITORY / 'include'}"]
    subprocess.run(
        [compiler, *strict, "-shared", "-fPIC", *flags, source, "-o", library], check=True
    )


class Run:
    def __init__(self, process, report=None):
        self.code = process.returncode
        self.out = process.stdout.decode()  # strict: a report is always valid UTF-8
        self.err = process.stderr.decode()
        self.report = report

    @property
    def only(self):
        (test,) = self.report["tests"]
        return test

    @property
    def verdict(self):
        return self.only["status"], self.only["cause"]

    @property
    def statuses(self):
        """By id, or by id and variant."""
        return {
            (test["id"], test["variant"]) if test["variant"] else test["id"]: test["status"]
            for test in self.report["tests"]
        }


class Terminal:
    """assay on a pseudo-terminal that is its controlling one."""

    def __init__(self, project, arguments, columns, env):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        self.process = subprocess.Popen(
            ["setsid", "--ctty", ASSAY, *arguments],
            cwd=project.root,
            env={**project.env, "TERM": "xterm", **env},
            stdin=slave,
            stdout=slave,
            stderr=slave,
        )
        os.close(slave)
        self.screen = b""
        self.read_up_to = 0

    def _read(self):
        assert select.select([self.master], [], [], PATIENCE)[0], self.screen
        try:
            data = os.read(self.master, 65536)
        except OSError:
            return False
        self.screen += data
        return True

    def expect(self, text):
        while (found := self.screen.find(text.encode(), self.read_up_to)) < 0:
            assert self._read(), f"{text!r} never came: {self.screen!r}"
        self.read_up_to = found + len(text)

    def type(self, keys):
        os.write(self.master, keys.encode())

    def finish(self):
        while self._read():
            pass
        self.echoes = bool(termios.tcgetattr(self.master)[3] & termios.ECHO)
        os.close(self.master)
        self.text = self.screen.decode()
        return self.process.wait(PATIENCE)


class Project:
    def __init__(self, folder):
        self.root = folder / "project"
        self.root.mkdir()
        self.report_file = folder / "report.json"
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LC_ALL": "C",
            # A sanitizer's finding must not look like a failed test.
            "ASAN_OPTIONS": "exitcode=99",
            "UBSAN_OPTIONS": "exitcode=99",
        }

    def __truediv__(self, name):
        return self.root / name

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def script(self, name, body, reference=None):
        self.write(name, f"#!/bin/sh\n{body}\n").chmod(0o755)
        if reference is not None:
            self.write(f"{name}.ref", reference)

    def printer(self, name, output, reference=None):
        """A test that prints exactly these bytes."""
        self.write(f"{name}.data", output)
        self.script(name, 'exec cat "$0.data"', reference)

    def suite(self, settings, name="s"):
        with open(self.root / "assay.toml", "a") as file:
            file.write(f'[[suite]]\nname = "{name}"\n{settings}\n')

    def preload(self, source):
        """Injects a fault: the functions of this C file replace those that assay calls."""
        library = self.root.parent / "preloaded.so"
        compile_library(source, library, compiler="gcc")
        self.env["LD_PRELOAD"] = str(library)
        self.env["ASAN_OPTIONS"] += ":verify_asan_link_order=0"

    def made_once(self, name, make):
        """A file that all workers of this pytest run share. `make` gets its path."""
        folder = next(each for each in self.root.parents if re.fullmatch(r"pytest-\d+", each.name))
        with open(folder / f"{name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder / name).exists():
                make(folder / name)
        return folder / name

    def files(self):
        """Every file outside the state folder, with its content."""
        return {
            str(path.relative_to(self.root)): path.read_bytes()
            for path in self.root.rglob("*")
            if path.is_file() and ".assay" not in path.parts
        }

    def pid_in(self, name):
        """Waits for a test to write a process id to this file."""
        wait_until(lambda: (self / name).exists() and self.read(name).endswith("\n"))
        return int(self.read(name))

    def command(self, *argv, cwd=".", env=None, stdin=b""):
        if "/" not in str(argv[0]):
            need(argv[0])
        process = subprocess.run(
            [str(word) for word in argv],
            cwd=self.root / cwd,
            env={**self.env, **(env or {})},
            input=stdin,
            capture_output=True,
            timeout=PATIENCE,
        )
        assert process.returncode != 99, process.stderr.decode(errors="replace")
        return process

    def assay(self, *arguments, under=(), **options):
        return Run(self.command(*under, ASSAY, *arguments, **options))

    def run(self, *arguments, **options):
        self.report_file.unlink(missing_ok=True)
        run = self.assay("run", "--json", self.report_file, *arguments, **options)
        if self.report_file.exists():
            run.report = json.loads(self.report_file.read_text())
        return run

    def asked(self, *arguments):
        """What a command answers in JSON."""
        run = self.assay(*arguments, "--json", "-")
        assert run.code == 0, run.err
        return json.loads(run.out)

    def listed(self, *arguments, **options):
        run = self.assay("list", *arguments, **options)
        assert run.code == 0, run.err
        return run.out.splitlines()

    def start(self, *arguments, through=()):
        """In the background, in a process group of its own as a shell would put it."""
        return subprocess.Popen(
            [*through, ASSAY, *arguments],
            cwd=self.root,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )

    def terminal(self, *arguments, columns=100, env=None):
        return Terminal(self, arguments, columns, env or {})
