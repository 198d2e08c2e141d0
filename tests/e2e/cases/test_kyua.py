"""Kyuafiles, and ATF programs."""

import pwd
import signal
import time

import pytest
from support.harnesses import automake, by_name, succeed
from support.kyua import atf_program, kyua_verdicts, kyuafile
from support.needs import need
from support.project import is_gone

C_CASES = """#include <atf-c.h>
ATF_TC_WITHOUT_HEAD(passes); ATF_TC_BODY(passes, tc) {}
ATF_TC_WITHOUT_HEAD(checks); ATF_TC_BODY(checks, tc) {
  ATF_CHECK_EQ(1 + 1, 3);
}
ATF_TP_ADD_TCS(tp) { ATF_TP_ADD_TC(tp, passes); ATF_TP_ADD_TC(tp, checks); return atf_no_error(); }
"""


def suite(project, properties="", **cases):
    atf_program(project, "prog", **cases)
    kyuafile(project, f'atf_test_program{{name="prog", {properties}}}')


def test_a_kyuafile_is_real_lua(project):
    for name in ("sub/a.sh", "sub/b.sh", "sub/c.txt"):
        project.script(name, f"test {name} != sub/b.sh")
    kyuafile(
        project, 'if fs.exists("sub") then include(fs.join("sub", "Kyuafile")) end\nleaked = 1'
    )
    kyuafile(
        project,
        'assert(not leaked and fs.is_absolute(current_kyuafile()) and fs.basename("a/b/") == "b")\n'
        "for name in fs.files(fs.dirname(current_kyuafile())) do\n"
        '  if name:match("%.sh$") then plain_test_program{name=name, timeout=2^3} end\nend',
        "sub",
    )
    expected = {"sub/a.sh:main": "pass", "sub/b.sh:main": "fail"}
    assert by_name(project.run()) == kyua_verdicts(project) == expected
    project.write(
        "Kyuafile", b"\xef\xbb\xbf" + project.read("Kyuafile").replace("\n", "\r\n").encode()
    )
    assert by_name(project.run("Kyuafile")) == expected
    assert (
        project.listed(".::sub/a.sh") == [".::sub/a.sh:main"] and len(project.listed(".::sub")) == 2
    )


@pytest.mark.parametrize(
    "text, cause",
    [
        ("oops(", "sub/Kyuafile:4: unexpected symbol"),
        ("oops()", "sub/Kyuafile:3: attempt to call a nil value"),
        (
            'plain_test_program{name="a", timeuot=1}',
            'sub/Kyuafile:3: the property "timeuot" is unknown',
        ),
        ('plain_test_program{name="a", timeout="soon"}', "timeout must be a whole number"),
        ('include("Kyuafile")', "it includes itself"),
        ('local t = "x" while true do t = t .. t end', "not enough memory"),
        ("while true do pcall(function() while true do end end) end", "it has run for 5 seconds"),
    ],
)
def test_a_broken_kyuafile_fails_alone(project, text, cause):
    project.script("good", "")
    kyuafile(project, 'include("sub/Kyuafile")\nplain_test_program{name="good"}')
    kyuafile(project, text, "sub")
    run = project.run()
    assert by_name(run) == {"sub/Kyuafile": "fail", "good:main": "pass"}
    assert cause in run.report["tests"][0]["message"]


@pytest.mark.parametrize(
    "script, cause",
    [
        ("kill -SEGV $$", "was killed by SIGSEGV"),
        ("sleep 60", "timed out"),
        ('echo hello; exec ./prog "$@"', "does not start as ATF's do"),
        ('echo hello >&2; exec ./prog "$@"', "wrote to standard error"),
        ('./prog "$@" | head -c -2', "cut short"),
        ('./prog "$@" | head -2', "has no cases"),
    ],
)
def test_a_program_that_cannot_list_fails_alone(project, script, cause):
    atf_program(project, "prog", a=":")
    project.script("bad", script.replace("./prog", str(project / "prog")))
    kyuafile(project, 'atf_test_program{name="bad"}\natf_test_program{name="prog"}')
    run = project.run("--timeout", "2")
    assert by_name(run) == {"bad": "fail", "prog:a": "pass"} and cause in run.out


