"""`assay prove` beside the real prove."""

import os
import random
import re
import signal

import pytest
from support.needs import need
from support.project import ASSAY, PASSING_TAP, REPOSITORY, Run, is_gone

need("prove")


def without_times(text):
    return re.sub(r" +\d+ wallclock secs .*|\[\d\d:\d\d:\d\d\]| +\d+ ms \(.*", "", text)


def same_as_prove(project, *arguments, **options):
    theirs = Run(project.command("prove", *arguments, **options))
    ours = project.assay("prove", *arguments, **options)
    assert (without_times(ours.out), ours.code) == (without_times(theirs.out), theirs.code)
    return ours


@pytest.fixture
def suite(project):
    project.write("lib/Mine.pm", "package Mine; 1;")
    project.write(
        "t/perl.t", "use Test::More; ok eval { require Mine }, 'lib'; note \"@ARGV\"; done_testing;"
    )
    project.script("t/exit.t", f"{PASSING_TAP}; echo ok >&2; exit 3")
    project.script("t/signal.t", "echo 1..2; echo ok; kill -TERM $$")
    project.script("t/skip.t", "echo '1..0 # SKIP because'")
    project.script(
        "t/todo.t", "echo 1..3; echo 'ok # TODO a'; echo 'not ok # TODO b'; echo 'ok # skip'"
    )
    project.script(
        "t/many.t", "echo 1..60; for i in $(seq 20); do echo not ok; echo not ok; echo ok 1; done"
    )
    project.script("t/deep/er.t", PASSING_TAP)
    project.script("t/other.sh", PASSING_TAP)
    project.write("t/stored.tap", "1..1\nok\n")
    return project


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "-v",
        "-q",
        "-Q",
        "-lr t",
        "-r",
        "-f",
        "-o",
        "-m",
        "-p",
        "--directives",
        "--timer",
        "--reverse",
        "--ignore-exit",
        "--ext .sh --ext=.tap",
        "-Dr ./t/",
        "--dry ./t",
        "-c t/todo.t",
        "--nocolor --lib --verbose t/perl.t :: one -x",
        "-I lib -wT t/perl.t",
        "-e cat t/stored.tap",
        "t/todo.t t/skip.t t/todo.t",
        "t/skip.t",
        "--exec= t/deep/er.t",
        "-j1 --rules=par=t/s* --rules=seq=t/e*",
    ],
)
def test_flags(suite, arguments):
    same_as_prove(suite, *arguments.replace("--exec=", "--exec ").split(" ") if arguments else [])


def test_names_on_standard_input(suite):
    assert "Files=2" in same_as_prove(suite, "-", stdin=b"t/todo.t\nt/deep\n").out


def test_rc_files(suite):
    suite.write(".proverc", "# a remark\n-l\n--exec 'perl -Ilib' # another\n")
    suite.write("more.rc", "-v")
    assert same_as_prove(suite, "t/perl.t").code == 0
    assert same_as_prove(suite, "--norc", "--rc", "more.rc", "t/perl.t").code == 1


@pytest.mark.parametrize("flags", ["-v", "-vlb", "-vl -T", "-v -W -Iextra"])
def test_tests_get_the_same_environment(project, flags):
    project.write(
        "t/perl.t",
        # assay stands in for prove 3.44. A later one announces its own versions.
        "@ENV{qw(HARNESS_VERSION TAP_VERSION)} = (3.44, 13) if $ENV{HARNESS_VERSION} > 3.44;"
        'print "# $_=$ENV{$_}\\n" for sort keys %ENV; print "# @INC $^W ${^TAINT}\\n1..1\\nok\\n";',
    )
    project.script("t/shell.t", f'echo "# $HARNESS_ACTIVE $TEST_VERBOSE $0"; {PASSING_TAP}')
    # prove hands these switches to sh too, which then fails.
    only = ["t/perl.t"] if "-T" in flags or "-W" in flags else []
    same_as_prove(project, *flags.split(), *only, env={"PERL5LIB": "/inherited"})


def test_state_is_shared_with_prove(suite):
    suite.assay("prove", "--state=save")
    assert "t/todo.t" not in same_as_prove(suite, "--state=failed", "-D").out
    os.remove(suite / ".prove")
    suite.command("prove", "--state=save", "--statefile", "kept")
    for query in ["failed", "passed", "todo,all", "last", "slow:2", "hot"]:
        assert same_as_prove(suite, "--statefile=kept", f"--state={query}", "-D").out


def test_shuffle_changes_only_the_order(project):
    names = [f"t/{n:02}.t" for n in range(30)]
    for name in names:
        project.write(name, "")
    shuffled = project.assay("prove", "-sD").out.split()
    assert shuffled != names and sorted(shuffled) == names


@pytest.mark.parametrize("from_file", [False, True])
def test_rules_keep_tests_apart(project, from_file):
    for n in range(4):
        project.script(f"t/db{n}.t", f"mkdir held || exit; sleep 0.05; rmdir held; {PASSING_TAP}")
    if from_file:
        project.write("t/testrules.yml", "---\npar:\n  - seq: t/db*.t\n  - '**'\n")
    rules = [] if from_file else ["--rules=seq=t/db*", "--rules=par=**"]
    assert project.assay("prove", "-j4", *rules).code == 0


