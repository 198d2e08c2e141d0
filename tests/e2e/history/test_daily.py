"""`assay daily`, with real repositories and a real SMTP server."""

import re

import pytest
from support.mail_server import PASSWORD, mail_server, parsed
from support.project import free_port, wait_until
from support.repository import become_a_clone, commit, git, svn_commit

STAGES = """
[[daily.stage]]
name = "build"
run = 'test -z "$ASSAY_SMTP_PASSWORD" && sh -n tool.sh && cp tool.sh tool'

[[daily.stage]]
name = "tests"
tests = ["t"]
needs = ["build"]

[[daily.stage]]
name = "manual"
run = ["true"]
"""


def set_up(project, settings="", stages=STAGES):
    project.write("assay.toml", f'[daily]\nname = "calc"\n{settings}\n{stages}')
    project.write("tool.sh", "echo 4\n")
    project.script("t/sum.test", "sh ../tool", "4\n")


def daily(project, *flags, password=PASSWORD):
    return project.assay("daily", *flags, env={"ASSAY_SMTP_PASSWORD": password})


@pytest.fixture
def inbox(tmp_path):
    with mail_server(tmp_path) as inbox:
        yield inbox


def test_the_mail_tells_a_new_failure_its_diff_and_its_commit(project, inbox):
    set_up(project, inbox.settings + "bisect = true")
    good = commit(project)
    project.write("tool.sh", "not committed")
    run = daily(project)
    assert (run.code, run.out, run.err) == (0, "", "")
    assert inbox.last()["Subject"] == f"[calc] PASS at {good[:10]}"
    assert inbox.envelopes[0].rcpt_tos == ["team@example.org", "lead@example.org"]

    project.write("tool.sh", "echo fünf\n")
    bad = commit(project, "Round differently")
    last = commit(project)
    assert daily(project).code == 1
    assert inbox.last()["Subject"] == f"[calc] FAIL: tests (1 new failure) at {last[:10]}"
    body = inbox.last().get_content()
    assert f"last good: {good}" in body and re.search(r"4 +\| fünf", body)
    assert f"first bad commit: {bad} Round differently" in body

    later = commit(project)
    assert daily(project).code == 1
    assert inbox.last()["Subject"] == f"[calc] FAIL: tests at {later[:10]}"
    since = rf"since run 2 on \d{{4}}-\d\d-\d\d at {last[:10]}"
    assert re.search(rf"failed: t/sum.test  \(mismatch, {since}\)", inbox.last().get_content())


def test_a_failed_stage_stops_those_that_need_it_and_is_bisected(project):
    set_up(project, "bisect = true")
    commit(project)
    daily(project)
    project.write("tool.sh", "if\n")
    bad = commit(project)
    commit(project)
    run = daily(project)
    assert run.code == 1 and "Syntax error" in run.out and f"first bad commit: {bad}" in run.out
    assert re.search(r"build +fail .*\ntests +not-run +it needs build\nmanual +pass", run.out)
    logs = sorted((project / ".assay/daily/logs").glob("20*-*-*/build.log"))
    assert len(logs) == 2 and "Syntax error" in logs[1].read_text()


def test_a_partial_clone_is_exported_and_bisected(project):
    set_up(project, 'bisect = true\nbranch = "nightly"')
    good = commit(project)
    project.write("tool.sh", "echo 5\n")
    bad = commit(project)
    project.write("tool.sh", "echo 6\n")
    commit(project)
    become_a_clone(project, "--filter=blob:none")
    git(project, "branch", "nightly", good)
    assert "Subject: [calc] PASS" in daily(project).out
    git(project, "branch", "-f", "nightly", "main")
    assert f"first bad commit: {bad}" in daily(project).out


@pytest.mark.parametrize("has_remote", [True, False])
def test_submodules_with_relative_urls_are_exported(project, tmp_path, has_remote):
    def add_submodule(folder, url):
        git(project, "-c", "protocol.file.allow=always", "submodule", "add", url, cwd=folder)
        git(project, "commit", "-qm", "Add a submodule", cwd=folder)

    set_up(project, stages='[[daily.stage]]\nname = "look"\nrun = "test -f lib/inner/file"')
    commit(project)
    server = become_a_clone(project).parent if has_remote else tmp_path
    # The inner URL starts from that of lib, which lies in another folder than the project does.
    for folder in (server / "libs/inner", server / "libs/lib"):
        project.write(folder / "file", "")
        git(project, "init", "-q", cwd=folder)
        git(project, "add", "file", cwd=folder)
        git(project, "commit", "-qm", "Start", cwd=folder)
    add_submodule(server / "libs/lib", "../inner")
    add_submodule(".", "../libs/lib")
    run = daily(project)
    assert run.code == 0, run.out


