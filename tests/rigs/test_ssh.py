"""Workers through a real ssh and sshd."""

import pytest
from support.remote_tests import *  # noqa: F403
from support.remote_tests import many
from support.ssh_server import ssh_server


@pytest.fixture
def server(project):
    with ssh_server() as folder:
        project.env["PATH"] = f"{folder}:{project.env['PATH']}"
        yield folder


@pytest.fixture
def spread(server):
    return ["--ssh", "lab1", "lab2"]


def test_a_profile_that_prints_is_quoted(project, server, spread):
    many(project, 1)
    (server / "profile").write_text("echo You have mail.")
    run = project.run(*spread)
    assert run.code == 2 and '"You have mail."' in run.err and "login banner" in run.err


def test_a_refused_login_gives_ssh_s_own_words(project, server, spread):
    many(project, 1)
    (server / "user.pub").write_text("")
    run = project.run(*spread)
    assert run.code == 2 and "ssh exited with 255" in run.err and "Permission denied" in run.err


@pytest.mark.parametrize("state", [".assay", "../state"])
def test_a_copy_of_the_tree_at_the_same_path_is_refused(project, server, spread, state):
    many(project, 1)
    project.command("cp", "-a", ".", "../copy")
    project.script("../mounted", f'mount --bind {project.root}/../copy {project.root}; exec "$@"')
    (server / "profile").write_text(f"AROUND='unshare --mount {project.root}/../mounted'")
    run = project.run(*spread, "--state-dir", state)
    assert run.code == 2 and "shared file system" in run.err
