"""A project that has the stubs and functions of tests/ddtt, and runs scripts that call them."""

import fcntl
import os
import re
import shutil

import pytest
from support.project import REPOSITORY, Project, compile_library

FIXTURES = REPOSITORY / "tests/ddtt"
STAMP = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{6} \[\d+\] "


class DdttProject(Project):
    def play(self, body, *arguments, **options):
        """Runs T.SCR, whose line 1 starts the thread t.log with the alias p of PROBE.GRA."""
        self.write("T.SCR", f"@THREAD t.log @NEWALIAS p PROBE.GRA\n{body}\n")
        return self.run("--log-dir", "logs", *arguments, "T.SCR", **options)

    def log(self, name="t.log"):
        """Its entries, each without its time, thread and place."""
        before, *entries = re.split(rf"(?m)^{STAMP}\S+:\d+: ", self.read(f"logs/T.SCR.logs/{name}"))
        assert before == ""
        return [entry.removesuffix("\n") for entry in entries]


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Compiled once, however many workers pytest has."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "ddtt-built"
    folder.mkdir(exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "libplain.so").exists():
            compile_library(FIXTURES / "probe.cpp", folder / "PROBE.so", "-fvisibility=hidden")
            compile_library(FIXTURES / "plain.c", folder / "libplain.so", compiler="gcc")
    return folder


@pytest.fixture
def ddtt(tmp_path, built):
    project = DdttProject(tmp_path)
    for file in [built / "PROBE.so", built / "libplain.so", FIXTURES / "PROBE.GRA"]:
        shutil.copy(file, project.root)
    return project
