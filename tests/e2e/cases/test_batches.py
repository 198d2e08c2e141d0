"""Cases that share a process, and the ways in which that can end."""

import signal

import pytest
from support.harnesses import by_name
from support.project import wait_until
from support.puppets import Puppet


def passing(count):
    return [f"pass S.c{number}" for number in range(count)]


def result_of(run, name):
    return next(test for test in run.report["tests"] if test["id"].endswith(f"::{name}"))


def failed_in(run):
    return [name for name, status in by_name(run).items() if status != "pass"]


def test_cases_share_a_process_up_to_the_limit(project, puppet):
    puppet.write(passing(10))
    for flags, sizes in [([], [10]), (["--batch", "4"], [4, 4, 2]), (["--batch", "1"], [1] * 10)]:
        assert project.run("-j1", "prog", *flags).code == 0
        assert [len(each) for each in puppet.batches()] == sizes


def test_history_spreads_long_cases_and_gathers_short_ones(project, gtest):
    gtest.write([*passing(300), "nap S.long1", "nap S.long2"])
    project.run("-j2", "prog")
    gtest.log()
    assert project.run("-j2", "prog").code == 0
    batches = gtest.batches()
    assert ["S.long1"] in batches and ["S.long2"] in batches and len(batches) < 12


@pytest.mark.parametrize(
    "action, cause", [("crash", "signal"), ("exit", "protocol"), ("hang", "timeout")]
)
def test_an_early_end_is_charged_to_the_case_that_ran(project, puppet, action, cause):
    puppet.write([*passing(2), f"{action} S.bad", "pass S.after"])
    run = project.run("-j1", "prog", "--timeout", "1")
    assert failed_in(run) == ["S.bad"] and result_of(run, "S.bad")["cause"] == cause


def test_the_timeout_is_for_each_case(project, puppet):
    puppet.write([f"nap S.c{number}" for number in range(6)])
    run = project.run("-j1", "prog", "--timeout", "1.5")
    assert run.code == 0 and len(puppet.batches()) == 1
    assert all(0.25 < test["seconds"] < 1.5 for test in run.report["tests"])


def test_printed_markers_neither_pass_a_case_nor_fail_another(project, gtest):
    gtest.write(["pass S.a", ("forge", "S.liar", "S.b"), "pass S.b"])
    assert failed_in(project.run("-j1", "prog")) == ["S.liar"]


def test_a_program_without_markers_is_narrowed_by_halves(project, gtest):
    gtest.write([*passing(3), "crash S.bad", *(f"nap S.nap{number}" for number in range(6))])
    assert failed_in(project.run("-j1", "prog", "--timeout", "1.5", env={"SILENT": "1"})) == [
        "S.bad"
    ]


def test_a_failure_at_exit_is_narrowed_to_its_cases(project, puppet):
    puppet.write(["leak S.first", *passing(9), "leak S.second", "pass S.last"])
    run = project.run("-j1", "prog")
    assert failed_in(run) == ["S.first", "S.second"]
    assert result_of(run, "S.first")["message"] == "exit code 23, after the last case"


def test_a_failure_at_exit_that_takes_two_cases_still_fails_the_run(project, puppet):
    puppet.write(["pollute S.a", *passing(4), "leak-if-polluted S.b", "pass S.last"])
    run = project.run("-j1", "prog")
    assert failed_in(run) == ["S.b"] and "only if it runs after other cases" in run.out


def test_a_failed_case_does_not_hide_a_failure_at_exit(project, puppet):
    puppet.write(["fail S.a", "pass S.b", "leak S.c"])
    assert failed_in(project.run("-j1", "prog")) == ["S.a", "S.c"]


def test_fixtures_of_a_suite_fail_its_cases_only(project, gtest):
    gtest.write(
        ["pass BadSetUp.a", "pass BadSetUp.b", "fail S.a", "pass S.b", "pass BadTearDown.a"]
    )
    run = project.run("-j1", "prog")
    assert failed_in(run) == ["BadSetUp.a", "BadSetUp.b", "S.a", "BadTearDown.a"]
    assert result_of(run, "BadSetUp.a")["message"].startswith("SetUpTestSuite failed: gtest.cpp:")


@pytest.mark.parametrize("world, status", [("absent", "skip"), ("broken", "fail")])
def test_cases_that_a_global_set_up_keeps_from_running_do_not_pass(project, gtest, world, status):
    gtest.write(passing(3))
    assert set(project.run("prog", env={"WORLD": world}).statuses.values()) == {status}


def test_a_case_that_fails_in_a_batch_stays_failed_and_the_report_says_why(project, puppet):
    puppet.write(["pollute S.a", "victim S.b"])
    run = project.run("-j1", "prog")
    assert (
        failed_in(run) == ["S.b"]
        and "it passes alone; it failed in one process after S.a" in run.out
    )
    assert project.run("--batch", "1", "prog").code == 0


def test_a_case_that_relies_on_another_is_named_and_serial_mends_it(project, puppet):
    puppet.write(["prepare S.a", "nap S.b", "rely S.c"])
    run = project.run("--batch", "1", "prog")
    assert failed_in(run) == ["S.c"] and "only when the program runs whole" in run.out
    puppet.log()
    assert project.run("prog::S.c").code == 1 and puppet.batches() == [["S.c"]]
    project.suite('tests = ["prog"]\nserial = true')
    assert project.run("-j4").code == 0 and puppet.batches() == [["S.a", "S.b", "S.c"]]


