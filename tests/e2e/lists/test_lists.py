"""Command lists: lines, answers, the private view, the prefix and %CD."""

import pytest


def one_line(project, line, answer=None, name="sanity-text.txt"):
    project.write("input/data", "in\n")
    project.write(name, f"# a comment\n\n{line}\n")
    if answer is not None:
        project.write("answers/a.txt", answer)
    return project.run(name)


@pytest.mark.parametrize(
    "line, answer, status, cause, words",
    [
        ("cat data > out.txt\t../answers/a.txt", "in\n", "pass", None, ""),
        ("cat data; echo noise >&2\t\t../answers/a.txt", "in\r\n", "pass", None, ""),
        ("echo noise; cp data out.txt\t../answers/a.txt", "in\n", "pass", None, ""),
        ("test -f ../answers/a.txt", "", "pass", None, ""),
        ("cat data\t../answers/a.txt", "other\n", "fail", "mismatch", "differs from answers/a.txt"),
        ("cat data; exit 3\t../answers/a.txt", "in\n", "fail", "exit-code", "exit code 3"),
        ("sh -c 'kill -SEGV $$'; exit $?", None, "fail", "signal", "SEGV"),
        ("cat data\t../answers/a.txt", None, "fail", "setup", "answers/a.txt does not exist"),
        ("true out.txt\t../answers/a.txt", "", "fail", "mismatch", "wrote no out.txt"),
        ("cp data out.dat\t../answers/a.txt", "", "fail", "mismatch", "wrote no output"),
        ("cp data out.txt ; true ../answers/a.txt", "x", "fail", "setup", "where a tab should"),
        ("echo    ../answers/a.txt", "x", "fail", "setup", "where a tab should"),
        ("cp data out.txt 2> /dev/null", None, "pass", None, ""),
    ],
)
def test_verdict(project, line, answer, status, cause, words):
    run = one_line(project, line, answer)
    assert run.verdict == (status, cause) and words in run.only["message"]
    assert status == "pass" or run.only["message"].startswith("sanity-text.txt:3: ")


def test_a_list_from_windows_has_the_same_tests(project):
    project.write("é a.txt", "x\n")
    project.write("a-text.txt", "echo x\té a.txt\n#false\ntrue\n")
    plain = project.run().statuses
    project.write("a-text.txt", "\ufeffecho x\té a.txt\r\n\r\n#false\r\ntrue\r\n")
    assert project.run().statuses == plain and list(plain.values()) == ["pass", "pass"]


@pytest.mark.parametrize("text", ["true\rfalse\r".encode(), "true\n".encode("utf-16")])
def test_a_list_that_cannot_be_read_fails(project, text):
    project.write("a-text.txt", text)
    run = project.run("a-text.txt")
    assert run.verdict == ("fail", "setup") and "a-text.txt:1: " in run.only["message"]


@pytest.mark.parametrize("text", [b"# x\rtrue\ta.txt\r", "true\ta.txt\r\n".encode("utf-16")])
def test_a_search_finds_such_a_list_too(project, text):
    project.write("a-text.txt", text)
    project.write("a.txt", "")
    run = project.run()
    assert run.verdict == ("fail", "setup") and "save the list" in run.only["message"]


def test_prose_never_runs(project):
    project.write("notes-text.txt", "touch ran\n")
    project.script("a.test", "echo Test Ok")
    run = project.run()
    assert list(run.statuses) == ["a.test"] and "notes-text.txt is not run" in run.err


def test_lines_run_at_once_though_each_writes_the_same_file(project):
    meet = f"touch {project.root}/../%s; until test -f {project.root}/../%s; do sleep 0.01; done"
    project.write("input/out.txt", "stale\n")
    for name in "ab":
        project.write(f"answers/{name}.txt", f"{name}\n")
    project.write(
        "sanity-text.txt",
        f"echo a >> out.txt; {meet % ('a', 'b')}\t../answers/a.txt\n"
        f"echo b >> out.txt; {meet % ('b', 'a')}\t../answers/b.txt\n",
    )
    before = project.files()
    assert project.run("-j2", "--timeout", "30").code == 0
    assert project.files() == before


