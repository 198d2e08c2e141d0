"""`assay debug` with real gdb, --wrap, and the line that repeats a test by hand."""

import re

import pytest
from support.faults import add_faulty, place_of
from support.harnesses import automake, c_project, cmake, sh_tests
from support.kyua import atf_program, kyuafile
from support.needs import need
from support.project import PASSING_TAP
from support.puppets import FRAMEWORKS, Puppet
from support.samples import FORMATS, shell_test, suite_of

need("gdb", "strace")
BATCH = ("--debugger", "gdb -nx -batch -ex run -ex bt")
SETTINGS = """tests = "t/a.t"
cwd = "work"
stdin = "it's input"
env = { ODD = "a 'b'\\n$c", HOME = false }
command = ["sh", "{test}", "two words"]
"""
TELLS = 'printf "%s|" "$1" "$ODD" "${HOME-none}" "${LINES-none}" "${PWD##*/}" "$(cat)" > ../told'
TOLD = "two words|a 'b'\n$c|none|none|work|fed|"


def odd_test(project, ending, settings=""):
    project.script("t/a.t", f"{TELLS}; {ending}")
    project.write("it's input", "fed")
    project.write("work/keep", "")
    project.suite(SETTINGS + settings)


def test_gdb_gets_the_real_command_folder_environment_input_and_fixture(project):
    fixture = 'setup = "echo up >> log"\nteardown = "echo down >> log"'
    odd_test(project, "echo test >> ../log", fixture)
    project.assay("debug", *BATCH, "t/a.t")
    assert project.read("told") == TOLD and project.read("log").split() == ["up", "test", "down"]
    assert not (project / ".assay/runs").exists()


@pytest.mark.parametrize("format", [each for each in FORMATS if each not in ("board", "ddtt")])
def test_gdb_stops_in_the_child_that_crashes(project, format):
    add_faulty(project)
    file = shell_test(project, format, "ls >/dev/null; faulty null; exit 1")
    suite_of(project, file, format)
    before = project.files()
    run = project.assay("debug", *BATCH, file)
    assert re.search(rf"^#1 .*parse .*{place_of('parse')}", run.out, re.M), run.out + run.err
    assert project.files() == before


def test_a_ddtt_script_is_debugged_in_its_host(project):
    project.write("C.GRA", 'RAISE $DLL=libc.so.6 $FUNC=raise $CALL="int R(int N)" $EXPECTED R=NUM')
    project.write("A.SCR", "@NEWALIAS c C.GRA\nc RAISE N=11 EV_R=0\n")
    out = project.assay("debug", *BATCH, "A.SCR").out
    assert "received signal SIGSEGV" in out and "ffi_call" in out


def test_at_its_prompt_it_takes_breakpoints_and_ctrl_c(project):
    add_faulty(project)
    project.script("a.t", "ls >/dev/null; faulty null")
    terminal = project.terminal(
        "debug",
        "--debugger",
        "gdb -nx -iex 'set style enabled off' -iex 'set pagination off'",
        "a.t",
    )
    for _ in range(3):
        terminal.expect("(gdb) ")
        terminal.type("\x03")
        terminal.expect("Quit")
    for command, answer in [
        ("break parse", "pending"),
        ("run", "hit Breakpoint 1"),
        ("bt", "in main"),
    ]:
        terminal.expect("(gdb) ")
        terminal.type(command + "\n")
        terminal.expect(answer)
    terminal.type("set confirm off\nquit 7\n")
    assert terminal.finish() == 7


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_single_case_is_selected(project, framework):
    puppet = Puppet(project, framework)
    puppet.write(["pass S.a", "crash S.b", "pass S.c"])
    run = project.assay("debug", *BATCH, "prog::S.b")
    assert "SIGSEGV" in run.out and puppet.batches() == [["S.b"]]
    many = project.assay("debug", *BATCH, "prog")
    assert many.code == 2 and "this selects 3" in many.err and "prog::S.a" in many.err
    project.run("prog")
    puppet.log()
    project.command("sh", "-c", project.asked("show", "prog::S.b")["tests"][0]["by_hand"])
    assert puppet.batches() == [["S.b"]]


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_case_stops_at_its_failed_assertion(project, framework):
    Puppet(project, framework).write(["fail S.a"])
    assert "SIGTRAP" in project.assay("debug", *BATCH, "prog::S.a").out


def test_it_builds_first_as_run_does(project):
    c_project(project, "Ninja")
    assert "exited normally" in project.assay("debug", *BATCH, "--build", "build::two").out


