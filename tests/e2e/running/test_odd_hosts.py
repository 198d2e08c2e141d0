"""A container that forbids pidfd_open. tests/rigs/test_cgroups.py has those that limit the CPU."""

import errno
import os

import pytest
from support.project import PASSING_TAP, REPOSITORY, output_of
from support.repository import commit


@pytest.fixture(scope="module")
def without_pidfd(tmp_path_factory):
    program = tmp_path_factory.mktemp("filter") / "without_pidfd"
    output_of("gcc", REPOSITORY / "tests/run/without_pidfd.c", "-o", program)
    return program


@pytest.mark.parametrize("error", [errno.ENOSYS, errno.EPERM])
@pytest.mark.parametrize(
    "command",
    ["run", "run --watch", "run --changed", "prove t", "daily", "bisect t/a.t --good HEAD"],
)
def test_there_is_one_error_with_the_cause(project, without_pidfd, command, error):
    for name in "ab":
        project.script(f"t/{name}.t", f"touch ran; {PASSING_TAP}")
    project.write("assay.toml", '[[daily.stage]]\nname = "t"\ntests = ["t"]\n')
    commit(project)
    run = project.assay(*command.split(), under=(without_pidfd, error))
    (message,) = run.err.splitlines()
    assert f"pidfd_open failed ({os.strerror(error)})" in message and "seccomp" in message
    assert (run.code, run.out) == (2, "") and not (project / "ran").exists()


def test_what_starts_no_process_still_works(project, without_pidfd):
    project.script("a.t", PASSING_TAP)
    assert project.listed(under=(without_pidfd, errno.ENOSYS)) == ["a.t"]
