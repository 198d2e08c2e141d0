"""A file of known failures makes a run green, until anything fails in another way."""

import json
import shutil

import pytest
from support.harnesses import automake, by_name, cmake, sh_tests
from support.kyua import atf_program, kyuafile
from support.project import PASSING_TAP
from support.puppets import FRAMEWORKS, Puppet
from support.samples import FORMATS, HOSTILE, HOSTILE_NAME, shell_test, suite_of

KNOWN = ("--baseline", "known.txt")


def record(project, *arguments):
    assert project.run(*arguments).code == 1
    accepted = project.assay("accept", *KNOWN)
    assert accepted.code == 0, accepted.out + accepted.err
    again = project.run(*KNOWN, *arguments)
    assert again.code == 0, again.out


def entries(project):
    return [line for line in project.read("known.txt").splitlines() if line and line[0] != "#"]


def tap(failing, total=3, version=""):
    points = (f"{'not ok' if n in failing else 'ok'} {n} - c{n}\n" for n in range(1, total + 1))
    return f"{version}1..{total}\n{''.join(points)}"


@pytest.mark.parametrize("format", FORMATS)
def test_a_failure_is_known_until_it_is_fixed(project, format):
    suite_of(project, shell_test(project, format, f"test -e {project / 'fixed'}"), format)
    before = project.files()
    record(project)
    assert project.run(*KNOWN).verdict == ("known-bug", None) and project.run().code == 1
    assert project.files().keys() - before.keys() == {"known.txt"} and len(entries(project)) == 1
    project.write("fixed", "")
    assert project.run(*KNOWN).verdict == ("fail", "known-bug-fixed")
    assert "1 removed" in project.assay("accept", *KNOWN).out and project.run(*KNOWN).code == 0


MANY = set(range(1, 151))
KTAP = "KTAP version 1\n"


@pytest.mark.parametrize(
    "first, second",
    [
        (tap({1}), tap({2})),
        (tap({1}), tap({1, 2})),
        (tap({1, 2}), tap({1})),
        (tap({1}), tap({1}).replace("1..3", "1..4")),
        (tap({1}), tap({1}) + "Bail out!\n"),
        (tap(set(range(1, 30)), 40), tap(set(range(1, 29)) | {35}, 40)),
        (tap(MANY | {160, 163}, 200), tap(MANY | {161, 162}, 200)),
        (tap(MANY | {160}, 200, KTAP), tap(MANY | {161}, 200, KTAP)),
        (
            "1..1\n    not ok 1 - a\n    ok 2 - b\nnot ok 1\n",
            "1..1\n    ok 1 - a\n    not ok 2 - b\nnot ok 1\n",
        ),
    ],
    ids=range(9),
)
def test_other_failed_checks_fail(project, first, second):
    project.printer("a.t", first)
    record(project)
    project.printer("a.t", second)
    run = project.run(*KNOWN)
    assert run.verdict[0] == "fail" and "known.txt:4 knows another failure" in run.out


@pytest.mark.parametrize(
    "settings, first, second",
    [
        ("", "echo x; echo a", "echo y; echo a"),
        ("", "echo x; echo a", "echo a; echo x"),
        ("", "seq 2000", "seq 1999; echo 0"),
        ("", r"printf '\0a%0100d' 1", r"printf '\0a%0100d' 2"),
        ("", "echo a; exit 1", "echo a; exit 2"),
        ("", "echo a; exit 1", "echo b; exit 1"),
        ("", "echo x", "echo x; exit 1"),
        ("", "kill -TERM $$", "kill -HUP $$"),
        ('match = "regex"', "echo x; echo a", "echo x; echo b"),
        ("timeout = 1", "sleep 60", "exit 1"),
        ("", "exit 1", "echo 'a.c:1:1: runtime error: division by zero'; exit 1"),
    ],
)
def test_another_output_or_end_fails(project, settings, first, second):
    project.suite(f'tests = "a.test"\n{settings}')
    project.script("a.test", first, "a\na\n")
    record(project)
    project.script("a.test", second)
    assert project.run(*KNOWN).verdict[0] == "fail"


def test_what_is_not_the_failure_may_change(project):
    project.suite(
        'tests = ["a.t", "b.test", "c-text.txt"]\nscrub = { pattern = "pid \\\\d+", with = "pid" }'
    )
    project.printer("a.t", tap({2}))
    project.script("b.test", "echo pid $$ wrong", "pid right\n")
    project.write("c-text.txt", "false\n")
    record(project)
    project.printer("a.t", tap({2}, 5))
    project.write("c-text.txt", "true\nfalse\n")
    moved = shutil.copytree(project.root, project.root.parent / "moved élsewhere")
    (moved / "below").mkdir()
    assert project.run("--baseline", "../known.txt", cwd=moved / "below").code == 0


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_cases_are_known_one_by_one(project, framework):
    puppet = Puppet(project, framework)
    puppet.write(["fail S.a", "pass S.b", "crash S.c", "pass S.d"])
    record(project, "prog")
    puppet.write(["fail S.a", "quiet-leak S.b", "fail S.c"])
    run = project.run("-j1", "prog", *KNOWN)
    assert by_name(run) == {"S.a": "known-bug", "S.b": "fail", "S.c": "fail"}


