"""Transcripts: how they are found, run and judged."""

import pytest
from support.project import PASSING_TAP

GOOD = "Prose.\n\n  $ echo one\n  one\n  $ cat <<E\n  > two\n  > E\n  t?o (glob)\n\nThe end.\n"
PERL = 'print "1..1\\nok\\n";\n'


def transcript(project, text, settings=None):
    project.write("a.t", text)
    if settings is not None:
        project.suite(f'tests = "a.t"\n{settings}')
    return project.run()


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        "  $ true",
        "my $HOME is unset\nno output (really)\nprint it, and then stop;\n" + GOOD,
        "  $ echo 'use strict;'\n  use strict;\n",
        "Long prose.\n" * 2000 + GOOD,
    ],
    ids=range(5),
)
def test_a_transcript_needs_no_settings(project, text):
    run = transcript(project, text)
    assert (run.only["format"], run.verdict, run.err) == ("cram", ("pass", None), "")


@pytest.mark.parametrize(
    "text",
    [
        "=head1 RUNNING\n\n  $ touch $HOME/ran\n\n=cut\n\n" + PERL,
        PERL + "__END__\n  $ touch $HOME/ran\n",
        "#\n" * 9000 + "my $text = <<'E';\n  $ touch $HOME/ran\nE\n" + PERL,
        "<<'E';\n  $ touch $HOME/ran\nE\n  " + PERL,
        "  $ x = 1;\n  " + PERL,
        "    use Test::More tests => 1;\n    ok q{\n  $ touch $HOME/ran\n    }",
        f"#!/bin/sh\n: <<E\n  $ touch $HOME/ran\nE\n{PASSING_TAP}",
    ],
    ids=range(7),
)
def test_a_perl_test_is_never_taken_for_one(project, text):
    run = transcript(project, text)
    assert (run.only["format"], run.verdict) == ("tap", ("pass", None))
    assert not (project.root.parent / "ran").exists()


def test_a_doubt_is_named_and_a_setting_ends_it(project):
    text = GOOD + "Then call f(x);\n"
    assert "a.t:11: this line may be Perl" in transcript(project, text).err
    assert project.run("--format", "cram", "a.t").verdict == ("pass", None)
    assert transcript(project, text, 'format = "cram"').verdict == ("pass", None)


def test_a_here_document_or_an_odd_encoding_hides_no_failure(project):
    assert transcript(project, "cat <<E\n  $ true\nE\necho not ok\n").only["status"] == "fail"
    assert "save the transcript as UTF-8" in transcript(project, GOOD.encode("utf-16")).out
    assert "it has a bare CR" in transcript(project, GOOD.replace("\n", "\r")).out


def test_both_kinds_can_share_a_folder_and_a_suite(project):
    project.write("t/a.t", GOOD)
    project.write("t/b.t", PERL)
    project.write("t/empty.t", "")
    project.suite('tests = "t"\nscrub = { pattern = "x", with = "y" }')
    assert project.run().statuses == {"t/a.t": "pass", "t/b.t": "pass", "t/empty.t": "fail"}
    assert project.listed("--format", "cram") == ["t/a.t"]
    assert project.run("t/b.t").err == ""
    assert project.run("--format", "tap", "t/a.t").only["status"] == "fail"


def test_empty_and_hidden_files_among_transcripts_are_as_for_cram(project):
    for name, text in {"a.t": GOOD, "empty.t": "", ".b.t": "  $ false\n", ".c.t": PERL}.items():
        project.write(name, text)
    assert project.run().statuses == {".c.t": "pass", "a.t": "pass", "empty.t": "skip"}
    assert project.run(".b.t").verdict == ("fail", "mismatch")


@pytest.mark.parametrize("wrong", [False, True])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.partition("\n\n")[2],
        lambda text: text.partition("\n\nThe end")[0],
    ],
)
def test_it_may_be_saved_in_any_usual_way(project, save, wrong):
    run = transcript(project, save(GOOD.replace("  one", "  1") if wrong else GOOD))
    assert run.verdict == (("fail", "mismatch") if wrong else ("pass", None))


@pytest.mark.parametrize(
    "text, cause",
    [
        (GOOD.replace("\n  ", "\n\t"), "a.t:3: this command is indented with a tab"),
        (GOOD + "\t$ false\n", "a.t:11: this command is indented with a tab"),
        (GOOD.replace("\n  ", "\n    "), "a.t:3: this command is indented by 4 spaces"),
        (GOOD.replace("\n  ", "\n"), "a.t:3: this command is indented by 0 spaces"),
        (GOOD.replace("\n", "\r"), "a.t:1: it has a bare CR"),
        (GOOD.encode("utf-16"), "a.t:1: it has a NUL byte"),
    ],
)
def test_commands_that_would_not_run_are_an_error(project, text, cause):
    run = transcript(project, text, 'format = "cram"')
    assert run.verdict == ("fail", "setup") and cause in run.only["message"]


