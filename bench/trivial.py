"""The tests that the benchmarks run, which take next to no time themselves."""

import os
import subprocess
from pathlib import Path

from measure import JOBS, Contender

TESTS = 2000


def compiled(name: str, folder: Path, *flags: str) -> Path:
    program = folder / name
    source = Path(__file__).with_name(f"{name}.c")
    subprocess.run(["gcc", "-O2", *flags, "-o", program, source], check=True)
    return program


def trivial_tests(folder: Path, extension: str, count: int = TESTS) -> tuple[list[str], Contender]:
    """Makes the tests, and returns their paths and the bare loop over them."""
    program = compiled("tap_trivial", folder, "-static")
    (folder / "t").mkdir()
    tests = [f"t/{number:05}{extension}" for number in range(count)]
    for test in tests:
        os.link(program, folder / test)
    loop = compiled("spawn_loop", folder, "-pthread")
    # To /dev/null, since a shared file would make the tests wait for each other.
    return tests, Contender(
        "spawn loop", ["sh", "-c", '"$@" >/dev/null', "sh", str(loop), JOBS, *tests]
    )


def script(path: Path, body: str) -> None:
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
