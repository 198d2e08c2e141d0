"""`assay bisect`, in real git repositories."""

import shutil

import pytest
from support.repository import become_a_clone, commit, git

BUILD = "sh -n tool.sh && cp tool.sh tool"


def history(project, tools):
    """One commit for each text of the tool. The test passed at the first."""
    project.write(".gitignore", "tool\n")
    project.script("t/sum.test", "sh ../tool", "4\n")
    hashes = []
    for number, tool in enumerate(tools):
        project.write("tool.sh", f"{tool}\n")
        hashes.append(commit(project, f"change {number}"))
        if number == 0:
            project.command("sh", "-c", BUILD)
            assert project.run().code == 0
    return hashes


def test_it_names_the_first_bad_commit_and_leaves_the_checkout_alone(project):
    hashes = history(project, ["echo 4"] * 3 + ["if", "echo 4", "echo 5", "if", "echo 5", "echo 6"])
    project.write("tool.sh", "work in progress")
    before = project.files()
    run = project.assay("bisect", "t/sum.test", "--build", BUILD)
    assert run.code == 0, run.err
    assert run.out.splitlines()[-1] == f"first bad commit: {hashes[5]} change 5"
    assert project.files() == before


def test_commits_that_do_not_build_are_never_blamed(project):
    hashes = history(project, ["echo 4", "if", "echo 5", "echo 5"])
    run = project.assay("bisect", "t/sum.test", "--build", BUILD)
    assert run.code == 1 and "first bad commit:" not in run.out
    assert run.out.splitlines()[-2:] == [f"  {hashes[n]} change {n}" for n in (2, 1)]


def test_both_ends_are_checked_first(project):
    hashes = history(project, ["echo 4", "echo 5", "echo 5"])
    bisect = ("bisect", "t/sum.test", "--build", BUILD)
    assert "is not good either" in project.assay(*bisect, "--good", hashes[1]).err
    assert "the test passes" in project.assay(*bisect, "--bad", hashes[0]).err
    assert "nowhere: no such revision" in project.assay(*bisect, "--good", "nowhere").err
    assert "name one with --good" in project.assay(*bisect, "--state-dir", "../none").err


def test_a_new_test_is_brought_along_to_old_commits(project):
    hashes = history(project, ["echo 4", "echo 4", "echo 5", "echo 5"])
    project.script("new/né w.test", "tool", "4\n")
    project.write("assay.toml", "")
    arguments = ("bisect", "né w.test", "--good", hashes[0], "--build", "install ../tool.sh tool")
    assert "--keep" in project.assay(*arguments, cwd="new").err
    run = project.assay(
        *arguments, "--keep", ".", "--keep", "../assay.toml", "--", "--path", ".", cwd="new"
    )
    assert f"first bad commit: {hashes[2]}" in run.out, run.err


def test_it_finds_a_commit_on_a_merged_branch(project):
    history(project, ["echo 4"])
    git(project, "checkout", "-qb", "side")
    project.write("tool.sh", "echo 5\n")
    culprit = commit(project, "on the side")
    commit(project)
    git(project, "checkout", "-q", "main")
    commit(project)
    git(project, "merge", "-q", "--no-edit", "side")
    run = project.assay("bisect", "t/sum.test", "--build", BUILD)
    assert run.out.endswith(f"first bad commit: {culprit} on the side\n")


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_in_a_partial_clone_it_fetches_what_it_needs_for_itself(project, left_out):
    hashes = history(project, ["echo 4", "echo  4", "echo 5", "echo 6"])
    upstream = become_a_clone(project, f"--filter={left_out}", "--origin=theirs")
    commit(project, "not pushed")
    before = project.files()
    arguments = ("bisect", "t/sum.test", "--build", BUILD, "--good", hashes[0])
    run = project.assay(*arguments)
    assert run.out.endswith(f"first bad commit: {hashes[2]} change 2\n"), run.err
    assert project.files() == before

    shutil.rmtree(upstream)
    run = project.assay(*arguments)
    assert run.code == 2 and "promisor" in run.err
