"""assay flaky --explain."""

import pytest
from support.puppets import Puppet
from support.tracing import check

SHARED = 'tests = "*.t"\nenv = { S = "{suite_tmp}" }\n'


def bystanders(project, names="abdefg"):
    for name in names:
        check(project, f"{name}.t", "")


def explain(project, test, *flags):
    """The lines after the counts."""
    run = project.assay("flaky", "--explain", test, "--repeat", "4", *flags)
    assert run.code == 0, run.err
    return run.out.partition("\n\n")[2]


@pytest.mark.parametrize("has_history", [True, False])
def test_it_names_the_test_that_came_before_and_their_file(project, has_history):
    bystanders(project)
    check(project, "c.t", ": >$S/poison")
    check(project, "z.t", "[ ! -e $S/poison ]")
    project.suite(SHARED)
    if has_history:
        assert project.run("-j1").statuses["z.t"] == "fail"
    assert explain(project, "z.t") == (
        "z.t failed 4 of 4 times after c.t, and 0 of 8 times alone\n"
        "shared file: {suite_tmp of s}/poison, which c.t writes and z.t reads\n"
    )
    assert len(list(project.root.glob(".assay/runs/*"))) == has_history


def test_it_halves_the_set_where_no_file_shows(project):
    puppet = Puppet(project, "gtest")
    puppet.write(["pass S.a", "pass S.b", "pollute S.c", "pass S.d", "pass S.e", "victim S.z"])
    assert project.run("-j1", "prog").statuses["prog::S.z"] == "fail"
    assert "prog::S.z failed 4 of 4 times after prog::S.c, and 0 of 8" in explain(
        project, "prog::S.z"
    )


def test_it_names_the_test_that_ran_beside_it(project):
    bystanders(project, "ab")
    meet = "for i in $(seq 100); do [ ! -e $S/{} ] || break; sleep 0.01; done"
    check(project, "c.t", f": >$S/busy; {meet.format('seen')}; rm $S/busy")
    check(project, "z.t", f"{meet.format('busy')}; [ ! -e $S/busy ] || {{ : >$S/seen; exit 1; }}")
    project.suite(SHARED)
    assert project.run("-j4").statuses["z.t"] == "fail"
    finding = explain(project, "z.t", "--repeat", "3")
    assert "z.t failed 3 of 3 times beside c.t, and 0 of 6 times alone" in finding
    assert "busy, which c.t writes and z.t reads" in finding and "locks = [" in finding


def test_what_stays_behind_is_named_and_not_removed(project):
    bystanders(project)
    check(project, "c.t", ": >poison")
    check(project, "z.t", "[ ! -e poison ]")
    project.run("-j1")
    shared = "shared file: poison, which c.t writes and z.t reads"
    finding = explain(project, "z.t")
    assert "z.t failed 4 of 4 times alone" in finding and shared in finding
    (project / "poison").unlink()
    finding = explain(project, "z.t")
    assert "has failed alone ever since" in finding and shared in finding
    assert (project / "poison").exists()


def test_a_test_that_fails_by_itself_blames_no_other(project):
    bystanders(project)
    check(project, "z.t", "rm once 2>/dev/null || { : >once; exit 1; }")
    project.run("-j1")
    assert (
        explain(project, "z.t")
        == "z.t failed 2 of 4 times alone, so it needs no other test to fail\n"
    )


def test_it_says_so_when_it_found_nothing(project):
    bystanders(project)
    check(project, "z.t", "[ ! -e broken ]")
    project.write("broken", "")
    project.run()
    (project / "broken").unlink()
    assert "nothing was found" in explain(project, "z.t")


@pytest.mark.parametrize(
    "test, message",
    [(".", "takes one test"), ("none.t", "no such file"), ("skips.t", "does not run")],
)
def test_what_cannot_be_explained(project, test, message):
    bystanders(project)
    project.script("skips.t", "echo '1..0 # SKIP'")
    run = project.assay("flaky", "--explain", test)
    assert run.code == 2 and message in run.err
