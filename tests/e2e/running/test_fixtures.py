"""A suite's setup, teardown and stages."""

import signal

import pytest
from support.project import wait_until

FIXTURE = """
setup = "echo up {variant} >> log; mkdir {suite_tmp}/db"
teardown = "echo down >> log; rmdir {suite_tmp}/db"
"""


def logging_tests(project, names, settings, body=""):
    for name in names:
        project.script(f"{name}.test", f"{body}\necho {name} >> log", "")
    project.suite(f'tests = ["*.test"]\n{settings}')


def log_of(project):
    words = project.read("log").split()
    (project / "log").unlink()
    return " ".join(words)


def test_the_fixture_runs_around_its_tests_only(project):
    logging_tests(project, "ab", FIXTURE + "serial = true")
    project.script("other.t", "echo 1..0")
    assert project.run("other.t").code == 0 and not (project / "log").exists()
    assert project.run().code == 0 and log_of(project) == "up a b down"
    assert project.run("--variant", "x,y").code == 0
    assert log_of(project) == "up x a b down up y a b down"


@pytest.mark.parametrize("setup, words", [("exit 3", "exit code 3"), ("sleep 60", "timeout")])
def test_a_failed_setup_fails_every_test_and_is_torn_down(project, setup, words):
    settings = f'setup = "echo no disk; {setup}"\nsetup-timeout = 1\nteardown = "echo down >> log"'
    logging_tests(project, "ab", settings)
    run = project.run()
    assert [test["cause"] for test in run.report["tests"]] == ["setup", "setup"]
    assert words in run.out and "no disk" in run.out and log_of(project) == "down"


def test_a_failed_teardown_is_told(project):
    logging_tests(project, "a", 'teardown = "echo still mounted; false"')
    assert "teardown of the suite" in project.run().err and "still mounted" in project.run().err


def test_teardown_runs_after_ctrl_c(project):
    logging_tests(project, "ab", FIXTURE + "serial = true", "touch started; sleep 60")
    process = project.start("run")
    wait_until((project / "started").exists)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert process.returncode == 130 and log_of(project) == "up down"


def test_stages_run_in_order_and_each_in_parallel(project):
    logging_tests(project, "az", 'stages = [["z"], ["m*.test"]]\ntimeout = 30')
    for name, other in ("12", "21"):
        wait = f"touch {name}; until test -f {other}; do sleep 0.01; done"
        project.script(f"m{name}.test", f"{wait}; echo m >> log", "")
    assert project.run("-j4").code == 0 and log_of(project) == "z m m a"


@pytest.mark.parametrize("selection", [["b.test"], ["--filter", "^b"]])
def test_selecting_a_test_pulls_in_earlier_stages(project, selection):
    logging_tests(project, "abcd", 'stages = [["d.test"], ["b", "c"], ["a"]]')
    assert list(project.run(*selection).statuses) == ["b.test", "d.test"]
    assert log_of(project) == "d b"


def test_the_second_run_before_accepting_repeats_the_whole_unit(project):
    logging_tests(project, "ab", FIXTURE + 'stages = [["b"], ["a"]]')
    project.write("a.test.ref", "old\n")
    assert project.run("--accept").code == 0 and log_of(project) == "up b a down up b a down"


@pytest.mark.parametrize(
    "stages, words", [('[["a"], ["x"]]', "matches no test"), ('[["a"], ["*"]]', "in two stages")]
)
def test_bad_stages_stop_the_run(project, stages, words):
    logging_tests(project, "a", f"stages = {stages}")
    run = project.run()
    assert run.code == 2 and "assay.toml:4:" in run.err and words in run.err
