"""Bare targets: their settings, their faults, and programs of cases."""

import shutil

import pytest
from support.harnesses import cmake, sh_tests
from support.project import PASSING_TAP
from support.puppets import Puppet, compile_program
from support.samples import shell_test, suite_of
from support.travellers import ODD, add_programs, check_same_as_at_home

# The login's own shell, whose end is that of the connection.
HANG_UP = 'kill -9 "$LOGIN"; sleep 1'


def profile(project, text):
    project.write("../profile", f"export LOGIN=$$\n{text}\n")


def passing(project, count):
    for number in range(count):
        project.script(f"t/{number}.t", PASSING_TAP)


def test_programs_are_listed_and_run_through_one_login(project, target):
    add_programs(project)
    project.write("assay.toml", project.read("assay.toml").replace("p/*.plan", "p"))
    project.files = lambda: None  # a puppet keeps a log
    run = check_same_as_at_home(project, *target.flags, "-j4")
    assert run.statuses["k::prog:dies"] == "known-bug" and run.statuses["k::prog:lacks"] == "skip"
    assert target.logins.read_text() == "\n"


def test_cases_are_those_that_the_target_lists(project, target):
    Puppet(project, "gtest").write(["pass S.a"])
    assert project.run(*target.flags, "--files", "prog.plan", "prog").statuses == {
        "prog::S.a": "pass"
    }
    assert not (project / "prog.log").exists()


def test_a_shared_file_is_copied_once(project, target):
    project.script("../tools/tar", f'tee -a "$TMPDIR/sent" | {shutil.which("tar")} "$@"')
    project.write("data", "unmistakable")
    passing(project, 5)
    assert project.run(*target.flags, "--files", "data").code == 0
    assert (target.scratch / "sent").read_bytes().count(b"unmistakable") == 1


def test_the_project_s_own_path_may_be_odd(project, target):
    project.root = project.root.rename(project.root.with_name(ODD))
    project.script("bin/tool", 'cat "$1"')
    project.write("a.in", "1\n")
    project.write("a.in.ref", "1\n")
    project.suite('tests = "a.in"\ncommand = "{root}/bin/tool {test} >{tmp}/x && cat {tmp}/x"')
    assert project.run(*target.flags).code == 0


def test_variants_and_several_targets(project, target):
    project.script("a.test", 'echo "$NAME"')
    project.script("b.test", 'sleep 0.5; echo "$NAME"')
    login = target.flags[1]
    project.suite(
        f'tests = "*.test"\nvariant.old.target-command = "NAME=old {login}"\n'
        f'variant.port.target-command = ["env", "NAME=port", "{login}"]'
    )
    assert project.run("--variant", "old", "--accept").code == 0
    assert project.read("a.test.old") == "old\n"
    shutil.copy(project / "a.test.old", project / "a.test.ref")
    assert project.run("--variant", "old,port", "a.test").statuses == {
        ("a.test", "old"): "pass",
        ("a.test", "port"): "fail",
    }
    run = project.run(*target.flags, "--target-command", f"env {login}", "-j1")
    assert len({test["node"] for test in run.report["tests"]}) == 2


def test_skip_unless_and_the_teardown_run_there(project, target):
    profile(project, "export THERE=yes")
    passing(project, 2)
    project.suite(
        'tests = "t/*.t"\nskip-unless = \'test -n "$THERE"\'\nteardown = \'touch "$TMPDIR/down"\''
    )
    assert set(project.run(*target.flags).statuses.values()) == {"pass"}
    assert (target.scratch / "down").exists()


def test_a_banner_does_no_harm(project, target):
    profile(project, r"printf 'not ok\nWelcome\0'; echo You have mail. >&2")
    passing(project, 1)
    assert project.run(*target.flags).code == 0


