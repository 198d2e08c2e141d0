"""What must hold on any real MicroPython. Each firmware's test file supplies the fixture `rack`."""

import json
import signal
import socket
import subprocess

import pytest
from support.needs import need
from support.project import wait_until


def friendly(commands, **more):
    return json.dumps({"tst-proc": commands, **more})


def run_on(project, ports, *arguments):
    """Slowly, for firmware that has no flow control."""
    if not (project / "assay.toml").exists():
        project.suite('tests = ["."]\npace = { bytes = 16, seconds = 0.005 }\nboard-patience = 3')
    return project.run(*arguments, "--ports", *ports)


RAW_CASES = {
    "plain": ("print('a')\nprint()\nprint('\\x1b[31mb\\x1b[0m')", "\na\r\nb", "pass", None),
    "windows": ("\ufeffif 1:\r\n    print('a')\r\n", "a", "pass", None),
    "empty": ("", "", "pass", None),
    "wrong": ("print('a')", "b", "fail", "mismatch"),
    "short": ("print('a')", "a\nb", "fail", "mismatch"),
    "raises": ("print('a')\n1 // 0", "a", "fail", "exit-code"),
    "syntax": ("def (:\n" + "x = 1\n" * 40, "", "fail", "exit-code"),
    "skips": ("print('SKIP')", "a", "skip", None),
    "skips-out": ("print('SKIP')\nraise SystemExit", "a", "skip", None),
    "exits": ("print('a')\nraise SystemExit", "a", "pass", None),
    "marks": ("print('a\\x04b')", "a\x04b", "pass", None),
    "false-end": (
        "import sys\nprint('a\\x04\\x04>', end='')\nsum(range(9999))\nprint('b')",
        "a",
        "fail",
        "mismatch",
    ),
    "state-1": ("left = 1", "", "pass", None),
    "state-2": ("print('left' in dir())", "False", "pass", None),
}


def test_raw_scripts(project, rack):
    for name, (script, expected, _, _) in RAW_CASES.items():
        project.write(f"{name}.py", script)
        project.write(f"{name}.py.exp", expected)
    run = run_on(project, [rack.plug()])
    found = {test["id"][:-3]: (test["status"], test["cause"]) for test in run.report["tests"]}
    assert found == {name: case[2:] for name, case in RAW_CASES.items()}, run.out
    assert "ZeroDivisionError" in run.out


@pytest.mark.parametrize(
    "expected, status",
    [("########\nValueError: x", "pass"), ("########", "fail"), ("########.*", "fail")],
)
def test_an_exception_passes_only_where_a_line_names_it(project, rack, expected, status):
    project.write("a.py", "# assay: match = 'regex'\nraise ValueError('x')")
    project.write("a.py.exp", expected)
    assert run_on(project, [rack.plug()]).only["status"] == status


def test_a_timeout_costs_one_test_and_keeps_its_traffic(project, rack):
    project.write("a.py", "# assay: timeout = 1\nprint('step 1')\nwhile True: pass")
    project.write("b.py", "print(2)")
    project.write("a.py.exp", "step 1")
    project.write("b.py.exp", "2")
    run = run_on(project, [rack.plug()])
    assert [test["cause"] for test in run.report["tests"]] == ["timeout", None]
    (transcript,) = (project / ".assay").rglob("a.py.serial")
    assert (
        "step 1" in run.out and "< " in transcript.read_text() and "\\x03" in transcript.read_text()
    )


FRIENDLY_CASES = {
    "sum": (["1 + 1"], ["########", r">>> 1 \+ 1", "2", ">>>"], None),
    "wrong": (["1 + 1"], ["########", "3", "########"], "mismatch"),
    "prefix": (["print('okay')"], ["########", "ok", "########"], "mismatch"),
    "block": (["for i in (7, 8):", "print(i)", "\b"], ["########", "7", "8", ">>>"], None),
    "reboot": (["x = 1", "CTRL-D", "'x' in dir()"], ["########", "False", ">>>"], None),
    "raw": (
        ["CTRL-A", "print(6 * 7)", "CTRL-D", "CTRL-B"],
        ["########", ">OK42", "########"],
        None,
    ),
    "paste": (["CTRL-E", "y = 4", "CTRL-D", "y"], ["########", "4", ">>>"], None),
    "raises": (["nothing"], ["########"], "exit-code"),
    "foreseen": (["nothing"], ["########", "NameError: .*", ">>>"], None),
    "bare": (["CTRL-C", "1"], [], None),
    "bare-raises": (["1 // 0", "1"], [], "exit-code"),
}


