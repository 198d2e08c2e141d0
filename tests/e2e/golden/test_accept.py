"""assay accept, assay run --accept and assay review."""

import re

import pytest


def accept(project, *arguments, run=()):
    project.run(*run)
    return project.assay("accept", *arguments)


def refused(project, reason, *arguments):
    before = project.files()
    run = project.assay("accept", *arguments)
    assert run.code == 1 and reason in run.out and project.files() == before


def test_it_creates_and_updates_references_and_says_so(project):
    project.script("new.test", "echo new")
    project.script("old.test", "echo changed", "old\n")
    project.script("same.test", "echo same", "same\n")
    before = project.files()
    assert (
        accept(project, "--dry-run").out == "would create new.test.ref\nwould update old.test.ref\n"
    )
    assert project.files() == before
    assert project.assay("accept").out == "created new.test.ref\nupdated old.test.ref\n"
    assert project.files() == {**before, "new.test.ref": b"new\n", "old.test.ref": b"changed\n"}
    again = project.assay("accept")
    assert again.code == 0 and "already accepted" in again.out
    assert project.run().code == 0


def test_a_path_takes_the_last_run_of_that_test(project):
    project.script("a.test", "echo a")
    project.script("b.test", "echo b")
    project.run()
    assert accept(project, run=["b.test"]).out == "created b.test.ref\n"
    assert project.assay("accept", "a.test").out == "created a.test.ref\n"


def test_it_needs_a_run(project):
    run = project.assay("accept")
    assert run.code == 2 and "use `assay run` first" in run.err


def test_it_keeps_line_ends_mark_mode_and_links(project):
    project.script("a.test", "echo one; echo two")
    target = project.write("truth/a", "\ufeffold\r\n")
    target.chmod(0o640)
    (project / "a.test.ref").symlink_to(target)
    accept(project)
    assert (
        project.read("truth/a") == "\ufeffone\r\ntwo\r\n" and target.stat().st_mode & 0o777 == 0o640
    )


def test_it_stores_scrubbed_text_and_bytes_as_they_are(project):
    project.script("a.test", "echo pid $$")
    project.printer("b.test", b"1\0\r\n\xff")
    project.suite(
        "tests = ['*.test']\nreference = 'expected/{stem}'\nscrub = [{ pattern = '\\d+', with = 'N' }]"
    )
    accept(project)
    assert (
        project.read("expected/a") == "pid N\n"
        and (project / "expected/b").read_bytes() == b"1\0\r\n\xff"
    )
    assert project.run().code == 0


def test_it_warns_of_empty_output(project):
    project.script("a.test", "true", "was here\n")
    assert "the output is empty" in accept(project).out


@pytest.mark.parametrize(
    "ending, reason",
    [
        ("exit 1", "exit code 1"),
        ("kill -SEGV $$", "SIGSEGV"),
        ("sleep 600", "timeout"),
        ("sleep 600 &", "cut short"),
    ],
)
def test_it_refuses_a_test_that_did_not_end_well(project, ending, reason):
    project.script("a.test", f"echo new; {ending}", "old\n")
    assert "accept:" not in project.run("--timeout", "2").out
    refused(project, reason)


@pytest.mark.parametrize("edited", ["a.test.ref", "a.test.ref.diff"])
def test_it_refuses_after_an_edit_since_the_run(project, edited):
    project.script("a.test", "echo new", "old\n")
    project.run()
    project.write(edited, "\n")
    refused(project, f"{edited} has changed since the run")


@pytest.mark.parametrize("other", ["old", "different"])
@pytest.mark.parametrize("arguments", [[], ["a.test"], ["--known-bug"]])
def test_it_refuses_tests_that_share_a_reference_and_disagree(project, other, arguments):
    project.script("a.test", "echo new")
    project.script("b.test", f"echo {other}")
    project.write("shared", "old\n")
    project.suite('tests = ["*.test"]\nreference = "shared"')
    project.run()
    file = "shared.diff" if "--known-bug" in arguments else "shared"
    refused(project, f"shares {file} with b.test", *arguments)


def test_tests_that_share_a_reference_and_agree_write_it_once(project):
    project.script("a.test", "echo new")
    project.script("b.test", "echo new")
    project.suite('tests = ["*.test"]\nreference = "shared"')
    assert accept(project).out == "created shared\n"


def test_what_a_daemon_adds_later_is_not_accepted(project):
    project.script("a.test", "echo judged")
    project.run()
    with open(next(project.root.glob(".assay/**/a.test.out")), "a") as output:
        output.write("late\n")
    project.assay("accept")
    assert project.read("a.test.ref") == "judged\n"


def test_a_damaged_store_is_an_error(project):
    project.script("a.test", "echo new")
    project.run()
    project.write(".assay/history.db", b"\xff" * 5000)
    assert project.assay("accept").code == 2
    assert not (project / "a.test.ref").exists()


