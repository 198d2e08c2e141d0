"""KTAP from logs, from programs and from .t tests."""

import pytest
from support.project import PASSING_TAP

HEAD = "KTAP version 1\n1..1\n"
SUITE = HEAD + "  KTAP version 1\n  # Subtest: ring\n  1..2\n  ok 1 first\n"
GOOD = SUITE + "  ok 2 second\nok 1 ring\n"
PANIC = "Kernel panic - not syncing: "
SELFTEST = "TAP version 13\n1..1\n# selftests: net: ping\n# TAP version 13\n# 1..2\n# ok 1 a\n"
SELFTEST_OK = "ok 1 selftests: net: ping\n"

STREAMS = {
    "good": (GOOD, "pass", None),
    "failure under ok": (SUITE + "  not ok 2 second\nok 1 ring\n", "fail", "check"),
    "failure with no header": (HEAD + "  not ok 1 a\nok 1 b\n", "fail", "check"),
    "failure under skip": (SUITE + "  not ok 2 second\nok 1 ring # SKIP\n", "fail", "check"),
    "failed parent": (SUITE + "  ok 2 second\nnot ok 1 ring\n", "fail", "check"),
    "short nested plan": (SUITE + "ok 1 ring\n", "fail", "protocol"),
    "no parent": (SUITE + "  ok 2 second\n", "fail", "protocol"),
    "gap": ("KTAP version 1\nok 1 a\nok 3 c\n", "fail", "protocol"),
    "extra": (HEAD + "ok 1 a\nok 2 b\n", "fail", "protocol"),
    "no plan": ("KTAP version 1\nok 1 a\n", "pass", None),
    "no case": ("KTAP version 1\n1..0\n", "fail", "protocol"),
    "skip all": ("KTAP version 1\n1..0 # SKIP no disk\n", "skip", None),
    "not ok but skipped": (HEAD + "not ok 1 a # SKIP\n", "skip", None),
    "expected": (HEAD + "ok 1 a # XFAIL\n", "known-bug", None),
    "expected parent": (SUITE + "  not ok 2 b\nnot ok 1 ring # XFAIL\n", "known-bug", None),
    "timeout": (HEAD + "ok 1 a # TIMEOUT 30 seconds\n", "fail", "check"),
    "second stream": (GOOD + HEAD + "not ok 1 late\n", "fail", "check"),
    "two streams": (GOOD + GOOD, "pass", None),
    "bail-out": (GOOD + "Bail out! no memory\n", "fail", "protocol"),
    "panic within": (SUITE + PANIC + "VFS: Unable to mount root fs\n", "fail", "kernel"),
    "panic after": (GOOD + PANIC + "Fatal exception\n", "fail", "kernel"),
    "no root after": (GOOD + PANIC + "VFS: Unable to mount root fs\n stack 12", "pass", None),
    "another panic of the VFS": (GOOD + PANIC + "VFS: Busy inodes\n", "fail", "kernel"),
    "panic at a prompt": (f"{GOOD}# [ 1.0] {PANIC}Oops\n", "fail", "kernel"),
    "failure at a prompt": ("KTAP version 1\nok 1\nlogin: [ 1.0] not ok 2\n", "fail", "check"),
    "message after a plan": ("KTAP version 1\n1..3eth0: up\nok 1 a\n", "fail", "protocol"),
    "mentions one at the end": (GOOD + "it speaks TAP version 13\n", "pass", None),
    "bare failure": ("KTAP version 1\nok 1 a\nnot ok\n", "fail", "check"),
    "empty second stream": (GOOD + "KTAP version 1\nOops\n", "fail", "protocol"),
    "another source": (GOOD + "run[4]: TAP version 13\nrun[4]: not ok 1 b\n", "fail", "check"),
    "mentions a version": (SUITE + "it speaks TAP version 13\n  ok 2 b\nok 1 ring\n", "pass", None),
    "no last newline": (GOOD.strip(), "pass", None),
    "cut name": (GOOD[:-3], "fail", "protocol"),
    "cut without a plan": ("KTAP version 1\nok 1 a\nok 2 b", "fail", "protocol"),
    "cut second stream": (GOOD + "KTAP ver", "fail", "protocol"),
}
SELFTEST_LOGS = {
    "good": (SELFTEST + "# ok 2 b\n" + SELFTEST_OK, "pass"),
    "forked": (SELFTEST + "# TAP version 13\n# 1..2\n# ok 1 a\n# ok 2 b\n" + SELFTEST_OK, "pass"),
    "skips the rest": (SELFTEST + SELFTEST_OK.replace("\n", " # SKIP\n"), "skip"),
    "bails and skips": (
        SELFTEST + "# Bail out!\n" + SELFTEST_OK.replace("\n", " # SKIP\n"),
        "fail",
    ),
    "no last newline": (SELFTEST + "# ok 2 b\n# done" + SELFTEST_OK, "pass"),
    "debugfs": ("    KTAP version 1\n    # Subtest: a\n    1..1\n    ok 1 x\nok 1 a\n" * 2, "pass"),
    "quotes a panic": (SELFTEST + f"# {PANIC}test\n# ok 2 b\n" + SELFTEST_OK, "pass"),
    "loads a module": (SELFTEST + GOOD + "# ok 2 b\n" + SELFTEST_OK, "pass"),
    "unheeded failure": (SELFTEST + "# not ok 2 b\n" + SELFTEST_OK, "fail"),
    "short": (SELFTEST + SELFTEST_OK, "fail"),
    "cut": (SELFTEST, "fail"),
    "split failure": (HEAD + "not [ 1.0] usb 1-1: new device\nok 1 b\n", "fail"),
    "journal": (
        "h run[4]: TAP version 13\nh run[4]: 1..1\nh kernel: KTAP version 1\nh kernel: 1..1\n"
        "h kernel: not ok 1 m\nh run[4]: ok 1 a\n",
        "fail",
    ),
    "no version": ("1..1\nok 1 a\n", "fail"),
}


