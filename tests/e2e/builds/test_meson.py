"""What the random projects leave out: time, order, test setups, subprojects and cross builds."""

from support.harnesses import by_name, meson, meson_verdicts


def sh_test(name, code, options=""):
    return f"test('{name}', sh, args: ['-c', '{code}']{', ' * bool(options)}{options})\n"


def test_a_timeout_is_no_expected_failure_and_a_pass_is_a_fixed_bug(project):
    meson(
        project,
        sh_test("hangs", "sleep 60", "timeout: 1, should_fail: true")
        + sh_test("holds", "sleep 60 &", "timeout: 2")
        + sh_test("fixed", "true", "should_fail: true"),
    )
    causes = [test["cause"] for test in project.run("-j3").report["tests"]]
    assert causes == ["timeout", "timeout", "known-bug-fixed"]


def test_a_test_that_is_not_parallel_parts_the_others(project):
    steps = [("first", "sleep 0.3;", ""), ("alone", "sleep 0.1;", "is_parallel: false")]
    steps += [("last", "", ""), ("urgent", "", "priority: 9, is_parallel: false")]
    meson(
        project, "".join(sh_test(name, f"{wait} echo {name} >> log", o) for name, wait, o in steps)
    )
    assert project.run("-j4").code == 0
    assert project.read("build/log").split() == ["urgent", "first", "alone", "last"]


def test_a_setup_is_chosen_by_name_and_what_it_excludes_runs_on_request(project):
    meson(
        project,
        "add_test_setup('usual', is_default: true, exclude_suites: 'slow')\n"
        "add_test_setup('strict', env: ['STRICT=1'])\n"
        + sh_test("a", 'test -z "$STRICT"')
        + sh_test("b", "true", "suite: 'slow'"),
    )
    assert project.listed() == ["build::a"]
    assert project.listed("--tag", "slow") == project.listed("build::b") == ["build::b"]
    strict = by_name(project.run("--test-setup", "strict"))
    assert strict == meson_verdicts(project, "--setup", "strict") == {"a": "fail", "b": "pass"}
    run = project.assay("--test-setup", "odd")
    assert run.code == 2 and "sample:strict" in run.err


def test_tests_with_one_name_are_told_apart(project):
    project.write(
        "subprojects/lib/meson.build", "project('lib')\ntest('t', find_program('false'))\n"
    )
    meson(project, "subproject('lib')\n" + sh_test("t", "true") + sh_test("t", "exit 77"))
    assert by_name(project.run()) == {"lib:t": "fail", "t": "pass", "t (2)": "skip"}
    assert project.listed("--tag", "lib") == ["build::lib:t"]


def test_a_cross_build_runs_through_its_wrapper_or_is_skipped(project):
    project.write("t.c", '#include <stdlib.h>\nint main(void) { return !getenv("WRAPPED"); }\n')
    machine = "[host_machine]\nsystem='linux'\ncpu_family='arm'\ncpu='arm'\nendian='little'\n"
    machine += "[properties]\nneeds_exe_wrapper=true\n[binaries]\nc='gcc'\n"
    for wrapper, status in [("", "skip"), ("exe_wrapper=['env', 'WRAPPED=1']\n", "pass")]:
        project.command("rm", "-rf", "build")
        project.write("cross.ini", machine + wrapper)
        meson(
            project, "test('t', executable('t', 't.c'))", "--cross-file", "cross.ini", language="c"
        )
        assert by_name(project.run("--build")) == meson_verdicts(project) == {"t": status}


def test_a_property_of_a_later_meson_fails_the_tests_that_set_it(project):
    meson(project, sh_test("plain", "true") + sh_test("odd", "true", "verbose: true"))
    data = project / "build/meson-private/meson_test_setup.dat"
    data.write_bytes(data.read_bytes().replace(b"verbose", b"inverts"))
    run = project.run()
    assert by_name(run) == {"plain": "pass", "odd": "fail"} and "inverts" in run.err


def test_a_rust_test_that_is_killed_fails(project):
    meson(project, sh_test("t", "echo test a ... ok; kill -ABRT $$", "protocol: 'rust'"))
    assert project.run().verdict == ("fail", "signal")
