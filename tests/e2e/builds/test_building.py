"""--build, the key `build`, stale programs, and running under make."""

import signal

import pytest
from support.harnesses import by_name, c_project, check_shared_slots, cmake, succeed
from support.project import ASSAY, PASSING_TAP, is_gone
from support.repository import commit
from support.samples import FORMATS, edit, shell_test, suite_of

HARNESSES = ["Ninja", "Unix Makefiles", "meson", "automake"]


@pytest.mark.parametrize("harness", HARNESSES)
def test_programs_are_built_on_request_and_old_ones_are_pointed_out(project, harness):
    c_project(project, harness)
    run = project.run()
    assert by_name(run) == {"one": "fail", "two": "fail"}
    assert "build/one is not built; run `" in run.out

    assert project.run("--build", "build::one").statuses == {"build::one": "pass"}
    assert not (project / "build/two").exists()
    assert project.run("--build").code == 0
    run = project.run()
    assert (run.code, run.err) == (0, "")

    edit(project, "code.h", "0", "1")
    before = project.files()
    run = project.run()
    assert run.code == 0 and "build is out of date" in run.err and "code.h is newer" in run.err
    assert project.files() == before
    run = project.run("--build", "build")
    assert by_name(run) == {"one": "fail", "two": "fail"} and "out of date" not in run.err
    assert "rerun: assay run --build build::one" in run.out

    edit(project, "code.h", "1", "oops")
    run = project.run("--build")
    assert run.code == 2 and "oops" in run.err and "the build failed, so no test ran" in run.err


@pytest.mark.parametrize("harness", HARNESSES)
def test_a_test_that_is_new_to_the_project_is_built_and_run(project, harness):
    c_project(project, harness)
    project.suite('tests = "build"\nbuild = true')
    assert project.run().code == 0
    (project / "two.c").rename(project / "new.c")
    file = {"meson": "meson.build", "automake": "Makefile.am"}.get(harness, "CMakeLists.txt")
    edit(project, file, "two", "new")
    assert by_name(project.run()) == {"one": "pass", "new": "pass"}


@pytest.mark.parametrize("harness", ["Ninja", "meson", "automake"])
def test_bisect_configures_and_builds_each_revision(project, harness):
    c_project(project, harness)
    good = commit(project)
    edit(project, "code.h", "0", "1")
    bad = commit(project, "break it")
    commit(project)
    run = project.assay("bisect", "build::one", "--good", good, "--build", "--", "-j1")
    assert run.code == 0 and f"first bad commit: {bad}" in run.out
    assert not (project / "build/one").exists()


def test_bisect_builds_with_the_key(project):
    project.script("a.t", f"grep -q good made && {{ {PASSING_TAP}; }}")
    project.write("source", "good")
    project.suite('tests = "a.t"\nbuild = ["cp", "source", "{root}/made"]')
    good = commit(project)
    project.write("source", "bad")
    bad = commit(project)
    commit(project)
    assert f"first bad commit: {bad}" in project.assay("bisect", "a.t", "--good", good).out
    run = project.assay("bisect", "a.t", "--good", good, "--build", "cp source made", "--", "-j1")
    assert f"first bad commit: {bad}" in run.out and not (project / "made").exists()


@pytest.mark.parametrize("format", FORMATS)
def test_the_key_runs_first_in_every_format(project, format):
    file = shell_test(project, format, f'test -e "{project / "made"}"')
    suite_of(project, file, format, 'build = "touch made"')
    assert project.listed() and not (project / "made").exists()
    assert project.run().code == 0


def test_a_command_may_make_the_tests_and_replaces_the_key(project):
    project.script("source", PASSING_TAP)
    project.suite('tests = "*.t"\nbuild = "echo no good; exit 3"')
    run = project.run()
    assert run.code == 2 and "no good" in run.err and "exited with 3" in run.err
    run = project.assay("--build", "echo busy; cp source a.t", "--json", "-")
    assert run.code == 0 and "busy" in run.err and "busy\n" not in run.out


