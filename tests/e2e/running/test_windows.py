"""Tests that open windows, on a real Xvfb."""

import os

import pytest
from support.needs import need

need("Xvfb", "xdpyinfo")

USERS_DISPLAY = {"DISPLAY": "users-own", "WAYLAND_DISPLAY": "users-own"}


@pytest.fixture
def windows(project):
    project.script("plain.test", 'echo "$DISPLAY"', "users-own\n")
    project.suite('tests = ["plain.test"]', "console")
    project.suite('tests = ["gui/*.test"]\ntags = ["gui"]', "windows")
    return project


def test_gui_tests_take_turns_on_a_private_display_that_ends_with_the_run(windows):
    for name in "ab":
        windows.script(
            f"gui/{name}.test",
            'mkdir busy && echo "$DISPLAY" >display && xdpyinfo | grep -c dimensions:.*1280x1024 &&\n'
            '! XAUTHORITY=/dev/null xdpyinfo >/dev/null 2>&1 && echo "${WAYLAND_DISPLAY-unset}" && rmdir busy',
            "1\nunset\n",
        )
    run = windows.run("-j4", env=USERS_DISPLAY)
    assert run.report["summary"]["passed"] == 3, run.out
    servers = windows.command(
        "sh", "-c", f"grep -ls '{windows.root}/[.]assay' /proc/[0-9]*/cmdline"
    )
    assert servers.stdout == b""


def test_show_windows_leaves_the_display_alone(windows):
    windows.script("gui/a.test", 'echo "$DISPLAY"', "users-own\n")
    assert windows.run("--show-windows", env=USERS_DISPLAY).code == 0


def test_without_xvfb_only_gui_tests_fail_and_name_the_package(windows):
    windows.script("gui/a.test", "echo Test Ok")
    run = windows.run(env={**USERS_DISPLAY, "PATH": "/nowhere"})
    assert run.statuses == {"gui/a.test": "fail", "plain.test": "pass"}
    assert "install the package xvfb" in run.out


def test_an_xvfb_that_dies_is_reported_with_its_words(windows):
    windows.script("gui/a.test", "echo Test Ok")
    windows.script("bin/Xvfb", "echo no fonts >&2; exit 1")
    run = windows.run("--tag", "gui", env={"PATH": f"{windows.root}/bin:{os.environ['PATH']}"})
    assert run.verdict == ("fail", "setup") and "no fonts" in run.only["message"]
