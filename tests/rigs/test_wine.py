"""Windows programs built with MinGW, under real Wine and Xvfb, in two versions of Windows."""

import ctypes
import shutil
import subprocess
from pathlib import Path

import pytest
from support.docs import blocks
from support.needs import need
from support.project import REPOSITORY, Project

need("wine", "x86_64-w64-mingw32-gcc", "Xvfb")

SUITE = Path(__file__).with_name("wine")
MINGW = "x86_64-w64-mingw32-"


def build(project, compiler, program, *sources):
    flags = ["-Wall", "-Wextra", "-Werror", "-I", REPOSITORY / "include"]
    built = project.command(MINGW + compiler, *flags, *sources, "-o", program, "-lgdi32", "-lntdll")
    assert built.returncode == 0, built.stderr


@pytest.fixture(scope="module")
def fixed_addresses():
    """For all that starts meanwhile. Debian's Wine has no preloader, so a heap at a random address
    may take the page at 0x7ffe0000, which each Windows process needs."""
    personality, ask, no_randomness = ctypes.CDLL(None).personality, 0xFFFFFFFF, 0x40000
    before = personality(ask)
    personality(before | no_randomness)
    yield
    personality(before)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory, fixed_addresses):
    """One prefix for all the tests, since it takes 700 MB."""
    project = Project(tmp_path_factory.mktemp("wine"))
    env = {
        "WINEPREFIX": str(project / "prefix"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree=d;mshtml=d",
    }
    # No pipes: wineserver would hold them open. pytest keeps standard error in a file.
    quiet = {"env": {**project.env, **env}, "stdout": subprocess.DEVNULL}
    subprocess.run(["wine", "wineboot", "--init"], check=True, timeout=600, **quiet)
    subprocess.run(["wineserver", "--wait"], check=True, timeout=600, **quiet)
    yield env["WINEPREFIX"]
    subprocess.run(["wineserver", "--kill"], **quiet)
    shutil.rmtree(env["WINEPREFIX"])


@pytest.fixture(scope="module")
def built_suite(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("built"))
    shutil.copytree(SUITE, project.root, dirs_exist_ok=True)
    for source in SUITE.glob("*.c"):
        build(project, "gcc", f"{source.stem}.exe", source.name)
    return project.root


@pytest.fixture
def wine(project, prefix, built_suite):
    shutil.copytree(built_suite, project.root, dirs_exist_ok=True)
    project.env["WINEPREFIX"] = prefix
    return project


def test_the_suite_passes_in_both_versions_with_one_known_bug(wine):
    run = wine.run()
    expected = {
        "attributes.exe": "known-bug",
        "child.exe": "pass",
        "version.exe": "pass",
        "window.exe": "pass",
    }
    assert run.statuses == {
        (name, variant): status
        for name, status in expected.items()
        for variant in ["win7", "win10"]
    }, run.out
    assert "attributes.exe  known-bug  known-bug" in run.out
    assert wine.command("wineserver", "-k0").returncode != 0  # it ended with the run


def test_the_window_test_needs_the_private_display(wine):
    assert wine.run("--variant", "win7", "--show-windows", "window.exe").verdict == (
        "fail",
        "exit-code",
    )


def test_the_known_bug_can_be_recorded_again(wine):
    (wine / "attributes.exe.ref.diff").unlink()
    assert wine.run("--variant", "win7", "attributes.exe").verdict == ("fail", "mismatch")
    assert wine.assay("accept", "--known-bug").code == 0
    assert (
        wine.read("attributes.exe.win7.diff")
        == (SUITE / "attributes.exe.ref.diff").read_bytes().decode()
    )


def test_a_crash_and_a_failure_from_another_cxx_file_both_fail(wine):
    wine.write(
        "crash.c",
        '#include <stdio.h>\nint main(void) { puts("Test Ok"); fflush(stdout); __builtin_trap(); }',
    )
    wine.write(
        "one.cpp",
        "#include <assay/test.h>\nvoid two();\nint main() { two(); return test_result(); }",
    )
    wine.write("two.cpp", '#include <assay/test.h>\nvoid two() { test_failed("Test Ok"); }')
    build(wine, "gcc", "crash.exe", "crash.c")
    build(wine, "g++", "helper.exe", "-static", "one.cpp", "two.cpp")
    run = wine.run("--variant", "win10", "crash.exe", "helper.exe")
    assert [test["cause"] for test in run.report["tests"]] == ["exit-code", "exit-code"], run.out


def test_coverage_is_read_from_the_sources_of_the_programs(wine):
    assert wine.assay("coverage", "--api", "kernel32.CreateProcessA").out == "child.exe\n"


def test_the_units_of_a_program_are_listed_and_judged(project, prefix):
    build(project, "gcc", "units.exe", SUITE.with_name("winetest") / "units.c")
    project.env["WINEPREFIX"] = prefix
    project.write(
        "assay.toml", blocks("docs/wine.md", "toml")[0].replace("dlls/*/tests/*_test", "*")
    )
    due = {"good": "pass", "todo": "known-bug", "parent": "fail", "crash": "fail"}
    for _ in range(2):  # the second run has the list already
        run = project.run()
        assert run.statuses == {f"units.exe::{unit}": status for unit, status in due.items()}
        assert "units.c:1: Test failed: in the child" in run.out