def test_a_case_shows_only_its_own_output(project, puppet):
    puppet.write(["print S.a", "print-fail S.b", "print S.c"])
    out = project.run("-j1", "prog").out
    assert "said by S.b" in out and "said by S.a" not in out and "said by S.c" not in out
    parts = project.run("-j1", "-v", "prog").out.split("prog::")
    assert [part.count("said by") for part in parts if part.startswith("S.a")] == [1]


def test_the_framework_s_own_stop_at_a_failure_leaves_out_no_case(project, puppet):
    puppet.write(["fail S.a", "pass S.b", "fail S.c", "pass S.d"])
    flag = {"gtest": "--gtest_fail_fast", "catch2": "--abort", "doctest": "--abort-after=1"}
    assert failed_in(project.run("-j1", "prog", "--", flag[puppet.framework])) == ["S.a", "S.c"]


def test_a_filter_too_long_for_an_argument_works(project, gtest):
    gtest.write([f"pass S.{'x' * 200}{number}" for number in range(800)])
    project.suite('tests = ["prog"]\nserial = true')
    assert list(project.run().statuses.values()) == ["pass"] * 800 and len(gtest.batches()) == 1


def test_ctrl_c_passes_no_case_that_did_not_run(project):
    Puppet(project, "doctest").write(["pass S.a", "hang S.b", "pass S.c"])
    process = project.start("run", "-j1", "prog", "--json", project.report_file)
    wait_until(lambda: (project / "prog.log").exists() and "S.b" in project.read("prog.log"))
    process.send_signal(signal.SIGINT)
    process.communicate()
    statuses = [test["status"] for test in project.asked("show")["tests"]]
    assert process.returncode == 130 and statuses == ["pass", "not-run", "not-run"]


def test_a_failure_outside_a_case_is_no_known_bug_and_needs_no_exit_code(project, gtest):
    gtest.write(["leak S.a", "pass BadTearDown.b"])
    project.script("wrapper", './prog "$@" | cat')
    assert failed_in(project.run("--format", "gtest", "wrapper")) == ["BadTearDown.b"]
    project.suite('tests = ["prog"]\nknown-bug = "later"')
    assert set(project.run().statuses.values()) == {"fail"}


def test_a_case_that_prints_its_own_failure_still_passes_before_a_crash(project, gtest):
    gtest.write([("say", "S.a", "[  FAILED  ] S.a (0 ms)"), "crash S.b"])
    assert failed_in(project.run("-j1", "prog")) == ["S.b"]


@pytest.mark.parametrize("action", ["child-exits", "child-crashes"])
def test_a_child_s_end_is_not_the_case_s(project, puppet, action):
    if action == "child-exits":
        puppet.name_fork()
    puppet.write(["pass S.a", f"{action} S.b", "pass S.c", "crash S.d"])
    assert failed_in(project.run("-j1", "prog")) == ["S.d"]


@pytest.mark.parametrize("before", [1, 3])
def test_a_crash_between_cases_is_not_charged_to_the_one_before(project, gtest, before):
    gtest.write([*passing(before), "pass CrashingSetUp.a", "pass T.last"])
    assert failed_in(project.run("-j1", "prog")) == ["CrashingSetUp.a"]


def test_a_crash_in_a_batch_stays_a_failure_behind_a_shell(project, puppet):
    puppet.write(["pollute S.a", "crash-if-polluted S.b"])
    project.script("wrapper", './prog "$@"; exit')
    assert failed_in(project.run("-j1", "--format", puppet.framework, "wrapper")) == ["S.b"]


def test_a_retry_does_not_hide_a_failure_at_exit_with_the_same_code(project, puppet):
    puppet.write(["quiet-leak S.a", "flaky S.b", "pass S.c"])
    run = project.run("-j1", "--retries", "1", "prog")
    assert by_name(run) == {"S.a": "fail", "S.b": "flaky", "S.c": "pass"}


@pytest.mark.parametrize("flags", [["--affected"], ["--failed"], ["--retries", "1"]])
def test_a_serial_case_is_never_cleared_by_leaving_out_those_before_it(project, puppet, flags):
    puppet.write(["pollute S.a", "victim S.b", "pass S.c"])
    project.suite('tests = "prog"\nserial = true')
    project.run("--trace")
    for _ in range(2):
        assert failed_in(project.run(*flags)) == ["S.b"]


def test_a_serial_case_that_passed_alone_is_still_affected(project, gtest):
    gtest.write(["pollute S.a", "victim S.b"])
    project.suite('tests = "prog"\nserial = true')
    (project / "prog.log").symlink_to("/dev/null")
    project.run("--trace")
    assert project.run("--trace", "prog::S.b").code == 0
    assert failed_in(project.run("--affected")) == ["S.b"]


def test_a_serial_case_may_rely_on_one_that_fails_later_on(project, puppet):
    puppet.write(["prepare-and-fail S.a", "rely S.b"])
    project.suite('tests = "prog"\nserial = true')
    assert failed_in(project.run("--retries", "1")) == ["S.a"]


def test_a_retry_does_not_clear_a_serial_program_that_fails_at_its_exit(project, gtest):
    gtest.write(["pollute-flakily S.a", "leak-if-polluted S.b"])
    project.suite('tests = "prog"\nserial = true')
    assert project.run("--retries", "1").code == 1


def test_a_batch_that_splits_a_serial_program_gets_a_warning(project, gtest):
    gtest.write(["pass S.a", "pass S.b"])
    project.suite('tests = "prog"\nserial = true')
    assert "splits it" in project.run("--batch", "1").err
    assert project.run("--batch", "2").err == ""
