"""Measures assay beside its peers: bench.py ASSAY [NAME...]. Exits with 1 if a target is missed."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import board_bench
import ddtt_bench
import history_bench
import list_bench
from measure import JOBS, Contender, peak_megabytes, race, target

TESTS = 2000
LIT = "/usr/lib/llvm-14/build/utils/lit/lit.py"


def compiled(name: str, folder: Path, *flags: str) -> Path:
    program = folder / name
    source = Path(__file__).with_name(f"{name}.c")
    subprocess.run(["gcc", "-O2", *flags, "-o", program, source], check=True)
    return program


def trivial_tests(folder: Path, extension: str) -> tuple[list[str], Contender]:
    """Makes the tests, and returns their paths and the bare loop over them."""
    program = compiled("tap_trivial", folder, "-static")
    (folder / "t").mkdir()
    tests = [f"t/{number:04}{extension}" for number in range(TESTS)]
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


def many_tap(assay: str, folder: Path) -> list[bool]:
    """2,000 trivial TAP programs"""
    tests, loop = trivial_tests(folder, ".t")
    (folder / "build.ninja").write_text(
        "rule run\n  command = ./$in\n"
        + "".join(f"build {test}.run: run {test}\n" for test in tests)
    )
    (folder / "CTestTestfile.cmake").write_text(
        "".join(f'add_test({test} "{folder / test}")\n' for test in tests)
    )
    (folder / "t/lit.cfg").write_text(
        "import lit.formats\nconfig.name = 'bench'\nconfig.suffixes = ['.t']\n"
        "config.test_format = lit.formats.ExecutableTest()\n"
    )
    peers = [
        Contender("ninja", ["ninja", "-j", JOBS], 3, proof=f"[{TESTS}/{TESTS}]"),
        Contender("lit", [sys.executable, LIT, "-j", JOBS, "t"], 3, proof=f"Passed: {TESTS}"),
        Contender("ctest", ["ctest", "-j", JOBS], 3, proof=f"0 tests failed out of {TESTS}"),
        Contender("prove", ["prove", "-j", JOBS, "--exec", "", "t"], 3, proof=f"Tests={TESTS}"),
    ]
    own = Contender("assay", [assay, "run", "-j", JOBS, "t"], proof=f"{TESTS} passed")
    times = race(folder, loop, own, *peers)
    fastest_peer = min(times[peer.name] for peer in peers)
    return [
        target("assay / spawn loop", times["assay"] / times["spawn loop"], at_most=1.3),
        target("fastest peer / assay", fastest_peer / times["assay"], at_least=1),
    ]


def long_tap(assay: str, folder: Path) -> list[bool]:
    """One TAP stream of 1,000,000 checks"""
    checks = 1_000_000
    lines = "".join(f"ok {number} - check {number}\n" for number in range(1, checks + 1))
    (folder / "stream").write_text(f"1..{checks}\n{lines}")
    script(folder / "long.t", "exec cat stream")
    own = Contender("assay", [assay, "run", "--json", "-", "long.t"], proof=f'"total":{checks}')
    times = race(folder, own, Contender("prove", ["prove", "long.t"], 1, proof=f"Tests={checks}"))
    return [
        target("prove / assay", times["prove"] / times["assay"], at_least=100),
        target("assay's memory, MB", peak_megabytes(own, folder), at_most=30),
    ]


def many_golden(assay: str, folder: Path) -> list[bool]:
    """2,000 trivial golden tests, each with a reference file"""
    tests, loop = trivial_tests(folder, ".test")
    for test in tests:
        (folder / f"{test}.ref").write_text("1..1\nok 1\n")
    own = Contender("assay", [assay, "run", "-j", JOBS, "t"], proof=f"{TESTS} passed")
    times = race(folder, loop, own)
    return [target("assay / spawn loop", times["assay"] / times["spawn loop"], at_most=1.6)]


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


def main(assay: str, names: list[str]) -> int:
    known = [many_tap, long_tap, many_golden, large_golden, few_changes, all_changed]
    known += [*list_bench.BENCHMARKS, *board_bench.BENCHMARKS, *ddtt_bench.BENCHMARKS]
    known += history_bench.BENCHMARKS
    benchmarks = {benchmark.__name__: benchmark for benchmark in known}
    if unknown := set(names) - set(benchmarks):
        raise SystemExit(f"no benchmark {', '.join(unknown)}; there are {', '.join(benchmarks)}")
    met: list[bool] = []
    for name in names or benchmarks:
        print(f"{name}: {benchmarks[name].__doc__} ({JOBS} cores)", flush=True)
        with tempfile.TemporaryDirectory(prefix="assay-bench-") as folder:
            met += benchmarks[name](assay, Path(folder))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