def test_what_cannot_be_debugged_says_why(project):
    project.script("a.t", "# assay: skip = 'not today'")
    board = shell_test(project, "board", "true")
    for arguments, reason in [
        (["a.t"], "not today"),
        ([board], "no program of this machine"),
        (["--debugger=nosuch", "a.t"], "cannot find the debugger"),
    ]:
        run = project.assay("debug", *arguments)
        assert run.code == 2 and reason in run.err


def test_a_folder_called_debug_still_runs(project):
    project.script("debug/a.t", PASSING_TAP)
    project.script("more/b.t", PASSING_TAP)
    assert "1 passed" in project.assay("debug", "-j", "2").out
    assert "2 passed" in project.assay("debug", "more").out
    assert "exited normally" in project.assay("debug", *BATCH, "debug/a.t").out


@pytest.mark.parametrize("ending", ["exit 1", PASSING_TAP])
def test_show_prints_a_line_that_repeats_the_test(project, ending):
    odd_test(project, ending)
    project.run()
    (project / "told").unlink()
    line = project.asked("show", "t/a.t")["tests"][0]["by_hand"]
    project.command("sh", "-c", line, cwd="..")
    assert project.read("told") == TOLD and "by hand: (cd " in project.assay("show", "t/a.t").out


@pytest.mark.parametrize("kind", ["ctest", "automake", "kyua", "golden", "list", "exit", "ktap"])
def test_that_line_exists_for_other_formats(project, kind):
    body = f"echo >> {project / 'runs'}; exit 3"
    if kind == "ctest":
        cmake(project, sh_tests(a=body))
    elif kind == "automake":
        project.script("a.sh", f'test "$A" = 1 && {body}')
        automake(project, "AM_TESTS_ENVIRONMENT = export A=1;\nTESTS = a.sh")
    elif kind == "kyua":
        atf_program(project, "prog", a=body)
        kyuafile(project, 'atf_test_program{name="prog"}')
    else:
        suite_of(project, shell_test(project, kind, body), kind)
    project.run("-j1")
    project.command("sh", "-c", project.asked("show")["tests"][0]["by_hand"], cwd="..")
    assert project.read("runs") == "\n\n"


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_can_be_wrapped(project, format):
    wrap = "wrap = \"strace -f -e trace=execve -o '{root}/the trace'\""
    suite_of(project, shell_test(project, format, "true"), format, wrap)
    project.env["ASAN_OPTIONS"] += ":detect_leaks=0"  # for the DDTT host, which strace traces
    assert project.run().verdict == ("pass", None) and "/check" in project.read("the trace")


def test_a_wrapper_that_cannot_start_excuses_nothing(project):
    cmake(project, sh_tests(a=("false", "WILL_FAIL ON")))
    for command, reason in [("nosuch -x", "no such program"), ("strace 2>log", "no shell reads")]:
        run = project.assay("run", "--wrap", command)
        assert run.code == 2 and reason in run.err
    project.suite('tests = "build"\nwrap = "nosuch"')
    assert project.run().verdict == ("fail", "setup")


def test_the_wrapper_gets_the_program_and_not_the_shell_around_it(project):
    project.script("tool", 'basename "$1" >> "${0%/*}/wrapped"; exec "$@"')
    for name in ("by-line", "by-setting", "logged.sh", "reader.sh", "own.sh"):
        project.script(name, "true")
    project.write("a-text.txt", "./by-line a 2>&1 >/dev/null\n")
    project.suite('tests = "a-text.txt"', "list")
    project.suite('tests = "by-setting"\nformat = "exit"\ncommand = "./by-setting x"', "exit")
    project.suite('tests = "build"', "made")
    rules = "reader.log: logged.log\nown.log: FOO=1\nAM_TESTS_ENVIRONMENT = export A=1;"
    automake(project, f"TEST_EXTENSIONS = .sh\nTESTS = logged.sh reader.sh own.sh\n{rules}")
    run = project.run("--wrap", "./tool")
    assert sorted(project.read("wrapped").split()) == [
        "by-line",
        "by-setting",
        "logged.sh",
        "reader.sh",
    ]
    assert run.report["summary"]["failed"] == 1 and "own.sh" in run.out.partition("failed: ")[2]


def test_the_line_says_that_it_makes_no_private_view(project):
    project.write("a-text.txt", "false\n")
    project.run("a-text.txt")
    assert project.asked("show")["tests"][0]["by_hand"].endswith("where assay uses a copy")