def test_friendly_commands(project, rack):
    for name, (commands, expected, cause) in FRIENDLY_CASES.items():
        # One that passes must end by itself, long before the limit on this whole test.
        more = {"exp-value": expected, "regex": True, "timeout": 2 if cause == "mismatch" else 999}
        project.write(f"{name}.json", friendly(commands, **more))
    run = run_on(project, [rack.plug(), rack.plug()])
    found = {test["id"][:-5]: test["cause"] for test in run.report["tests"]}
    assert found == {name: case[2] for name, case in FRIENDLY_CASES.items()}, run.out
    assert "nothing was compared" in run.out


def test_the_hosts_python_is_the_expected_value(project, rack):
    project.write("same.py", "print(2 ** 10)")
    project.write("other.py", "import sys\nprint(sys.implementation.name)")
    project.write("alien.py", "import micropython")
    project.write("suite.json", '{"test-dirs": ["."], "enable-host-expect": true}')
    run = run_on(project, [rack.plug()])
    assert [test["cause"] for test in run.report["tests"]] == ["setup", "mismatch", None]
    assert "host's Python, not from a file" in project.assay("accept").out


def test_accept_writes_exp_files(project, rack):
    port = rack.plug()
    project.write("a.py", "# assay: match = 'regex'\nprint(1)\nprint('(2)')")
    project.write("a.py.exp", "\\d\r\nold\r\n")
    project.write("b.json", friendly(["3"], timeout=1, **{"exp-file": "b.txt"}))
    assert [test["cause"] for test in run_on(project, [port]).report["tests"]] == [
        "mismatch",
        "setup",
    ]
    assert project.assay("accept").code == 0
    assert project.read("a.py.exp") == "\\d\r\n\\(2\\)\r\n" and ">>> 3\n3\n>>>\n" in project.read(
        "b.txt"
    )
    assert run_on(project, [port]).code == 0


def test_jobs_share_boards_without_deadlock(project, rack):
    member = {"protocol": "micropython-repl-raw", "tst-proc": ["../m.py"], "exp-value": ["1"]}
    project.write("m.py", "print(1)")
    for name, count in zip("abcde", [2, 3, 2, 1, 4]):
        project.write(f"{name}/__job__.json", json.dumps({"job-tests": [member] * count}))
    run = run_on(project, [rack.plug() for _ in range(3)], "-j1")
    assert list(run.statuses.values()) == ["pass"] * 4 + ["fail"], run.out
    assert "needs 4 boards, and there are only 3" in run.out


def test_a_wedged_board_is_set_aside(project, rack):
    ports = [rack.plug(), rack.plug()]
    rack.signal(ports[0], signal.SIGSTOP)
    for name in "abc":
        project.write(f"{name}.py", "print(1)")
        project.write(f"{name}.py.exp", "1")
    run = run_on(project, ports)
    assert run.code == 0 and f"{ports[0]} is set aside" in run.out


def test_a_port_is_locked_and_ctrl_c_frees_it(project, rack):
    port = rack.plug()
    project.write("a.json", friendly(["while True: pass", ""], timeout=999))
    project.write("b.json", '{"protocol": "host-process", "tst-proc": ["touch started"]}')
    first = project.start("run", "--ports", port)
    wait_until((project / "started").exists)
    second = project.run("a.json", "--ports", port)
    first.send_signal(signal.SIGINT)
    first.communicate()
    assert second.code == 2 and f"{port} is busy" in second.err and first.returncode == 130
    assert "MicroPython" in project.assay("boards", "--ports", port).out


def test_a_board_behind_a_socket(project, rack):
    need("socat")
    with socket.create_server(("127.0.0.1", 0)) as server:
        project.write("a.py", "print(1)")
        project.write("a.py.exp", "1")
        process = project.start(
            "run", "--ports", f"socket://127.0.0.1:{server.getsockname()[1]}", "a.py"
        )
        server.settimeout(30)
        link, _ = server.accept()
    with link, subprocess.Popen(["socat", "-", rack.plug() + ",rawer"], stdin=link, stdout=link):
        assert b"1 passed" in process.communicate()[0]