def test_a_bail_out_is_never_a_pass(project):
    project.script("t/a.t", f"{PASSING_TAP}; echo 'Bail out! no disk'")
    project.script("t/b.t", "touch ran")
    run = project.assay("prove")
    assert run.code == 255 and run.out.endswith("Result: FAIL\n") and not (project / "ran").exists()
    assert run.err == "FAILED--Further testing stopped: no disk\n"


@pytest.mark.parametrize(
    "flag",
    [
        "-P",
        "-M",
        "--formatter",
        "--harness",
        "--source",
        "--archive",
        "--normalize",
        "--nope",
        "-Z",
    ],
)
def test_a_flag_that_it_lacks_is_refused_by_name(suite, flag):
    run = suite.assay("prove", flag, "X")
    assert run.code == 2 and flag in run.err and run.out == ""


def test_nothing_to_run_is_not_success(project):
    (project / "t").mkdir()
    assert project.assay("prove").code == 2
    assert project.assay("prove", "t/missing.t").code == 2
    assert project.assay("prove", "--exec", "no-such-program", "x").code == 2


def test_it_answers_to_the_name_prove_in_a_makefile(project):
    project.script("t/a.t", f"echo to the user >&2; sleep 60 & echo $! >child; {PASSING_TAP}")
    (project / "prove").symlink_to(ASSAY)
    project.write("Makefile", "test:\n\t./prove -r t\n")
    run = Run(project.command("make", "-s"))
    assert run.code == 0 and run.out.endswith("Result: PASS\n") and run.err == "to the user\n"
    child = project.pid_in("child")
    assert not is_gone(child)
    os.kill(child, signal.SIGKILL)


def random_stream(rng):
    """Mostly well-formed, so that one oddity decides the verdict."""
    count = rng.randrange(5)
    endings = [
        "",
        "",
        " - name",
        " # TODO",
        " # skip x",
        " \\# TODO",
        "# todos",
        " a # b # TODO",
        "\r",
    ]
    lines = [
        rng.choice(["ok"] * 6 + ["not ok"]) + rng.choice([f" {n + 1}", ""]) + rng.choice(endings)
        for n in range(count)
    ]
    plan = f"1..{count}" + rng.choice(["", "", "", " ", " # SKIP why", " # remark", " todo 1 2"])
    lines.insert(rng.choice([0, count]), plan)
    oddities = [
        "# remark",
        "noise",
        "okay",
        "ok",
        "ok 9",
        "1..1",
        "TAP version 13",
        "pragma +strict",
        "not ",
        "    not ok 1",
        "  ---\n  a: b: c\n  l:\n  - 1\n  ...",
        "  ---\n  a: 'open\n  ...",
        "  ---\n  a: 1",
    ]
    for _ in range(rng.randrange(3)):
        lines.insert(rng.randrange(len(lines) + 1), rng.choice(oddities))
    if lines[-1] == "not ":
        lines.append("# prove's reader of .tap files dies if that line is the last")
    return rng.choice(["", "TAP version 13\n"]) + "\n".join(lines) + "\n"


def test_generated_streams_get_proves_verdict(project):
    rng = random.Random(1)
    streams = {f"t/{n:03}.tap": random_stream(rng) for n in range(600)}
    for name, text in streams.items():
        project.write(name, text)

    def failing(output):
        reports = re.findall(r"^(t/\S+) +\(Wstat.*\n((?:  .*\n)+)", output, re.M)
        return {name for name, why in reports if "Failed test" in why or "Parse errors" in why}

    theirs = failing(project.command("prove", "--ext", ".tap").stdout.decode())
    ours = failing(project.assay("prove", "--ext", ".tap").out)
    assert 100 < len(theirs) < 500
    assert [streams[name] for name in ours ^ theirs] == []
    project.suite('tests = ["t/*.tap"]\nformat = "tap"\ncommand = ["cat", "{test}"]')
    in_a_run = {name for name, status in project.run().statuses.items() if status == "fail"}
    assert [streams[name] for name in in_a_run ^ theirs] == []


STREAMS = REPOSITORY.parent / "shared/tap-streams"
VERSION_14_PASSES = {
    "todo",
    "version-14",
    *(f"ex{n:02}" for n in [9, 14, 23, 26, 27, 30, 33, 34, 37, 38, 39, 40]),
}


@pytest.mark.skipif(
    not STREAMS.is_dir(), reason="the optional folder ../shared/tap-streams is absent"
)
def test_public_streams_differ_from_prove_only_as_documented(project):
    rows = [
        line.split("\t") for line in (STREAMS / "prove-exit-codes.tsv").read_text().splitlines()[1:]
    ]
    assert rows
    for name, code in rows:
        path = STREAMS / name
        expected = {"124": 1}.get(code, int(code))  # 124: prove hung
        if path.stem in VERSION_14_PASSES and b"TAP version 14" in path.read_bytes():
            expected = 0
        assert project.command(ASSAY, "prove", "--exec", "cat", path).returncode == expected, name
