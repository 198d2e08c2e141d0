"""Comparing and diffing outputs."""

from collections.abc import Callable
from pathlib import Path

from measure import JOBS, Contender, peak_megabytes, race, target
from trivial import TESTS, script, trivial_tests


def many_golden(assay: str, folder: Path) -> list[bool]:
    """2,000 trivial golden tests, each with a reference file"""
    tests, loop = trivial_tests(folder, ".test")
    for test in tests:
        (folder / f"{test}.ref").write_text("1..1\nok 1\n")
    own = Contender("assay", [assay, "run", "-j", JOBS, "t"], proof=f"{TESTS} passed")
    times = race(folder, loop, own)
    return [target("assay / spawn loop", times["assay"] / times["spawn loop"], at_most=1.15)]


def large_golden(assay: str, folder: Path) -> list[bool]:
    """A passing output of 200 MB"""
    with open(folder / "large.test.ref", "w") as reference:
        for block in range(200):
            reference.write(f"{block:<99}\n" * 10_000)
    script(folder / "large.test", "exec cat large.test.ref")
    own = Contender("assay", [assay, "run", "large.test"], 3, proof="1 passed")
    race(
        folder,
        Contender(
            "test, then cmp",
            ["sh", "-c", "./large.test >out && cmp out large.test.ref && rm out"],
            3,
        ),
        own,
    )
    return [target("assay's memory, MB", peak_megabytes(own, folder), at_most=50)]


def failing_golden(assay: str, folder: Path, changes_every: int) -> list[bool]:
    def text(word: Callable[[int], str]) -> str:
        return "".join(f"line {number} {word(number)} the output\n" for number in range(1, 100_001))

    (folder / "big.test.ref").write_text(text(lambda number: "of"))
    (folder / "output").write_text(text(lambda number: "of" if number % changes_every else "in"))
    script(folder / "big.test", "exec cat output")
    times = race(
        folder,
        Contender("diff -u alone", ["diff", "-u", "big.test.ref", "output"], 31, 1, "@@"),
        Contender(
            "test, then diff -u",
            ["sh", "-c", "./big.test >out; diff -u big.test.ref out"],
            31,
            1,
            "@@",
        ),
        Contender(
            "assay", [assay, "run", "big.test"], 31, 1, f"{100_000 // changes_every} lines removed"
        ),
    )
    return [target("assay / diff -u alone", times["assay"] / times["diff -u alone"], at_most=1)]


def few_changes(assay: str, folder: Path) -> list[bool]:
    """A failing output of 100,000 lines, with 10 of them changed"""
    return failing_golden(assay, folder, 10_000)


def all_changed(assay: str, folder: Path) -> list[bool]:
    """A failing output of 100,000 lines, with all of them changed"""
    return failing_golden(assay, folder, 1)


BENCHMARKS = [many_golden, large_golden, few_changes, all_changed]
