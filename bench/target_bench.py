"""Tests on a bare target, and in a guest."""

import os
import subprocess
import sys
from pathlib import Path

from measure import JOBS, Contender, race, target
from trivial import script, trivial_tests

COUNT = 500
KERNEL = Path(__file__).resolve().parent / "../build/amd64-kernel"


def ssh_target(assay: str, folder: Path) -> list[bool]:
    """500 trivial tests on a target behind sshd on loopback"""
    tests, _ = trivial_tests(folder, ".t", COUNT)
    (folder / "list").write_text("".join(f"{folder / test}\n" for test in tests))
    start = [sys.executable, "-B", "-m", "support.ssh_server"]
    env, pipe = {**os.environ, "ASSAY": assay}, subprocess.PIPE
    with subprocess.Popen(start, env=env, stdin=pipe, stdout=pipe, text=True) as server:
        assert server.stdout
        path = f"PATH={server.stdout.readline().strip()}:{os.environ['PATH']}"
        # It runs the tests where they lie, and so is spared the copying.
        each = ["xargs", "-a", "list", "-n1", f"-P{JOBS}", "ssh", "-q", "box"]
        ours = [assay, "run", f"-j{JOBS}", "--target", "ssh://box", "t"]
        times = race(
            folder,
            Contender("assay", ["env", path, *ours], 3, proof=f"{COUNT} passed"),
            Contender("one ssh for each", ["env", path, *each], 1, proof="ok"),
        )
    return [target("ssh / assay", times["one ssh for each"] / times["assay"], at_least=10)]


def one_guest(assay: str, folder: Path) -> list[bool]:
    """500 trivial tests in one guest, with its boot"""
    trivial_tests(folder, ".t", COUNT)
    script(folder / "loop", 'for test in t/*.t; do "$test" >/dev/null || exit; done')
    run = [
        assay,
        "run",
        "--vm",
        str(next(KERNEL.glob("boot/vmlinuz-*"))),
        "--vm-modules",
        str(KERNEL),
    ]
    times = race(
        folder,
        Contender("shell loop", [*run, "--format", "exit", "loop"], 3, proof="1 passed"),
        Contender("assay", [*run, "t"], 3, proof=f"{COUNT} passed"),
    )
    return [target("assay / loop", times["assay"] / times["shell loop"], at_most=1.5)]


BENCHMARKS = [ssh_target, one_guest]
