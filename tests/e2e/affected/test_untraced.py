"""Tracing changes no verdict: where it would, the test runs untraced."""

import errno
import os
import pwd

import pytest
from support.faults import add_faulty, without
from support.needs import need
from support.project import ASSAY
from support.puppets import Puppet
from support.samples import STATUSES, every_status
from support.tracing import add_odd_calls, affected, check, reasons, settle

COUNTED = "echo >>../count"
NO_ADMINISTRATOR = ["setpriv", "--bounding-set=-sys_admin"] if os.geteuid() == 0 else []


def runs(project):
    count = project.read("../count").count("\n")
    project.write("../count", "")
    return count


@pytest.fixture(autouse=True)
def odd_calls(project):
    add_odd_calls(project)
    project.write("../count", "")


def test_every_status_stays(project):
    every_status(project)
    assert project.run("--trace").statuses == STATUSES


def test_it_needs_no_rights(project):
    project.write("data", "")
    check(project, "a.t", "[ ! -s data ]")
    assert affected(project, under=NO_ADMINISTRATOR) == {"a.t": "pass"}
    assert affected(project, under=NO_ADMINISTRATOR) == {}
    project.write("data", "x")
    assert affected(project, under=NO_ADMINISTRATOR) == {"a.t": "fail"}


@pytest.mark.parametrize(
    "commands, deed",
    [
        ("./odd listener", "used seccomp"),
        ("./odd setuid", "ran odd, which is setuid"),
        (
            "[ $(grep ^Seccomp_filters /proc/self/status | cut -f2) = $FILTERS ]",
            "read in /proc whether",
        ),
    ],
)
def test_a_test_that_tracing_disturbs_runs_untraced_until_it_changes(project, commands, deed):
    if "setuid" in commands:
        need("root")
        os.chown(project / "odd", pwd.getpwnam("nobody").pw_uid, -1)
        (project / "odd").chmod(0o4755)
    project.env["FILTERS"] = (
        open("/proc/self/status").read().split("Seccomp_filters:")[1].split()[0]
    )
    check(project, "a.t", f"{COUNTED}; {commands}")
    for count in [2, 1, 1]:
        assert affected(project, under=NO_ADMINISTRATOR) == {"a.t": "pass"}
        assert runs(project) == count
        assert f"it runs untraced, since it {deed}" in reasons(project, "a.t")
    check(project, "a.t", "")
    settle(project)


def test_a_pass_that_tracing_caused_does_not_count(project):
    check(project, "a.t", "if ./odd listener; then exit 1; fi")
    run = project.run("--trace")
    assert run.only["status"] == "fail" and "a second time, untraced" in run.out


def test_a_call_that_a_signal_interrupts_fails_no_test(project):
    check(project, "a.t", "./odd signals")
    assert affected(project) == {"a.t": "pass"}
    assert "got a signal while a system call waited" in reasons(project, "a.t")


def test_a_timeout_is_blamed_on_tracing_only_if_that_took_long(project):
    check(project, "busy.t", "while :; do [ -e x ] || :; done", "timeout = 0.3")
    check(project, "idle.t", "exec sleep 60", "timeout = 3")
    for test, is_blamed in [("busy.t", True), ("idle.t", False)]:
        run = project.run("--trace", "--stacks", "never", test)
        assert run.verdict == ("fail", "timeout") and ("a second time" in run.out) == is_blamed


@pytest.mark.parametrize(
    "commands",
    [
        "mkdir out",
        "echo >>$S/rows; [ $(wc -l <$S/rows) = 1 ]",
        "mv precious backup",
        "[ -s precious ]; : >precious",
        "ln precious new; echo >>new; rm new; [ $(wc -l <precious) = 1 ]",
    ],
)
def test_a_pass_that_cannot_be_repeated_stands_with_a_note(project, commands):
    project.write("precious", "text")
    check(project, "a.t", f"./odd listener || true; {commands}", 'env = { S = "{suite_tmp}" }')
    run = project.run("--trace")
    assert run.code == 0 and "so tracing may have changed this verdict" in run.out


