"""Finding, listing and selecting the cases of a program that is named."""

import json
import re
import shutil
import time
import xml.etree.ElementTree as xml

import pytest
from support.harnesses import by_name, succeed
from support.project import ASSAY, PASSING_TAP
from support.puppets import Puppet, compile_program
from support.repository import commit

REAL_CASES = """#include <gtest/gtest.h>
struct Values : testing::TestWithParam<int> {};
TEST_P(Values, AreSmall) {
  EXPECT_LT(GetParam(), 5) << "too big";
}
INSTANTIATE_TEST_SUITE_P(Some, Values, testing::Values(1, 9));
template <typename T> struct Types : testing::Test {};
using Both = testing::Types<char, long>;
TYPED_TEST_SUITE(Types, Both);
TYPED_TEST(Types, AreNarrow) { EXPECT_EQ(sizeof(TypeParam), 1U); }
TEST(DeathTest, Dies) { GTEST_FLAG_SET(death_test_style, "threadsafe"); EXPECT_DEATH(abort(), ""); }
TEST(DeathTest, Lives) { EXPECT_DEATH(, ""); }
TEST(Memory, Leaks) { static_cast<void>(new int[100]); }
TEST(Plain, DISABLED_Off) { FAIL(); }
int main(int count, char** words) { testing::InitGoogleTest(&count, words); return RUN_ALL_TESTS(); }
"""


def settle():
    """A file that has only just been written keeps a list from being kept."""
    time.sleep(0.05)


def test_each_kind_of_google_case_has_its_verdict_and_place(project):
    source = project.write("src/real.cpp", REAL_CASES)
    compile_program("gtest", source, project / "real", options=["-fsanitize=leak"])
    github = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(project.root)}
    run = project.run("-j1", "real", "--junit", "r.xml", env=github)
    assert by_name(run) == {
        "DeathTest.Dies": "pass",
        "DeathTest.Lives": "fail",
        "Types/0.AreNarrow": "pass",
        "Types/1.AreNarrow": "fail",
        "Memory.Leaks": "fail",
        "Plain.DISABLED_Off": "skip",
        "Some/Values.AreSmall/0": "pass",
        "Some/Values.AreSmall/1": "fail",
    }
    assert "::error file=src/real.cpp,line=4,title=real%3A%3ASome/Values.AreSmall/1::" in run.out
    assert '4 |   EXPECT_LT(GetParam(), 5) << "too big";' in run.out and "LeakSanitizer" in run.out
    assert len(xml.parse(project / "r.xml").findall(".//testcase/failure")) == 4
    flags = ["--gtest_also_run_disabled_tests", "--gtest_filter=Plain.*"]
    assert by_name(project.run("real", "--", *flags)) == {"Plain.DISABLED_Off": "fail"}


def test_a_program_with_a_reference_or_found_by_a_search_stays_as_it_was(project, puppet):
    puppet.write(["pass S.a"])
    project.script("a.t", PASSING_TAP)
    assert project.listed() == ["a.t"] and project.listed("prog") == ["prog::S.a"]
    project.write("prog.ref", "")
    puppet.log()
    assert project.listed("prog") == ["prog"] and puppet.log() == []


def test_assay_itself_holds_no_framework(project):
    assert [each["format"] for each in project.asked("list", ASSAY)["tests"]] == ["golden"]


def test_a_wrapper_or_a_command_needs_the_format(project, puppet):
    puppet.write(["pass S.a", "fail S.b"])
    project.script("wrapper", 'exec ./prog "$@"')
    expected = {"S.a": "pass", "S.b": "fail"}
    assert by_name(project.run("--format", puppet.framework, "wrapper")) == expected
    project.suite(f'tests = ["prog"]\nformat = "{puppet.framework}"\ncommand = "env ./{{test}}"')
    assert by_name(project.run()) == expected


