"""The settings that stand in for a project's own harness: exits, references, outputs and skips."""

import pytest
from support.needs import need


def golden(project, body, settings, reference=None):
    project.script("a.test", body, reference)
    project.suite(f'tests = ["*.test"]\n{settings}')
    return project.run()


EXIT_LINE = 'exit-line = "EXIT CODE: {code}"'
CRASH = "sh -c 'kill -SEGV $$' 2>/dev/null; exit $?"


@pytest.mark.parametrize(
    "body, settings, reference, status, cause",
    [
        ("exit 3", "exit = 3", "", "pass", None),
        ("exit 0", "exit = 3", "", "fail", "exit-code"),
        ("echo x; exit 3", "exit = 3", "", "fail", "mismatch"),
        ("exit 255", 'exit = "any"', "", "pass", None),
        ("kill -SEGV $$", 'exit = "any"', "", "fail", "signal"),
        (CRASH, 'exit = "any"', "", "fail", "signal"),
        (CRASH, EXIT_LINE, "EXIT CODE: 139\n", "fail", "signal"),
        (CRASH, 'exit = 139\ncommand = "{test}; exit $?"', "", "fail", "signal"),
        ("echo x; exit 2", EXIT_LINE, "x\nEXIT CODE: 2\n", "pass", None),
        ("echo x", EXIT_LINE, "x\n", "pass", None),
        ("echo x; exit 2", EXIT_LINE, "x\n", "fail", "mismatch"),
        ("exit 77", "skip-exit = 77", None, "skip", None),
        ("exit 77", "", None, "fail", "exit-code"),
        ("exit 1", 'skip = "not yet"', None, "skip", None),
        ("exit 1", "ignore = true", None, "ignored", "exit-code"),
        ("true", "ignore = true", "", "pass", None),
        ("exit 1", 'skip-unless = "false"', None, "skip", None),
        ("exit 1", 'skip-unless = ["no-such-program"]', None, "skip", None),
        ("exit 1", 'skip-unless = "test -f {test}"', None, "fail", "exit-code"),
        ("true", 'skip-unless = "sleep 60"\ntimeout = 0.1', "", "fail", "setup"),
    ],
)
def test_verdict(project, body, settings, reference, status, cause):
    run = golden(project, body, settings, reference)
    assert run.verdict == (status, cause) and run.code == (status == "fail")
    if cause == "signal":
        assert project.assay("accept").code == 1


@pytest.mark.parametrize(
    "body, status",
    [
        ("exit 77", "skip"),
        ("echo 1..1; echo not ok; exit 77", "fail"),
        ("echo 1..1; echo ok; exit 3", "pass"),
        ("echo 1..1; echo ok", "fail"),
    ],
)
def test_exits_of_tap_tests(project, body, status):
    project.script("a.t", body)
    project.suite('tests = ["a.t"]\nskip-exit = 77\nexit = 3')
    assert project.run().only["status"] == status


def test_a_condition_runs_once_and_gives_the_reason(project):
    project.script("b.test", "true")
    run = golden(project, "true", 'skip-unless = "echo >> asked; echo no tape drive; false"')
    assert run.out.count("assay.toml:4: no tape drive") == 2 and project.read("asked") == "\n"


ALTERNATIVES = 'reference = ["x/{stem}.out", "x/{stem}_[0-9].out"]'


def test_any_reference_may_match_and_the_closest_is_replaced(project):
    project.write("x/a.out", "far\nfar\nfar\n")
    project.write("x/a_1.out", "1\n2\nnear\n")
    project.write("x/a_2.out", "1\n2\n3\n")
    assert golden(project, "seq 3", ALTERNATIVES).code == 0
    assert project.listed("--orphans") == []
    project.write("x/a_2.out", "1\nfar\nfar\n")
    assert "differs from x/a_1.out" in project.run().only["message"]
    assert project.assay("accept").out == "updated x/a_1.out\n"


def test_with_no_reference_the_first_is_made(project):
    golden(project, "seq 3", ALTERNATIVES)
    assert project.assay("accept").out == "created x/a.out\n"


OUTPUTS = 'outputs = { stdout = "{stem}.1", stderr = "{stem}.2", "made.txt" = "{stem}.3" }'


def test_each_output_is_judged_and_accepted_apart(project):
    project.script("b.test", "echo b >> made.txt")
    project.write("made.txt", "stale\n")
    assert golden(project, "echo out; echo err >&2; echo a >> made.txt", OUTPUTS).code == 1
    assert project.assay("accept").code == 0 and project.run().code == 0
    made = [project.read(name) for name in ("a.1", "a.2", "a.3", "b.3", "made.txt")]
    assert made == ["out\n", "err\n", "a\n", "b\n", "stale\n"]
    for name, output in [("a.1", "stdout"), ("a.2", "stderr"), ("a.3", "made.txt")]:
        project.write(name, "other\n")
        assert project.run("a.test").only["message"] == f"{output} differs from {name}"
        assert project.assay("accept").out == f"updated {name}\n"