def test_a_drivers_failed_checks_count(project):
    project.printer("a.test", tap({1}))
    shutil.copy(
        next(project.root.parents[-1].glob("usr/share/automake-*/tap-driver.sh")), project.root
    )
    project.write("a.test", f"#!/bin/sh\ncat {project / 'a.test.data'}\n")
    automake(
        project,
        "TEST_LOG_DRIVER = env AM_TAP_AWK=awk $(SHELL) $(top_srcdir)/tap-driver.sh\nTESTS = a.test",
    )
    record(project, "build")
    project.write("a.test.data", tap({2}))
    assert project.run("build", *KNOWN).code == 1


def test_tests_that_a_known_fixture_blocks_are_known_too(project):
    cmake(project, sh_tests(up=("false", "FIXTURES_SETUP f"), use=("true", "FIXTURES_REQUIRED f")))
    record(project)
    assert len(entries(project)) == 2


def test_each_variant_has_its_line_and_the_key_needs_no_flag(project):
    project.script("a.t", f'[ "$TEST_VARIANT" = good ] && {{ {PASSING_TAP}; }}')
    project.suite('tests = "a.t"\nvariants = ["good", "bad"]\nbaseline = "known.txt"')
    assert "known.txt does not exist" in project.run().err
    project.assay("accept", *KNOWN)
    assert project.run().statuses == {("a.t", "good"): "pass", ("a.t", "bad"): "known-bug"}
    assert entries(project)[0].startswith("a.t [bad]  protocol")


def test_a_flaky_line_lets_a_test_pass_too(project):
    project.printer("a.t", tap({1}))
    project.printer("b.t", tap({1}))
    project.write("known.txt", 'a.t flaky\nb.t FLAKY check "not ok 1 - c1"\n')
    for failing, due in [
        ({1}, ["known-bug"] * 2),
        ({2}, ["known-bug", "fail"]),
        ({}, ["pass"] * 2),
    ]:
        for name in "ab":
            project.printer(f"{name}.t", tap(failing))
        assert list(project.run(*KNOWN).statuses.values()) == due
    assert "needs no change" in project.assay("accept", *KNOWN).out


def test_repeats_that_differ_are_written_as_flaky(project):
    project.script("a.t", f"rmdir once || {{ mkdir once; exit 1; }}; {PASSING_TAP}")
    record(project, "--repeat=2")
    assert entries(project)[0].startswith("a.t  flaky  protocol")


def test_an_update_keeps_comments_line_ends_and_the_lines_of_other_tests(project):
    for name in "abcd":
        project.printer(f"{name}.t", tap({1}))
    old = '\ufeff# head\r\n\r\nd.t check "x"\r\n# about b\r\n  b.t   Check "old" # bug 7\r\n\r\n# foot\r\n'
    project.write("known.txt", old)
    project.run("a.t", "b.t")
    assert (
        "would update" in project.assay("accept", *KNOWN, "-n").out
        and project.read("known.txt") == old
    )
    assert "1 added, 1 changed, 0 removed" in project.assay("accept", *KNOWN).out
    check = 'check  "not ok 1 - c1"'
    assert project.read("known.txt").split("\r\n") == [
        "# head",
        "",
        f"a.t  {check}",
        "# about b",
        f"b.t  {check}  # bug 7",
        'd.t  check  "x"',
        "# foot",
        "",
    ]
    assert project.run("b.t", *KNOWN).only["message"] == "known bug, as in known.txt:5: bug 7"
    assert project.assay("accept", "--undo").code == 0 and project.read("known.txt") == old


def test_any_name_and_any_check_survive_the_file(project):
    for name in [HOSTILE_NAME.replace(".test", ".t"), "#a.t", 'a "b" [c].t', "=======.t"]:
        project.printer(name, b"1..1\nnot ok 1 - " + HOSTILE.replace(b"#", b"") + b"\n")
    record(project)
    assert project.run(*KNOWN).report["summary"]["known_bugs"] == 4


def test_lines_of_tests_that_are_gone_are_named(project):
    Puppet(project, "gtest").write(["pass S.a", "pass S.b"])
    project.script("a.t", PASSING_TAP)
    project.write("known.txt", "gone.t flaky\nprog::S.gone flaky\na.t flaky\nprog::S.b flaky\n")
    for selection, lines in [("prog", [1, 2]), ("prog::S.a", [1]), ("a.t", [1])]:
        run = project.run(selection, *KNOWN)
        assert run.code == 0 and [int(line.split(":")[2]) for line in run.err.splitlines()] == lines


