"""Golden-output tests: references, templates, variants and known bugs."""

import random

import pytest


@pytest.mark.parametrize(
    "body, reference, status, cause",
    [
        ("echo a; echo b >&2; echo c", "a\nb\nc\n", "pass", None),
        ("echo Test Ok", None, "pass", None),
        ("true", "", "pass", None),
        ("true", None, "fail", "mismatch"),
        ("echo Test Ok; echo more", None, "fail", "mismatch"),
        ("echo Test Ok", "other\n", "fail", "mismatch"),
        ("printf a", "a\n", "fail", "mismatch"),
        ("echo a; exit 1", "a\n", "fail", "exit-code"),
        ("printf 'a\\0\\n'", "a\0\r\n", "fail", "mismatch"),
    ],
)
def test_verdict(project, body, reference, status, cause):
    project.script("a.test", body, reference)
    assert project.run().verdict == (status, cause)


def test_line_ends_pass_with_a_note_unless_exact(project):
    project.script("a.test", "echo a", "\ufeffa\r\n")
    run = project.run()
    assert run.code == 0 and "CRLF" in run.out and "byte-order mark" in run.out
    project.suite('tests = ["a.test"]\nline-ends = "exact"')
    run = project.run()
    assert run.code == 1 and "\\u{FEFF}a\\r" in run.out


def test_an_upper_case_reference_is_not_overlooked(project):
    project.script("a.test", "echo Test Ok")
    project.write("a.test.REF", "other\n")
    assert project.run().verdict == ("fail", "mismatch")


@pytest.mark.parametrize("make", [lambda path: path.mkdir(), lambda path: path.symlink_to("gone")])
def test_an_unreadable_reference_is_not_taken_for_none(project, make):
    project.script("a.test", "echo Test Ok")
    make(project / "a.test.ref")
    assert project.run().verdict == ("fail", "setup")


def test_data_beside_a_reference_never_runs_as_commands(project):
    project.write("notes", "touch ran\n")
    project.write("notes.ref", "")
    assert project.run().verdict == ("fail", "setup") and not (project / "ran").exists()


def test_the_environment_and_the_folder(project):
    project.script(
        "sub/a.test",
        'echo "${PWD##*/} $TEST_BATCH ${TEST_WINVER-unset} ${TEST_OUT##*/}"\n'
        '(cd / && echo child >>"$TEST_OUT"); echo parent',
        "sub 1 unset a.test.out\nchild\nparent\n",
    )
    assert project.run(env={"TEST_WINVER": "stale", "TEST_BATCH": "0"}).verdict == ("pass", None)


def test_pairs_of_input_and_output(project):
    project.write("f/up.sed", "y/ab/AB/")
    project.write("f/up.in", "abc\n")
    project.write("f/up.out", "ABc\n")
    project.write("f/no input.sed", "p")
    project.write("f/no input.out", "")
    project.suite(
        'tests = ["f/*.sed"]\ncommand = ["sed", "-f", "{test}"]\n'
        'stdin = "{dir}/{stem}.in"\nreference = "{dir}/{stem}.out"'
    )
    assert project.run().report["summary"]["passed"] == 2


def test_placeholders_cwd_and_env(project):
    project.write("d/a b;.c", "")
    project.write("d/a b;.c.ref", f"d/a b;.c|d|a b;.c|a b;|{project.root}|unset|")
    project.suite(
        'tests = ["d/*.c"]\ncwd = "."\nenv = { ROOT = "{root}", HOME = false }\n'
        "command = '''ls -A {tmp}; touch {tmp}/x {suite_tmp}/y\n"
        "printf '%s|' {test} {dir} \"{name}\" '{stem}' \"$ROOT\" \"${HOME-unset}\"'''"
    )
    assert project.run().verdict == project.run().verdict == ("pass", None)