@pytest.mark.parametrize(
    "text, cause",
    [
        ("echo No route to host >&2; exit 255", "exited with 255: No route to host"),
        ("exec </dev/null", "pass on standard input"),
        ("exec sleep 60", "has not answered for 1s"),
        (
            "for tool in cat chmod cp dd ln mkdir mkfifo rm touch; do "
            'ln -s "$(command -v $tool)" "${PATH%%:*}"; done; PATH=${PATH%%:*}',
            "it has no tar",
        ),
    ],
)
def test_a_target_that_cannot_serve_stops_the_run(project, target, text, cause):
    profile(project, text)
    passing(project, 1)
    project.suite('tests = "t/*.t"\ntarget-patience = 1')
    run = project.run(*target.flags)
    assert run.code == 2 and cause in run.err and not run.out


def test_an_upload_that_breaks_off_is_not_run_as_commands(project, target):
    project.script("../tools/head", '[ "$2" = 1 ] && echo y')
    project.script("a.t", f'\ntouch "$TMPDIR/ran"\n{PASSING_TAP}')
    assert project.run(*target.flags).only["status"] == "fail"
    assert not (target.scratch / "ran").exists()


def test_a_head_without_c_will_do(project, target):
    project.script("../tools/head", "exit 1")
    passing(project, 1)
    assert project.run(*target.flags).code == 0


def test_a_silent_target_is_lost(project, target):
    profile(project, "")
    project.script("a.t", f"{PASSING_TAP}; kill -STOP -$(ps -o pgid= $LOGIN | tr -d ' '); sleep 9")
    project.suite('tests = "a.t"\ntarget-patience = 1')
    run = project.run(*target.flags)
    assert run.verdict == ("fail", "device") and "not answered for 1s" in run.only["message"]


@pytest.mark.parametrize("revive, last", [("", "not-run"), ("rm ../off", "pass")])
def test_a_target_that_is_off_can_be_revived(project, target, revive, last):
    off = project.root.parent / "off"
    profile(project, f"[ ! -e {off} ] || exit 255")
    project.script("a.t", f"{PASSING_TAP}; touch {off}; {HANG_UP}")
    project.script("b.t", f'[ -e "$STATE/up" ] && {PASSING_TAP}')
    project.suite(
        'tests = "*.t"\nenv.STATE = "{suite_tmp}"\nsetup = \'touch "$STATE/up"\'\n'
        + (f'target-revive = "{revive}"' if revive else "")
    )
    run = project.run(*target.flags, "-j1", "--in-order")
    assert run.statuses == {"a.t": "fail", "b.t": last} and run.code == 1


def test_the_tests_of_a_lost_target_go_to_another(project, target):
    off = project.root.parent / "off"
    profile(project, f'[ ! -e {off} ] || [ -z "$FRAIL" ] || exit 255')
    for number in range(6):
        project.script(
            f"{number}.t",
            f'[ -z "$FRAIL" ] || {{ touch {off}; {HANG_UP}; }}; sleep 0.3; {PASSING_TAP}',
        )
    run = project.run("--target-command", f"FRAIL=1 exec {target.flags[1]}", *target.flags, "-j1")
    assert sorted(run.statuses.values()) == ["fail"] + ["pass"] * 5


@pytest.mark.parametrize("format", ["ddtt", "board"])
def test_a_format_that_cannot_go_says_so_before_the_run(project, target, format):
    suite_of(project, shell_test(project, format, "true"), format)
    run = project.run(*target.flags)
    assert run.code == 2 and f"cannot run on a target: {format} tests" in run.err
    assert not target.logins.exists()


def test_a_build_folder_is_refused_too(project, target):
    cmake(project, sh_tests(a="true"))
    assert "only a guest sees" in project.run(*target.flags).err


