"""accept and review edit a transcript in place."""

import re

import pytest

BEFORE = """\
Prose, with trailing space.\x20

  $ echo new; echo took 12 ms; echo last
  took \\d+ ms (re)
  gone
  l?st (glob)

More prose.
  $ printf 'a\\tb'; false
  \\x61\\tb (no-eol) (esc)
  $ echo end
"""
AFTER = (
    BEFORE.replace("  took \\d", "  new\n  took \\d")
    .replace("  gone\n", "")
    .replace("(esc)\n", "(esc)\n  [1]\n")
    + "  end\n"
)


@pytest.mark.parametrize(
    "save", [str, lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text]
)
def test_prose_and_the_patterns_that_match_stay(project, save):
    project.write("a.t", save(BEFORE)).chmod(0o750)
    assert "accept: assay accept a.t" in project.run().out
    assert project.assay("accept").out == "updated a.t\n"
    assert project.files() == {"a.t": save(AFTER).encode()}
    assert (project / "a.t").stat().st_mode & 0o777 == 0o750
    assert project.run().verdict == ("pass", None)
    project.assay("accept", "--undo")
    assert project.read("a.t") == save(BEFORE)


def test_review_asks_first(project):
    project.write("a.t", BEFORE.removesuffix("\n"))
    project.run()
    terminal = project.terminal("review")
    terminal.expect("[a]ccept")
    terminal.type("a")
    assert terminal.finish() == 0 and project.read("a.t") == AFTER


@pytest.mark.parametrize("line", ["$ touch ran", "> more", "* (glob)", ".* (re)", r"\x41 (esc)"])
def test_output_never_becomes_a_command_or_a_pattern(project, line):
    project.write("a.t", '  $ cat "$TESTDIR/data"\n')
    project.write("data", line + "\n")
    assert project.run("--accept").code == 0
    assert project.run().code == project.command("cram3", "a.t").returncode == 0
    project.write("data", "A\n")
    assert project.run().verdict == ("fail", "mismatch")


def test_a_transcript_that_was_edited_since_the_run_is_left_alone(project):
    project.write("a.t", BEFORE)
    project.run()
    project.write("a.t", BEFORE + "New prose.\n")
    assert "has changed since the run" in project.assay("accept", "--force").out
    assert project.read("a.t") == BEFORE + "New prose.\n"


def test_one_that_rewrites_itself_fails(project):
    project.write("a.t", '  $ echo "  1" >>"$TESTDIR/a.t"; echo 1\n')
    assert project.run().verdict == ("fail", "setup")


def test_output_that_changes_is_accepted_only_once_it_is_scrubbed(project):
    project.write("a.t", "  $ echo $$\n")
    run = project.run("--accept")
    assert run.code == 1 and project.read("a.t") == "  $ echo $$\n"
    project.suite("tests = 'a.t'\n" + re.search("scrub = .*", run.out)[0])
    assert project.run("--accept").code == 0 and project.read("a.t") == "  $ echo $$\n  N\n"


def test_a_known_bug_goes_into_a_file_of_its_own(project):
    project.write("a.t", BEFORE)
    assert project.run("--accept", "--known-bug").code == 0
    assert project.read("a.t") == BEFORE and project.run().verdict == ("known-bug", None)
    project.command("patch", "a.t", "a.t.diff")
    assert project.read("a.t") == AFTER


def test_variants_that_disagree_cannot_share_the_edit(project):
    text = "  $ echo $TEST_VARIANT\n  one\n"
    project.write("a.t", text)
    project.suite('tests = "a.t"\nvariants = ["one", "two"]')
    project.run()
    assert "it shares a.t with a.t [one]" in project.assay("accept").out
    assert project.read("a.t") == text


def test_no_other_test_may_overwrite_it(project):
    project.write("a.t", BEFORE)
    project.script("b.test", "echo 1")
    project.suite('tests = ["a.t", "b.test"]\noverride = [{ tests = "b.test", reference = "a.t" }]')
    project.run()
    assert project.assay("accept", "--force", "b.test").code == 1 and project.read("a.t") == BEFORE


@pytest.mark.parametrize(
    "slip",
    [
        "    $ echo b\n    b\n",
        "  $false\n",
        "  >\n",
        "Notes:\n  - one\n",
        "  $ echo b\n\tb\n",
        "  $ echo b; exit 3\n",
    ],
)
def test_a_slip_of_the_indent_costs_no_command_and_no_prose(project, slip):
    text = "  $ echo a\n  a\n" + slip
    project.write("a.t", text)
    assert "assay accept" not in project.run().out
    assert "--force" in project.assay("accept").out and project.read("a.t") == text


def test_a_transcript_is_never_emptied(project):
    project.write("a.t", "  $\tfalse\n")
    project.run("--format", "cram", "a.t")
    assert project.assay("accept", "--force").code == 1 and project.read("a.t") == "  $\tfalse\n"


@pytest.mark.parametrize("lines", [1, 1100])
def test_patterns_follow_their_lines(project, lines):
    command = f'  $ echo new; echo b; seq -f "%g $$" {lines}; echo end\n'
    patterns = "".join(f"  {number + 1} * (glob)\n" for number in range(lines))
    project.write("a.t", command + patterns + "  b\n")
    assert project.run("--accept").code == 0
    assert project.read("a.t") == f"{command}  new\n  b\n{patterns}  end\n"


def test_a_variant_records_no_known_bug_for_the_others(project):
    project.write("a.t", "  $ echo ${TEST_VARIANT:-good}\n  good\n")
    assert project.run("--variant", "port", "--accept", "--known-bug").code == 1
    assert list(project.files()) == ["a.t"]


def test_a_variant_that_is_meant_to_fail_holds_up_no_edit(project):
    project.write("a.t", "  $ echo $TEST_VARIANT\n  old\n")
    project.suite('tests = "a.t"\nvariants = ["x", "y"]\nvariant.y.known-bug = true')
    assert project.run("--accept").code == project.run().code == 0


def test_a_transcript_is_never_taken_past_the_limit_of_its_size(project):
    prose = ("x" * 999 + "\n") * 67_000
    project.write("a.t", f"  $ yes $(printf %0999d 0) | head -n 200\n{prose}")
    assert project.run().verdict == ("fail", "mismatch")
    run = project.assay("accept")
    assert run.code == 1 and "over the limit of 64 MiB" in run.out + run.err
    project.write("a.t", project.read("a.t") + prose[:200_000])
    test = project.run().only
    assert test["format"] == "cram" and "over the limit of 64 MiB" in test["message"]
