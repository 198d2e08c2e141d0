"""--changed and --watch."""

import signal

import pytest
from support.project import PASSING_TAP, is_gone, wait_until
from support.repository import commit, svn_commit

JOT, SED = "tools/regression/usr.bin/jot/regress.t", "tools/regression/usr.bin/sed/regress.t"


@pytest.fixture
def tree(project):
    project.write("usr.bin/jot/jot.c", "1")
    project.write("usr.bin/sed/sed.c", "1")
    project.script(JOT, PASSING_TAP)
    project.script(SED, PASSING_TAP)
    project.script("golden/a.test", "echo a", "a\n")
    project.script("golden/b.test", "echo b", "b\n")
    return project


@pytest.mark.parametrize("save", [commit, svn_commit])
def test_changed_takes_mirrored_folders_own_files_and_new_tests(tree, save):
    save(tree)
    run = tree.run("--changed")
    assert run.code == 0 and "no test is concerned" in run.err
    tree.write("usr.bin/jot/jot.c", "22")
    tree.write("golden/a.test.ref", "other\n")
    tree.script("golden/né w.t", PASSING_TAP)
    expected = {"golden/a.test": "fail", "golden/né w.t": "pass", JOT: "pass"}
    assert tree.run("--changed").statuses == expected
    assert tree.listed("--changed", "tools") == [JOT]
    save(tree)
    assert tree.listed("--changed") == []
    assert tree.run("--changed", "HEAD~1" if save is commit else "1").statuses == expected


def test_changed_refuses_what_it_cannot_know(tree):
    assert "needs a git or Subversion working copy" in tree.run("--changed").err
    commit(tree)
    assert "nowhere: no such revision" in tree.run("--changed", "nowhere").err


def test_changed_follows_answers_inputs_and_imports(project):
    project.write("l/sanity-text.txt", "cat one\t../answers/1.txt\ncat two\t../answers/2.txt\n")
    for name in ("input/one", "input/two", "answers/1.txt", "answers/2.txt"):
        project.write(f"l/{name}", "x\n")
    project.write("d/A.SCR", "@THREAD a.log\n@IMPORT PART.INC\n")
    project.write("d/PART.INC", '@LOG "x"\n')
    for name in ("l/input/one", "l/answers/2.txt", "d/PART.INC"):
        commit(project)
        project.write(name, project.read(name) + "\n")
        (found,) = project.listed("--changed")
        assert found.startswith("d/A.SCR" if name[0] == "d" else "l/sanity-text.txt::")


def test_watch_reruns_what_a_change_concerns_and_else_everything(tree):
    terminal = tree.terminal("--watch")
    terminal.expect("4 passed")
    terminal.expect("waiting for changes")
    tree.write("golden/a.test.ref", "other\n")
    terminal.expect("changed: golden/a.test.ref")
    terminal.expect("0 passed, 1 failed")
    terminal.expect("waiting for changes")
    tree.write("assay.toml", "nonsense")
    terminal.expect("error")
    terminal.expect("waiting for changes")
    (tree / "assay.toml").unlink()
    terminal.expect("4 total")
    terminal.expect("waiting for changes")
    tree.write("new/folder/library.so", "")
    terminal.expect("4 total")
    terminal.type("\x03")
    assert terminal.finish() == 130


def test_watch_comes_to_rest_although_a_test_writes_files(project):
    project.script("a.t", f"echo >>count; touch new.$$; {PASSING_TAP}")
    terminal = project.terminal("--watch")
    terminal.expect("waiting for changes")
    terminal.type("\x03")
    terminal.finish()
    assert project.read("count") == "\n" * 3


def test_ending_a_watch_ends_its_tests(project):
    project.script("a.t", "echo $$ >../pid; exec sleep 60")
    watching = project.start("--watch")
    pid = project.pid_in("../pid")
    watching.send_signal(signal.SIGTERM)
    assert b"1 not run" in watching.communicate()[0] and watching.returncode == 143
    wait_until(lambda: is_gone(pid))
