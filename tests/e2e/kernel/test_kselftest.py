"""Installed kselftest folders. The rigs compare them with the kernel's own runner."""

import pytest
from support.kselftests import KSELFTESTS, install_kselftests
from support.project import PASSING_TAP


def test_a_folder_is_found_and_each_test_is_judged(project):
    install_kselftests(project)
    run = project.run()
    assert run.statuses == {f"ks::{name}": status for name, (_, status) in KSELFTESTS.items()}
    assert "timeout after 1s" in run.out and "needs root" in run.out


@pytest.mark.parametrize(
    "body",
    ["echo not ok 1 a", "echo not ok 1 a; exit 4", "echo 1..2; echo ok 1", "echo 'Bail out!'"],
)
def test_output_that_contradicts_the_exit_code_fails(project, body):
    install_kselftests(project, {"net:a": (body, None)})
    assert project.run().only["status"] == "fail"


def test_exit_code_2_is_expected_only_where_the_runner_says_so(project):
    install_kselftests(project, {"net:a": ("exit 2", None)})
    assert project.run().verdict == ("fail", "exit-code")
    project.write("ks/kselftest/runner.sh", '"$KSFT_XFAIL")')
    assert project.run().verdict == ("known-bug", None)


def test_they_run_one_at_a_time_in_order(project):
    body = "echo $0 >>../log; sleep 0.05; echo $0 >>../log"
    install_kselftests(project, {f"net:{name}": (body, None) for name in "cab"})
    assert project.run("-j4").code == 0
    assert project.read("ks/log").split() == ["./c", "./c", "./a", "./a", "./b", "./b"]


def test_a_collection_or_a_test_is_selected_by_name(project):
    install_kselftests(project)
    assert project.listed("ks::fs/deep") == ["ks::fs/deep:slow"]
    assert project.listed("ks::net:quiet") == ["ks::net:quiet"]


def test_beside_other_tests_a_folder_is_only_mentioned(project):
    install_kselftests(project)
    project.script("a.t", PASSING_TAP)
    run = project.run()
    assert run.statuses == {"a.t": "pass"} and "assay run --format ktap ks" in run.out + run.err


def test_a_command_is_refused_and_the_test_does_not_run(project):
    install_kselftests(project, {"net:a": ("touch ran", None)})
    project.suite('tests = "ks"\ncommand = ["ssh", "guest", "{test}"]')
    assert project.run().verdict == ("fail", "setup") and not (project / "ks/net/ran").exists()


def test_bad_files_are_blamed_by_line(project):
    install_kselftests(project, {"net:a": ("true", None)})
    project.write("ks/net/settings", "\ntimeout=soon\n")
    assert "settings:2: the timeout must be" in project.run().only["message"]
    project.write("ks/kselftest-list.txt", "\ufeffnet:a\r\n\r\nnet\r\n")
    run = project.run()
    assert run.code == 2 and "kselftest-list.txt:3: expected COLLECTION:TEST" in run.err
