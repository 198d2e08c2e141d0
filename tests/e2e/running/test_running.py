"""Order, limits, signals, and what becomes of a test's processes."""

import json
import os
import signal
import time

import pytest
from support.project import PASSING_TAP, PATIENCE, REPOSITORY, is_gone, state_of, wait_until

WORST_MOMENT = REPOSITORY / "tests/run/worst_moment.c"
BOTH_FORMATS = pytest.mark.parametrize("name", ["a.t", "a.test"])


def meet(own, other):
    """Ends only if the other test is running at the same time."""
    return f"touch {own}; until [ -e {other} ]; do sleep 0.01; done; {PASSING_TAP}"


def test_tests_run_in_parallel(project):
    project.script("a.t", meet("a", "b"))
    project.script("b.t", meet("b", "a"))
    assert project.run("-j2", "--timeout", "30").code == 0


def test_a_serial_suite_runs_in_order_beside_other_suites(project):
    project.script("other.t", meet("other", "serial"))
    project.script("s/0.t", meet("serial", "other"))
    for n in range(1, 5):
        project.script(f"s/{n}.t", f"sleep 0.0{5 - n}; echo {n} >>order; {PASSING_TAP}")
    project.suite('tests = ["s/*.t"]\nserial = true')
    project.suite('tests = ["other.t"]', "other")
    assert project.run("-j8", "--timeout", "30").code == 0
    assert project.read("order") == "1\n2\n3\n4\n"


def test_tests_that_share_a_lock_never_overlap(project):
    for name in ["a", "b"]:
        for n in range(3):
            project.script(
                f"{name}/{n}.t", f"mkdir held || exit; sleep 0.03; rmdir held; {PASSING_TAP}"
            )
        project.suite(f'tests = ["{name}/*.t"]\nlocks = ["db", "{name}"]', name)
    assert project.run("-j8").report["summary"]["passed"] == 6


def test_fail_fast_leaves_the_rest_not_run(project):
    project.script("a.t", "until [ -e started ]; do sleep 0.01; done; exit 1")
    project.script("b.t", "touch started; sleep 600")
    project.script("c.t", PASSING_TAP)
    run = project.run("-j2", "--fail-fast")
    assert run.statuses == {"a.t": "fail", "b.t": "not-run", "c.t": "not-run"}
    assert run.code == 1 and "2 not run, 3 total" in run.out.splitlines()[-1]


@BOTH_FORMATS
def test_a_timeout_keeps_the_output_and_ends_every_descendant(project, name):
    project.script(
        name,
        "echo step 1; trap '' TERM; sleep 600 & echo $! >child\n"
        "setsid sleep 600 & echo $! >escaped; wait",
    )
    run = project.run("--timeout", "1")
    assert run.verdict == ("fail", "timeout") and "step 1" in run.out
    assert is_gone(project.pid_in("child")) and is_gone(project.pid_in("escaped"))


def test_a_timeout_gives_a_test_the_chance_to_tidy_up(project):
    project.script("a.test", "trap 'echo Test Ok; exit 0' TERM; sleep 600 & wait")
    run = project.run("--timeout", "1")
    assert run.verdict == ("fail", "timeout") and "Test Ok" in run.out


def test_a_flag_wins_over_an_override_and_that_over_its_suite(project):
    project.script("a.t", f"sleep 0.3; {PASSING_TAP}")
    project.suite(
        'tests = ["*.t"]\ntimeout = 60\n[[suite.override]]\ntests = ["a.t"]\ntimeout = 0.05'
    )
    assert project.run().verdict == ("fail", "timeout")
    assert project.run("--timeout", "60").verdict == ("pass", None)


@BOTH_FORMATS
def test_a_crash_fails_even_after_the_right_output(project, name):
    project.script(name, f"{PASSING_TAP}; kill -SEGV $$", "1..1\nok\n")
    run = project.run()
    assert run.verdict == ("fail", "signal") and "SIGSEGV" in run.only["message"]


@BOTH_FORMATS
@pytest.mark.parametrize("content", [b"#!/no/such/shell\n", b"\x7fELF\0 and no more", None])
def test_a_test_that_cannot_start_fails_alone(project, name, content):
    if content is None:
        (project / name).symlink_to("nowhere")
    else:
        project.write(name, content).chmod(0o755)
    project.script("b.t", PASSING_TAP)
    run = project.run()
    assert run.statuses == {name: "fail", "b.t": "pass"} and run.code == 1
    assert run.report["tests"][0]["cause"] == "setup"


