"""What running a test costs, beside other runners."""

import sys
from pathlib import Path

from measure import JOBS, Contender, peak_megabytes, race, target
from trivial import TESTS, script, trivial_tests

LIT = "/usr/lib/llvm-14/build/utils/lit/lit.py"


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


def one_test(assay: str, folder: Path) -> list[bool]:
    """One trivial test, from start to exit"""
    trivial_tests(folder, ".t", 1)
    own = Contender("assay", [assay, "run", "t"], 31, proof="1 passed")
    times = race(folder, own, Contender("prove", ["prove", "--exec", "", "t"], 31, proof="Tests=1"))
    return [target("prove / assay", times["prove"] / times["assay"], at_least=5)]


BENCHMARKS = [many_tap, long_tap, one_test]
