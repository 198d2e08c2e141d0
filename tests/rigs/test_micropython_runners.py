"""assay beside run-tests.py and run-multitests.py, on MicroPython's own tests and in its Unix port."""

import re
import shutil
import sys

import pytest
from support.boards.rack import UNIX_PORT, Rack
from support.micropython import INTERPRETER, MULTI_SCRIPTS, SCRIPTS, add_scripts
from support.needs import need
from support.project import REPOSITORY

SOURCE = REPOSITORY / "build/micropython-source"
need("root", "unshare", "ip", str(SOURCE))
OWN_NETWORK = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
FLAGS = ["--format", "micropython"]
RERUNS = 3


@pytest.fixture
def tree(project):
    for folder in ["tests", "tools", "extmod/asyncio"]:
        shutil.copytree(SOURCE / folder, project / folder)
    project.env["MICROPY_MICROPYTHON"] = str(INTERPRETER)
    project.env["MICROPY_CPYTHON3"] = sys.executable
    project.env["PATH"] += ":/usr/sbin"
    return project


def their_verdicts(tree, runner, names):
    """With what the runner printed."""
    jobs = ["-j1"] if runner == "run-tests.py" else []
    process = tree.command(*OWN_NETWORK, sys.executable, "-u", runner, *jobs, *names, cwd="tests")
    text = (process.stdout + process.stderr).decode(errors="replace")
    words = {name: word for word, name in re.findall(r"^(pass|skip|FAIL)  (\S+)", text, re.M)}
    words |= dict(re.findall(r"^(\S+) on \S+: (pass|skip|FAIL)$", text, re.M))
    return {name: word.lower() for name, word in words.items()}, text


def our_verdicts(tree, names):
    return tree.run(*FLAGS, *names, cwd="tests", under=OWN_NETWORK).statuses


def both_verdicts(tree, runner, names):
    """Those of MicroPython's runner, and assay's. A script that they differ on runs again, alone.

    The runners err on a busy machine: run-multitests.py starts a script while the server of a
    skipped one may still hold the port, and run-tests.py gives the REPL 20 ms to answer. assay has
    no such excuse, so its first verdict stands, unless it failed a script that races the clock.
    """
    theirs, _ = their_verdicts(tree, runner, names)
    ours = our_verdicts(tree, names)
    for name in [name for name in names if ours.get(name) != theirs.get(name)]:
        races_the_clock = re.search(r"\b(sleep|settimeout)\(", tree.read(f"tests/{name}"))
        for _ in range(RERUNS):
            again, printed = their_verdicts(tree, runner, [name])
            theirs |= again
            if races_the_clock and ours.get(name) == "fail":
                ours |= our_verdicts(tree, [name])
            if ours.get(name) == theirs.get(name):
                break
        assert ours.get(name) == theirs.get(name), f"{name}:\n{printed}"
    return theirs, ours


@pytest.mark.parametrize("folder", ["basics", "float", "micropython", "cmdline", "multi_net"])
def test_micropythons_tests_get_the_verdicts_of_their_runner(tree, folder):
    # Debian's source lacks the module unittest, without which run-tests.py stops.
    scripts = [
        p for p in (tree / "tests" / folder).glob("*.py") if b"unittest" not in p.read_bytes()
    ]
    runner = "run-multitests.py" if folder == "multi_net" else "run-tests.py"
    theirs, ours = both_verdicts(tree, runner, [f"{folder}/{path.name}" for path in scripts])
    assert ours == theirs and "pass" in theirs.values()


@pytest.mark.parametrize(
    "runner, scripts", [("run-tests.py", SCRIPTS), ("run-multitests.py", MULTI_SCRIPTS)]
)
def test_scripts_that_fail_and_skip_do_so_under_both(tree, runner, scripts):
    add_scripts(tree, scripts)
    theirs, ours = both_verdicts(tree, runner, list(scripts))
    assert ours == theirs == {name: status for name, (_, _, status) in scripts.items()}


def test_instances_run_on_boards(project):
    due = add_scripts(project, MULTI_SCRIPTS)
    rack = Rack(UNIX_PORT)
    try:
        run = project.run(*FLAGS, "tests/multi", "--ports", rack.plug(), rack.plug())
    finally:
        rack.close()
    assert run.statuses == due, run.out