@pytest.mark.parametrize(
    "damage",
    [
        "echo more >> data",
        "sed -i s/in/on/ data",
        "echo more >> link",
        "echo more >> ../input/data",
        "ln data other; echo more >> other",
        "rm -r sub data",
        "mv sub moved; echo more >> moved/deep",
        "echo more >> sub/deep; touch sub/new ../new",
        "chmod 0 data",
        "cd ..; rm -r input",
        "(sleep 0.1; echo late >> data) >/dev/null 2>&1 &",
    ],
)
def test_what_a_line_does_to_its_input_reaches_nobody(project, damage):
    project.write("input/data", "in\n")
    project.write("input/sub/deep", "deep\n")
    (project / "input/link").symlink_to(project / "input/data")
    look = "sleep 0.2; cat data link sub/deep; ls . sub ..; stat -c %a data"
    project.write("a.txt", "")
    project.write("a-text.txt", "")
    project.write("a.txt", project.command("sh", "-c", look, cwd="input").stdout)
    project.write("a-text.txt", f"{damage}\n{look}\t../a.txt\n")
    before = project.files()
    run = project.run("-j1")
    assert run.code == 0, run.out
    assert project.files() == before


def test_an_output_does_not_outlive_its_line(project):
    project.write("a.txt", "x\n")
    project.write("a-text.txt", "echo x > out.txt\ta.txt\ntrue out.txt\ta.txt\n")
    assert list(project.run("-j1").statuses.values()) == ["pass", "fail"]


def test_the_prefix_keeps_installed_programs_out(project):
    project.script("my bin/echo", "printf 'own\\n'")
    project.write("a.txt", "own\n")
    project.write("a-text.txt", "A=1 echo x\ta.txt\ntrue\n")
    run = project.run("--bin", "my bin")
    assert list(run.statuses.values()) == ["pass", "fail"]
    assert "no program true in my bin" in run.out and "--bin 'my bin'" in run.out
    assert project.run("--bin", "missing").code == 2


def test_coffee_lines_are_skipped_without_their_data(project):
    project.write("big $data/song", "la\n")
    project.write("lists/a.txt", "la\nla\n")
    project.write("lists/coffee-text.txt", 'cat %CD/song "%CD/song"\ta.txt\n')
    run = project.run("--tag", "coffee")
    assert run.verdict == ("skip", None) and "coffee-dir" in run.only["message"]
    project.suite('tests = ["lists/*-text.txt"]\ncoffee-dir = "big $data"')
    assert project.run("--tag", "text").verdict == ("pass", None)


def test_a_line_is_selected_by_its_id_or_its_number(project):
    project.write("checks", "true\n\nfalse\n")
    first, second = project.listed("--format", "list", "checks")
    for name in (second, "checks:3", "checks::false"):
        assert project.run("--format", "list", name).statuses == {second: "fail"}
    assert project.run("--format", "list", "checks:2").code == 2
    assert f"rerun: assay run --format list {second}" in project.run("--format=list", "checks").out


def test_accept_creates_and_replaces_answers(project):
    project.write("answers/old.txt", "was\r\n")
    project.write(
        "a-text.txt",
        "echo 1 > out.txt\tanswers/old.txt\necho 2\tanswers/new.txt\necho 3; false\tanswers/no.txt\n",
    )
    project.run()
    assert project.assay("accept", "a-text.txt:1").code == 0
    assert project.read("answers/old.txt") == "1\r\n" and not (project / "answers/new.txt").exists()
    assert project.assay("accept").code == 1
    assert list(project.run().statuses.values()) == ["pass", "pass", "fail"]
    assert not (project / "answers/no.txt").exists()


def test_a_variant_gets_an_answer_of_its_own(project):
    project.write("a.txt", "\n")
    project.write("a-text.txt", "echo $TEST_VARIANT\ta.txt\n")
    assert project.run("--variant", "arm", "--accept").code == 0
    assert (project.read("a.txt"), project.read("a.arm.txt")) == ("\n", "arm\n")


@pytest.mark.parametrize(
    "line, status",
    [
        ("echo WRONG      a.txt", "fail"),
        ("echo WRONG      plain", "fail"),
        ("echo WRONG      not-yet-accepted.txt", "fail"),
        ("echo WRONG > out.txt  a.txt", "fail"),
        ("cat a.txt", "pass"),
        ("cat      a.txt;", "pass"),
        ("cp a.txt      out.txt", "pass"),
        ("echo      0.5", "pass"),
    ],
)
def test_spaces_for_the_tab_are_seen_when_answers_lie_beside_the_list(project, line, status):
    project.write("a.txt", "right\n")
    project.write("plain", "right\n")
    project.write("a-text.txt", line)
    test = project.run("a-text.txt").only
    assert test["status"] == status and (status == "pass" or "where a tab" in test["message"])