@pytest.mark.parametrize(
    "settings, cause",
    [
        ('target = "router"', "assay.toml:4:10: a target must have the form ssh://"),
        ('target = "ssh://-oProxyCommand=x"', "must have the form"),
        ('vm = { kernal = "k" }', 'the nearest known one is "kernel"'),
        ("vm.memory = 512", 'a size such as "512M"'),
        ('target-command = "false"\nvm.kernel = "a.t"', "either on a target or in a guest"),
        ('vm.kernel = "a.t"', "cannot boot a.t: it is no kernel image"),
        ('kernel-allow = ".*"', "would excuse everything"),
    ],
)
def test_bad_settings_are_named(project, settings, cause):
    project.script("a.t", PASSING_TAP)
    project.suite(f'tests = "a.t"\n{settings}')
    run = project.run()
    assert run.code == 2 and cause in run.err


def test_a_glob_that_matches_nothing_fails_the_test(project, target):
    passing(project, 1)
    run = project.run(*target.flags, "--files", "lbi/*")
    assert run.verdict == ("fail", "setup") and "lbi/* matches nothing" in run.only["message"]


def test_a_target_s_kernel_is_watched_through_dmesg(project, target):
    project.script("../tools/dmesg", 'cat "$TMPDIR/log"')
    (target.scratch / "log").write_text("[ 1.0] WARNING: CPU: 0 PID: 1 at old.c:1 f+0x1/0x2\n")
    for name in ("known", "new"):
        warning = f"[ 2.0] WARNING: CPU: 0 PID: 7 at {name}.c:3 g+0x1/0x2"
        project.script(f"{name}.t", f"echo '{warning}' >>\"$TMPDIR/log\"; {PASSING_TAP}")
    passing(project, 2)
    run = project.run(*target.flags, "--kernel-watch", "--kernel-allow", "known", "--retries", "1")
    failed = [test for test in run.report["tests"] if test["status"] != "pass"]
    assert [(each["id"], each["cause"], each["message"]) for each in failed] == [
        ("new.t", "kernel", "kernel: WARNING: at new.c:3 g")
    ]
    project.script("../tools/dmesg", "echo Operation not permitted; exit 1")
    assert set(project.run(*target.flags, "--kernel-watch").statuses.values()) == {"fail"}


def test_a_suite_with_a_fixture_may_have_tests_that_stay_at_home(project, target):
    passing(project, 3)
    project.suite(
        f'tests = "t/*.t"\nsetup = "true"\ntarget-command = "{target.flags[1]}"\n'
        '[[suite.override]]\ntests = "t/0.t"\nskip = "later"\n'
        '[[suite.override]]\ntests = "t/1.t"\ntarget-command = []'
    )
    results = [(test["status"], test["node"]) for test in project.run().report["tests"]]
    assert results == [("skip", None), ("pass", None), ("pass", "login")]


CUTTER = """#include <gtest/gtest.h>
static int dirty;
TEST(S, a) { dirty = 1; }
TEST(S, b) { EXPECT_EQ(dirty, 0); }
TEST(S, c) { if (dirty || getenv("ALONE_TOO")) ASSERT_EQ(system("sleep 1; kill -9 $LOGIN; sleep 1"), 0); }
TEST(S, d) {}
int main(int count, char** words) { testing::InitGoogleTest(&count, words); return RUN_ALL_TESTS(); }
"""


@pytest.mark.parametrize(
    "settings, causes",
    [
        ("", [None, "check", None, "device"]),
        ('env.ALONE_TOO = "1"', [None, "check", "device", None]),
        ("serial = true", ["device"] * 4),
    ],
)
def test_a_loss_under_several_cases_fails_some_case(project, target, settings, causes):
    profile(project, "")
    source = project.write("cutter.cpp", CUTTER)
    program = project.made_once("cutter", lambda path: compile_program("gtest", source, path))
    (project / "prog").symlink_to(program)
    project.suite(f'tests = "prog"\nbatch = 10\n{settings}')
    run = project.run(*target.flags, "-j1")
    assert [test["cause"] for test in run.report["tests"]] == causes, run.out
