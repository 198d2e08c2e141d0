"""A test passes only on all of its own output, against the reference that it started with."""

import time
from pathlib import Path

import pytest
from support.project import output_of
from support.needs import need


def says(run, text):
    return run.code == 1 and text in run.only["message"]


@pytest.mark.parametrize("device", ["/dev/stderr", "/dev/stdout", "/dev/fd/2"])
def test_a_script_that_opens_a_stream_again_keeps_all_of_its_output(project, device):
    project.script("a.test", f"echo WRONG; echo done > {device}", "done\n")
    assert project.run().verdict == ("fail", "mismatch")
    assert project.assay("accept").code == 0
    assert project.read("a.test.ref") == "WRONG\ndone\n"
    assert project.run().code == 0


@pytest.mark.parametrize("first", ["WRONG", "x"])
def test_output_erased_out_of_sight_fails_and_names_the_setting(project, first):
    project.script("hidden", "echo done > /dev/stderr")
    project.script("a.test", f"echo {first}; ./hidden", "done\n")
    assert says(project.run(), 'capture = "pipe"')
    assert project.assay("accept", "--force").code == 1
    project.suite('tests = "a.test"\ncapture = "pipe"')
    project.write("a.test.ref", f"{first}\ndone\n")
    assert project.run().code == 0


def test_erased_output_fails_in_a_command_list_too(project):
    project.script("hidden", "echo WRONG; echo done > /dev/stderr")
    project.write("x-text.txt", "hidden\tanswer.txt\n")
    project.write("answer.txt", "done\n")
    assert project.run("--path", ".", "x-text.txt").verdict[0] == "fail"


def test_a_test_may_append_to_its_output_and_read_it_back(project):
    body = 'echo one; echo two >>"$TEST_OUT"; echo "$(wc -l <"$TEST_OUT")"'
    project.script("a.test", body, "one\ntwo\n2\n")
    assert project.run().code == 0


@pytest.mark.parametrize(
    "body",
    [
        'echo done; echo "WRONG and long" >other; mv other "$TEST_OUT"',
        'echo done; sed -i s/done/WRONG/ "$TEST_OUT"',
        'echo WRONG; echo done >"$TEST_OUT"',
        'echo done; rm "$TEST_OUT"; echo WRONG >>"$TEST_OUT"',
    ],
)
@pytest.mark.parametrize("capture", ["file", "pipe"])
def test_a_replaced_output_file_never_passes(project, body, capture):
    project.suite(f'tests = "a.test"\ncapture = "{capture}"\ntimeout = 1')
    project.script("a.test", body, "done\n")
    assert project.run().code == 1
    if capture == "file":
        assert project.assay("accept").code == 1
        assert project.read("a.test.ref") == "done\n"


def test_a_test_that_writes_its_own_reference_fails_and_the_old_one_is_kept(project):
    project.suite('tests = "*.test"\nreference = "{stem}.out"')
    project.script("a.test", "echo WRONG | tee a.out")
    project.write("a.out", "right\n")
    run = project.run()
    assert says(run, "the reference a.out changed while the test ran")
    kept = run.out.split("what it held before is in ")[1].split()[0]
    assert project.read(kept) == "right\n"


@pytest.mark.parametrize("age", [0, 0.1])
def test_a_changed_reference_is_noticed_although_its_time_was_set_back(project, age):
    body = "touch -r $0.ref time; echo WRONG >$0.ref; touch -r time $0.ref; echo right"
    project.script("a.test", body, "right\n")
    time.sleep(age)
    assert says(project.run(), "changed while the test ran")


@pytest.mark.parametrize("name", ["a.test.ref", "a.test.ref.diff"])
def test_a_file_that_the_test_makes_does_not_count(project, name):
    project.script("a.test", f"echo 'Test Ok' | tee {name}")
    assert says(project.run(), "changed while the test ran")


@pytest.mark.parametrize("reference", ["{stem}.out", "{stem}.o*"])
@pytest.mark.parametrize("maker", ['setup = "echo made >b.out"', 'stages = [["a"]]'])
def test_a_fixture_or_an_earlier_stage_may_make_references(project, maker, reference):
    project.suite(f'tests = "*.test"\nreference = "{reference}"\n{maker}')
    project.script("a.test", "echo made >b.out" if "stages" in maker else "")
    project.write("a.out", "")
    project.script("b.test", "echo made")
    assert project.run().code == 0


def test_the_files_of_tests_with_similar_names_stay_apart(project):
    project.suite('tests = "x"\noutputs = { "f.out" = "f.ref" }', "one")
    project.suite('tests = "x.1"', "two")
    project.script("x", "sleep 0.2; echo right >f.out")
    project.write("f.ref", "other\n")
    project.script("x.1", "echo WRONG; sleep 0.5", "right\n")
    assert project.run("-j2").statuses == {"x": "fail", "x.1": "fail"}


