"""Which build folder a command means, what settings add to it, and folders that are of no use."""

import shutil

import pytest
from support.harnesses import automake, by_name, cmake, meson, sh_tests, succeed
from support.project import ASSAY, PASSING_TAP
from support.repository import commit


def small_build(project, harness):
    project.script("good", "exit 0")
    if harness == "ctest":
        cmake(project, f'add_test(NAME good COMMAND "{project / "good"}")')
    elif harness == "meson":
        meson(project, "test('good', find_program('good'))")
    else:
        automake(project, "TESTS = good")


@pytest.mark.parametrize("harness", ["ctest", "meson", "automake"])
def test_a_folder_is_found_from_above_and_from_within_and_refused_once_it_has_moved(
    project, harness
):
    small_build(project, harness)
    run = project.run()
    assert (run.statuses, run.only["format"], run.err) == ({"build::good": "pass"}, harness, "")
    (project / "build/empty").mkdir()
    assert project.listed(cwd="build") == [".::good"]
    assert project.listed(cwd="build/empty") == ["..::good"]
    assert project.listed("build::good") == ["build::good"]
    assert project.assay("build::bad").code == 2

    shutil.copytree(project / "build", project / "copy")
    run = project.assay()
    assert run.code == 2 and "2 build folders; choose one: `assay build`, `assay copy`" in run.err
    run = project.assay("copy")
    assert run.code == 2 and "copy was moved or copied from" in run.err
    succeed(project, "sh", "-c", run.err.split("`")[1])
    assert project.run("copy").statuses == {"copy::good": "pass"}


@pytest.mark.parametrize(
    "harness, file, breakage",
    [
        ("ctest", "CMakeLists.txt", "message(FATAL_ERROR no)\n"),
        ("meson", "meson.build", "error('no')\n"),
        ("automake", "configure", None),
    ],
)
def test_a_half_configured_folder_names_the_command_that_mends_it(project, harness, file, breakage):
    small_build(project, harness)
    shutil.rmtree(project / "build")
    run = project.assay()
    assert run.code == 2 and "there is no build folder either" in run.err
    text = project.read(file)
    project.write(
        file, text + breakage if breakage else text.replace("\nac_config_files=", "\nexit 1\n", 1)
    )
    configure = {"ctest": "cmake -B build", "meson": "meson setup build"}
    command = configure.get(harness, "mkdir build; cd build; ../configure")
    assert project.command("sh", "-c", command).returncode != 0
    project.write(file, text)
    run = project.assay()
    assert run.code == 2 and "build is only half configured" in run.err
    succeed(project, "sh", "-c", run.err.split("`")[1])
    assert project.run().statuses == {"build::good": "pass"}


@pytest.mark.parametrize(
    "harness, file, old, new, cause",
    [
        ("meson", "meson-info/meson-info.json", b'"major": 1', b'"major": 7', "assay reads those"),
        ("meson", "meson-private/meson_test_setup.dat", b"\x94.", b"", "it is cut short"),
        ("ctest", "CTestTestfile.cmake", b"add_test(", b"add_test((", "cannot be listed"),
        (
            "ctest",
            "CTestTestfile.cmake",
            b"add_test(",
            b"message(SEND_ERROR x)\nadd_test(",
            "cannot be listed",
        ),
        ("automake", "Makefile", b"\nall: ", b"\nnonsense\nall: ", "missing separator"),
        ("automake", "Makefile", b"am__common_driver_flags =", b"gone =", "Automake 1.11"),
    ],
)
def test_files_that_cannot_be_read_stop_the_run(project, harness, file, old, new, cause):
    small_build(project, harness)
    path = project / "build" / file
    content = path.read_bytes()
    path.write_bytes(content.replace(old, new) if old in content else content[:-9])
    run = project.assay()
    assert run.code == 2 and cause in run.err and "; run `" in run.err


def test_other_tests_win_and_a_note_gives_the_command_for_the_folder(project):
    small_build(project, "ctest")
    project.script("a.t", PASSING_TAP)
    run = project.run()
    assert run.statuses == {"a.t": "pass"}
    assert run.err.startswith("note: ") and "`assay run --format ctest build`" in run.err
    assert project.listed("--format", "ctest") == ["build::good"]


def test_a_subfolder_has_only_its_own_tests(project):
    project.write("sub/CMakeLists.txt", sh_tests(inner="true"))
    cmake(project, sh_tests(outer="true") + "add_subdirectory(sub)")
    assert project.listed("build/sub") == ["build::inner"]
    assert project.listed(cwd="build/sub") == ["..::inner"]