@BOTH_FORMATS
def test_a_child_that_holds_the_output_gets_a_note_and_is_ended(project, name):
    project.script(name, f"sleep 600 & echo $! >child; {PASSING_TAP}", "1..1\nok\n")
    run = project.run()
    assert run.verdict == ("pass", None) and "still held its output" in run.out
    assert is_gone(project.pid_in("child"))


@BOTH_FORMATS
def test_what_a_child_prints_just_after_the_exit_counts(project, name):
    project.script(name, f"{PASSING_TAP}; (sleep 0.3; echo not ok 2) &", "1..1\nok\n")
    assert project.run().only["status"] == "fail"


def test_a_daemon_serves_later_tests_and_ends_with_the_run(project):
    project.script("a.test", "setsid sh -c 'echo $$ >daemon; exec sleep 600' >/dev/null 2>&1 &", "")
    project.script("b.test", "until [ -s daemon ]; do sleep 0.01; done; kill -0 $(cat daemon)", "")
    run = project.run("-j1")
    assert run.code == 0 and "note" not in run.out
    assert is_gone(project.pid_in("daemon"))


def test_a_test_can_wait_for_its_own_orphan_to_be_gone(project):
    project.script(
        "a.t", f"pid=$(true & echo $!); while [ -e /proc/$pid ]; do sleep 0.01; done; {PASSING_TAP}"
    )
    assert project.run("--timeout", "30").code == 0


def test_a_child_from_before_assay_started_is_left_alone(project):
    project.script("a.t", PASSING_TAP)
    project.assay(under=("sh", "-c", 'sleep 60 >/dev/null 2>&1 & echo $! >stranger; exec "$0"'))
    stranger = project.pid_in("stranger")
    assert not is_gone(stranger)
    os.kill(stranger, signal.SIGKILL)


@BOTH_FORMATS
def test_a_test_gets_no_input_and_no_stray_state(project, name):
    project.script(
        name,
        'test -z "$(cat)" && test "$(ls /proc/self/fd | xargs)" = "0 1 2 3" &&\n'
        f"grep -q 'SigBlk:.0*$' /proc/self/status && sh -c 'kill -PIPE $$; exit 1'\n"
        f"[ $? = 141 ] && {{ {PASSING_TAP}; }}",
        "1..1\nok\n",
    )
    assert project.run(stdin=b"for the shell\n").verdict == ("pass", None)


@pytest.mark.parametrize(
    "name, body, status",
    [
        ("a.t", f"head -c 1G /dev/zero; echo; head -c 1G /dev/zero >&2; {PASSING_TAP}", "pass"),
        ("a.test", "head -c 300M /dev/zero | tr '\\0' x", "fail"),
    ],
)
def test_memory_does_not_grow_with_the_output(project, name, body, status):
    def measure(script):
        project.script(name, script)
        # AddressSanitizer would otherwise hold on to all that is freed.
        run = project.run(
            under=("/usr/bin/time", "-qf", "%M", "-o", "peak"),
            env={"ASAN_OPTIONS": "quarantine_size_mb=1"},
        )
        return run, int(project.read("peak"))

    _, quiet_kibibytes = measure("true")
    run, kibibytes = measure(body)
    assert run.only["status"] == status and len(run.out) < 5000
    assert kibibytes - quiet_kibibytes < 50_000
    project.command("rm", "-r", ".assay")


def test_a_low_limit_on_open_files_fails_no_test(project):
    for n in range(40):
        project.script(f"{n}.t", f"sleep 0.02; {PASSING_TAP}")
    run = project.run("-j40", under=("prlimit", "--nofile=32"))
    assert run.report["summary"]["passed"] == 40


def test_path_comes_first_for_the_test_and_for_its_command(project):
    project.script("bin/sed", "echo Test Ok")
    project.script("a.test", "sed")
    project.write("b.case", "")
    project.suite(
        'tests = ["a.test", "b.case"]\n[[suite.override]]\ntests = ["b.case"]\ncommand = ["sed"]'
    )
    assert project.run("--path", "bin").code == 0
    assert project.run().report["summary"]["failed"] == 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_the_tests_and_still_reports(project, number):
    project.script("a.t", PASSING_TAP)
    project.script("b.t", "sleep 600 & echo $! >child; wait")
    project.script("c.t", PASSING_TAP)
    assay = project.start("run", "-j1", "--json", "-", through=["env", "--default-signal"])
    child = project.pid_in("child")
    assay.send_signal(number)
    report = json.loads(assay.communicate(timeout=PATIENCE)[0])
    assert assay.returncode == 128 + number and is_gone(child)
    assert [test["status"] for test in report["tests"]] == ["pass", "not-run", "not-run"]