@pytest.mark.parametrize("command", ['["{test}", "x"]', '"{test} x"'])
def test_the_test_itself_can_be_the_program(project, command):
    project.script("true", 'echo "$1"', "x\n")
    project.suite(f'tests = ["true"]\ncommand = {command}')
    assert project.run().code == 0


def test_a_crash_under_sh_is_a_signal(project):
    project.script("a.test", "kill -ABRT $$")
    project.suite('tests = ["a.test"]\ncommand = "true && {test}"')
    assert project.run().verdict == ("fail", "signal")


def test_a_variant_picks_its_reference_and_all_are_scrubbed(project):
    project.script("a.test", 'echo "$TEST_WINVER $TEST_VARIANT $$"', "win95 win95 1\n")
    project.write("a.test.win98", "win98 win98 2\n")
    project.write("a.test.nt", "something else\n")
    project.suite("tests = ['a.test']\nscrub = [{ pattern = '\\d+$', with = 'PID' }]")
    run = project.run("--variant", "win95,win98", "--variant", "nt", "a.test")
    assert list(run.statuses.values()) == ["pass", "pass", "fail"]
    assert "expected (a.test.nt)" in run.out and "rerun: assay run --variant nt a.test" in run.out
    assert "test    win95  win98  nt\na.test  pass   pass   fail\n" in run.out


def test_a_suite_gives_each_variant_its_command_and_environment(project):
    project.script("a.test", 'mkdir busy && echo "$WHO $1" && sleep 0.05 && rmdir busy', "all \n")
    project.write("a.test.wine", "emulator wrapped\n")
    project.suite(
        'tests = ["a.test"]\nvariants = ["native", "wine"]\nenv = { WHO = "all" }\n'
        '[suite.variant.wine]\ncommand = "{test} wrapped"\nenv = { WHO = "emulator" }'
    )
    assert project.run("-j2").statuses == {("a.test", "native"): "pass", ("a.test", "wine"): "pass"}
    assert 'has for "wine"' in project.run("--variant", "wien").err


RIGHT = "".join(f"line {n}\n" for n in range(1, 21))
BUGGY = RIGHT.replace("line 2\n", "known\n")


@pytest.fixture(
    params=[["diff", "-u"], ["diff", "-U0"], ["git", "diff", "--no-index"]], ids=" ".join
)
def known_bug(project, request):
    project.printer("a.test", BUGGY, RIGHT)
    project.write(
        "a.test.ref.diff", project.command(*request.param, "a.test.ref", "a.test.data").stdout
    )
    return project


def test_a_known_bug_is_counted_and_is_no_failure(known_bug):
    run = known_bug.run()
    assert run.verdict == ("known-bug", None) and run.code == 0 and "1 known bug," in run.out


def test_a_known_bug_fails_once_it_is_fixed(known_bug):
    known_bug.printer("a.test", RIGHT)
    assert known_bug.run().verdict == ("fail", "known-bug-fixed")


def test_beside_a_known_bug_only_what_is_new_is_shown(known_bug):
    known_bug.printer("a.test", BUGGY.replace("line 15", "fresh"))
    run = known_bug.run()
    assert run.verdict == ("fail", "mismatch") and "| fresh" in run.out and "line 2" not in run.out


def test_a_known_bug_does_not_excuse_an_exit_code(known_bug):
    known_bug.script("a.test", "cat a.test.data; exit 1")
    assert known_bug.run().verdict == ("fail", "exit-code")


def test_a_stale_known_bug_names_its_line(known_bug):
    changed = RIGHT.replace("line 2\n", "edited\n")
    known_bug.printer("a.test", changed, changed)
    run = known_bug.run()
    line = known_bug.read("a.test.ref.diff").splitlines().index("-line 2") + 1
    assert run.verdict == ("fail", "setup")
    assert run.only["message"].startswith(f"a.test.ref.diff:{line}: does not apply to a.test.ref")