def test_tmp_is_short_whatever_the_id(project):
    name = "d" * 90 + "/" + "n" * 90 + ".test"
    project.suite('tests = "**/*.test"\ncommand = "echo {tmp} | wc -c >{root}/length"')
    project.script(name, "", "")
    assert project.run().code == 0
    assert int(project.read("length")) < len(str(project.root)) + 30


def test_a_view_shows_what_an_earlier_test_changed(project):
    project.suite('tests = "*.test"\nserial = true\nisolate = true')
    project.write("data", "old\n")
    project.script("a.test", "cat data", "old\n")
    project.script("b.test", "# assay: isolate = false\necho new >data", "")
    project.script("c.test", "cat data", "new\n")
    assert project.run().code == 0


def test_a_detached_child_cannot_write_for_the_next_user_of_a_view(project):
    need("setsid")
    project.suite('tests = "*.test"\nserial = true\nisolate = true')
    project.script(
        "a.test", "setsid sh -c 'sleep 0.3; echo late >f' >/dev/null 2>&1 &\nsleep 0.1", ""
    )
    project.script("b.test", "sleep 0.6; cat f", "late\n")
    assert project.run().statuses == {"a.test": "pass", "b.test": "fail"}


def test_a_view_keeps_the_modes_of_folders(project):
    project.suite('tests = "*.test"\nserial = true\nisolate = true')
    (project / "sub").mkdir()
    (project / "sub").chmod(0o750)
    for name in "ab":
        project.script(f"{name}.test", "stat -c %a sub; chmod 700 sub", "750\n")
    assert project.run().code == 0


def test_an_output_that_another_test_wrote_does_not_count(project):
    project.suite('tests = "t/*.test"\noutputs = { "../shared" = "right" }')
    project.write("right", "right\n")
    project.script("t/a.test", "sleep 0.2; echo right >../shared")
    project.script("t/b.test", "sleep 0.5")
    assert project.run("-j2").statuses == {"t/a.test": "pass", "t/b.test": "fail"}


@pytest.mark.parametrize(
    "reads",
    ['command = "cat {test}"', 'command = "cat {stem}.in"', 'command = "cat"\nstdin = "{stem}.in"'],
)
def test_a_glob_never_takes_an_input_for_a_reference(project, reads):
    project.suite(f'tests = "*.in"\n{reads}\nreference = "{{dir}}/{{stem}}.*"')
    project.write("a.in", "input\n")
    project.write("a.out", "expected\n")
    assert project.run().verdict == ("fail", "mismatch")


@pytest.mark.parametrize("ending", ["", "exit 1"])
@pytest.mark.parametrize("format", ["golden", "list"])
def test_a_test_that_changed_its_reference_is_not_retried(project, format, ending):
    reference = project.write("a.test.ref", "right\n")
    body = f"echo WRONG; grep -q WRONG {reference} || {{ echo WRONG >{reference}; {ending}\n}}"
    project.script("a.test", body)
    project.write("a-text.txt", "./a.test\ta.test.ref\n")
    run = project.run("--retries", "2", "--format", format)
    assert says(run, "a.test.ref changed while the test ran")
    assert "what it held before" in run.out


def test_a_glob_leaves_out_the_references_of_other_variants(project):
    project.suite('tests = "a.test"\nreference = "{stem}.*"\nvariants = ["old", "new"]')
    project.script("a.test", "echo then")
    project.write("a.out", "now\n")
    project.write("a.old.out", "then\n")
    assert project.run().statuses == {("a.test", "old"): "pass", ("a.test", "new"): "fail"}


@pytest.mark.parametrize("timing", [{}, {"DELAY": "30000"}, {"LATE": "1", "DELAY": "1000"}])
@pytest.mark.parametrize(
    "env, reference, status",
    [
        ({"MODE": "a"}, "a\nb\n", "pass"),
        ({"MODE": "w"}, "b\n", "fail"),
        ({"MODE": "w", "QUIET": "1"}, "b\n", "pass"),
        ({"MODE": "-"}, "a\n", "fail"),
    ],
)
def test_a_program_is_watched_however_soon_it_opens_its_output(
    project, timing, env, reference, status
):
    output_of("gcc", Path(__file__).with_name("reopens.c"), "-o", project / "a.test")
    project.write("a.test.ref", reference)
    for _ in range(5):
        assert project.run(env=env | timing).only["status"] == status


def test_a_program_in_a_new_view_can_run_while_other_tests_start(project):
    program = project.write("program", Path("/bin/true").read_bytes())
    program.chmod(0o755)
    for number in range(300):
        project.script(f"{number}/a.test", "./program", "")
        (project / f"{number}/program").hardlink_to(program)
    project.suite('tests = "*/a.test"\nisolate = true')
    run = project.run("-j12")
    assert run.code == 0, run.out[-3000:]
