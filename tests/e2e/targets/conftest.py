import shutil

import pytest
from support.needs import need
from support.target_tests import Reach


@pytest.fixture
def shell():
    return "dash"


@pytest.fixture
def target(project, shell):
    """A shell of this machine. `../tools` is first on its PATH, and a login first runs `../profile`."""
    need(shell, "setsid")
    for folder in ("scratch", "tools"):
        (project / f"../{folder}").mkdir()
    (project / "../tools/sh").symlink_to(shutil.which(shell))
    project.write("../profile", "")
    top = project.root.parent
    project.script(
        "../login",
        f"echo >>{top}/logins; export TMPDIR={top}/scratch PATH={top}/tools:$PATH; cd /\n"
        f'. {top}/profile\neval "exec $1"',
    )
    return Reach(["--target-command", top / "login"], top / "scratch", top / "logins")
