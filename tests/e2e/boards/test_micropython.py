"""The format micropython. Here CPython or the micro:bit runs the scripts; the rigs have the Unix
port, and MicroPython's own runners."""

import json
import sys

import pytest
from support.boards.rack import MICROBIT
from support.micropython import MULTI_SCRIPTS, PAIR, SCRIPTS, add_scripts, unittest_summary
from support.needs import need

CRASH_THEN_SKIP = """import os, time
def instance0(): multitest.next(); os.abort()
def instance1(): time.sleep(0.5); multitest.skip()
"""
FLAGS = ["--format", "micropython", "--interpreter", sys.executable]


@pytest.mark.parametrize("scripts, folder", [(SCRIPTS, "tests"), (MULTI_SCRIPTS, "tests/multi")])
def test_each_script_has_its_verdict(project, scripts, folder):
    due = add_scripts(project, scripts)
    run = project.run(*FLAGS, folder)
    assert run.statuses == due, run.out


def test_a_search_leaves_out_what_run_tests_py_does(project):
    for name in ["basics/a", "import/pkg/mod", "multi_net/a", "feature_check/a", "run-tests"]:
        project.write(f"tests/{name}.py", "")
    project.suite('tests = "tests"\nformat = "micropython"')
    assert project.listed() == ["tests/basics/a.py"]
    assert project.listed(*FLAGS, "tests/multi_net") == ["tests/multi_net/a.py"]


def test_outside_a_checkout_only_packages_and_probes_are_left_out(project):
    for name in ["__init__", "a", "net/b", "pkg/__init__", "pkg/c", "feature_check/d"]:
        project.write(f"t/{name}.py", "")
    assert project.listed(*FLAGS, "t") == ["t/a.py", "t/net/b.py"]


def test_a_link_into_a_tree_keeps_its_rules(project):
    add_scripts(project, SCRIPTS, "../elsewhere")
    (project / "link").symlink_to("../elsewhere/basics")
    assert project.run(*FLAGS, "link/builtin_help.py").verdict == ("pass", None)


@pytest.mark.parametrize("paths", [[], ["t"], ["t/a.py", "t/b.py"]])
def test_failed_tests_run_again_in_the_format_that_they_had(project, paths):
    project.write("t/a.py", "print(1)")
    project.write("t/a.py.exp", "1\n\n")
    project.write("t/b.py", "1 // 0")
    project.run(*FLAGS, "t")
    again = project.run("--failed", *FLAGS[2:], *paths).report["tests"]
    assert [(test["format"], test["status"]) for test in again] == [("micropython", "fail")] * 2


def test_the_tables_of_the_trees_runner_count(project):
    failing = ("print(12)", "\\\\d\\+\n", None)
    add_scripts(project, {f"misc/{name}.py": failing for name in ["regex", "here", "flaky", "mac"]})
    project.write(
        "tests/run-tests.py",
        'tests_with_regex_output = ["misc/regex.py"]\n'
        'platform_tests_to_skip = {\n "linux": ("misc/here.py",),\n "rp2": ("misc/mac.py",),\n}\n'
        'flaky_tests_to_ignore = {\n "misc/flaky.py": ("why", None),\n'
        ' "misc/mac.py": ("why", ("darwin",)),\n}\n',
    )
    statuses = project.run(*FLAGS, "tests").statuses
    assert list(statuses.values()) == ["ignored", "skip", "fail", "pass"]


@pytest.mark.parametrize(
    "probe, code", [("target_info", "1 // 0"), ("async_check", "import os; os.abort()")]
)
def test_a_broken_build_skips_nothing(project, probe, code):
    add_scripts(project, {"basics/async_a.py": ("", "", None)})
    project.write(f"tests/feature_check/{probe}.py", code)
    assert project.run(*FLAGS, "tests").verdict == ("fail", "setup")


@pytest.mark.parametrize(
    "code, reference, cause",
    [
        (unittest_summary("FAILED (failures=0, errors=1)") + unittest_summary("OK"), None, "check"),
        (unittest_summary("FAILED (failures=1, errors=0)") + "print('done')", None, "check"),
        ("import os; os.abort()", "CRASH", "signal"),
        (CRASH_THEN_SKIP, None, "signal"),
        ("import time; time.sleep(30)", "", "timeout"),
        (PAIR.replace('"go")\n    multitest.o', '"no")\n    multitest.o'), "", "timeout"),
        (PAIR + "    import os; os.abort()\n", None, "signal"),
    ],
)
def test_failures_have_their_causes(project, code, reference, cause):
    add_scripts(project, {"a.py": (code, reference, None)})
    assert project.run(*FLAGS, "--timeout", "2", "tests/a.py").verdict == ("fail", cause)


def test_accept_writes_only_plain_references(project):
    names = ["basics/wrong.py", "basics/bytes_compare3.py", "basics/raises.py"]
    add_scripts(project, {name: SCRIPTS[name] for name in names})
    add_scripts(project, {"basics/unlisted.py": ("print(1)", "########\n1\n", None)})
    before = project.files()
    project.run(*FLAGS, "tests")
    project.assay("accept")
    assert project.files() == before | {"tests/basics/wrong.py.exp": b"1\n"}


def test_the_interpreter_comes_from_a_key_or_the_environment(project):
    project.write("a.py", "print(1)")
    env = {"MICROPY_MICROPYTHON": sys.executable}
    assert project.run("--format", "micropython", "a.py", env=env).code == 0
    project.script("new/port", "echo 2")
    project.suite('tests = "a.py"\nformat = "micropython"\ninterpreter = "{variant}/port"')
    assert project.run("--variant", "new", env=env).verdict == ("fail", "mismatch")
    run = project.run("--interpreter", "no/such")
    assert run.code == 2 and "no such program" in run.err


def on_microbits(project, format):
    need("micro:bit")
    project.suite(
        f'tests = "tests/*/*.py"\nexclude = "tests/feature_check"\nformat = "{format}"\n'
        f"board-command = {json.dumps(MICROBIT)}\npace = {{ bytes = 16, seconds = 0.005 }}"
    )
    return project.run()


def test_scripts_run_on_a_board(project):
    names = ["same", "wrong", "raises", "skips", "unit_failed", "async_any", "set_any"]
    due = add_scripts(project, {f"basics/{n}.py": SCRIPTS[f"basics/{n}.py"] for n in names})
    assert on_microbits(project, "micropython").statuses == due


def test_an_instance_goes_on_after_its_board_has_rebooted(project):
    code = (
        "import machine\ndef instance0_late(): print('up')\ndef instance0():\n multitest.next()\n"
        " multitest.expect_reboot('instance0_late')\n machine.reset()"
    )
    output = "--- instance0 ---\nWAIT_FOR_REBOOT instance0_late 0\nup\n"
    due = add_scripts(project, {"multi/a.py": (code, output, "pass")})
    assert on_microbits(project, "micropython").statuses == due


def test_the_board_format_heeds_unittest_and_notes_empty_output(project):
    failed = unittest_summary("FAILED (failures=1, errors=0)")
    add_scripts(project, {"t/failed.py": (failed, None, 0), "t/idle.py": ("x = 1", "", 0)})
    run = on_microbits(project, "board")
    assert run.statuses == {"tests/t/failed.py": "fail", "tests/t/idle.py": "pass"}
    assert "note: nothing was compared: the script printed nothing" in run.out
