"""`accept` is a transaction: it harms no other file, proves its result, and can be undone."""

import random
import shutil

import pytest


def refused(project, *arguments, saying, forceable):
    before = project.files()
    run = project.assay(*arguments)
    assert run.code == 1 and saying in run.out, run.out + run.err
    assert ("--force" in run.out) == forceable
    assert "updated" not in run.out and project.files() == before
    if not forceable:
        assert project.assay(*arguments, "--force").code == 1 and project.files() == before


@pytest.mark.parametrize("copy", ["../copy", "nested/.copy"])
@pytest.mark.parametrize("state", [[], ["--state-dir", "build/state"]])
def test_a_copy_of_a_project_accepts_and_undoes_its_own_files(project, copy, state):
    project.suite('tests = "a.test"')
    project.script("a.test", "echo new", "old\n")
    project.run(*state)
    shutil.copytree(project.root, project.root.parent / "spare")
    shutil.copytree(project.root.parent / "spare", project / copy)
    assert project.assay("accept", *state, cwd=copy).code == 0
    assert (project.read("a.test.ref"), project.read(f"{copy}/a.test.ref")) == ("old\n", "new\n")
    shutil.copytree(project / copy, project / "../third")
    assert project.assay("accept", "--undo", *state, cwd="../third").code == 0
    assert project.read(f"{copy}/a.test.ref") == "new\n"
    assert project.read("../third/a.test.ref") == "old\n"


def test_a_reference_edited_during_the_second_run_stays(project):
    project.suite('tests = "*.test"\nstages = [["a"]]')
    project.script("a.test", "test -e seen && echo edited >b.test.ref; touch seen", "")
    project.script("b.test", "echo new", "old\n")
    run = project.run("--accept")
    assert run.code == 1 and "has changed since the run" in run.out
    assert project.read("b.test.ref") == "edited\n"


@pytest.mark.parametrize("target", ["x.test.ref", "x.test.other"])
def test_a_variant_replaces_its_link_to_the_file_of_another(project, target):
    project.script("x.test", "echo port", "plain\n")
    project.write(target, "plain\n")
    (project / "x.test.port").symlink_to(target)
    assert project.run("--variant", "port", "--accept").code == 0
    assert (project.read(target), project.read("x.test.port")) == ("plain\n", "port\n")
    assert project.assay("accept", "--undo").code == 0
    assert str((project / "x.test.port").readlink()) == target


def sharing(project, other):
    project.suite('tests = "*.test"\nreference = "shared"')
    project.write("shared", "old\n")
    project.script("a.test", "echo new")
    project.script("b.test", f"echo {other}")


def test_a_reference_that_an_unselected_test_passes_needs_force(project):
    sharing(project, "old")
    assert "accept:" not in project.run().out
    refused(project, "run", "--failed", "--accept", saying="b.test, which passed", forceable=True)
    assert project.run("--failed", "--accept", "--force").code == 0
    assert project.read("shared") == "new\n"


def test_a_test_that_never_ran_counts_as_sharing(project):
    sharing(project, "old")
    assert "accept:" not in project.run("a.test").out
    refused(project, "accept", saying="b.test, which has not been run", forceable=True)


def test_a_link_shares_a_reference_without_any_settings(project):
    project.script("a.test", "echo new", "old\n")
    project.script("b.test", "echo old")
    (project / "b.test.ref").symlink_to("a.test.ref")
    project.run("a.test")
    refused(project, "accept", saying="shares a.test.ref with b.test", forceable=True)


@pytest.mark.parametrize("flags", [[], ["-n"]])
def test_a_file_that_tests_agree_on_is_listed_once(project, flags):
    sharing(project, "new")
    project.run()
    run = project.assay("accept", *flags)
    assert run.code == 0 and len(run.out.splitlines()) == 1