def test_clean_up_runs_in_the_same_folder_after_a_timeout(project):
    case = {"body": "touch left; sleep 60", "cleanup": f"ls > {project / 'seen'}", "timeout": 1}
    suite(project, a=case, b={"body": "atf_expect_timeout bug; sleep 60", "timeout": 1})
    run = project.run()
    assert (
        by_name(run) == {"prog:a": "fail", "prog:b": "known-bug"}
        and project.read("seen") == "left\n"
    )


def test_clean_up_runs_after_ctrl_c_and_no_process_or_folder_is_left(project):
    body = f"pwd > {project / 'folder'}; sleep 60 & echo $! > {project / 'pid'}; wait"
    suite(project, a={"body": body, "cleanup": f"touch {project / 'cleaned'}"})
    process = project.start("run")
    sleeper = project.pid_in("pid")
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert (project / "cleaned").exists() and is_gone(sleeper)
    assert not (project / project.read("folder").strip()).exists()


def test_what_a_case_leaves_mounted_is_not_removed_with_its_folder(project):
    project.write("precious/file", "kept")
    suite(project, a=f"mkdir m && atf_check mount --bind {project / 'precious'} m")
    assert project.run(under=["unshare", "-rm"]).code == 0
    assert project.read("precious/file") == "kept"


def test_exclusive_programs_run_alone(project):
    body = f"atf_check mkdir {project / 'held'}; sleep 0.1; rmdir {project / 'held'}"
    suite(project, "is_exclusive=true", a=body, b=body, c=body)
    assert project.run("-j3").code == 0


def test_variables_come_from_kyua_conf_and_settings_and_flags(project):
    body = (
        f'echo "$(atf_config_get a) $(atf_config_get b) $(atf_config_get c)" > {project / "seen"}'
    )
    suite(project, a={"body": body, "require.config": "a b c"})
    assert project.run().only["message"] == "it needs the variable a; --kyua-var a=VALUE gives it"
    conf = "syntax(2)\ntest_suites.s.a = 1\ntest_suites.s.b = 'no'\ntest_suites.other.c = 'no'\n"
    project.write("../.kyua/kyua.conf", conf)
    project.suite('tests = ["."]\nkyua-variables = { b = "2" }')
    assert project.run().only["status"] == "skip"
    assert (
        project.run("--", "-v", "test_suites.s.c=3").code == 0 and project.read("seen") == "1 2 3\n"
    )


def test_an_unprivileged_case_runs_as_that_user(project):
    need("root")
    for folder in project.root.parents[:-2]:
        folder.chmod(folder.stat().st_mode | 0o011)
    body = f'atf_check_equal "$(id -u)" {pwd.getpwnam("nobody").pw_uid}; atf_check touch file'
    suite(project, a={"body": body, "require.user": "unprivileged"})
    assert project.run().only["status"] == "skip"
    assert project.run("--kyua-var", "unprivileged_user=nobody").only["status"] == "pass"


def test_a_program_in_c_runs_by_its_name_and_shows_the_failed_check(project):
    project.write("cases.c", C_CASES)
    succeed(project, "gcc", "cases.c", "-latf-c", "-o", "cases")
    run = project.run("cases")
    assert run.statuses == {"cases::passes": "pass", "cases::checks": "fail"}
    assert "4 |   ATF_CHECK_EQ(1 + 1, 3);" in run.out
    kyuafile(project, 'atf_test_program{name="cases", required_programs="absent"}')
    assert project.run("cases::checks").statuses == {"cases::checks": "skip"}


def test_a_case_that_a_sourced_file_adds_is_not_missed(project):
    suite(project, a=":", b="atf_fail no")
    project.write(
        "prog", project.read("prog").replace("atf_add_test_case b", '. "$(atf_get_srcdir)/more"')
    )
    project.write("more", "")
    time.sleep(0.05)
    assert project.run().code == 0 and list((project / ".assay/listings").iterdir())
    project.write("more", "atf_add_test_case b")
    assert project.run().code == 1