def test_arguments_narrow_the_list_and_are_in_the_rerun_command(project, puppet):
    puppet.write(["pass S.a", "fail S.b", "fail S.c"])
    words = {"gtest": "--gtest_filter=*a:*b", "catch2": "*a,*b", "doctest": "-tc=*a,*b"}
    run = project.run("prog", "--", words[puppet.framework])
    assert by_name(run) == {"S.a": "pass", "S.b": "fail"}
    assert f"rerun: assay run --arg '{words[puppet.framework]}' prog::S.b" in run.out


def test_words_after_the_dashes_still_name_other_tests(project):
    project.script("a.t", PASSING_TAP)
    project.script("-b.t", PASSING_TAP)
    assert project.listed("--format", "tap", "--", "a.t", "-b.t") == ["-b.t", "a.t"]
    run = project.run("a.t", "--", "absent.t")
    assert run.code == 2 and "absent.t: no such file or folder" in run.err


def test_catch2_s_tags_select_and_hide(project):
    long = "a name that is so long that Catch2 has to wrap it, " * 3 + "x" * 90
    cases = [
        ("pass", long, "[fast][two words]"),
        ("fail", "hidden", "[.][slow]"),
        ("pass", "plain", ""),
    ]
    Puppet(project, "catch2").write(cases)
    assert by_name(project.run("prog")) == {long: "pass", "plain": "pass"}
    assert project.listed("prog", "--tag", "two words") == [f"prog::{long}"]
    for selection in (["prog", "--tag", "slow"], ["prog::hidden"], ["prog", "--", "[slow]"]):
        assert by_name(project.run(*selection)) == {"hidden": "fail"}


@pytest.mark.parametrize(
    "plan, cause",
    [
        (["crash "], "was killed by SIGSEGV"),
        (["hang "], "timed out"),
        (["print ", "exit "], "wrote no list"),
        ([], "has no cases"),
    ],
)
def test_a_program_that_cannot_list_fails_alone(project, puppet, plan, cause):
    puppet.write(plan, "bad")
    puppet.write(["pass S.a"])
    for selection in (["bad"], ["bad::S.a"], ["bad", "--filter", "S.a"]):
        run = project.run("prog", *selection, "--timeout", "1")
        assert run.statuses == {"bad": "fail", "prog::S.a": "pass"}
        assert cause in run.report["tests"][0]["message"]


def test_a_report_that_is_cut_short_passes_nothing(project, puppet):
    puppet.write(["pass S.a", "pass S.b"])
    cut = (
        'case $* in *list*) ;; *) truncate -s 150 "$(echo "$*" | grep -o "/[^ =:]*\\.xml")";; esac'
    )
    project.script("wrapper", f'./prog "$@"; code=$?\n{cut}; exit $code')
    assert by_name(project.run("--format", puppet.framework, "wrapper")) == {
        "S.a": "fail",
        "S.b": "fail",
    }


def test_a_list_is_kept_until_anything_that_it_rests_on_changes(project, puppet):
    shutil.copy(puppet.compiled, project / "prog")
    puppet.write(["pass S.a"])

    def is_listed_again(**options):
        settle()
        assert project.run("prog", **options).report
        return puppet.was_listed()

    assert is_listed_again() and not is_listed_again()
    (project / "prog").touch()
    assert not is_listed_again()
    with open(project / "prog", "ab") as program:
        program.write(b"more")
    assert is_listed_again() and is_listed_again(env={"OTHER": "1"}) and is_listed_again()
    for kept in (project / ".assay/listings").iterdir():
        kept.write_bytes(kept.read_bytes().replace(b"e", b"E"))
    assert is_listed_again()
    puppet.write(["fail S.b"])
    assert by_name(project.run("prog")) == {"S.b": "fail"}


def test_only_selected_programs_are_listed(project, gtest):
    for program in ("one", "two"):
        gtest.write(["pass S.a"], program)
    project.suite('tests = ["one", "two"]')
    assert project.run("one").code == 0 and gtest.log("two") == []