@pytest.mark.parametrize(
    "settings, saying",
    [
        ('reference = "{test}"', "the test itself"),
        ('reference = "b.m4"', "the source of the test b.m4"),
        ('reference = "assay.toml"', "assay.toml"),
        ('reference = "/dev/null"', "not a regular file"),
    ],
)
def test_a_source_is_never_replaced(project, settings, saying):
    project.suite(f'tests = "*.m4"\ncommand = "tr a-z A-Z <{{stem}}.m4"\n{settings}')
    project.write("a.m4", "source\n")
    project.write("b.m4", "other\n")
    assert "accept:" not in project.run("a.m4").out
    refused(project, "accept", saying=saying, forceable=False)


def test_an_input_is_replaced_only_by_force(project):
    project.suite('tests = "*.test"\nstdin = "{stem}.in"\nreference = "{stem}.in"')
    project.script("a.test", "tr a-z A-Z")
    project.write("a.in", "input\n")
    project.run()
    refused(project, "accept", saying="also an input", forceable=True)


def test_numbers_within_the_tolerance_do_not_drift(project):
    project.script("a.test", "echo 1.0009 new 5; echo 2.0001", "1.0000 old 5\n2.0000\n")
    assert project.run("--tolerance", "1e-3", "--accept").code == 0
    assert project.read("a.test.ref") == "1.0000 new 5\n2.0000\n"


def test_the_output_of_an_interactive_run_needs_force(project):
    project.script("a.test", 'echo "batch=$TEST_BATCH"', "old\n")
    assert "accept:" not in project.run("--interactive").out
    refused(project, "accept", saying="interactive", forceable=True)


def test_a_crash_in_another_attempt_is_shown_and_refused(project):
    project.script("a.test", "test -e seen && kill -SEGV $$; touch seen; echo new", "old\n")
    run = project.run("--retries", "1")
    assert "SIGSEGV" in run.only["message"] and "accept:" not in run.out
    refused(project, "accept", saying="attempt 2 failed otherwise", forceable=False)


def test_a_stage_is_accepted_only_after_the_stages_before_it(project):
    project.suite('tests = "*.test"\nstages = [["z"]]')
    project.script("z.test", "echo new", "old\n")
    project.script("a.test", "echo new", "old\n")
    assert "assay accept a.test" not in project.run().out
    refused(project, "accept", "a.test", saying="z.test had failed", forceable=True)
    assert project.assay("accept", "-n").code == 0
    assert project.assay("accept").code == 0 and project.run().code == 0
    project.script("z.test", "exit 1")
    project.script("a.test", "echo no table")
    refused(project, "run", "--accept", saying="z.test had failed", forceable=True)


def test_a_changed_matching_rule_asks_for_a_new_run(project):
    project.suite('tests = "*.test"')
    project.script("a.test", "echo 'a(b'", "old\n")
    project.run()
    project.write("assay.toml", project.read("assay.toml") + 'match = "regex"\n')
    refused(project, "accept", saying="`match` has changed", forceable=False)


def test_a_stored_output_that_was_edited_is_refused(project):
    project.script("a.test", "echo new", "old\n")
    project.run()
    (stored,) = (project / ".assay").rglob("a.test.out")
    stored.write_text("bad\n")
    refused(project, "accept", saying="stored output", forceable=False)


@pytest.mark.parametrize("second", ["a.out", "file/a.err"])
def test_all_files_of_a_test_are_written_or_none(project, second):
    project.suite(f'tests = "*.test"\noutputs = {{ stderr = "a.out", stdout = "{second}" }}')
    project.script("a.test", "echo out; echo err >&2")
    project.write("a.out", "old\n")
    project.run()
    project.write("file", "in the way")
    refused(project, "accept", saying="refused a.test", forceable=False)


def test_a_link_to_dev_null_is_replaced(project):
    project.script("a.test", "echo new")
    (project / "a.test.ref").symlink_to("/dev/null")
    assert project.run("--accept").code == 0 and project.run().code == 0
    assert not (project / "a.test.ref").is_symlink()


