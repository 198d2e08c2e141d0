"""What running a test costs, beside other runners."""

import subprocess
import sys
from pathlib import Path

from measure import JOBS, Contender, peak_megabytes, race, target
from trivial import TESTS, script, trivial_tests

LINES = 1_000_000
LIT = "/usr/lib/llvm-14/build/utils/lit/lit.py"


def peers_for(tests: list[str], folder: Path) -> list[Contender]:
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
    (folder / "meson.build").write_text(
        "project('bench')\n"
        + "".join(f"test('{test}', find_program('{test}'), protocol: 'tap')\n" for test in tests)
    )
    subprocess.run(["meson", "setup", "meson"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    (folder / "t/Kyuafile").write_text(
        "syntax(2)\ntest_suite('bench')\n"
        + "".join(f"tap_test_program{{name='{Path(test).name}'}}\n" for test in tests)
    )
    kyua = ["kyua", "-v", f"parallelism={JOBS}", "test", "-k", "t/Kyuafile"]
    meson = ["meson", "test", "-C", "meson", "--no-rebuild", "--num-processes", JOBS]
    return [
        Contender("ninja", ["ninja", "-j", JOBS], 7, proof=f"[{TESTS}/{TESTS}]"),
        Contender("lit", [sys.executable, LIT, "-j", JOBS, "t"], 7, proof=f"Passed: {TESTS}"),
        Contender("ctest", ["ctest", "-j", JOBS], 3, proof=f"0 tests failed out of {TESTS}"),
        Contender("meson", meson, 3, proof=f"Ok:                 {TESTS}"),
        Contender("kyua", ["env", f"HOME={folder}", *kyua], 3, proof=f"{TESTS}/{TESTS} passed"),
        Contender("prove", ["prove", "-j", JOBS, "--exec", "", "t"], 3, proof=f"Tests={TESTS}"),
    ]


def many_tap(assay: str, folder: Path) -> list[bool]:
    """2,000 trivial TAP programs"""
    tests, loop = trivial_tests(folder, ".t")
    peers = peers_for(tests, folder)
    own = Contender("assay", [assay, "run", "-j", JOBS, "t"], proof=f"{TESTS} passed")
    times = race(folder, loop, own, *peers)
    fastest_peer = min(times[peer.name] for peer in peers)
    return [
        target("assay / spawn loop", times["assay"] / times["spawn loop"], at_most=1.15),
        target("fastest peer / assay", fastest_peer / times["assay"], at_least=2),
    ]


def more_tap(assay: str, folder: Path) -> list[bool]:
    """20,000 trivial TAP programs"""
    contenders = []
    for count in (TESTS, 10 * TESTS):
        (folder / str(count)).mkdir()
        trivial_tests(folder / str(count), ".t", count)
        argv = ["env", "-C", str(count), assay, "run", "-j", JOBS, "t"]
        contenders.append(Contender(f"{count} tests", argv, 7, proof=f"{count} passed"))
    few, many = race(folder, *contenders).values()
    return [
        target("20,000 / 2,000", many / few, at_most=11),
        target("assay's memory, MB", peak_megabytes(contenders[1], folder), at_most=60),
    ]


def listing(assay: str, folder: Path) -> list[bool]:
    """Listing 100,000 tests in 1,000 folders"""
    for group in range(1000):
        (folder / f"t/{group:03}").mkdir(parents=True)
        for number in range(100):
            script(folder / f"t/{group:03}/{number:02}.t", "echo 1..1; echo ok")
    last = "t/999/99.t"
    times = race(
        folder,
        Contender("find", ["find", "t", "-name", "*.t"], proof=last),
        Contender("assay", [assay, "list", "t"], proof=last),
    )
    return [target("assay / find", times["assay"] / times["find"], at_most=3)]


def long_stream(assay: str, folder: Path, name: str) -> Contender:
    lines = "".join(f"ok {number} - check {number}\n" for number in range(1, LINES + 1))
    (folder / "stream").write_text(f"1..{LINES}\n{lines}")
    script(folder / "long.t", "exec cat stream")
    return Contender(name, [assay, "run", "--json", "-", "long.t"], proof=f'"total":{LINES}')


def long_tap(assay: str, folder: Path) -> list[bool]:
    """One TAP stream of 1,000,000 checks"""
    own = long_stream(assay, folder, "assay")
    times = race(folder, own, Contender("prove", ["prove", "long.t"], 1, proof=f"Tests={LINES}"))
    return [
        target("prove / assay", times["prove"] / times["assay"], at_least=200),
        target("assay's memory, MB", peak_megabytes(own, folder), at_most=20),
    ]


def long_ktap(assay: str, folder: Path) -> list[bool]:
    """A nested KTAP log of 1,000,000 lines with time stamps"""
    suites, cases = LINES // 100, 48
    lines = ["KTAP version 1", f"1..{suites}"]
    for suite in range(1, suites + 1):
        lines += ["    KTAP version 1", f"    # Subtest: suite_{suite}", f"    1..{cases}"]
        for case in range(1, cases + 1):
            lines += [f"    # case_{case}: initializing", f"    ok {case} case_{case}"]
        lines.append(f"ok {suite} suite_{suite}")
    (folder / "log").write_text(
        "".join(f"[{n / 1e4:12.6f}] {line}\n" for n, line in enumerate(lines))
    )
    script(folder / "kernel.t", "exec cat log")
    run, proof = [assay, "run", "--json", "-"], f'"total":{suites * cases}'
    readers = [
        Contender("from a log", [*run, "--format", "ktap", "log"], proof=proof),
        Contender("from a .t test", [*run, "kernel.t"], proof=proof),
    ]
    times = race(folder, long_stream(assay, folder, "plain TAP"), *readers)
    met = []
    for each in readers:
        met.append(
            target(f"{each.name} / plain", times[each.name] / times["plain TAP"], at_most=10)
        )
        met.append(target("assay's memory, MB", peak_megabytes(each, folder), at_most=30))
    return met


def one_test(assay: str, folder: Path) -> list[bool]:
    """One trivial test, from start to exit"""
    trivial_tests(folder, ".t", 1)
    own = Contender("assay", [assay, "run", "t"], 31, proof="1 passed")
    times = race(folder, own, Contender("prove", ["prove", "--exec", "", "t"], 31, proof="Tests=1"))
    return [target("prove / assay", times["prove"] / times["assay"], at_least=5)]


BENCHMARKS = [many_tap, more_tap, long_tap, long_ktap, listing, one_test]