@pytest.mark.parametrize(
    "line, cause",
    [
        ("b.t", "must follow"),
        ("b.t chek", 'not "chek"'),
        ('b.t check "open', "not closed"),
        ("b.t check bug 7", "needs quotes"),
        ("<<<<<<< HEAD", "conflict"),
        ("a.t timeout", "line 1 is about this test too"),
        ("b.t\0", "null bytes"),
    ],
)
def test_a_damaged_baseline_stops_the_run_and_is_not_overwritten(project, line, cause):
    project.script("a.t", "echo >> runs; exit 1")
    project.run()
    project.write("known.txt", f"a.t flaky\n{line}\n")
    before = project.files()
    for run in (project.assay("run", *KNOWN), project.assay("accept", *KNOWN)):
        assert run.code == 2 and "known.txt:2: " in run.err and cause in run.err
    assert project.files() == before


@pytest.mark.parametrize("file", ["a.test", "a.test.ref", "assay.toml", "."])
def test_a_file_of_the_project_is_not_taken_for_a_baseline(project, file):
    project.script("a.test", "# nothing yet", "# due\n")
    project.write("assay.toml", "")
    project.run()
    before = project.files()
    assert project.assay("accept", "--baseline", file).code == 2 and project.files() == before


@pytest.mark.parametrize("first", ["true", "false"])
def test_a_known_failure_that_sometimes_passes_keeps_its_line(project, first):
    project.script("a.t", f"rmdir once 2>/dev/null || {{ mkdir once; exit 1; }}; {PASSING_TAP}")
    project.run()
    project.assay("accept", *KNOWN)
    if first == "false":
        (project / "once").rmdir()
    assert project.run("--repeat=2", *KNOWN).code == 1
    assert "0 added, 1 changed, 0 removed" in project.assay("accept", *KNOWN).out
    assert entries(project)[0].startswith("a.t  flaky  protocol")


def changes_with_new(project, kind):
    """Makes a failing test that fails in another way if NEW is set."""
    if kind == "exit code beside a check":
        project.script("a.t", "echo 1..1; echo not ok; exit 1$NEW")
    elif kind == "a line's file":
        project.write("a-text.txt", "echo a$NEW > out.txt; exit 1\tanswer.txt\n")
        project.suite('tests = "a-text.txt"')
    elif kind == "a written file":
        project.script("a.test", "echo a$NEW > made; exit 1")
        project.suite('tests = "a.test"\noutputs = { made = "made.ref" }')
    elif kind == "a board case":
        case = {"protocol": "host-process", "tst-proc": ["./tool"], "exp-value": ["a"]}
        project.script("tool", "echo a$NEW; exit 1")
        project.write("a.json", json.dumps(case))
    elif kind == "a second leak":
        leak = "Direct leak of 8 byte(s):\n    #0 0x1 in {} a.c:1\n\n"
        report = "==1==ERROR: LeakSanitizer: detected memory leaks\n\n" + leak.format("f")
        project.script("a.t", f"echo \"{report}${{NEW:+{leak.format('g')}}}\" >&2; exit 23")
    elif kind == "an assertion in an entry":
        lines = [
            "[ RUN      ] S.a",
            "a.cpp:3: Failure",
            "x",
            "${NEW:+a.cpp:4: Failure}",
            "y",
            "[  FAILED  ] S.a (0 ms)",
        ]
        project.script("prints", "".join(f'echo "{line}"\n' for line in lines) + "exit 1")
        cmake(project, sh_tests(a=str(project / "prints")))
    else:
        atf_program(project, "prog", a="atf_check -o inline:x echo y$NEW")
        kyuafile(project, 'atf_test_program{name="prog"}')


@pytest.mark.parametrize(
    "kind",
    [
        "exit code beside a check",
        "a line's file",
        "a written file",
        "an assertion in an entry",
        "a board case",
        "a second leak",
        "atf_check",
    ],
)
def test_a_change_that_the_message_does_not_show_fails(project, kind):
    changes_with_new(project, kind)
    record(project)
    assert project.run(*KNOWN, env={"NEW": "1"}).verdict[0] == "fail"


def test_how_a_failed_cases_process_ends_counts(project):
    puppet = Puppet(project, "gtest")
    puppet.write([("leak", ""), "fail S.a"])
    record(project, "prog")
    puppet.write([("abort-at-exit", ""), "fail S.a"])
    assert project.run("prog", *KNOWN).verdict[0] == "fail"


def test_an_entry_is_not_gone_for_being_split_or_whole(project):
    Puppet(project, "gtest").write(["pass S.a"])
    cmake(project, f"add_test(NAME u COMMAND {project / 'prog'})")
    project.write("known.txt", "build::u flaky\nbuild::u::S.a flaky\n")
    assert project.run(*KNOWN).err == project.run("--split", *KNOWN).err == ""