def test_undo_puts_back_all_that_the_last_accept_changed(project):
    project.script("a.test", "echo bug", "old\n")
    (project / "a.test.ref").chmod(0o640)
    project.run("--accept", "--known-bug")
    project.script("a.test", "true")
    project.script("b.test", "echo new")
    before = project.files()
    assert "accept --undo" in project.run("--accept").out
    accepted = project.files()
    assert project.assay("accept").code == 0  # changes nothing, so it is not the last one
    assert "would restore a.test.ref" in project.assay("accept", "--undo", "-n").out
    assert project.files() == accepted != before
    assert project.assay("accept", "--undo").code == 0
    assert project.files() == before and (project / "a.test.ref").stat().st_mode & 0o777 == 0o640
    assert project.assay("accept", "--undo").out == "nothing to undo\n"


def test_undo_leaves_a_file_that_was_edited_since(project):
    for name in "ab":
        project.script(f"{name}.test", "echo new", "old\n")
    project.run("--accept")
    project.write("a.test.ref", "edited\n")
    run = project.assay("accept", "--undo")
    assert run.code == 1 and "edited since" in run.out
    assert (project.read("a.test.ref"), project.read("b.test.ref")) == ("edited\n", "old\n")


def test_the_history_has_what_run_accept_reported(project):
    project.script("a.test", "echo new", "old\n")
    assert project.run("--accept").only["status"] == "pass"
    assert project.asked("report")["tests"][0]["status"] == "pass"
    assert project.listed("--failed") == []


def test_review_counts_a_fixed_bug_as_accepted(project):
    project.script("a.test", "echo bug", "right\n")
    project.run("--accept", "--known-bug")
    project.script("a.test", "echo right")
    project.run()
    terminal = project.terminal("review")
    terminal.expect("[q]uit?")
    terminal.type("k")
    assert terminal.finish() == 0 and "1 accepted, 0 known bugs" in terminal.text


WORDS = [
    b"a",
    b"b",
    b"1.5",
    b"1.5004",
    b"0x2",
    b"\351",
    b"(",
    b"*",
    b"\\",
    b" ",
    b"\t",
    b"\r",
    b"--",
    b"\xc3\xa9",
]
RULES = [
    'line-ends = "exact"',
    'whitespace = "amount"',
    'match = "regex"',
    "tolerance = 1e-3",
    "scrub = [{ pattern = '0x[0-9a-f]+', with = 'ADDR' }]",
    'reference = ["{test}.ref", "{test}.alt"]',
]


def some_text(chance):
    ending = chance.choice([b"\n", b"\n", b"\r\n"])
    lines = [
        b" ".join(chance.choices(WORDS, k=chance.randrange(4))) for _ in range(chance.randrange(5))
    ]
    mark = b"\xef\xbb\xbf" if chance.random() < 0.1 else b""
    return mark + ending.join(lines) + chance.choice([ending, ending, b""])


@pytest.mark.parametrize("flags", ["", "--known-bug", "--variant v", "--variant v --known-bug"])
@pytest.mark.parametrize("seed", range(2))
def test_what_was_accepted_passes(project, flags, seed):
    chance = random.Random(f"{flags} {seed}")
    names = []
    for mix in range(2 ** len(RULES)):
        rules = [rule for bit, rule in enumerate(RULES) if mix >> bit & 1]
        project.suite("\n".join([f'tests = "{mix}/*.test"', *rules]), f"s{mix}")
        for number in range(2):
            names.append(f"{mix}/{number}.test")
            project.printer(names[-1], some_text(chance), some_text(chance))
            project.write(f"{names[-1]}.alt", some_text(chance))
    variant = flags.split()[:2] if "variant" in flags else []
    for _ in range(2):  # the second time there are known bugs to start from
        first = project.run(*variant)
        answer = project.assay("accept", *flags.split()).out
        refusals = {
            line.split()[1].rstrip(":"): line
            for line in answer.splitlines()
            if line.startswith("refused")
        }
        failing = {
            test["id"] for test in project.run(*variant).report["tests"] if test["status"] == "fail"
        }
        assert failing == set(refusals)
        # Only a reference that was no regular expression to begin with cannot be dealt with.
        broken = {test["id"] for test in first.report["tests"] if test["cause"] == "setup"}
        assert failing <= broken, [refusals[name] for name in failing - broken]
        assert len(failing) < len(names) / 2
        for name in names:
            project.write(f"{name}.data", some_text(chance))


