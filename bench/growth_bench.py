"""Costs that must grow no faster than the number of tests."""

import subprocess
from collections.abc import Callable
from pathlib import Path

from measure import JOBS, Contender, race, target
from trivial import script

FEW = 400


def ten_times_the_tests(
    assay: str, folder: Path, settings: Callable[[list[str]], str], runs_of_each: int = 1
) -> list[bool]:
    contenders = []
    for count in (FEW, 10 * FEW):
        root = folder / str(count)
        root.mkdir()
        names = [f"t{number:05}" for number in range(count)]
        for name in names:
            script(root / f"{name}.test", "echo ok")
            (root / f"{name}.test.ref").write_text("ok\n")
        (root / "assay.toml").write_text(f'[[suite]]\ntests = "*.test"\n{settings(names)}\n')
        argv = ["env", "-C", str(root), assay, "-j", JOBS]
        contenders.append(
            Contender(f"{count} tests", argv, 3, proof=f"{count * runs_of_each} passed")
        )
    few, many = race(folder, *contenders).values()
    return [target("10 N / N", many / few, at_most=13)]


def glob_references(assay: str, folder: Path) -> list[bool]:
    """400 and 4,000 tests whose references are found by a glob"""
    return ten_times_the_tests(assay, folder, lambda _: 'reference = "{stem}.*.ref"')


def many_stages(assay: str, folder: Path) -> list[bool]:
    """400 and 4,000 tests, in stages of two"""

    def stages(names: list[str]) -> str:
        return f"stages = {[names[first : first + 2] for first in range(0, len(names), 2)]}"

    return ten_times_the_tests(assay, folder, stages)


def many_overrides(assay: str, folder: Path) -> list[bool]:
    """400 and 4,000 tests, each with an override"""

    def overrides(names: list[str]) -> str:
        return "".join(
            f'[[suite.override]]\ntests = "{name}.test"\ntimeout = 9\n' for name in names
        )

    return ten_times_the_tests(assay, folder, overrides)


def isolated_variants(assay: str, folder: Path) -> list[bool]:
    """400 and 4,000 isolated tests in one folder, under two variants"""
    return ten_times_the_tests(assay, folder, lambda _: 'isolate = true\nvariants = ["a", "b"]', 2)


def bytes_for_a_result(assay: str, root: Path, count: int, settings: str) -> float:
    root.mkdir()
    for number in range(count):
        script(root / f"{number}.test", "echo Test Ok")
    (root / "assay.toml").write_text(f'[[suite]]\ntests = "*.test"\n{settings}\n')
    sizes = []
    for _ in range(4):
        subprocess.run([assay], cwd=root, check=True, capture_output=True)
        sizes.append((root / ".assay/history.db").stat().st_size)
    return (sizes[-1] - sizes[0]) / count / (len(sizes) - 1)


def stored_skips(assay: str, folder: Path) -> list[bool]:
    """The room that a skip and a pass take in the history, with 400 and 4,000 tests"""
    met = []
    for count in (FEW, 10 * FEW):
        passed = bytes_for_a_result(assay, folder / f"pass{count}", count, "")
        skipped = bytes_for_a_result(assay, folder / f"skip{count}", count, 'skip = "needs a disk"')
        print(f"  {count} tests: {passed:.0f} bytes for a pass, {skipped:.0f} for a skip")
        met.append(target("skip / pass", skipped / passed, at_most=2))
    return met


BENCHMARKS = [glob_references, many_stages, many_overrides, isolated_variants, stored_skips]
