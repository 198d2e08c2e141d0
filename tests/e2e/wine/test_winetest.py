"""The format winetest, on scripts that print what Wine's programs do. The rigs use real Wine."""

import pytest


def summary(unit="u", total=3, todo=0, failures=0, skipped=0):
    counts = f"{todo} marked as todo, 0 as flaky, {failures} failure{'' if failures == 1 else 's'}"
    return f"0020:{unit}: {total} tests executed ({counts}), {skipped} skipped.\r\n"


FAILED = "u.c:12: Test failed: wrong length\r\n"
FIXED = "u.c:13: Test succeeded inside todo block: size\r\n"
OUTPUTS = {
    "good": (summary(), 0, "pass", None),
    "old": ("u: 3 tests executed (0 marked as todo, 0 failures), 0 skipped.\n", 0, "pass", None),
    "timed": (summary().replace(": 3", ":0.012 3"), 0, "pass", None),
    "failed": (FAILED + summary(failures=1), 1, "fail", "check"),
    "coloured": (f"\x1b[1;91m{FAILED}\x1b[0m" + summary(failures=1), 1, "fail", "check"),
    "like a signal": (summary(total=200, failures=139), 139, "fail", "check"),
    "silent child": (summary(failures=1) + summary(), 0, "fail", "check"),
    "uncounted line": ("u.c:3: a trace" + FAILED + summary(), 0, "fail", "check"),
    "quotes": ("u.c:3: its log says Test failed: x\n" + summary(), 0, "pass", None),
    "todo": (summary(todo=2), 0, "known-bug", None),
    "fixed": (FIXED + summary(failures=1), 1, "fail", "known-bug-fixed"),
    "fixed and failed": (FIXED + FAILED + summary(failures=2), 2, "fail", "check"),
    "flaky": ("u.c:1: Test marked flaky: late\n" + summary(), 0, "pass", None),
    "skips": ("u.c:1: Tests skipped: no disk\n" + summary(total=0, skipped=1), 0, "skip", None),
    "skips some": (summary(skipped=1), 0, "pass", None),
    "nothing": ("", 0, "fail", "protocol"),
    "another's summary": (summary("other"), 0, "fail", "protocol"),
    "only a child's summary": (summary() + "u.c:40: going on\n", 0, "fail", "protocol"),
    "exit code": (summary(), 5, "fail", "exit-code"),
    "exception": (
        "0028:u: unhandled exception c0000005 at 0\n" + summary(),
        0,
        "fail",
        "exit-code",
    ),
}


def program(project, name, body, units=("u",)):
    names = "".join(f"    {unit}\\r\\n" for unit in units)
    project.script(
        name, f'[ "$1" != --list ] || exec printf "Valid test names:\\r\\n{names}"\n{body}'
    )


def test_each_output_has_its_verdict(project):
    for name, (text, code, *_) in OUTPUTS.items():
        project.write(f"{name}.exe.data", text)
        program(project, f"{name}.exe", f'cat "$0.data"; exit {code}')
    project.suite('tests = "*.exe"\nformat = "winetest"\ncommand = "sh {test}"')
    got = {test["id"]: (test["status"], test["cause"]) for test in project.run().report["tests"]}
    assert got == {f"{name}.exe::u": row[2:] for name, row in OUTPUTS.items()}


def test_a_childs_failure_is_shown_and_counted_once(project):
    passed_on = "u.c:30: 1 failures in child process\n"
    project.write("data", FAILED + summary(total=2, failures=1) + passed_on + summary(failures=1))
    program(project, "a.exe", "cat data; exit 1")
    run = project.run("--format", "winetest", "a.exe")
    assert run.only["message"] == "1 of 4 checks failed" and FAILED.strip() in run.out


def test_units_run_under_each_variants_command(project):
    project.write("data", summary("one") + summary("two"))
    program(project, "a.exe", 'cat data; test "$1 $V" != "two new"', ["one", "two"])
    project.suite(
        'tests = "a.exe"\nformat = "winetest"\nvariants = ["old", "new"]\n'
        'variant.new.command = ["env", "V=new", "sh", "{test}"]'
    )
    statuses = project.run().statuses
    assert statuses.pop(("a.exe::two", "new")) == "fail"
    assert list(statuses.values()) == ["pass"] * 3
    assert project.run("--variant", "old", "a.exe::two").only["id"] == "a.exe::two"


def test_a_new_unit_is_seen_at_once(project):
    for units in (["u"], ["u", "v"]):
        program(project, "a.exe", "", units)
        assert project.listed("--format", "winetest", "a.exe") == [f"a.exe::{u}" for u in units]


def test_a_program_that_names_no_units_fails(project):
    project.script("a.exe", "echo hello")
    assert project.run("--format", "winetest", "a.exe").verdict == ("fail", "setup")


@pytest.mark.parametrize("flags", [[], ["--format", "winetest"]])
@pytest.mark.parametrize("mode", [0o644, 0o755])
def test_an_exe_that_cannot_start_says_how_to_use_wine(project, flags, mode):
    # Not "MZ", which a system may hand to Wine by itself.
    project.write("a.exe", b"\0\0\0\0").chmod(mode)
    run = project.run(*flags, "a.exe")
    assert run.code != 0 and 'command = ["wine", "{test}"]' in run.out + run.err
