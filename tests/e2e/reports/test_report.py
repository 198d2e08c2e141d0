"""What a person sees, and what --json gives a script."""

import json
import re

from support.project import PASSING_TAP


def mixed_suite(project):
    project.script("a.t", PASSING_TAP)
    project.script("b.t", "echo 1..3; echo ok; echo not ok; echo 'ok # skip'")
    project.script("c.t", "echo 1..1; echo 'not ok # TODO'")
    project.script("d.t", "echo '1..0 # SKIP no network'")


def test_json_follows_the_contract(project):
    mixed_suite(project)
    run = project.assay("run", "--json", "-")
    report = json.loads(run.out)
    assert report["schema"] == 1 and run.code == 1
    assert report["summary"] == {
        "total": 4,
        "passed": 1,
        "failed": 1,
        "known_bugs": 1,
        "skipped": 1,
        "ignored": 0,
        "flaky": 0,
        "not_run": 0,
    }
    assert report["tests"][1].pop("seconds") > 0 and report["tests"][1].pop("started") > 0
    assert report["tests"][1].pop("cpu_seconds") >= 0
    assert report["tests"][1].pop("peak_bytes_at_most") > 0
    assert report["tests"][1] == {
        "node": None,
        "suite": None,
        "attempts": 1,
        "change": "new-failure",
        "id": "b.t",
        "format": "tap",
        "variant": None,
        "status": "fail",
        "cause": "check",
        "message": "1 of 3 checks failed",
        "checks": {"total": 3, "failed": 1, "skipped": 1, "todo": 0, "todo_passed": 0},
    }
    last_line = run.err.splitlines()[-1]
    assert re.fullmatch(
        r"1 passed, 1 failed, 1 known bug, 1 skipped, 4 total in [\d.]+s", last_line
    )


def test_a_pipe_gets_a_plain_line_for_each_test(project):
    mixed_suite(project)
    out = project.run("-j1").out
    assert re.findall(r"^([A-Z]+) +(\S+)", out, re.M) == [
        ("PASS", "a.t"),
        ("FAIL", "b.t"),
        ("KNOWN", "c.t"),
        ("SKIP", "d.t"),
    ]
    assert "no network" in out and "\x1b" not in out and "\r" not in out


def test_a_failure_is_understood_without_another_file(project):
    project.script("sub/a.test", "echo same; echo 'new '", "same\nnew\n")
    assert re.sub(r"[\d.]+s\b", "0s", project.run().out) == (
        "FAIL  sub/a.test  0s  output differs from a.test.ref\n"
        "      expected (a.test.ref)   | actual\n"
        "   1  same                      same\n"
        "   2  new                     | new·\n"
        "      rerun: assay run sub/a.test    accept: assay accept sub/a.test\n"
        "\n"
        "0 passed, 1 failed, 0 known bugs, 1 total in 0s\n"
    )


def test_a_terminal_gets_a_progress_line_and_colour(project):
    project.script("a.t", PASSING_TAP)
    project.script("slow.t", f"until [ -e go ]; do sleep 0.01; done; {PASSING_TAP}")
    terminal = project.terminal()
    for text in ["[1/2] 1 passed, 0 failed, ", "s left", "slow.t"]:
        terminal.expect(text)
    project.write("go", "")
    assert terminal.finish() == 0
    assert terminal.text.rpartition("\r\x1b[K")[2].startswith("\x1b[32m2 passed")


def test_no_color_and_a_narrow_terminal(project):
    project.script("a.test", "echo new", "old\n")
    terminal = project.terminal(columns=50, env={"NO_COLOR": "1"})
    assert terminal.finish() == 1
    assert "-old\r\n" in terminal.text and "+new\r\n" in terminal.text
    assert not re.search(r"\x1b\[[\d;]*m", terminal.text)


def test_ctrl_c_on_a_terminal_still_reports(project):
    project.script("a.t", "sleep 600")
    terminal = project.terminal()
    terminal.expect("a.t")
    terminal.type("\x03")
    assert terminal.finish() == 130 and "1 not run" in terminal.text


def test_output_of_parallel_tests_never_interleaves(project):
    for name in "abcd":
        project.script(
            f"{name}.t", f"for i in 1 2 3 4 5; do echo from-{name} >&2; sleep 0.01; done"
        )
    lines = "".join(re.findall(r"from-(.)", project.run("-j4").out))
    assert len(lines) == 20 and all(name * 5 in lines for name in "abcd")


def test_text_from_tests_stays_text(project):
    project.printer("\x1b[2J.t", b"1..1\nnot ok 1 - \x1b]0;title\x07 \xff\n")
    project.printer("b.test", b"\x1b[31m\xc3\x28\r", "plain\n")
    project.printer("c.t", b'Bail out! \xfe"\x01\n')
    run = project.run("-j1")
    assert run.report["summary"]["failed"] == 3
    assert "\\x1b]0;title\\x07 \\xff" in run.out and not re.search("[\x00-\x09\x0b-\x1f]", run.out)


def test_a_long_diff_is_shortened_with_the_path_of_the_whole(project):
    project.script("a.test", "seq 2 2 200000", "".join(f"{n}\n" for n in range(100_000)))
    out = project.run().out
    assert len(out.splitlines()) < 60
    diff, output = re.search(r"diff: (\S+)\n +output: (\S+)", out).groups()
    assert output.endswith("/a.test.out")
    patched = project.command("patch", "-s", "-o", "-", "a.test.ref", diff)
    assert patched.stdout.decode() == project.read(output)


def test_verbose_shows_the_output_of_tests_that_pass(project):
    project.script("a.t", "echo 1..1; echo ok - the name")
    project.script("b.test", "echo the words", "the words\n")
    out = project.run("-v").out
    assert "ok - the name" in out and "the words" in out
