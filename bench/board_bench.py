"""Tests on boards, each MicroPython's Unix port behind a pseudo-terminal, and regex lines."""

import json
import os
import pty
import re
import shutil
import subprocess
import sys
import tty
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from measure import JOBS, Contender, race, target

HERE = Path(__file__).resolve().parent
BOARD = [
    HERE / "../tests/support/boards/unix_board.py",
    HERE / "../build/micropython/bin/micropython",
]


@contextmanager
def boards(count: int) -> Iterator[list[str]]:
    with ExitStack() as stack:
        ports = []
        for _ in range(count):
            master, slave = pty.openpty()
            tty.setraw(slave)
            board = subprocess.Popen([sys.executable, *BOARD], stdin=master, stdout=master)
            stack.callback(board.wait)
            stack.callback(board.terminate)
            ports.append(os.ttyname(slave))
        yield ports


def scripts(folder: Path, count: int, first_line: str) -> list[str]:
    names = [f"{number}.py" for number in range(count)]
    for number, name in enumerate(names):
        (folder / name).write_text(f"{first_line}\nprint({number} * 2)\n")
        (folder / f"{name}.exp").write_text(f"{number * 2}\n")
    return names


def many_scripts(assay: str, folder: Path) -> list[bool]:
    """500 short scripts with .exp files on one board"""
    names = scripts(folder, 500, "pass")
    with boards(1) as ports:
        client = [sys.executable, str(HERE / "board_client.py"), *ports, *names]
        times = race(
            folder,
            Contender("minimal client", client, 7, proof="998\r\n"),
            Contender("assay", [assay, "run", "--ports", *ports], 7, proof="500 passed"),
        )
    return [target("assay / client", times["assay"] / times["minimal client"], at_most=1.3)]


def friendly_test(assay: str, folder: Path) -> list[bool]:
    """A friendly test of ten commands"""
    commands = [f"print({number})" for number in range(10)]
    case = {"tst-proc": commands, "regex": True, "exp-value": ["########", "9", ">>>"]}
    (folder / "ten.json").write_text(json.dumps(case))
    with boards(1) as ports:
        own = Contender("assay", [assay, "run", "--ports", *ports], 7, proof="1 passed")
        return [target("seconds", race(folder, own)["assay"], at_most=1)]


def eight_boards(assay: str, folder: Path) -> list[bool]:
    """80 tests that each sleep 0.2 s"""
    scripts(folder, 80, "import time; time.sleep(0.2)")
    with boards(8) as ports:
        times = race(
            folder,
            Contender("8 boards", [assay, "run", "--ports", *ports], 3, proof="80 passed"),
            Contender("1 board", [assay, "run", "--ports", ports[0]], 1, proof="80 passed"),
        )
    return [target("1 board / 8 boards", times["1 board"] / times["8 boards"], at_least=7)]


def micropython_basics(assay: str, folder: Path) -> list[bool]:
    """MicroPython's own folder `basics`, in its Unix port"""
    for part in ["tests", "tools"]:
        shutil.copytree(HERE / "../build/micropython-source" / part, folder / part)
    env = ["env", "-C", "tests", f"MICROPY_MICROPYTHON={BOARD[1]}"]
    theirs = [*env, sys.executable, "run-tests.py", "-j", JOBS, "-d", "basics"]
    ours = [*env, assay, "run", "-j", JOBS, "--format", "micropython", "basics"]
    # Both then start the same CPython, and no shim for it.
    for argv in (theirs, ours):
        argv.insert(len(env), f"MICROPY_CPYTHON3={sys.executable}")
    # The tests are older than the interpreter, so a few may fail.
    first = subprocess.run(theirs, cwd=folder, capture_output=True, text=True)
    (passed,) = re.findall(r"^(\d+) tests passed", first.stdout, re.M)
    times = race(
        folder,
        Contender("run-tests.py", theirs, 7, first.returncode, f"{passed} tests passed"),
        Contender("assay", ours, 7, first.returncode, f"{passed} passed"),
    )
    return [target("assay / run-tests.py", times["assay"] / times["run-tests.py"], at_most=1)]


def regex_lines(assay: str, folder: Path) -> list[bool]:
    """100,000 lines and four times as many, against 50 ######## lines that each fit any of them"""
    (folder / "assay.toml").write_text(
        '[[suite]]\ntests = ["*.out"]\ncommand = ["cat", "{test}"]\nmatch = "regex"\n'
    )
    met = []
    for wildcard in ["########", "########line \\d+"]:
        for last, code in [("end", 0), ("wrong", 1)]:
            contenders = []
            for count in [100_000, 400_000]:
                name = f"{count}.out"
                (folder / name).write_text("".join(f"line {n}\n" for n in range(count)) + last)
                (folder / f"{name}.ref").write_text(f"{wildcard}\nline \\d+\n" * 50 + "end\n")
                proof = f"{1 - code} passed, {code} failed"
                contenders.append(
                    Contender(f"{count:,} lines", [assay, "run", name], 3, code, proof)
                )
            small, large = race(folder, *contenders).values()
            what = f"growth, {wildcard}, {'failing' if code else 'matching'}"
            met.append(target(what, large / small, at_most=5))
    return met


BENCHMARKS = [many_scripts, friendly_test, eight_boards, micropython_basics, regex_lines]
