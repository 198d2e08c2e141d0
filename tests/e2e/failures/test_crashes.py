"""The stack of a crash, from a second run under the tracer."""

import errno
import re

import pytest
from support.faults import FATAL, add_faulty, place_of, without
from support.harnesses import automake, cmake, meson, sh_tests
from support.kyua import atf_program, kyuafile
from support.needs import need
from support.project import PASSING_TAP, is_gone
from support.puppets import FRAMEWORKS, Puppet
from support.samples import FORMATS, shell_test, suite_of


def frames_in(text):
    """Each function with its FILE:LINE."""
    return re.findall(r"^ {8}(\w+) +\S*?(faulty\.c:\d+)", text, re.M)


CALLS = [(name, place_of(name)) for name in ("peek", "parse", "main")]


@pytest.mark.parametrize("build", ["plain", "optimised", "clang", "static"])
def test_a_crash_shows_its_frames_and_source_line(project, build):
    add_faulty(project, build)
    project.script("a.t", "exec faulty null")
    run = project.run()
    assert run.verdict == ("fail", "signal") and frames_in(run.out) == CALLS, run.out
    assert "faulty got SIGSEGV for the address 0x0, when the test was run again" in run.out
    assert "| return *place;" in run.out and "libc" not in run.out


def test_the_frames_are_those_that_gdb_finds(project):
    add_faulty(project)
    project.script("a.t", "exec faulty thread")
    theirs = project.command(
        "gdb", "-batch", "-ex", "run", "-ex", "bt", "--args", "faulty", "thread"
    )
    found = re.findall(
        r"^#\d+ +(?:0x\w+ in )?(\w+) .*/(faulty\.c:\d+)$", theirs.stdout.decode(), re.M
    )
    assert frames_in(project.run().out) == found and len(found) == 3


@pytest.mark.parametrize("format", [each for each in FORMATS if each != "board"])
def test_the_child_of_a_script_has_its_stack_in_every_format(project, format):
    add_faulty(project)
    suite_of(project, shell_test(project, format, "faulty null; exit 1"), format)
    run = project.run()
    assert run.verdict[0] == "fail" and frames_in(run.out) == CALLS, run.out


@pytest.mark.parametrize("harness", ["ctest", "meson", "automake", "kyua"])
def test_so_has_an_entry_of_a_build_folder(project, harness):
    add_faulty(project)
    project.script("a.sh", "faulty null")
    if harness == "ctest":
        cmake(project, sh_tests(a="faulty null"))
    elif harness == "meson":
        meson(project, "test('a', find_program('a.sh'))")
    elif harness == "automake":
        automake(project, "AM_TESTS_ENVIRONMENT = export A=1;\nTESTS = a.sh")
    else:
        atf_program(project, "prog", a="faulty null || atf_fail no")
        kyuafile(project, 'atf_test_program{name="prog"}')
    assert frames_in(project.run().out) == CALLS


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_case_has_its_stack_without_its_frameworks_frames(project, framework):
    Puppet(project, framework).write(["pass S.a", "crash S.b", "pass S.c"])
    run = project.run("-j1", "prog")
    assert list(run.statuses.values()) == ["pass", "fail", "pass"]
    stack = run.out.partition("got SIGSEGV")[2].partition("rerun:")[0]
    assert re.search(r"^ +perform ", stack, re.M) and stack.count("\n") < 20, run.out


@pytest.mark.parametrize("fault", ["reraise", "leave"])
def test_a_handler_does_not_hide_the_place(project, fault):
    add_faulty(project)
    project.script("a.t", f"exec faulty {fault}")
    assert frames_in(project.run().out) == CALLS


@pytest.mark.parametrize(
    "build, fault, shown",
    [
        (
            "plain",
            "assert",
            rf"__assert_fail +libc.so.6, and \d frames within it\n +main +\S*{place_of('assert')}",
        ),
        ("plain", "wild", rf"0x0\n +main +\S*{place_of('wild')}"),
        ("plain", "deep", r"descend +\S+, \d+ times\n(.*\n)? +the stack is over 200 frames deep"),
        ("plain", "smash", r"smash +\S*faulty.c(.*\n)+.*the stack may be overwritten"),
        ("stripped", "null", r"faulty\+0x\w+\n(.*\n)* +no line numbers: faulty is stripped"),
    ],
)
def test_an_odd_stack_gives_what_is_known(project, build, fault, shown):
    add_faulty(project, build)
    project.script("a.t", f"exec faulty {fault}")
    run = project.run()
    assert run.verdict == ("fail", "signal") and re.search(shown, run.out), run.out