def test_it_runs_in_an_empty_folder_outside_the_project_that_is_then_removed(project):
    project.command("git", "init")
    text = (
        "  $ ls -A; ls -A $TMPDIR; git rev-parse 2>/dev/null\n  [128]\n"
        '  $ echo $TZ $LC_ALL $COLUMNS $TESTFILE $TESTSHELL; cat "$TESTDIR/data"\n'
        "  GMT C 80 \\xc3\\xa9 b.t /bin/sh (esc)\n  1\n"
        "  $ echo $CRAMTMP >$HOME/place; mkdir -m 0 shut\n"
    )
    project.write("a dir/é b.t", text)
    project.write("a dir/data", "1\n")
    assert project.run(env={"TZ": "CET"}).verdict == ("pass", None)
    assert not (project / (project.root.parent / "place").read_text().strip()).exists()


@pytest.mark.parametrize(
    "command, cause, message",
    [
        ("exit 0", "exit-code", "line 3 did not run: the shell exited with 0, at line 2"),
        ("sleep 60", "timeout", "timeout after 2s, at line 2"),
        ("kill -SEGV $$", "signal", "(SIGSEGV), at line 2"),
        ("yes", "mismatch", "passed the limit"),
    ],
)
def test_a_shell_that_does_not_get_to_the_end_fails(project, command, cause, message):
    text = f"  $ true\n  $ {command}\n  $ true\n  $ true\n"
    run = transcript(project, text, "timeout = 2\nmax-output = 100000")
    assert run.verdict == ("fail", cause) and message in run.only["message"]
    assert project.assay("accept", "--force").code == 1 and project.read("a.t") == text


def test_a_script_larger_than_a_pipe_runs_whole(project):
    text = "".join(f"  $ echo {number} # {'x' * 100}\n  {number}\n" for number in range(3000))
    assert transcript(project, text).verdict == ("pass", None)
    assert transcript(project, "  $ exit 80\n" + text).verdict == ("skip", None)


@pytest.mark.parametrize(
    "command, expected, status",
    [
        ("echo at 0x1f", "at ADDR", "pass"),
        ("echo at 0x1f", "at 0x2e", "pass"),
        ("echo at 0x1f", "at 0x?? (glob)", "pass"),
        ("echo in 0x1f", "at ADDR", "fail"),
        ("echo 2.5 m", "2 m", "pass"),
        ("echo 3.5 m", "2 m", "fail"),
        ("(exit 2)", "[1]", "fail"),
        ("echo [2]", "[1]", "fail"),
        ("printf 0x1", "0x2 (no-eol)", "pass"),
        ("echo 0x1", "0x2 (no-eol)", "fail"),
    ],
)
def test_scrub_and_tolerance_apply_to_output_alone(project, command, expected, status):
    settings = "scrub = { pattern = '0x.*', with = 'ADDR' }\ntolerance = 1"
    run = transcript(project, f"  $ {command}\n  {expected}\n", settings)
    assert (run.only["status"], run.err) == (status, "")


def test_the_shell_and_the_indent_come_from_cramrc_or_from_keys(project):
    project.write(
        ".cramrc", "[cram]\r\nindent: 4\r\nshell-opts = -e\r\n[DEFAULT]\r\nshell = bash\r\n"
    )
    project.env["TZ"] = "CET"
    text = "    $ [[ $TZ == CET ]]\n    [1]\n"
    assert transcript(project, text).code == project.command("cram3", "a.t").returncode == 0
    settings = 'cram-shell = ["bash", "-u"]\ncram-indent = 3\ncram-preserve-env = true'
    assert transcript(project, "   $ echo $- $TZ\n   *u* CET (glob)\n", settings).verdict == (
        "pass",
        None,
    )
    project.write(".cramrc", "[cram]\nindent = wide\n")
    assert ".cramrc:2: it must be a whole number" in project.run().only["message"]


def test_only_prose_can_set_keys(project):
    shown = "  $ echo '# assay: ignore = true'; false\n  # assay: ignore = true\n"
    assert transcript(project, shown).only["status"] == "fail"
    assert transcript(project, '# assay: known-bug = "x"\n' + shown).only["status"] == "known-bug"
    crash = "# assay: known-bug = true\n  $ sh -c 'kill -SEGV $$'\n"
    assert transcript(project, crash).only["status"] == "fail"