def test_an_empty_known_bug_file_is_none_and_a_damaged_one_is_an_error(project):
    project.printer("a.test", RIGHT, RIGHT)
    project.write("a.test.ref.diff", "")
    assert project.run().verdict == ("pass", None)
    project.write("a.test.ref.diff", "garbage\n")
    run = project.run()
    assert run.verdict == ("fail", "setup") and "a.test.ref.diff:1: not a unified diff" in run.out


def test_a_variants_known_bug_comes_before_that_of_its_reference(project):
    project.script("a.test", 'echo "$TEST_VARIANT"', "right\n")
    project.write("a.test.ref.diff", "@@ -1 +1 @@\n-right\n+shared\n")
    project.write("a.test.own.diff", "@@ -1 +1 @@\n-right\n+own\n")
    project.write("a.test.apart", "apart\n")
    run = project.run("--variant", "shared,own,apart")
    assert list(run.statuses.values()) == ["known-bug", "known-bug", "pass"]


def random_pairs(count):
    rng = random.Random(2)
    words = ["a\n", "b\n", "c\n", "\n", "-- x\n", "++ y\n", "@@ z\n", " \n", "é\n"]
    pairs = {}
    while len(pairs) < count:
        old = rng.choices(words, k=rng.randrange(40))
        new = [rng.choice([line] * 8 + ["", line + rng.choice(words)]) for line in old]
        texts = tuple("".join(lines) + rng.choice(["", "", "end"]) for lines in (old, new))
        if texts[0] != texts[1]:
            pairs[f"{len(pairs)}.test"] = texts
    return pairs


def test_known_bugs_are_exchanged_with_gnu_diff_and_patch(project):
    pairs = random_pairs(150)
    for name, (reference, output) in pairs.items():
        project.printer(name, output, reference)
    assert project.run().report["summary"]["failed"] == len(pairs)
    assert project.assay("accept", "--known-bug").code == 0
    for name, (_, output) in pairs.items():
        patched = project.command(
            "patch", "-s", "-F0", "-o", "-", f"{name}.ref", f"{name}.ref.diff"
        )
        assert (patched.returncode, patched.stdout.decode()) == (0, output)
        theirs = project.command("diff", "-u", f"{name}.ref", f"{name}.data").stdout
        project.write(f"{name}.ref.diff", theirs)
    assert project.run().report["summary"]["known_bugs"] == len(pairs)


def test_a_diff_is_as_short_as_that_of_gnu_diff(project):
    def changed_lines(patch):
        return sum(line[:1] in "+-" for line in patch.splitlines()[2:])

    pairs = random_pairs(100)
    for name, (reference, output) in pairs.items():
        project.printer(name, output, reference)
    project.run()
    project.assay("accept", "--known-bug")
    for name in pairs:
        theirs = project.command("diff", "-u", "--minimal", f"{name}.ref", f"{name}.data").stdout
        assert changed_lines(project.read(f"{name}.ref.diff")) == changed_lines(theirs.decode())


@pytest.mark.parametrize("glob", ["ref/{a,b}.out", "**/b.out", "ref/[[:lower:]].out", "r?f/*"])
def test_references_take_the_same_globs_as_tests(project, glob):
    project.script("a.test", "echo 2")
    project.write("ref/a.out", "1\n")
    project.write("ref/b.out", "2\n")
    project.write("ref/.c.out", "3\n")
    project.write("ref/b.out~", "3\n")
    project.suite(f'tests = "a.test"\nreference = "{glob}"')
    assert project.run().verdict == ("pass", None)
    project.script("a.test", "echo 3")
    assert project.run().verdict == ("fail", "mismatch")


def test_a_glob_does_not_match_the_reference_of_another_output(project):
    project.script("a.sh", "true")
    project.write("a.out", "wanted\n")
    project.write("a.err", "")
    project.suite('tests = "a.sh"\nreference = "{stem}.*"\noutputs.stderr = "{stem}.err"')
    assert project.run().verdict == ("fail", "mismatch")