def test_the_life_of_a_known_bug(project):
    project.printer("a.test", "one\nbug\n", "\ufeffone\r\ntwo\r\n")
    assert accept(project, "--known-bug").out == "created a.test.ref.diff\n"
    patched = project.command("patch", "-s", "-o", "-", "a.test.ref", "a.test.ref.diff")
    assert patched.stdout.decode() == "\ufeffone\r\nbug\r\n"
    project.printer("a.test", "worse\nbug\n")
    assert accept(project, "--known-bug").out == "updated a.test.ref.diff\n"
    assert project.run().verdict == ("known-bug", None)
    project.printer("a.test", "one\ntwo\n")
    assert accept(project).out == "removed a.test.ref.diff\n"
    assert project.run().verdict == ("pass", None)


def test_a_new_reference_takes_its_known_bug_away(project):
    project.script("a.test", "echo new", "old\n")
    project.write("a.test.ref.diff", "@@ -1 +1 @@\n-old\n+bug\n")
    assert accept(project).out == "updated a.test.ref\nremoved a.test.ref.diff\n"


def test_bytes_cannot_be_a_known_bug(project):
    project.printer("a.test", b"\0", "text\n")
    project.run()
    refused(project, "only for text", "--known-bug")


def test_a_variant_writes_only_its_own_files(project):
    project.script("a.test", 'echo "$TEST_VARIANT"', "right\n")
    project.write("a.test.ref.diff", "@@ -1 +1 @@\n-right\n+bug\n")
    before = project.files()
    variants = ["--variant", "bug,new,odd,right"]
    assert (
        accept(project, "--variant", "odd", "--known-bug", run=variants).out
        == "created a.test.odd.diff\n"
    )
    project.assay("accept")
    after = project.files()
    assert set(after) - set(before) == {"a.test.new", "a.test.odd.diff", "a.test.right.diff"}
    assert before.items() <= after.items()
    assert list(project.run(*variants).statuses.values()) == [
        "known-bug",
        "pass",
        "known-bug",
        "pass",
    ]


def test_a_plain_run_can_be_recorded_as_a_variant(project):
    project.script("a.test", "echo here", "elsewhere\n")
    run = accept(project, "--variant", "win98")
    assert run.out == "created a.test.win98\n" and "the run had no variant" in run.err


def test_run_accept_does_both_steps(project):
    project.script("a.test", "echo ran >>count; echo new")
    run = project.run("--accept")
    assert run.code == 0 and run.verdict == ("pass", None) and "created a.test.ref" in run.out
    assert project.read("a.test.ref") == "new\n" and project.read("count") == "ran\nran\n"
    project.script("a.test", "echo bug")
    project.script("b.test", "exit 1")
    run = project.run("--accept", "--known-bug")
    assert run.code == 1 and run.statuses == {"a.test": "known-bug", "b.test": "fail"}


def test_run_accept_suggests_a_scrub_rule_that_works(project):
    project.script("a.test", "echo steady; printf 'object at 0x%x\\n' $$; echo \"pid $$ is done\"")
    run = project.run("--accept")
    assert run.code == 1 and not (project / "a.test.ref").exists()
    assert re.search(r"object at 0x\w+ +\| object at 0x", run.out)
    project.suite('tests = ["a.test"]\n' + re.search(r"scrub = .*", run.out)[0])
    assert project.run("--accept").code == 0
    assert project.read("a.test.ref") == "steady\nobject at ADDR\npid N is done\n"


@pytest.fixture
def differences(project):
    for name in "abcd":
        project.script(f"{name}.test", f"echo new-{name}", "old\n")
    project.script("crash.test", "exit 1")
    project.run()
    return project


def test_review_asks_about_each_difference(differences):
    terminal = differences.terminal("review", env={"NO_COLOR": "1"})
    for name, keys in [("a", "a\n"), ("b", "?K"), ("c", "m"), ("c", "l"), ("d", "q")]:
        terminal.expect(f"| new-{name}")
        terminal.expect("[q]uit? ")
        terminal.type(keys)
    assert terminal.finish() == 0 and "1 accepted, 1 known bug, 2 left" in terminal.text
    assert list(differences.run().statuses.values()) == [
        "pass",
        "known-bug",
        "fail",
        "fail",
        "fail",
    ]


def test_review_resumes_and_puts_the_terminal_back_after_ctrl_c(differences):
    differences.assay("accept", "a.test")
    terminal = differences.terminal("review")
    terminal.expect("[1/3]")
    terminal.expect("[q]uit? ")
    terminal.type("\x03")
    assert terminal.finish() == 0 and terminal.echoes


def test_review_needs_a_terminal(differences):
    run = differences.assay("review", stdin=b"aaaa")
    assert run.code == 2 and "assay accept" in run.err
