"""A test whose rig is missing is named, with the reason; in CI it fails."""

import sys

import pytest
from support.project import REPOSITORY

TESTS = """import platform
from support.needs import need
platform.freedesktop_os_release = lambda: {"ID": "debian", "VERSION_ID": "RELEASE"}
def test_rigged(): need("sh", "no-such-rig")
def test_plain(): need("sh")
"""


@pytest.mark.parametrize("release, ci, code", [("13", "", 0), ("13", "1", 1), ("12", "", 1)])
def test_a_missing_rig_is_never_silent(project, release, ci, code):
    project.write("conftest.py", (REPOSITORY / "tests/conftest.py").read_text())
    project.write("test_some.py", TESTS.replace("RELEASE", release))
    environment = {"PYTHONPATH": str(REPOSITORY / "tests"), "ASSAY_CI": ci}
    process = project.command(sys.executable, "-B", "-m", "pytest", "-q", env=environment)
    output = process.stdout.decode()
    assert process.returncode == code and "1 passed" in output, output
    assert "lacks the program no-such-rig" in output and "test_some.py::test_rigged" in output
