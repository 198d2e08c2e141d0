"""What is a test, and which tests a command line selects."""

import json

import pytest
from support.project import PASSING_TAP


def test_finds_each_kind_of_test_in_order_of_path(project):
    for name in ["b.t", "a/z.test", "a-b.T", "with ref", "both.t", "tool", ".hidden/x.t", ".#b.t"]:
        project.script(name, PASSING_TAP)
    project.write("with ref.ref", "")
    project.write("both.t.ref", "")
    tests = json.loads(project.assay("list", "--json", "-").out)["tests"]
    assert [(test["id"], test["format"]) for test in tests] == [
        ("a-b.T", "tap"),
        ("a/z.test", "golden"),
        ("b.t", "tap"),
        ("both.t", "tap"),
        ("with ref", "golden"),
    ]
    assert project.listed("tool") == ["tool"]


def test_finds_a_file_once_despite_links_and_overlapping_paths(project):
    project.script("real/a.t", PASSING_TAP)
    (project / "alias").symlink_to("real")
    (project / "real/loop").symlink_to("..")
    assert project.listed() == ["real/a.t"]
    assert project.listed("real", "./real/a.t", ".", project / "real") == ["real/a.t"]


@pytest.mark.parametrize(
    "name", ["sp ace/é.t", "-dash.t", "it's $x.test", "a:b.test", "{dir}.test"]
)
def test_runs_odd_names_and_suggests_a_command_that_works(project, name):
    project.script(name, "echo 1..1; echo not ok")
    run = project.run()
    assert run.only["id"] == name and run.only["cause"] in ("check", "mismatch")
    rerun = run.out.split("rerun: assay ")[1].split("    accept")[0].splitlines()[0]
    again = project.assay(under=("sh", "-c", f'"$0" {rerun}'))
    assert again.code == 1 and "1 failed" in again.out


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["missing"], "missing: no such file or folder"),
        (["empty"], "no tests found in empty"),
        (["a.t", "empty"], "no tests found in empty"),
        (["notes.txt"], "notes.txt: not a test"),
        (["--filter", "nothing"], "no tests found"),
        (["--filter", "("], "bad pattern"),
        (["--tag", "gui"], "no tests found"),
        (["--suite", "s"], 'no suite "s"'),
        (["--format", "junit"], "unknown format"),
        (["--variant", "../x"], "cannot be a variant"),
        (["--path", "nowhere"], "no such folder"),
        (["--timeout", "-1"], "--timeout"),
        (["-j", "0"], "-j must be"),
        (["--frobnicate"], "--frobnicate"),
        (["--json", "a.t/report.json"], "cannot"),
        (["acept"], "is it `assay accept`?"),
    ],
)
def test_cannot_start(project, arguments, message):
    project.script("a.t", "touch ran")
    project.write("notes.txt", "rm -rf everything\n")
    (project / "empty").mkdir()
    run = project.assay(*arguments)
    assert run.code == 2 and message in run.err
    assert not (project / "ran").exists()


def test_finding_no_tests_is_not_success(project):
    assert project.assay().code == 2
    assert project.assay("list").code == 2


def test_format_names_a_files_format_and_narrows_a_folder(project):
    for name in ["check.sh", "a.t", "b.test"]:
        project.script(name, PASSING_TAP)
    assert project.run("--format", "tap", "check.sh").verdict == ("pass", None)
    assert project.listed("--format", "tap") == ["a.t"]


def test_suites_replace_the_search_and_paths_narrow_them(project):
    for name in ["cases/a.c", "cases/wip.c", "cases/deep/b.c", "cases/stray.t", "other/c.t"]:
        project.script(name, PASSING_TAP)
    project.suite('tests = ["cases/**/*.c"]\nexclude = ["cases/wip*"]')
    both = ["cases/a.c", "cases/deep/b.c"]
    assert project.listed() == project.listed("cases") == project.listed(cwd="other") == both
    assert project.listed("deep", cwd="cases") == ["cases/deep/b.c"]
    assert project.listed("other") == ["other/c.t"]


