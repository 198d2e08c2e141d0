"""Saying why tests failed."""

import subprocess
from pathlib import Path

from measure import JOBS, Contender, race, target
from trivial import trivial_tests

FAULTY = Path(__file__).parent.parent / "tests/run/faulty.c"


def crash_stack(assay: str, folder: Path) -> list[bool]:
    """A C program that crashes, with its stack"""
    subprocess.run(["gcc", "-g", "-w", "-pthread", FAULTY, "-o", folder / "faulty"], check=True)
    (folder / "assay.toml").write_text(
        '[[suite]]\nname = "s"\ntests = "faulty"\nformat = "exit"\ncommand = ["./faulty", "null"]\n'
    )
    gdb = ["gdb", "-nx", "-batch", "-ex", "run", "-ex", "bt", "--args", "./faulty", "null"]
    times = race(
        folder,
        Contender("gdb", gdb, proof="in main"),
        Contender("assay", [assay, "run"], 15, 1, "return *place"),
    )
    return [target("assay / gdb", times["assay"] / times["gdb"], at_most=0.5)]


def many_alike(assay: str, folder: Path) -> list[bool]:
    """10,000 golden tests that fail, in 100 groups and in none"""
    count = 10_000
    tests, _ = trivial_tests(folder, ".test", count)
    for number, test in enumerate(tests):
        (folder / f"{test}.alike").write_text(f"1..1\nok 1 {number % 100:05}\n")
        (folder / f"{test}.apart").write_text(f"1..1\nok 1 {number:05}\n")
    suite = '[[suite]]\nname = "{0}"\ntests = "t/*.test"\nreference = "{{test}}.{0}"\n'
    (folder / "assay.toml").write_text(suite.format("alike") + suite.format("apart"))

    def own(name: str, proof: str, *flags: str) -> Contender:
        words = [assay, "run", "-j", JOBS, "--state-dir", f".{name}", *flags]
        return Contender(name, words, 5, 1, proof)

    times = race(
        folder,
        own("apart", f"{count} failed", "--suite=apart"),
        own("alike", "100 tests fail alike", "--suite=alike"),
        own("alike-shown", "100 tests fail alike", "--suite=alike", "-v"),
    )
    return [
        target("in groups / in none", times["alike"] / times["apart"], at_most=1.1),
        target("the same, with each shown", times["alike-shown"] / times["apart"], at_most=1.1),
    ]


BENCHMARKS = [crash_stack, many_alike]
