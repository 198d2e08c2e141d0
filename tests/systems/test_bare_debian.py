"""The first steps of a new user, in each Debian that assay names."""

import shutil

import pytest
from support.archive import check_run, unpack_and_run
from support.debian import Debian
from support.docs import blocks
from support.project import REPOSITORY, output_of
from support.repository import copy_sources


@pytest.fixture
def root(tmp_path):
    yield tmp_path / "root"
    shutil.rmtree(tmp_path / "root", ignore_errors=True)


@pytest.mark.parametrize("user", ["user", "root"])
@pytest.mark.parametrize("release", [12, 13])
def test_the_readme_s_two_commands_pass(root, release, user):
    debian = Debian(root, release, include=["sudo"] if user == "user" else [])
    copy_sources(root / "srv/assay")
    debian.sh(f"chown -R {user} /srv/assay")
    if user == "user":
        (root / "etc/sudoers.d/user").write_text("user ALL=(ALL) NOPASSWD: ALL\n")
    # The second user of a release finds what the first one compiled.
    cache = REPOSITORY / f"build/debian-{release}-cache"
    cache.mkdir(exist_ok=True)
    cache.chmod(0o777)
    commands = blocks("README.md", "sh")[0]
    output = debian.sh(
        f"export CCACHE_DIR=/mnt CCACHE_UMASK=000; cd /srv/assay; {commands}", user, cache
    )
    print(output)
    assert " 0 failed" in output and "[  PASSED  ]" in output
    reasons = [line.strip("- ") for line in output.splitlines() if "left out, since" in line]
    firmware = "left out, since this system lacks the firmware in firmware-microbit-micropython"
    assert reasons == {12: [], 13: [firmware]}[release]


@pytest.fixture(scope="module")
def archive():
    return output_of("./dev", "package", cwd=REPOSITORY).splitlines()[-1]


@pytest.mark.parametrize("release", [11, 12, 13])
def test_the_archive_runs_every_format(root, project, archive, release):
    debian = Debian(root, release)
    script = unpack_and_run(project)
    shutil.copy(archive, root / "home/user")
    shutil.copytree(project.root, root / "home/user/project")
    debian.sh("chown -R user /home/user")
    check_run(debian.sh(script, "user"), with_system_libc=release >= 12)