@pytest.mark.parametrize("isolate", ["", "isolate = false"])
def test_a_file_from_an_earlier_run_never_counts(project, isolate):
    project.write("made.txt", "x\n")
    project.write("a.3", "x\n")
    run = golden(project, "echo changed", f"{OUTPUTS}\n{isolate}")
    assert "did not write made.txt" in run.only["message"] and project.assay("accept").code == 1
    project.script("a.test", "echo x > made.txt")
    assert project.run("--accept").code == 0 and project.read("made.txt") == "x\n"


def test_outputs_are_compared_as_what_they_are(project):
    need("sox")
    make = "sox -D -n -r 8000 -b 16 {} synth 0.1 sine 440 vol {}"
    project.command(*make.format("a.wav", 0.5).split())
    project.write("a.bin", b"\0\1")
    settings = 'outputs = { "{tmp}/s.wav" = "a.wav", "b" = "a.bin" }\nenv = { T = "{tmp}" }'
    run = golden(project, make.format("$T/s.wav", 0.25) + r"; printf '\0\2' > b", settings)
    assert "a constant gain of 0.5" in run.out and "compared as bytes" in run.out


def test_a_reference_beside_outputs_still_counts(project):
    project.write("a.2", "")
    assert golden(project, "echo new", 'outputs = { stderr = "a.2" }', "old\n").code == 1


def test_isolated_tests_leave_the_tree_alone(project):
    project.script("b.t", "test -e a.exe || echo 1..1; echo ok; touch a.exe")
    project.suite('tests = ["b.t"]\nisolate = true', name="tap")
    run = golden(
        project, "ls a.exe 2>/dev/null; touch a.exe; cat a.test.ref", "isolate = true", "x\n"
    )
    assert run.code == 0 and not (project / "a.exe").exists()


def test_a_comment_beats_the_file_and_a_flag_beats_both(project):
    project.script(
        "a.test", "# assay: timeout = 7\n# assay: env.B = '{stem}'\n# assay: exit = 1\nfalse", ""
    )
    project.suite(
        'tests = ["a.test"]\ntimeout = 5\ncommand = ["sh", "{name}"]\nenv = { A = false }'
    )
    assert project.run().code == 0
    assert project.listed("-v") == [
        "a.test  golden, suite s",
        "    $ sh a.test",
        '    command = ["sh", "{name}"]  # assay.toml:5',
        "    env.A = false  # assay.toml:6",
        '    env.B = "{stem}"  # a.test:3',
        "    exit = 1  # a.test:4",
        "    timeout = 7  # a.test:2",
    ]
    assert "    timeout = 9  # --timeout 9" in project.listed("-v", "--timeout", "9")


def test_a_bad_comment_fails_its_test_alone(project):
    project.script("a.test", "# assay: timout = 7", "")
    project.script("b.test", "# assay: tags = 'slow'", "")
    run = project.run()
    assert run.statuses == {"a.test": "fail", "b.test": "pass"} and "a.test:2:10: " in run.out
    assert "b.test" in project.listed("--tag", "slow")


def test_a_stream_is_not_held_to_the_other_streams_reference(project):
    settings = 'reference = "{test}.ref"\noutputs = { stdout = "{name}.ref" }'
    assert golden(project, "echo x; echo noise >&2", settings, "x\n").code == 0


def test_a_file_that_only_names_a_test_can_be_its_reference(project):
    project.write("3.ok", "")
    project.suite('tests = ["*.ok"]\ncommand = "seq {stem}"\nreference = "{test}"')
    assert project.run("--accept").code == 0 and project.read("3.ok") == "1\n2\n3\n"


def test_an_exit_line_that_nothing_compares_excuses_no_exit_code(project):
    project.write("a.3", "")
    project.script("a.test", "touch made; exit 2")
    project.script("b.t", "echo 1..1; echo ok; exit 2")
    project.write("c-text.txt", "touch out.3; exit 2\ta.3\nexit 2\n")
    project.suite(
        f'tests = ["a.test", "b.t", "c-text.txt"]\n{EXIT_LINE}\noutputs = {{ made = "a.3" }}'
    )
    assert [test["cause"] for test in project.run().report["tests"]] == ["exit-code"] * 4


@pytest.mark.parametrize("folder", ["{tmp}", "{suite_tmp}"])
def test_scratch_folders_work_in_a_private_view(project, folder):
    project.write("a.3", "x\n")
    settings = (
        f'isolate = true\nenv = {{ T = "{folder}" }}\noutputs = {{ "{folder}/made" = "a.3" }}'
    )
    assert golden(project, "echo x > $T/made", settings).code == 0
    project.write("assay.toml", project.read("assay.toml") + f'cwd = "{folder}"\n')
    assert project.run().code == 0