def test_under_nohup_a_hangup_stops_nothing(project):
    project.script("a.t", meet("started", "go"))
    assay = project.start("run", "--json", "-", through=["nohup"])
    wait_until((project / "started").exists)
    assay.send_signal(signal.SIGHUP)
    project.write("go", "")
    report = json.loads(assay.communicate(timeout=PATIENCE)[0])
    assert assay.returncode == 0 and report["summary"]["passed"] == 1


def test_a_test_that_starts_as_assay_is_killed_ends_too(project):
    project.script("a.t", "exec sleep 40")
    project.preload(WORST_MOMENT)
    assay = project.start()
    assay.communicate(timeout=PATIENCE)
    assert assay.returncode == -signal.SIGKILL
    test = project.pid_in("pid")
    wait_until(lambda: is_gone(test))


def test_a_watch_that_is_killed_as_it_begins_a_run_starts_no_test(project):
    project.script("a.t", PASSING_TAP)
    project.preload(WORST_MOMENT)
    project.env["DIE_AT_FORK"] = "1"
    assay = project.start("run", "--watch")
    assay.communicate(timeout=PATIENCE)
    assert assay.returncode == -signal.SIGKILL and project.read("pid") == ""


def test_a_test_inherits_no_ignored_signal(project):
    project.script("a.test", "exec grep SigIgn /proc/self/status", "SigIgn:\t0000000000000000\n")
    assert project.assay(under=("env", "--ignore-signal=USR1,HUP,RTMAX")).code == 0


def test_a_flood_of_errors_holds_up_no_other_test(project):
    project.script(
        "flood.t", f"yes >&2 & until [ -e 9.t.ran ]; do sleep 0.01; done; kill $!; {PASSING_TAP}"
    )
    for n in range(10):
        project.script(f"{n}.t", f"touch $0.ran; {PASSING_TAP}")
    assert project.run("-j2", "flood.t", ".").report["summary"]["passed"] == 11


def test_time_spent_suspended_does_not_count(project):
    project.script(
        "a.t", f"echo $$ >pid; until [ -e go ]; do sleep 0.01; done; sleep 0.2; {PASSING_TAP}"
    )
    assay = project.start("--timeout", "3")
    test = project.pid_in("pid")
    assay.send_signal(signal.SIGTSTP)
    # A shell that is stopped in the middle of a vfork shows as D.
    wait_until(lambda: state_of(assay.pid) == "T" and state_of(test) in "TD")
    project.write("go", "")
    time.sleep(3.2)
    assay.send_signal(signal.SIGCONT)
    assay.communicate(timeout=PATIENCE)
    assert assay.returncode == 0


def test_a_closed_output_does_not_change_the_exit_code(project):
    project.script("a.t", "exit 1")
    assert project.assay(under=("sh", "-c", 'exec "$0" <&- >&- 2>&-')).code == 1
    assay = project.start()
    assay.stdout.close()
    assert assay.wait(PATIENCE) == 1


def test_only_the_state_folder_is_written_and_git_ignores_it(project):
    project.script("a.test", "echo new")
    project.write("a.test.out", "checked in")
    before = project.files()
    for _ in range(12):
        project.run()
    assert project.files() == before
    assert len(os.listdir(project / ".assay/runs")) == 10
    project.command("git", "init")
    assert b".assay" not in project.command("git", "status", "--short").stdout


def test_state_dir_moves_the_state(project):
    project.script("a.test", "echo new")
    assert "accept --state-dir ../state a.test" in project.run("--state-dir", "../state").out
    assert not (project / ".assay").exists()
    assert project.assay("accept", "--state-dir", "../state").code == 0


def test_an_unwritable_state_folder_only_warns(project):
    project.script("a.test", "echo Test Ok")
    project.write(".assay", "a file in the way")
    run = project.run()
    assert run.code == 0 and "will not be stored" in run.err


def test_a_folder_with_a_colon_can_go_first_on_the_path(project):
    project.script("v1:2/true", "exit 1")
    project.script("a.t", f"env true && {PASSING_TAP}")
    assert project.run().code == 0
    project.suite('tests = ["a.t"]\npath = ["v1:2"]')
    assert project.run().code == 1


def test_what_a_test_printed_is_read_to_its_end_however_slowly(project):
    project.printer("a.t", "1..1\nok\n" + "# filler\n" * 100_000 + "not ok\n")
    project.preload(REPOSITORY / "tests/run/slow_reader.c")
    run = project.run()
    assert run.code == 1 and "still held" not in run.out
