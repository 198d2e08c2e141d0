"""A container that forbids pidfd_open. tests/rigs/test_cgroups.py has those that limit the CPU."""

import errno
import os

import pytest
from support.faults import without
from support.project import PASSING_TAP
from support.repository import commit


@pytest.mark.parametrize("error", [errno.ENOSYS, errno.EPERM])
@pytest.mark.parametrize(
    "command",
    ["run", "run --watch", "run --changed", "prove t", "daily", "bisect t/a.t --good HEAD"],
)
def test_there_is_one_error_with_the_cause(project, command, error):
    for name in "ab":
        project.script(f"t/{name}.t", f"touch ran; {PASSING_TAP}")
    project.write("assay.toml", '[[daily.stage]]\nname = "t"\ntests = ["t"]\n')
    commit(project)
    run = project.assay(*command.split(), under=without(project, "pidfd_open", error))
    (message,) = run.err.splitlines()
    assert f"pidfd_open failed ({os.strerror(error)})" in message and "seccomp" in message
    assert (run.code, run.out) == (2, "") and not (project / "ran").exists()


def test_what_starts_no_process_still_works(project):
    project.script("a.t", PASSING_TAP)
    assert project.listed(under=without(project, "pidfd_open", errno.ENOSYS)) == ["a.t"]
