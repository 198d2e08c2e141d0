"""What tracing cannot follow makes a test always affected."""

import os
import socket

import pytest
from support.tracing import add_odd_calls, affected, check, reasons, settle

PYTHON = "/usr/bin/python3 -BI -c"
CLIENT = (
    PYTHON
    + """ 'import socket, sys; s = socket.socket({family}); s.connect({address}); sys.exit(s.recv(3) != b"yes")'"""
)
SERVER = """
import os, socket, sys
server = socket.socket({family})
server.bind({address})
server.listen()
if sys.argv[1] == "tcp":
    print(server.getsockname()[1], file=open(sys.argv[2] + "/port", "w"), flush=True)
if os.fork() == 0:
    os.setsid()
    os.closerange(0, 3)
    while True:
        server.accept()[0].send(open("served", "rb").read())
"""


def assert_always_affected(project, reason):
    assert affected(project) == {"a.t": "pass"}
    assert reason in reasons(project, "a.t")
    assert affected(project) == {"a.t": "pass"}


@pytest.mark.parametrize(
    "commands, reason",
    [
        ("./odd io_uring", "it used io_uring"),
        ("./odd many", "it used more than 100000 paths"),
        (f"{PYTHON} 'import socket; socket.socket(type=socket.SOCK_DGRAM)'", "it used the network"),
        ("cat /proc/loadavg >/dev/null", "it read the kernel's /proc/loadavg"),
        ("ls /proc/1/ >/dev/null 2>&1 || true", "a process that it had not started"),
        ("mv sub other; mv other sub", "it moved the folder sub"),
        ("exec 5<>../pipe", "pipe, which neither it nor its setup serves"),
        (f"{PYTHON} 'import os; os.chroot(\"/\")' 2>/dev/null || true", "the root folder"),
    ],
)
def test_what_cannot_be_followed(project, commands, reason):
    add_odd_calls(project)
    project.write("sub/file", "")
    os.mkfifo(project / "../pipe")
    check(project, "a.t", commands)
    assert_always_affected(project, reason)


def test_a_test_on_a_target_is_not_traced(project):
    check(project, "a.t", "")
    project.suite('tests = "a.t"\ntarget-command = "sh -c"')
    assert_always_affected(project, "it ran on another machine")


def test_a_terminal_of_another_process_is_a_device(project):
    master, slave = os.openpty()
    check(project, "a.t", f"echo >{os.ttyname(slave)}")
    assert_always_affected(project, "it used a terminal")
    os.close(master)
    os.close(slave)


def test_harmless_devices_and_its_own_terminal_raise_no_doubt(project):
    commands = "head -c1 /dev/urandom /dev/zero /proc/self/maps /proc/cpuinfo >/dev/null"
    check(project, "a.t", commands + "; : >/dev/tty", "terminal = true")
    check(project, "b.t", "mkfifo p; exec 5<>p; rm p")
    settle(project)


@pytest.mark.parametrize("kind", ["tcp", "path", "abstract"])
def test_a_server_outside_the_fixture(project, kind):
    family = socket.AF_INET if kind == "tcp" else socket.AF_UNIX
    with socket.socket(family) as server:
        name = f"\0assay-test-{os.getpid()}"
        server.bind({"tcp": ("127.0.0.1", 0), "path": str(project / "s"), "abstract": name}[kind])
        server.listen()
        address = repr(server.getsockname()).replace("'", '"')
        check(
            project, "a.t", f"{PYTHON} 'import socket; socket.socket({family}).connect({address})'"
        )
        assert_always_affected(project, "which neither it nor its setup serves")


@pytest.mark.parametrize("kind", ["tcp", "path"])
def test_what_the_fixtures_server_reads_is_an_input_of_its_tests(project, kind):
    family = socket.AF_INET if kind == "tcp" else socket.AF_UNIX
    own = '("127.0.0.1", 0)' if kind == "tcp" else 'os.chdir(sys.argv[2]) or "s"'
    text = SERVER.format(family=family, address=own).replace(
        '"served"', repr(str(project / "served"))
    )
    project.write("server.py", text)
    project.write("served", "yes")
    address = '("127.0.0.1", int(open("port").read()))' if kind == "tcp" else '"s"'
    check(project, "a.t", "cd $S; " + CLIENT.format(family=family, address=address))
    setup = f'["/usr/bin/python3", "-BI", "server.py", "{kind}", "{{suite_tmp}}"]'
    project.suite(f'tests = "a.t"\nenv = {{ S = "{{suite_tmp}}" }}\nsetup = {setup}')
    settle(project)
    project.write("served", "no!")
    assert reasons(project, "a.t") == "for its setup: served has changed"
    assert affected(project) == {"a.t": "fail"}


@pytest.mark.parametrize("afterwards", ["", "old"])
def test_an_input_that_changes_while_the_test_runs(project, afterwards):
    project.write("data", "old")
    wait = "echo $$ >../pid; until [ -e ../go ]; do sleep 0.01; done; rm ../go"
    check(project, "a.t", f"cat data >/dev/null; {wait}")
    running = project.start("--trace")
    project.pid_in("../pid")
    project.write("data", "new")
    project.write("data", afterwards)
    project.write("../go", "")
    running.communicate()
    assert running.returncode == 0
    assert "which changed while it ran" in reasons(project, "a.t")