def test_symbols_may_be_in_a_file_beside_the_program(project):
    add_faulty(project)
    project.command(
        "sh",
        "-ec",
        "cd ../tools; objcopy --only-keep-debug faulty faulty.dbg; strip faulty; objcopy --add-gnu-debuglink=faulty.dbg faulty",
    )
    project.script("a.t", "exec faulty null")
    assert frames_in(project.run().out) == CALLS


@pytest.mark.parametrize("error", [errno.EPERM, FATAL])
def test_a_container_without_ptrace_gives_the_reason(project, error):
    add_faulty(project)
    project.script("a.t", "echo >> runs; exec faulty null")
    run = project.run(under=without(project, "ptrace", error))
    assert run.verdict == ("fail", "signal") and "no stack: ptrace is refused" in run.out
    assert project.read("runs") == "\n"


def test_it_needs_no_rights(project):
    need("root", "setpriv")
    add_faulty(project)
    project.script("a.t", "exec faulty null")
    powerless = ("setpriv", "--bounding-set=-all", "--inh-caps=-all", "--no-new-privs")
    assert frames_in(project.run(under=powerless).out) == CALLS


@pytest.mark.parametrize(
    "then, reason",
    [(PASSING_TAP, "did not crash"), ("sleep 1000 & echo $! > pid; wait", "took too long")],
)
def test_a_second_run_that_differs_changes_no_verdict(project, then, reason):
    add_faulty(project)
    project.script("a.t", f"mkdir once && exec faulty null; {then}")
    run = project.run()
    assert run.verdict == ("fail", "signal") and reason in run.out
    assert not (project / "pid").exists() or is_gone(int(project.read("pid")))


def test_accept_takes_the_output_of_the_first_run(project):
    add_faulty(project)
    project.script("a.test", "echo >> runs; wc -l < runs; faulty null; true", "")
    assert frames_in(project.run().out) == CALLS and project.read("runs") == "\n\n"
    assert project.assay("accept").code == 0 and project.read("a.test.ref").startswith("1\n")


@pytest.mark.parametrize(
    "setting", ['setup = "true"', "serial = true", 'locks = "db"', 'stacks = "never"']
)
def test_a_test_that_shares_state_runs_again_only_if_asked(project, setting):
    add_faulty(project)
    project.script("a.t", "echo >> runs; exec faulty null")
    project.suite(f'tests = "a.t"\n{setting}')
    run = project.run()
    assert project.read("runs") == "\n" and ("not run again" in run.out) == ("never" not in setting)
    assert frames_in(project.run("--stacks", "always").out) == CALLS


def test_another_failure_runs_once_unless_stacks_are_always_wanted(project):
    add_faulty(project)
    project.script("a.t", "echo >> runs; { faulty null; } 2>/dev/null; exit 1")
    assert frames_in(project.run().out) == [] and project.read("runs") == "\n"
    assert frames_in(project.run("--stacks=always").out) == CALLS


def test_no_core_is_left_in_the_tree(project):
    add_faulty(project)
    project.script("a.t", "exec faulty null")
    before = project.files()
    with_cores = ("sh", "-c", 'ulimit -c "$(ulimit -H -c)"; exec "$@"', "sh")
    assert frames_in(project.run(under=with_cores).out) == CALLS and project.files() == before


def test_every_report_has_the_stack(project):
    add_faulty(project)
    project.script("a.t", "exec faulty null")
    env = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(project / "summary")}
    run = project.run("--junit=r.xml", "--tap=r.tap", "--html=page", "--events=r.events", env=env)
    files = ["r.xml", "r.tap", "page/index.html", "r.events", "summary"]
    for text in [*map(project.read, files), project.assay("show").out]:
        assert place_of("parse") in text
    line = place_of("peek").partition(":")[2]
    assert re.search(rf"^::error file=\S*faulty.c,line={line},", run.out, re.M)


def test_crashes_of_children_leave_room_for_that_of_their_parent(project):
    add_faulty(project)
    project.script("a.t", "exec faulty deaths")
    assert frames_in(project.run().out)[:3] == CALLS
