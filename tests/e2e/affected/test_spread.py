"""A change passes from fixtures, stages and other tests to those that rely on them."""

import pytest
from support.harnesses import by_name, cmake, sh_tests
from support.tracing import affected, check, reasons, settle

SHARED = 'tests = "*.t"\nenv = { S = "{suite_tmp}" }\n'


def test_the_inputs_of_a_setup_count_and_what_it_makes_does_not(project):
    project.write("seed", "yes")
    check(project, "a.t", "grep -q yes db/table; ls db >/dev/null")
    project.suite(SHARED + 'setup = "mkdir db; cp seed db/table"\nteardown = "rm -r db"')
    settle(project)
    project.write("seed", "no")
    assert reasons(project, "a.t") == "for its setup: seed has changed"
    assert affected(project) == {"a.t": "fail"}


def test_the_inputs_of_a_condition_count_for_all_tests_that_share_it(project):
    project.write("enabled", "")
    for name in "ab":
        check(project, f"{name}.t", "")
    project.suite(SHARED + 'skip-unless = "test -e enabled"')
    settle(project)
    (project / "enabled").unlink()
    assert affected(project) == {"a.t": "skip", "b.t": "skip"}


def staged(project):
    project.write("seed", "yes")
    check(project, "first.t", "cp seed $S/made")
    check(project, "second.t", "grep -q yes $S/made")
    check(project, "third.t", "")
    project.suite(SHARED + 'stages = [["first"]]')
    settle(project)


def test_a_later_stage_follows_an_earlier_one(project):
    staged(project)
    project.write("seed", "no")
    assert affected(project) == {"first.t": "pass", "second.t": "fail", "third.t": "pass"}


def test_it_does_so_even_if_that_has_run_alone_since(project):
    staged(project)
    project.write("seed", "no")
    assert affected(project, "first.t") == {"first.t": "pass"}
    assert "for first.t: seed has changed" in reasons(project, "second.t")
    assert affected(project)["second.t"] == "fail"


def test_a_later_stage_brings_an_earlier_one_and_no_more(project):
    staged(project)
    check(project, "second.t", "grep -q ye $S/made")
    assert reasons(project, "first.t") == "second.t is to run, and is of a later stage"
    assert affected(project) == {"first.t": "pass", "second.t": "pass"}
    assert affected(project) == {}


def test_a_test_that_leaves_an_earlier_stage_is_a_change(project):
    staged(project)
    project.write(
        "assay.toml", project.read("assay.toml").replace('["first"]', '["third"], ["second"]')
    )
    assert affected(project)["second.t"] == "fail"


def handing_over(project, file, order="serial = true"):
    project.write("seed", "yes")
    check(project, "a.t", f"cat seed >{file}")
    check(project, "b.t", f"grep -q yes {file}")
    check(project, "c.t", "")
    project.suite(SHARED + order)
    settle(project)


def test_a_reader_follows_the_writer_of_its_file(project):
    handing_over(project, "made", order="")
    project.write("seed", "no")
    assert reasons(project, "b.t") == "a.t is affected, and writes made, which this test reads"
    assert affected(project, "-j1", "--in-order") == {"a.t": "pass", "b.t": "fail"}


def test_a_reader_brings_the_writer_if_the_file_is_gone(project):
    handing_over(project, "made", order="")
    (project / "made").unlink()
    assert affected(project, "-j1", "--in-order") == {"a.t": "pass", "b.t": "pass"}


def test_the_same_holds_in_the_suites_folder(project):
    handing_over(project, "$S/made")
    check(project, "b.t", "grep -q ye $S/made")
    assert affected(project) == {"a.t": "pass", "b.t": "pass"}
    (project / "a.t").unlink()
    assert affected(project) == {"b.t": "fail"}


def test_a_file_that_a_test_writes_for_the_first_time_still_reaches_its_reader(project):
    check(project, "a.t", "")
    check(project, "b.t", "[ ! -e poison ]")
    check(project, "c.t", "")
    settle(project)
    check(project, "a.t", ": >poison")
    run = project.run("--affected")
    assert run.code == 1 and run.statuses == {"a.t": "pass", "b.t": "fail"}
    assert "affects 1 more test, so the run starts again" in run.out


@pytest.mark.parametrize("is_alone", [False, True])
@pytest.mark.parametrize(
    "write, read",
    [
        ("echo no >d/x", "grep -q yes d/x"),
        (": >d/new", '[ "$(ls d)" = x ]'),
        (": >$S/x", "[ ! -e $S/x ]"),
    ],
)
def test_it_does_so_even_if_the_file_does_not_outlast_the_run(project, write, read, is_alone):
    check(project, "a.t", "")
    check(project, "b.t", read)
    project.suite(SHARED + 'serial = true\nsetup = "mkdir d; echo yes >d/x"\nteardown = "rm -r d"')
    settle(project)
    check(project, "a.t", write)
    if is_alone:
        assert affected(project, "a.t") == {"a.t": "pass"}
        assert "which a.t has begun to write" in reasons(project, "b.t")
    assert affected(project) == {"a.t": "pass", "b.t": "fail"}


@pytest.mark.parametrize("file", ["made", "$S/made"])
@pytest.mark.parametrize("commands, broken", [("rm -f {}", "c.t"), ("[ ! -e {} ]", "b.t")])
def test_a_test_that_begins_to_miss_a_file_brings_its_writer(project, file, commands, broken):
    check(project, "a.t", f": >{file}")
    check(project, "b.t", "")
    check(project, "c.t", f"rm {file}")
    project.suite(SHARED + "serial = true")
    settle(project)
    check(project, "b.t", commands.format(file))
    assert affected(project)[broken] == "fail"


def test_ctests_fixtures(project):
    project.write("seed", "yes")
    tests = sh_tests(
        up=("cat ../seed >made", "FIXTURES_SETUP f"),
        down=("rm made", "FIXTURES_CLEANUP f"),
        user=("grep -q yes made", "FIXTURES_REQUIRED f"),
        other="true",
    )
    cmake(project, tests)
    settle(project)
    project.write("seed", "no")
    assert by_name(project.run("--affected")) == {"up": "pass", "user": "fail", "down": "pass"}