def stamped(text):
    return "".join(f"[    0.060000] {line}" for line in text.splitlines(keepends=True))


def as_saved_on_windows(text):
    return "\ufeff" + text.replace("\n", "\r\n")


@pytest.mark.parametrize("form", [str, stamped, as_saved_on_windows])
@pytest.mark.parametrize("source", ["log", "program", "t"])
def test_each_stream_has_its_verdict(project, source, form):
    for name, (text, *_) in STREAMS.items():
        if source == "log":
            project.write(f"{name}.{source}", form(text))
        else:
            project.printer(f"{name}.{source}", form(text))
    project.suite(f'tests = "*.{source}"\n' + ("" if source == "t" else 'format = "ktap"'))
    got = {test["id"]: (test["status"], test["cause"]) for test in project.run().report["tests"]}
    assert got == {f"{name}.{source}": tuple(row[1:]) for name, row in STREAMS.items()}


def test_logs_of_kselftests_runner(project):
    for name, (text, _) in SELFTEST_LOGS.items():
        project.write(name, text)
    run = project.run("--format", "ktap", *SELFTEST_LOGS)
    assert run.statuses == {name: status for name, (_, status) in SELFTEST_LOGS.items()}


def test_a_failed_case_has_its_path_and_diagnostics(project):
    project.write(
        "a.log", stamped(SUITE + "  # second: wrong\n  head == 8\n  not ok 2 second\nok 1 ring\n")
    )
    run = project.run("--format", "ktap", "a.log")
    assert "not ok ring.second\n        # second: wrong\n        head == 8\n" in run.out
    assert (run.only["format"], run.only["checks"]["total"]) == ("ktap", 2)


@pytest.mark.parametrize(
    "end, place",
    [
        (f"  # second: starts\n{PANIC}Oops\n", "panicked in ring.second: Oops"),
        ("  ok", "in mid-line, in case 2 of 2 in ring, after ring.first"),
    ],
)
def test_a_log_that_ends_early_says_where(project, end, place):
    project.write("a.log", stamped(SUITE + end))
    project.suite('tests = "a.log"\nformat = "ktap"\nknown-bug = "later"')
    test = project.run().only
    assert test["status"] == "fail" and place in test["message"]


def test_an_executable_log_is_not_run(project):
    project.write("a.log", f"touch ran\n\0\n{GOOD}").chmod(0o755)
    assert project.run("--format", "ktap", "a.log").code == 0
    assert not (project / "ran").exists()


@pytest.mark.parametrize(
    "text, end, verdict",
    [
        (GOOD, "exit 1", ("fail", "exit-code")),
        (GOOD, "kill -SEGV $$", ("fail", "signal")),
        (HEAD, "exit 4", ("skip", None)),
        (HEAD + "not ok 1 a\n", "exit 4", ("fail", "check")),
    ],
)
def test_the_way_that_a_program_ends_counts(project, text, end, verdict):
    project.write("data", text)
    project.suite(f'format = "ktap"\n[[suite.test]]\nname = "boot"\ncommand = "cat data; {end}"')
    assert project.run().verdict == verdict


def test_a_tap_test_that_quotes_a_log_stays_tap(project):
    project.printer("a.t", stamped(HEAD + "not ok 1 a\n") + "ok 1\n1..1\n")
    assert project.run().verdict == ("pass", None)


def test_a_nested_version_line_declares_ktap_but_not_to_prove(project):
    project.printer("a.t", "TAP version 13\n1..1\n  KTAP version 1\n  not ok 1 a\nok 1 b\n")
    assert project.run().verdict == ("fail", "check")
    assert project.assay("prove", "a.t").code == project.command("prove", "a.t").returncode == 0


def test_ktap_after_a_long_boot_is_read_but_not_after_much_tap(project):
    project.printer("boot.t", "a message of the kernel\n" * 100_000 + GOOD)
    project.printer("late.t", "ok\n" * 1_000_000 + "  KTAP version 1\n  not ok 1\nok\n1..1000001\n")
    assert project.run().statuses == {"boot.t": "pass", "late.t": "fail"}


@pytest.mark.parametrize(
    "first_line, settings, other",
    [
        ("KTAP version 1", "", "pass"),
        ("1..1", 'bail-out = "test"', "pass"),
        ("1..1", "", "not-run"),
    ],
)
def test_what_a_bail_out_stops(project, first_line, settings, other):
    project.printer("a.t", f"{first_line}\nBail out! no\n")
    project.script("b.t", PASSING_TAP)
    project.suite(f'tests = "*.t"\nserial = true\n{settings}')
    assert project.run().statuses == {"a.t": "fail", "b.t": other}
