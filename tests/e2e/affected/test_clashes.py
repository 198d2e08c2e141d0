"""Races between tests, and files that tests leave behind."""

import re

import pytest
from support.harnesses import cmake, sh_tests
from support.tracing import check, reasons


def overlapping(project, first, second):
    """They meet through folders, which are no race. A lock ends the wait after a while."""
    for name, other, commands in [("a", "b", first), ("b", "a", second)]:
        wait = f"for i in $(seq $PATIENCE); do [ -e ../{other} ] || sleep 0.01; done"
        check(project, f"{name}.t", f"mkdir -p ../{name}; {wait}; {commands}")
    project.env["PATIENCE"] = "3000"
    return project.run("--trace", "-j2")


def test_a_race_is_named_with_the_line_that_mends_it(project):
    run = overlapping(project, 'echo >"o\\"ut"', 'echo >"o\\"ut"')
    assert run.code == 0 and re.search(
        'race: [ab].t and [ab].t overlapped, and both write o"ut', run.out
    )
    (line,) = re.findall("locks = .*", run.out)
    project.suite(f'tests = "*.t"\n{line}')
    run = project.run("--trace", "-j2")
    assert run.code == 0 and "race:" not in run.out


@pytest.mark.parametrize("write", ["echo >>data", "rm data", "echo >new; mv new data"])
def test_a_reader_in_a_race_is_named_and_stays_affected(project, write):
    project.write("data", "")
    run = overlapping(project, write, "[ -e data ] || true")
    assert (
        "race: a.t and b.t overlapped, and the first writes data, which the second reads" in run.out
    )
    assert "while it ran" in reasons(project, "b.t")


@pytest.mark.parametrize(
    "commands",
    ["cat data >/dev/null", "mkdir -p out; echo >out/$$", "rm -f absent", "exec 5<>data"],
)
def test_what_is_no_race(project, commands):
    project.write("data", "")
    run = overlapping(project, commands, commands)
    assert run.code == 0 and "race:" not in run.out


def test_files_that_are_left_in_the_project_are_named(project):
    project.write("tracked", "")
    check(project, "a.t", "mkdir -p out/deep; : >out/deep/x; echo >>tracked; : >../outside")
    check(project, "b.t", ": >gone; rm gone; : >$T/own; : >taken", 'env = { T = "{tmp}" }')
    check(project, "c.t", "rm taken")
    run = project.run("--trace", "-j1", "--in-order")
    assert re.findall("left behind: .*", run.out) == ["left behind: a.t leaves out, tracked"]


def test_they_are_named_even_if_the_test_is_always_affected(project):
    check(project, "a.t", ": >out; ls /proc/1/ >/dev/null 2>&1 || true")
    assert "left behind: a.t leaves out" in project.run("--trace").out


def test_a_build_folder_is_no_source_tree(project):
    cmake(project, sh_tests(a="echo >log", b="echo >../log"))
    assert re.findall("left behind: .*", project.run("--trace").out) == [
        "left behind: build::b leaves log"
    ]