def test_overrides_and_exclusions_name_cases(project, gtest):
    gtest.write(["pass S.a", "fail S.b", "hang T.c", "crash U.d"])
    project.suite(
        'tests = ["prog"]\nexclude = ["prog::U.*"]\nsetup = "echo up >> fixture"\nteardown = "echo down >> fixture"\n'
        '[[suite.override]]\ntests = ["prog::S.b"]\nknown-bug = "later"\n'
        '[[suite.override]]\ntests = ["prog::T.*"]\ntimeout = 0.3'
    )
    assert by_name(project.run()) == {"S.a": "pass", "S.b": "known-bug", "T.c": "fail"}
    assert project.read("fixture") == "up\ndown\n"
    project.write("assay.toml", project.read("assay.toml").replace("S.b", "S.misspelt"))
    assert "matches no test" in project.run().err


def test_failed_selects_cases_and_all_of_a_program_that_could_not_list(project, puppet):
    puppet.write(["pass S.a", "fail S.b"])
    project.run("prog")
    assert project.listed("--failed", "prog") == project.listed("--failed") == ["prog::S.b"]
    puppet.write(["crash "])
    assert project.run("--failed", "prog").statuses == {"prog": "fail"}
    puppet.write(["pass S.a", "pass S.b"])
    assert len(project.run("--failed", "prog").statuses) == 2
    assert project.listed("--failed", "prog") == []


def test_shards_repeats_and_events_go_by_case(project, puppet):
    puppet.write([f"pass S.c{number}" for number in range(7)])
    shards = [by_name(project.run("prog", "--shard", f"{number}/2")) for number in (1, 2)]
    assert sorted([*shards[0], *shards[1]]) == [f"S.c{number}" for number in range(7)]
    puppet.log()
    project.run("prog", "--repeat", "2", "--events", "events")
    kinds = [json.loads(line)["event"] for line in project.read("events").splitlines()]
    assert sum(map(len, puppet.batches())) == kinds.count("test-started") == 14


def test_bisect_finds_the_commit_that_broke_a_case(project, gtest):
    project.write(".gitignore", "*.log\n")
    gtest.write(["fail S.a", "pass S.b"])
    good = commit(project)
    gtest.write(["pass S.a", "fail S.b"])
    bad = commit(project)
    commit(project)
    assert f"first bad commit: {bad}" in project.assay("bisect", "prog::S.b", "--good", good).out


def test_catch2_takes_odd_bytes_in_names(project):
    puppet = Puppet(project, "catch2")
    puppet.write(["pass a\x01", "pass b"])
    assert list(project.run("prog").statuses.values()) == ["pass", "pass"]


def test_failed_selects_a_hidden_case_that_failed(project):
    Puppet(project, "catch2").write(["pass a", ("fail", "b", "[.]")])
    assert project.run("prog::b").code == 1 and project.listed("--failed") == ["prog::b"]


@pytest.mark.parametrize("setting", ['cwd = "{tmp}"', "terminal = true", "isolate = true"])
def test_the_common_settings_work(project, puppet, setting):
    puppet.name_fork()
    puppet.write(["pass S.a", "fail S.b"])
    project.suite(f'tests = ["prog"]\nvariants = ["x", "y"]\n{setting}')
    run = project.run()
    assert list(run.statuses.values()) == ["pass", "fail"] * 2
    assert re.search(r"^prog::S.b +fail +fail$", run.out, re.M)


def test_catch_1_is_refused_with_the_way_to_run_it(project):
    words = ["Catch::Session can ever be used", "--force-colour"]
    project.write(
        "old.c",
        "int puts(const char*);\nint main(void) {"
        + "".join(f'puts("{word}");' for word in words)
        + "}",
    )
    succeed(project, "gcc", "old.c", "-o", "old")
    run = project.run("old")
    assert run.code == 1 and "Catch 1" in run.out and "--format exit" in run.out
