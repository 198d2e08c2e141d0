"""Framework programs that are tests of a build folder."""

import pytest
from support.harnesses import automake, by_name, cmake, ctest_verdicts, meson


def entry(project, name, *arguments, properties=""):
    words = " ".join(f"[=[{each}]=]" for each in arguments)
    text = f'add_test(NAME {name} COMMAND "{project / "prog"}" {words})\n'
    return text + f"set_tests_properties({name} PROPERTIES {properties})\n" * bool(properties)


def test_an_entry_stays_one_test_and_names_its_failed_cases(project, puppet):
    puppet.write(["pass S.a", "fail S.b", "fail S.c"])
    cmake(project, entry(project, "unit"))
    run = project.run()
    assert run.statuses == {"build::unit": "fail"} and not puppet.was_listed()
    assert run.only["message"].endswith("2 cases failed: S.b, S.c")
    assert project.run("--split").code == 1
    assert project.listed("--failed") == ["build::unit::S.b", "build::unit::S.c"]


def test_an_entry_names_the_case_that_crashed(project, puppet):
    puppet.write(["pass S.a", "crash S.b"])
    cmake(project, entry(project, "unit"))
    assert project.run().only["message"].endswith("1 case failed: S.b")


@pytest.mark.parametrize("harness", ["cmake", "meson", "automake"])
def test_split_runs_an_entry_case_by_case_in_its_own_environment(project, gtest, harness):
    gtest.write(["crash S.a", ("needs-file", "S.b", "here"), "fail S.c"])
    project.write("build/here", "")
    if harness == "cmake":
        cmake(project, entry(project, "prog", properties="ENVIRONMENT ONLY=2"))
    elif harness == "meson":
        meson(project, "test('prog', find_program('prog'), env : ['ONLY=2'])")
    else:
        automake(project, "TESTS = prog\nAM_TESTS_ENVIRONMENT = export ONLY=2;")
    assert project.run("--split").statuses == {"build::prog::S.b": "pass"}
    assert project.run("build::prog::S.b").statuses == {"build::prog::S.b": "pass"}


def test_split_keeps_dependencies_and_leaves_other_entries_whole(project, puppet):
    puppet.write([("needs-file", "S.a", "made"), "nap S.b", "fail S.c"])
    cmake(
        project,
        "add_test(NAME make COMMAND touch made)\nadd_test(NAME clean COMMAND rm made)\n"
        "set_tests_properties(make PROPERTIES FIXTURES_SETUP f)\n"
        "set_tests_properties(clean PROPERTIES FIXTURES_CLEANUP f)\n"
        + entry(project, "unit", properties="FIXTURES_REQUIRED f")
        + entry(project, "lists", {"gtest": "--gtest_list_tests"}.get(puppet.framework, "--help"))
        + entry(project, "inverted", properties="WILL_FAIL ON"),
    )
    run = project.run("--split", "-j4", "build::unit", "build::inverted", "build::lists")
    cases = {"unit::S.a": "pass", "unit::S.b": "pass", "unit::S.c": "fail"}
    assert by_name(run) == {
        "make": "pass",
        "clean": "pass",
        "inverted": "pass",
        "lists": "pass",
        **cases,
    }
    started = {test["id"]: test["started"] for test in run.report["tests"]}
    assert started["build::clean"] > started["build::unit::S.b"] + 0.25


def test_single_cases_keep_a_process_each_unless_batch_is_given(project, puppet):
    cases = {"a": "pass", "b": "crash", "c": "pass", "d": "fail", "e": "pass", "f": "pass"}
    puppet.write([f"{action} S.{name}" for name, action in cases.items()])
    flag = {"gtest": "--gtest_filter=", "catch2": "", "doctest": "--test-case="}[puppet.framework]
    cmake(project, "".join(entry(project, name, f"{flag}S.{name}") for name in cases))
    expected = ctest_verdicts(project)
    for flags, most in [([], 1), (["--split"], 1), (["--batch"], 4), (["--batch", "2"], 2)]:
        puppet.log()
        assert by_name(project.run("-j1", *flags)) == expected
        assert max(map(len, puppet.batches())) == most


def test_gtest_discover_tests_are_batched_and_a_failure_in_a_batch_stays(project, gtest):
    gtest.write(["pollute S.a", "victim S.b", "skip S.c", "fail S.DISABLED_d"])
    cmake(
        project,
        "add_executable(prog IMPORTED)\n"
        f'set_target_properties(prog PROPERTIES IMPORTED_LOCATION "{project / "prog"}")\n'
        "include(GoogleTest)\ngtest_discover_tests(prog DISCOVERY_MODE PRE_TEST)",
    )
    alone = {"S.a": "pass", "S.b": "pass", "S.c": "skip", "S.d": "skip"}
    assert by_name(project.run()) == ctest_verdicts(project) == alone
    project.suite('tests = ["build"]\nserial = true\nbatch = 10')
    assert by_name(project.run()) == alone | {"S.b": "fail"}