def test_init_writes_a_suite_whose_overrides_name_cases(project):
    suite(project, a=":", slow_b="atf_fail no")
    assert project.assay("init").code == 0
    project.write(
        "assay.toml",
        project.read("assay.toml") + '[[suite.override]]\ntests = ["*:slow_*"]\nskip = "slow"\n',
    )
    assert by_name(project.run()) == {"prog:a": "pass", "prog:slow_b": "skip"}


def test_programs_may_lie_in_a_build_root(project):
    kyuafile(project, 'atf_test_program{name="prog"}', "source")
    atf_program(project, "built/prog", a=":")
    assert project.run("source").code == 1
    assert project.run("source", "--kyua-build-root", "built").statuses == {
        "source::prog:a": "pass"
    }


def test_a_case_can_be_exempt_from_its_program_s_skip(project):
    suite(project, a=":", b="atf_fail no")
    project.suite(
        'tests = ["."]\n[[suite.override]]\ntests = ["prog"]\nexclude = ["prog:b"]\nskip = "no"'
    )
    assert by_name(project.run()) == {"prog:a": "skip", "prog:b": "fail"}
    project.write("assay.toml", project.read("assay.toml").replace('["prog"]', '["prog:c"]'))
    assert "matches no test" in project.run().err


def test_a_program_s_path_selects_its_cases_with_their_suite_s_settings(project):
    atf_program(project, "prog", a=":", b="atf_fail no")
    project.script("plain", "exit 1")
    kyuafile(
        project,
        'atf_test_program{name="prog", required_configs="v"}\nplain_test_program{name="plain"}',
    )
    assert project.run("plain").statuses == {"plain::main": "fail"}
    project.suite('tests = ["."]\nkyua-variables = { v = "1" }')
    assert by_name(project.run("prog")) == {"prog:a": "pass", "prog:b": "fail"}
    assert project.listed("prog:a") == project.listed("prog::a") == [".::prog:a"]
    project.write("assay.toml", project.read("assay.toml").replace('"."', '".::*:a"'))
    assert project.listed() == [".::prog:a"]


def test_naming_the_kyuafile_runs_it_in_spite_of_other_tests(project):
    suite(project, a="atf_fail no")
    project.script("other.t", "echo 1..1; echo ok")
    assert project.listed() == ["other.t"] and project.listed("Kyuafile") == [".::prog:a"]


def test_a_daemon_may_print_until_the_clean_up_ends_it(project):
    daemon = "touch up; until test -e go; do sleep 0.01; done; echo hello; touch alive"
    body = f"setsid sh -c '{daemon}' & until test -e up; do sleep 0.01; done"
    suite(
        project,
        a={
            "body": body,
            "cleanup": "touch go; timeout 5 sh -c 'until test -e alive; do sleep 0.01; done'",
        },
    )
    assert project.run().code == 0


@pytest.mark.parametrize("condition", ["[ -L {}/link ]", "{}/script"])
def test_a_list_is_not_kept_past_a_change_of_a_link_or_an_interpreter(project, condition):
    suite(project, a=":", b="atf_fail no")
    added = "atf_add_test_case b"
    project.write(
        "prog",
        project.read("prog").replace(added, f"! {condition.format(project.root)} || {added}"),
    )
    project.write("script", f"#!{project / 'interpreter'}\n").chmod(0o755)
    (project / "interpreter").symlink_to("/bin/false")
    time.sleep(0.05)
    assert project.run().code == 0
    (project / "link").symlink_to("nowhere")
    (project / "interpreter").unlink()
    (project / "interpreter").symlink_to("/bin/true")
    assert project.run().code == 1


def test_building_makes_the_programs_that_automake_leaves_to_make_check(project):
    atf_program(project, "prog.in", a=":")
    kyuafile(project, 'atf_test_program{name="prog"}')
    automake(project, "check_SCRIPTS = prog\nprog: prog.in\n\tcp prog.in $@", folder=".")
    assert "prog does not exist; if it is not built, add --build" in project.run().only["message"]
    assert project.run("--build").statuses == {".::prog:a": "pass"}


def test_building_takes_any_makefile_or_says_that_there_is_none(project):
    suite(project, a=":")
    assert "nothing was built for ." in project.run("--build").err
    project.write("GNUmakefile", "all:\n\tfalse\n")
    assert project.run("--build").code == 2