def test_only_the_selected_suites_are_built_each_once_for_each_variant(project):
    for name in "ab":
        project.script(f"{name}/x.t", PASSING_TAP)
        build = f"echo {name}{{variant}} >> log"
        project.suite(f'tests = "{name}"\nvariants = ["1", "2"]\nbuild = "{build}"', name)
    assert project.run("a").code == project.run("--suite=b", "--variant=2").code == 0
    assert project.read("log").split() == ["a1", "a2", "b2"]


def test_the_flag_alone_is_refused_where_it_could_build_nothing(project):
    project.script("a.t", PASSING_TAP)
    run = project.assay("--build", "a.t")
    assert run.code == 2 and "--build needs a command" in run.err


def test_a_signal_ends_the_build(project):
    project.script("a.t", PASSING_TAP)
    process = project.start("--build", "echo $$ > pid; exec sleep 60")
    builder = project.pid_in("pid")
    process.send_signal(signal.SIGTERM)
    assert process.wait(30) == 128 + signal.SIGTERM and is_gone(builder)


def test_watch_builds_after_each_change_and_runs_once_for_it(project):
    c_project(project, "Ninja")
    terminal = project.terminal("--watch", "--build")
    for code, outcome in [
        ("1", "2 passed"),
        ("oops", "0 passed"),
        ("0", "the build failed"),
        ("", "2 passed"),
    ]:
        terminal.expect(outcome)
        terminal.expect("waiting for changes")
        if code:
            project.write("code.h", f"#define CODE {code}\n")
    terminal.type("\x03")
    terminal.finish()
    assert terminal.text.count(" total in ") == 3


def test_daily_builds_with_the_key(project):
    c_project(project, "meson")
    project.write(
        "assay.toml",
        '[daily]\n[[daily.stage]]\nname = "all"\ntests = []\n'
        '[[suite]]\ntests = "build"\nbuild = "meson setup build && ninja -C build"\n',
    )
    commit(project)
    run = project.assay("daily")
    assert run.code == 0 and "2 passed" in run.out


def test_the_slots_of_make_are_shared(project):
    check_shared_slots(project)


@pytest.mark.parametrize("mark", ["+", ""])
def test_a_test_cannot_tell_that_make_started_assay(project, mark):
    project.write("sub/Makefile", "all:\n\techo made\n")
    project.script("a.test", "cd sub && make 2>&1", "echo made\nmade\n")
    project.write("Makefile", f"check:\n\t{mark}{ASSAY} a.test\n")
    succeed(project, "make", "-j2", "-s", "-C", ".")


def test_a_make_that_ignores_errors_does_not_hide_a_failed_build(project):
    project.script("a.t", PASSING_TAP)
    project.write("Makefile", "all:\n\tfalse\n")
    assert project.run("--build", "make", env={"MAKEFLAGS": "ik -j2"}).code == 2


def test_bisect_keeps_the_chosen_options_and_gives_each_commit_its_own_defaults(project):
    text = 'option(NEW "" OFF)\noption(CHOSEN "" OFF)\n'
    text += "add_test(NAME t COMMAND test ${NEW}-${CHOSEN} = OFF-ON)"
    project.write(".gitignore", "build\n")
    cmake(project, text, "-DCHOSEN=ON")
    good = commit(project)
    cmake(project, text.replace('NEW "" OFF', 'NEW "" ON'), "--fresh", "-DCHOSEN=ON")
    bad = commit(project)
    commit(project)
    assert f"first bad commit: {bad}" in project.assay("bisect", "build::t", "--good", good).out


def test_watch_does_not_lose_an_edit_that_is_saved_during_each_build(project):
    project.script("a.t", f"echo $(cat out) >> ../seen; {PASSING_TAP}")
    project.write("source", "9")
    # It stands in for the user, who counts the source down to 0.
    build = "n=$(cat source); cmp -s source out || cp source out; "
    build += "case $n in [1-5]) echo $((n - 1)) > source; esac"
    terminal = project.terminal("--watch", "--build", build)
    terminal.expect("waiting for changes")
    project.write("source", "5")
    terminal.expect("waiting for changes")
    terminal.type("\x03")
    terminal.finish()
    assert project.read("../seen").split() == ["9", "0"]