def test_a_second_attempt_that_meets_the_files_of_the_first_has_a_note(project):
    check(project, "a.t", "mkdir -p out; ./odd listener")
    run = project.run("--trace")
    assert run.code == 0 and "it may have met files that the first attempt had changed" in run.out


def test_a_mere_output_hinders_no_second_attempt(project):
    check(project, "a.t", "echo >out; if ./odd listener; then exit 1; fi")
    assert affected(project) == {"a.t": "fail"}


def test_a_look_at_the_status_of_a_process_disturbs_nothing(project):
    check(project, "a.t", f"{COUNTED}; grep -q Threads /proc/self/status")
    assert affected(project) == {"a.t": "pass"} and runs(project) == 1
    assert affected(project) == {}


def test_a_setup_that_tracing_disturbs_runs_again_untraced(project):
    for name in "ab":
        check(project, f"{name}.t", "")
    project.suite(f'tests = "*.t"\nsetup = "{COUNTED}; ./odd listener"\nteardown = "{COUNTED}"')
    for count in [4, 2]:
        assert affected(project) == {"a.t": "pass", "b.t": "pass"}
        assert runs(project) == count


@pytest.mark.parametrize("key", ["setup", "skip-unless"])
def test_a_command_that_succeeded_and_left_files_does_not_run_again(project, key):
    check(project, "a.t", "")
    project.suite(f'tests = "a.t"\n{key} = "./odd listener; mkdir db"')
    assert affected(project) == {"a.t": "pass"}


def test_a_setup_that_looks_for_the_filter_does_not_find_it(project):
    check(project, "a.t", "")
    own = [line for line in open("/proc/self/status") if line.startswith("Seccomp_filters")]
    project.script("up", f"grep -qxF '{own[0].strip()}' /proc/self/status")
    project.suite('tests = "a.t"\nsetup = "./up"')
    assert affected(project) == {"a.t": "pass"}


def test_a_condition_that_tracing_disturbs_skips_no_test(project):
    check(project, "a.t", "", 'skip-unless = "./odd listener"')
    assert affected(project) == {"a.t": "pass"}
    assert "for its skip-unless: it used seccomp" in reasons(project, "a.t")


def test_cases_that_tracing_disturbs_run_again(project):
    Puppet(project, "gtest").write(["pass S.a", "fail S.b"])
    project.script("wrapper", '"$(dirname "$0")/odd" listener && exec "$@"')
    run = project.run("--trace", "--wrap", project / "wrapper", "prog")
    assert run.statuses == {"prog::S.a": "pass", "prog::S.b": "fail"}


def test_a_test_may_trace_tests_of_its_own(project):
    check(project, "inner/b.t", "")
    check(project, "a.t", f"cd inner; {ASSAY} --affected >&2; {ASSAY} why | grep -q unaffected")
    assert affected(project, "a.t") == {"a.t": "pass"}


@pytest.mark.parametrize("error", [errno.EPERM, errno.ENOSYS, 0])
def test_where_it_is_forbidden_tests_run_untraced(project, error):
    check(project, "a.t", "")
    check(project, "b.t", "false")
    for _ in range(2):
        run = project.run("--affected", under=without(project, "seccomp", error))
        assert run.statuses == {"a.t": "pass", "b.t": "fail"}
        assert run.err.count("note: tests run untraced") == 1
    assert "it could not be traced: a filter of the system" in reasons(project, "a.t")


def test_a_process_that_is_left_keeps_working_and_is_charged_to_no_other_test(project):
    project.write("secret", "")
    loop = "until [ -e ../asked ]; do sleep 0.01; done; cat secret; : >../answered"
    check(project, "a.t", f"setsid sh -c '{loop}' >/dev/null 2>&1 &")
    check(project, "b.t", ": >../asked; until [ -e ../answered ]; do sleep 0.01; done")
    assert set(affected(project, "-j1", "--in-order").values()) == {"pass"}
    assert "secret" not in project.asked("why", "b.t")["tests"][0]["read"]


def test_a_crash_still_has_its_stack(project):
    add_faulty(project)
    project.script("a.test", "exec faulty null", "")
    run = project.run("--trace")
    assert run.verdict == ("fail", "signal") and "faulty.c:" in run.out