def test_a_shared_reference_is_judged_by_the_latest_run_of_each_test(project):
    project.suite('tests = "*.test"\nreference = "both.out"')
    project.write("both.out", "old\n")
    project.script("a.test", "echo new")
    project.script("b.test", "echo new")
    project.run()
    project.script("b.test", "echo old")
    assert project.run("b.test").code == 0
    refused(project, "accept", "a.test", saying="b.test, whose output matches", forceable=True)


def test_another_projects_run_in_the_same_state_folder_is_not_accepted(project):
    state = ["--state-dir", project.root / "state"]
    for name in "xy":
        project.script(f"{name}/a.test", f"echo from {name}", "old\n")
    project.run(*state, cwd="x")
    run = project.assay("accept", *state, cwd="y")
    assert run.code == 2 and "not in this project" in run.err
    assert project.read("x/a.test.ref") == project.read("y/a.test.ref") == "old\n"


def test_the_input_of_another_test_is_not_replaced(project):
    project.suite('tests = "a.test"\nreference = "data"')
    project.suite('tests = "b.test"\nstdin = "data"', name="t")
    project.write("data", "old\n")
    project.script("a.test", "echo new")
    project.script("b.test", "cat", "old\n")
    project.run()
    refused(project, "accept", saying="is an input of b.test", forceable=True)


def test_an_input_after_an_equals_sign_is_not_replaced(project):
    project.write("v.txt", "old\n")
    project.write("a-text.txt", "dd if=v.txt conv=ucase status=none\tv.txt\n")
    project.run()
    refused(project, "accept", saying="also an input", forceable=True)


def test_output_that_differs_between_attempts_is_not_accepted(project):
    project.script("a.test", "echo $$", "old\n")
    project.run("--repeat", "2")
    refused(project, "accept", saying="attempt 2 printed something else", forceable=True)


def test_an_output_too_large_to_stage_in_memory_is_accepted(project):
    project.script("a.test", "yes abcdefg | head -c 20000000")
    project.run()
    assert project.assay("accept").code == 0
    assert project.read("a.test.ref") == "abcdefg\n" * 2_500_000


def test_an_earlier_stage_that_fails_when_it_runs_again_is_told(project):
    project.script("a.test", "mkdir ran || kill -SEGV $$; echo Test Ok")
    project.script("b.test", "echo new", "old\n")
    project.suite('tests = "*.test"\nstages = [["a.test"], ["b.test"]]')
    for flags in (["--accept"], ["--retries", "1"]):
        run = project.run(*flags)
        assert run.code == 1 and project.read("b.test.ref") == "old\n"
        assert "a.test failed when it ran again with this test: killed by" in run.out
        (project / "ran").rmdir()


@pytest.mark.parametrize("other", ["old", "different"])
@pytest.mark.parametrize("flags", [[], ["--known-bug"]])
def test_lines_of_a_list_that_share_an_answer_must_agree(project, other, flags):
    project.write("a.txt", "old\n")
    project.write("x-text.txt", f"echo new\ta.txt\necho {other}\ta.txt\n")
    before = project.files()
    project.run()
    run = project.assay("accept", *flags)
    assert run.code == 1 and "it shares a.txt" in run.out + run.err
    assert project.run("--accept", *flags).code == 1 and project.files() == before
