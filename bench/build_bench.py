"""Build folders, each beside its own harness."""

import shutil
import subprocess
from pathlib import Path

from measure import JOBS, Contender, race, target

TESTS = 2000
SCRIPTS = 500


def prepare(folder: Path, *argv: str) -> None:
    subprocess.run(argv, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def own_run(assay: str, count: int) -> Contender:
    return Contender("assay", [assay, "-j", JOBS], 7, proof=f"{count} passed")


def ctest_folder(assay: str, folder: Path) -> list[bool]:
    """2,000 CTest tests that run `true`"""
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.20)\nproject(bench NONE)\nenable_testing()\n"
        f"foreach(i RANGE 1 {TESTS})\n"
        f"add_test(NAME t${{i}} COMMAND {shutil.which('true')})\nendforeach()\n"
    )
    prepare(folder, "cmake", "-B", "build")
    ctest = ["ctest", "--test-dir", "build", "-j", JOBS]
    peer = Contender("ctest", ctest, 7, proof=f"0 tests failed out of {TESTS}")
    times = race(folder, own_run(assay, TESTS), peer)
    return [target("ctest / assay", times["ctest"] / times["assay"], at_least=3)]


def meson_folder(assay: str, folder: Path) -> list[bool]:
    """2,000 Meson tests that run `true`"""
    tests = "".join(f"test('t{number}', program)\n" for number in range(TESTS))
    (folder / "meson.build").write_text(
        f"project('bench')\nprogram = find_program('true')\n{tests}"
    )
    prepare(folder, "meson", "setup", "build")
    meson = ["meson", "test", "-C", "build", "--num-processes", JOBS]
    peer = Contender("meson test", meson, 3, proof=f"{TESTS}/{TESTS} ")
    times = race(folder, own_run(assay, TESTS), peer)
    return [target("meson test / assay", times["meson test"] / times["assay"], at_least=8)]


def automake_folder(assay: str, folder: Path) -> list[bool]:
    """500 empty scripts in Automake's TESTS"""
    names = [f"t{number}.sh" for number in range(SCRIPTS)]
    for name in names:
        (folder / name).write_text("#!/bin/sh\n")
        (folder / name).chmod(0o755)
    (folder / "Makefile.am").write_text(f"TESTS = {' '.join(names)}\n")
    (folder / "configure.ac").write_text(
        "AC_INIT([bench], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n"
    )
    prepare(folder, "sh", "-c", "autoreconf -i 2>&1 && ./configure")
    peer = Contender("make check", ["make", "-j", JOBS, "check"], 7, proof=f"PASS:  {SCRIPTS}")
    times = race(folder, own_run(assay, SCRIPTS), peer)
    return [target("make check / assay", times["make check"] / times["assay"], at_least=4)]


BENCHMARKS = [ctest_folder, meson_folder, automake_folder]