def test_a_glob_does_not_take_references_for_tests(project):
    project.script("cases/a", "echo 1", "1\n")
    project.write("cases/a.ref.diff", "")
    project.suite('tests = ["cases/*"]')
    assert project.listed() == ["cases/a"]


def test_a_glob_that_matches_nothing_stops_the_run(project):
    project.script("a.t", PASSING_TAP)
    project.suite('tests = ["*.t"]', "fine")
    project.suite('tests = ["a.t", "moved/*.t"]', "stale")
    run = project.assay()
    assert run.code == 2 and "assay.toml:6:" in run.err and '"stale"' in run.err


def test_a_file_in_two_suites_is_two_tests(project):
    project.script("a.test", 'echo "$WORD"', "one\n")
    project.suite('tests = ["a.test"]\nenv = { WORD = "one" }', "first")
    project.suite('tests = ["a.test"]\nenv = { WORD = "two" }', "second")
    run = project.run()
    assert run.statuses == {"first:a.test": "pass", "second:a.test": "fail"}
    assert "rerun: assay run second:a.test" in run.out
    assert (
        project.listed("second:a.test") == project.listed("--suite", "second") == ["second:a.test"]
    )


def test_tags_and_filter_select(project):
    for name in ["a.t", "b.t", "c.t"]:
        project.script(name, PASSING_TAP)
    project.suite('tests = ["*.t"]\n[[suite.override]]\ntests = ["b.t"]\ntags = ["gui", "slow"]')
    assert project.listed("--tag", "cui") == ["a.t", "c.t"]
    assert project.listed("--tag", "slow,other", ".") == ["b.t"]
    assert project.listed("--tag", "cui", "--filter", "^[bc]") == ["c.t"]


def test_a_bad_setting_is_shown_in_its_place(project):
    project.write("assay.toml", '\ufeff[[suite]]\r\ntests = ["*.t"]\r\ntimeout = "30s"\r\n')
    run = project.assay()
    assert run.code == 2
    assert run.err == (
        'error: assay.toml:3:11: "timeout" must be a number of seconds, not "30s"\n'
        '    3 | timeout = "30s"\n'
        "      |           ^^^^^\n"
    )


def test_warns_of_settings_below_that_are_not_read(project):
    project.script("sub/a.t", PASSING_TAP)
    project.write("sub/assay.toml", "")
    assert "sub/assay.toml is not read from here" in project.assay("list").err


def test_orphans_are_references_without_a_test(project):
    project.script("kept.test", "true", "")
    orphans = [
        "gone.ref",
        "old.test.ref",
        "old.test.ref.diff",
        "old.test.wine.diff",
        "old.test.win98",
    ]
    for name in [*orphans, "kept.test.win98", "app.test.js", "change.diff"]:
        project.write(name, "")
    assert project.listed("--orphans") == sorted(orphans)


def test_orphans_follow_a_suites_reference_setting(project):
    for name in [
        "a.c",
        "a.ref",
        "a.ref.diff",
        "skipped.c",
        "skipped.ref",
        "b.awk",
        "ok/b.out",
        "ok/gone.out",
    ]:
        project.write(name, "")
    project.suite('tests = ["*.c"]\nexclude = ["skipped.c"]\nreference = "{stem}.ref"', "c")
    project.suite('tests = ["*.awk"]\nreference = "ok/{stem}.out"', "awk")
    assert project.listed("--orphans") == ["ok/gone.out"]


def test_only_the_containers_that_are_selected_are_listed(project):
    project.script("a.t", PASSING_TAP)
    project.write("b.json", '{"tst-proc": ["b.py"], "timeuot": 1}')
    project.write("b.py", "")
    project.suite('tests = ["a.t", "b.json"]')
    assert "timeuot" in project.assay("list").err
    assert project.assay("list", "a.t").err == ""