def test_spaces_and_accents_in_paths_and_names_change_nothing(project):
    names = ["a b", "é;[x", "../up", "7", "A::b"]
    text = "".join(f"add_test(NAME [=[{name}]=] COMMAND true)\n" for name in names)
    cmake(project, text, folder="my bâtiment")
    assert project.run().statuses == {f"my bâtiment::{name}": "pass" for name in names}
    for name in names:
        assert project.listed(f"my bâtiment::{name}") == [f"my bâtiment::{name}"]


def test_overrides_select_tests_by_name(project):
    once = "rm once || { touch once; exit 1; }"
    cmake(project, sh_tests(buggy="false", shaky=once, plain=("true", "LABELS own"), slow="false"))
    project.suite(
        'tests = "build"\nexclude = "s?ow"\n'
        '[[suite.override]]\ntests = "b*"\nknown-bug = "old"\n'
        '[[suite.override]]\ntests = ["build::shaky", "plain"]\nretries = 1\ntags = "added"'
    )
    assert by_name(project.run("-j1")) == {"buggy": "known-bug", "shaky": "flaky", "plain": "pass"}
    assert project.listed("--tag", "added") == ["build::shaky", "build::plain"]
    assert project.listed("--tag", "own") == ["build::plain"]
    assert project.listed("build::slow") == ["build::slow"]
    project.write("assay.toml", project.read("assay.toml").replace('"plain"', '"plane"'))
    run = project.assay()
    assert run.code == 2 and 'assay.toml:9:26: the override\'s "plane" matches no test' in run.err


def test_a_suite_of_some_tests_still_gets_their_fixtures(project):
    cmake(
        project,
        sh_tests(up=("true", "FIXTURES_SETUP f"), a=("true", "FIXTURES_REQUIRED f"), b="true"),
    )
    project.suite('tests = "build::a*"')
    assert project.listed() == ["build::up", "build::a"]


def test_a_folder_is_read_only_if_its_suite_is_selected(project):
    project.script("a.t", PASSING_TAP)
    project.suite('tests = "a.t"', name="tap")
    project.suite('tests = "build"\nformat = "meson"', name="rest")
    assert project.run("--suite", "tap").code == project.run("a.t").code == 0
    run = project.assay()
    assert run.code == 2 and "build is not the top of a configured meson build folder" in run.err


@pytest.mark.parametrize("harness", ["ctest", "meson", "automake"])
def test_init_writes_the_suite(project, harness):
    small_build(project, harness)
    project.script("a.t", PASSING_TAP)
    assert project.assay("init").code == 0
    assert project.run().statuses == {"a.t": "pass", "build::good": "pass"}


def test_an_entry_that_is_assay_does_not_run_its_own_folder_again(project):
    itself = f'add_test(NAME itself COMMAND {ASSAY} WORKING_DIRECTORY "{project.root}")'
    cmake(project, sh_tests(counts="echo >> count") + itself)
    assert by_name(project.run()) == {"counts": "pass", "itself": "skip"}
    project.script("a.t", "exit 1")
    project.suite('tests = ["build", "a.t"]')
    assert project.run("build").statuses == {"build::counts": "pass", "build::itself": "fail"}
    assert project.read("build/count") == "\n\n"


def test_history_failed_changed_and_reports_know_its_tests(project):
    cmake(project, sh_tests(good="true", bad="echo broken; test -e ../mended"))
    project.write(".gitignore", "build\n")
    commit(project)
    assert project.listed("--changed") == []
    run = project.run("--html", "page", "--junit", "r.xml", env={"GITHUB_ACTIONS": "true"})
    assert "rerun: assay run build::bad" in run.out and "::error title=build%3A%3Abad::" in run.out
    assert "broken" in project.assay("show", "build::bad").out
    project.write("mended", "")
    assert len(project.listed("--changed")) == 2
    assert project.run("--failed").statuses == {"build::bad": "pass"}
    assert "fail" in project.assay("history", "build::bad").out.lower()


def test_a_cmake_folder_without_tests_is_named_with_the_reason(project):
    project.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(a NONE)\n")
    succeed(project, "cmake", "-B", "build")
    run = project.assay()
    assert run.code == 2 and "build has none, since the project does not call enable_" in run.err


@pytest.mark.parametrize("output, notes", [("Test Ok", 1), ("other", 2)])
def test_a_folder_that_was_left_out_is_named_again_after_a_failure(project, output, notes):
    small_build(project, "ctest")
    project.script("a.test", f"echo {output}")
    assert project.assay().err.count("`assay run --format ctest build` runs them") == notes
