"""The common settings, and the common faults, mean the same in each format."""

import os
import signal
import time

import pytest
from support.project import PATIENCE, is_gone, wait_until
from support.samples import FORMATS, shell_test, suite_of


@pytest.fixture(params=FORMATS)
def make(project, request):
    def make_test(body, settings="", folder="t"):
        test = shell_test(project, request.param, body, folder)
        suite_of(project, test, request.param, settings)
        return test

    make_test.format = request.param
    return make_test


@pytest.mark.parametrize(
    "body, settings",
    [
        ('[ "$A" = t ] && [ -z "$LC_ALL" ]', 'env = { A = "t", LC_ALL = false }'),
        ("tool", 'path = "{root}/tools"'),
        ("[ -e tool ]", 'cwd = "{root}/tools"'),
        ("grep -q bin/sh", 'stdin = "{root}/tools/tool"'),
        ('[ -e "$HOME/ready" ]', "setup = 'touch ~/ready'"),
        ('[ "$A" = b ]', 'variants = "v"\n[suite.variant.v]\nenv.A = "b"'),
    ],
)
def test_a_setting_reaches_the_test(project, make, body, settings):
    project.script("tools/tool", "true")
    test = make(body, settings)
    if make.format == "cram" and "stdin" in settings:
        assert "a transcript takes no `stdin`" in project.run().only["message"]
        return
    assert project.run().only["status"] == "pass"
    project.write("assay.toml", "")
    project.command("rm", "-f", "../ready")
    assert project.run("--format", make.format, test).only["status"] == "fail"


@pytest.mark.parametrize(
    "body, settings, flags, status",
    [
        ("false", "ignore = true", [], "ignored"),
        ("false", 'skip = "later"', [], "skip"),
        ("false", 'skip-unless = "false"', [], "skip"),
        ("false", 'tags = "slow"', ["--tag", "slow"], "fail"),
        ("rm ~/once || ! touch ~/once", "retries = 1", [], "flaky"),
        ("rm ~/once || ! touch ~/once", "", ["--retries", "1"], "flaky"),
        ("mkdir ~/once", "", ["--repeat", "2"], "fail"),
        ("true", 'serial = true\nlocks = "disk"', [], "pass"),
    ],
)
def test_a_setting_decides_the_status(project, make, body, settings, flags, status):
    make(body, settings)
    assert project.run(*flags).only["status"] == status


def test_isolate_keeps_the_folder_clean(project, make):
    make("touch litter", 'isolate = true\ncwd = "{dir}"')
    before = project.files()
    assert project.run().code == 0 and project.files() == before


def test_a_test_that_ignores_sigterm_times_out(project, make):
    make("trap '' TERM; echo $$ >~/project/pid; sleep 600")
    assert project.run("--timeout", "1").verdict == ("fail", "timeout")
    assert is_gone(project.pid_in("pid"))


def test_endless_output_fails_at_the_limit(project, make):
    make("exec yes", "max-output = 1_048_576")
    run = project.run()
    assert run.only["status"] == "fail" and "limit of 1 MiB" in run.only["message"]
    assert len(run.out) < 5000 and project.assay("accept").code == 1


def test_a_daemon_ends_with_the_run(project, make):
    make("setsid sleep 600 </dev/null >/dev/null 2>&1 & echo $! >~/project/pid")
    assert project.run().code == 0 and is_gone(project.pid_in("pid"))


def test_it_ends_within_two_seconds_of_assays_death(project, make):
    make("trap '' TERM; sleep 600 & echo $! >~/project/pid; wait")
    assay = project.start()
    child = project.pid_in("pid")
    os.killpg(assay.pid, signal.SIGKILL)
    assay.communicate(timeout=PATIENCE)
    killed = time.monotonic()
    wait_until(lambda: is_gone(child))
    assert time.monotonic() - killed < 2


@pytest.mark.parametrize("victim", ["t", ".assay"])
def test_a_test_that_deletes_a_folder_in_use_still_fails(project, make, victim):
    make(f"rm -r ~/project/{victim}; false")
    run = project.run()
    assert run.code == 1 and run.only["status"] == "fail"


def test_a_failure_does_not_wait_for_its_timeout(project, make):
    make("false", "timeout = 100_000")
    assert project.run().code == 1


@pytest.mark.parametrize("folder", ["a b", "é ü", "-x", "a'b$(c);d"])
def test_the_name_of_its_folder_does_not_matter(project, make, folder):
    test = make("[ ! -e ~/broken ]", folder=folder)
    assert project.run().code == 0 and project.run("--", test).code == 0
    project.write("../broken", "")
    assert project.run("--", test).code == 1


def test_a_key_of_another_format_is_pointed_out(project, make):
    make("true", "baud = 9600")
    run = project.run()
    warning = f'assay.toml:5: "baud" has no effect on {make.format} tests'
    assert run.code == 0 and (warning in run.err) == (make.format != "board")
