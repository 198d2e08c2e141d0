"""Current releases of the harnesses and frameworks judge assay, as Debian's do elsewhere."""

import os

import pytest
from support.harnesses import by_name, check_shared_slots, cmake, ctest_verdicts
from support.needs import need
from support.project import REPOSITORY
from support.puppets import FRAMEWORKS, Puppet, check_random_program
from support.random_builds import CHECKS

PROGRAMS = REPOSITORY / "build/harnesses/bin"
FRAMEWORK_FOLDER = REPOSITORY / "build/frameworks"


@pytest.fixture(autouse=True)
def current_releases(project):
    need(str(PROGRAMS))
    project.env["PATH"] = f"{PROGRAMS}:{project.env['PATH']}"


@pytest.mark.parametrize("seed", range(int(os.environ.get("ASSAY_SEEDS", 4))))
@pytest.mark.parametrize("check", CHECKS)
def test_a_random_project_gets_the_verdicts_of_its_harness(project, check, seed):
    check(project, 100 + seed)


@pytest.mark.parametrize("seed", range(int(os.environ.get("ASSAY_SEEDS", 4))))
@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_random_program_gets_the_verdicts_of_its_framework(project, framework, seed):
    need(str(FRAMEWORK_FOLDER))
    check_random_program(Puppet(project, framework, FRAMEWORK_FOLDER), 100 + seed)


@pytest.mark.parametrize("style", ["fifo", "pipe"])
def test_both_kinds_of_jobserver_share_out_the_slots(project, style):
    check_shared_slots(project, f"--jobserver-style={style}")


def test_tests_that_ctest_discovers_run_in_their_own_folder(project):
    project.script("cases", "case $1 in list) ls;; here) test -e here;; *) exit 1;; esac")
    project.write("build/sub/here", "")
    project.write(
        "sub/CMakeLists.txt",
        f'discover_tests(COMMAND "{project / "cases"}" DISCOVERY_ARGS list\n'
        r'DISCOVERY_MATCH "^(here|Makefile)$" TEST_NAME "\\1" TEST_ARGS "\\1")',
    )
    cmake(project, "add_subdirectory(sub)")
    assert by_name(project.run()) == ctest_verdicts(project) == {"here": "pass", "Makefile": "fail"}


def test_a_timeout_sends_the_signal_that_the_test_asks_for(project):
    project.script("waits", "trap 'touch ../told; exit' USR1; sleep 60 & wait")
    cmake(
        project,
        f'add_test(NAME t COMMAND "{project / "waits"}")\n'
        "set_tests_properties(t PROPERTIES TIMEOUT 1 TIMEOUT_SIGNAL_NAME SIGUSR1)",
    )
    assert project.run().verdict == ("fail", "timeout")
    assert (project / "told").exists()


def test_catch2_s_guard_against_stale_filters_holds(project):
    need(str(FRAMEWORK_FOLDER))
    Puppet(project, "catch2", FRAMEWORK_FOLDER).write(["pass a\x01", "pass b"])
    assert list(project.run("prog").statuses.values()) == ["pass", "pass"]
    run = project.run("prog", "--", "-w", "UnmatchedTestSpec", "b,nope")
    assert run.code == 1 and "no case matches nope" in run.out