def test_a_stage_that_tests_nothing_is_no_pass(project):
    set_up(project)
    project.write("t/sum.test", '#!/bin/sh\n# assay: skip = "no data"\n')
    commit(project)
    run = daily(project)
    assert run.code == 1 and "Subject: [calc] FAIL: tests tested nothing at" in run.out
    assert re.search(r"tests +skip .* 1 skipped", run.out) and "no data" in run.out

    project.script("t/other.test", "echo Test Ok")
    commit(project)
    assert "Subject: [calc] PASS" in daily(project).out
    set_up(project, stages=STAGES.replace('["t"]', '["t", "--changed"]'))
    assert "no test is known to have run" in daily(project).out


def test_subversion_is_exported_at_its_latest_revision(project):
    set_up(project, stages=STAGES.replace('["true"]', '"test ! -e .svn"'))
    svn_commit(project)
    assert "Subject: [calc] PASS at r1" in daily(project).out
    project.write("tool.sh", "echo 55\n")
    svn_commit(project)
    run = daily(project)
    assert "FAIL: tests (1 new failure) at r2" in run.out and "last good: r1" in run.out


def test_a_stage_has_a_timeout_and_an_export_that_fails_is_reported(project):
    set_up(
        project, stages='[[daily.stage]]\nname = "hang"\nrun = "echo so far; sleep 60"\ntimeout = 1'
    )
    commit(project)
    run = daily(project)
    assert run.code == 1 and "timed out after 1s" in run.out and "so far" in run.out
    set_up(project, 'source = "../nowhere"')
    run = daily(project)
    assert run.code == 1 and "FAIL: export" in run.out and "it needs export" in run.out


def test_a_dry_run_sends_nothing_and_leaves_a_failure_new(project, inbox):
    set_up(project, inbox.settings)
    project.write("tool.sh", "echo 5\n")
    commit(project)
    run = daily(project, "--dry-run")
    assert run.code == 1 and "To: team@example.org" in run.out and not inbox.envelopes
    daily(project)
    assert "1 new failure" in inbox.last()["Subject"]


def test_a_mail_that_is_not_sent_is_kept(project, inbox, tmp_path):
    set_up(project, inbox.settings)
    commit(project)
    refused = daily(project, password="wrong")
    set_up(project, re.sub("ca-file.*", "", inbox.settings))
    untrusted = daily(project)
    set_up(project, re.sub(r":\d+", f":{free_port()}", inbox.settings))
    unreached = daily(project)
    with mail_server(tmp_path, tls=False) as in_the_clear:
        set_up(project, in_the_clear.settings)
        unencrypted = daily(project)
    for run in (refused, untrusted, unreached, unencrypted):
        assert run.code == 3 and "the mail was not sent" in run.err
    assert not inbox.envelopes and not in_the_clear.envelopes
    reports = list((project / ".assay/daily/logs").glob("*/report.txt"))
    assert len(reports) == 4 and all("[calc] PASS" in path.read_text() for path in reports)


def test_no_name_can_add_a_header(project, tmp_path):
    project.script("../sendmail", f'echo "$@" >{tmp_path}/arguments; cat >{tmp_path}/mail')
    set_up(project, f'to = "team@example.org"\nsendmail = "{tmp_path}/sendmail"')
    settings = project.read("assay.toml").replace(
        "calc", "é\\r\\nBcc: a@example.org" + " long" * 40
    )
    project.write("assay.toml", settings)
    project.script("t/x\nBcc: b@example.org\n\n.\n.t", "printf '\\377 = \\033 %2000s\\n' >&2")
    commit(project)
    assert daily(project).code == 1
    data = (tmp_path / "mail").read_bytes()
    assert data.isascii() and max(map(len, data.splitlines())) <= 78
    message = parsed(data)
    assert "Bcc" not in message and message["Subject"].startswith("[é\\r\\nBcc: a@example.org long")
    assert "t/x\\nBcc: b@example.org" in message.get_content()
    assert project.read("../arguments") == "-i -f team@example.org team@example.org\n"


def test_two_daily_runs_never_overlap(project, tmp_path):
    wait = f"touch {tmp_path}/in; until [ -e {tmp_path}/go ]; do sleep 0.01; done"
    set_up(project, stages=f'[[daily.stage]]\nname = "wait"\nrun = "{wait}"')
    commit(project)
    first = project.start("daily")
    wait_until((tmp_path / "in").exists)
    second = daily(project)
    (tmp_path / "go").touch()
    first.communicate()
    assert (first.returncode, second.code) == (0, 2) and "still going" in second.err


@pytest.mark.parametrize(
    "settings, words",
    [
        ('to = "a@example.org\\nBcc: b"', "assay.toml:3:6: "),
        ('smtp = "http://127.0.0.1"', "smtp://HOST:PORT"),
        ('tls = false\nuser = "u"', "in the clear"),
        ('[[daily.stage]]\nname = "x"\nrun = "true"\nneeds = ["build"]', "an earlier stage"),
    ],
)
def test_bad_settings_stop_it_before_it_starts(project, settings, words):
    set_up(project, settings)
    run = daily(project)
    assert run.code == 2 and words in run.err
