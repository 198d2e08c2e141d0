"""JUnit, TAP, events, annotations and JSON, each read by the program that it is for."""

import json
import re
import signal

import pytest
from support.needs import need

need("jsonschema", "junitparser")

import junitparser
from jsonschema import ValidationError
from support.project import PASSING_TAP
from support.samples import STATUSES, break_every_format, copy_examples, every_status
from support.samples import hostile_tests, page_data
from support.schema import validate

ALL_REPORTS = "--json r.json --junit r.xml --tap r.tap --html report".split()


def junit_cases(project):
    assert project.command("xmllint", "--noout", "r.xml").returncode == 0
    suites = junitparser.JUnitXml.fromfile(str(project / "r.xml"))
    stated = [(each.tests, each.failures, each.errors, each.skipped) for each in suites]
    suites.update_statistics()
    assert stated == [(each.tests, each.failures, each.errors, each.skipped) for each in suites]
    return {case.name: case for suite in suites for case in suite}


def prove(project):
    process = project.command("prove", "--exec", "cat", "r.tap")
    assert b"Parse errors" not in process.stdout
    return process.returncode, process.stdout.decode()


def events(text):
    lines = [json.loads(line) for line in text.split("\n")[:-1]]
    for line in lines:
        validate(line, "event")
    return lines


def test_junit_tells_every_status(project):
    every_status(project)
    project.run("--junit", "r.xml")
    cases = junit_cases(project)
    kinds = {name: [type(each).__name__ for each in case.result] for name, case in cases.items()}
    assert kinds == {name: ["Skipped"] for name in ("bug.t", "ignored.t", "skips.t")} | {
        "fails.test": ["Failure"],
        "flaky.t": [],
        "passes.t": [],
    }
    (failure,) = cases["fails.test"].result
    assert failure.type == "mismatch" and "brown fox" in failure.text and "red fox" in failure.text


@pytest.mark.parametrize("mark, file", [(".git", "sub/a.t"), (".svn", "sub/a.t"), ("none", "a.t")])
def test_junit_names_files_from_the_top_of_the_working_copy(project, mark, file):
    (project / mark).mkdir()
    project.write("sub/assay.toml", "")
    project.script("sub/a.t", PASSING_TAP)
    for command in ("run", "report"):
        assert f'file="{file}"' in project.assay(command, "--junit", "-", cwd="sub").out


def test_prove_agrees_with_the_run(project):
    every_status(project)
    project.run("--tap", "r.tap")
    code, text = prove(project)
    assert code == 1 and "(Wstat: 0 Tests: 6 Failed: 1)\n  Failed test:  2\n" in text
    assert project.run("--tap", "r.tap", "--filter", r"\.t$").code == prove(project)[0] == 0


def test_tests_that_did_not_run_fail_in_every_report(project):
    project.script("a.t", "exit 1")
    project.script("b.t", PASSING_TAP)
    project.assay("-j1", "--fail-fast", *ALL_REPORTS)
    assert isinstance(junit_cases(project)["b.t"].result[0], junitparser.Error)
    assert "Failed: 2" in prove(project)[1]


def test_hostile_text_stays_text(project):
    hostile_tests(project)
    assert project.assay(*ALL_REPORTS, "--events", "r.jsonl").code == 1
    cases = junit_cases(project)
    assert len(cases) == 3 and "]]>&amp;" in cases["checks.t"].result[0].text
    assert "Tests: 3 Failed: 3" in prove(project)[1]
    assert len(events(project.read("r.jsonl"))) == 8
    validate(json.loads(project.read("r.json")))
    page = project.read("report/index.html")
    assert page.count("<script") == page.count("</script") == 2 and "<img" not in page
    for name in ("r.xml", "r.tap", "report/index.html"):
        assert not re.search("[\x00-\x09\x0b-\x1f]", project.read(name))


def test_a_stored_run_gives_the_same_reports(project):
    every_status(project)
    project.suite('tests = ["."]')
    project.assay(*ALL_REPORTS)
    names = ("r.json", "r.xml", "r.tap", "report/index.html")
    before = [project.read(name) for name in names]
    assert project.assay("report", *ALL_REPORTS).code == 0
    assert [project.read(name) for name in names] == before


def test_events_come_while_the_run_goes(project):
    project.script("a.t", f"until [ -e go ]; do sleep 0.01; done; {PASSING_TAP}")
    process = project.start("--events", "-")
    first = events((process.stdout.readline() + process.stdout.readline()).decode())
    assert [line["event"] for line in first] == ["run-started", "test-started"]
    project.write("go", "")
    result, end = events(process.communicate()[0].decode())
    assert result["test"]["status"] == "pass" and end["summary"]["passed"] == 1


def test_events_finish_each_test_once(project):
    every_status(project)
    lines = events(project.assay("--events", "-", "--accept").out)
    told = lambda event: [line["test"] for line in lines if line["event"] == event]
    assert sorted((test["id"], test["status"]) for test in told("test-finished")) == list(
        STATUSES.items()
    )
    assert [test["id"] for test in told("attempt-ended") + told("test-accepted")] == [
        "flaky.t",
        "fails.test",
    ]


@pytest.mark.parametrize("flag", ["--json", "--junit", "--tap", "--events", "--html"])
def test_a_path_that_cannot_be_written_stops_the_run_before_it_starts(project, flag):
    project.script("a.t", f"touch ran; {PASSING_TAP}")
    run = project.assay(flag, "a.t/report")
    assert run.code == 2 and "a.t" in run.err and not (project / "ran").exists()


@pytest.mark.parametrize("path", ["-", "both"])
def test_two_reports_cannot_share_a_path(project, path):
    project.script("a.t", PASSING_TAP)
    run = project.assay("--tap", path, "--junit", path)
    assert run.code == 2 and "two reports" in run.err


@pytest.mark.parametrize("flag", ["--json", "--events"])
def test_a_report_that_is_lost_is_an_error(project, flag):
    project.script("a.t", PASSING_TAP)
    run = project.assay(flag, "/dev/full", "--junit", "r.xml")
    assert run.code == 2 and "No space left" in run.err
    assert (project / "r.xml").exists() == (flag == "--json")


def test_ctrl_c_leaves_whole_reports(project):
    project.script("a.t", PASSING_TAP)
    project.script("b.t", "echo $$ > pid; exec sleep 100")
    process = project.start("-j1", *ALL_REPORTS, "--events", "r.jsonl")
    project.pid_in("pid")
    assert list((project / "report").iterdir()) == [] and not (project / "r.xml").exists()
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert process.returncode == 130 and not list(project.root.rglob(".assay-*"))
    assert len(junit_cases(project)) == 2 and "Tests: 2 Failed: 1" in prove(project)[1]
    assert events(project.read("r.jsonl"))[-1]["run"]["state"] == "interrupted"
    assert page_data(project)["head"]["run"]["state"] == "interrupted"


def commands_for_github(project):
    workspace = str(project.root.parent)
    run = project.assay(env={"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": workspace})
    lines = run.out.split("\n")
    assert not [line for line in lines if "##[" in line and not line.startswith("::error file=")]
    return [line for line in lines if line.strip().startswith("::")]


def test_annotations_point_at_the_line(project):
    project.printer("a.test", "1\n2\nnew\n", "1\n2\nold\n")
    project.write("b.t", "use Test::More tests => 1;\n\nis(1, 2);\n")
    project.write("c-text.txt", "# lines\n\n\necho x\tc.txt\n")
    project.write("c.txt", "y\n")
    project.write("D.SCR", "* a script\n@NONSENSE\n")
    project.script("e.t", "exit 1")
    places = [
        re.match(r"::error file=(.*?),line=(\d+),", line).groups()
        for line in commands_for_github(project)
    ]
    assert [f"{file.removeprefix('project/')}:{line}" for file, line in places] == (
        "D.SCR:2 a.test.ref:3 b.t:3 c-text.txt:4 e.t:1".split()
    )
    assert "::" not in project.assay("a.test").out


def test_no_test_can_give_github_a_command(project):
    hostile_tests(project)
    commands = commands_for_github(project)
    assert len(commands) == 3
    for command in commands:
        assert re.fullmatch(r"::error file=[^,:]+,line=\d+,title=[^,:]+::[^\r]+", command)


def test_past_ten_annotations_it_says_how_many_more_there_are(project):
    for number in range(12):
        project.script(f"{number}.t", "exit 1")
    *errors, last = commands_for_github(project)
    assert len(errors) == 10 and last.startswith("::notice title=assay::and 2 more failed tests")


def job_summary(project, before):
    path = project.write("../summary.md", before)
    run = project.assay(env={"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(path)})
    assert run.code == 1
    text = path.read_bytes().decode()
    assert text.startswith(before)
    return text.removeprefix(before)


def test_the_job_summary_has_the_failures_and_their_text_stays_text(project):
    hostile_tests(project)
    project.script("marks.t", r"printf '```\n\n# head\r<b>\n' >&2")
    project.script("passes.t", PASSING_TAP)
    text = job_summary(project, "An earlier command's.")
    markup = [line for line in re.split("[\r\n]", text) if line and not line.startswith("    ")]
    assert markup == ["### assay: 1 passed, 4 failed, 0 known bugs, 5 total"] + ["---"] * 4
    assert "# head" in text and "passes.t" not in text


def test_the_job_summary_stays_within_githubs_limit(project):
    for number in range(12):
        project.script(f"{number}.t", "exit 1")
    text = job_summary(project, "x" * (2**20 - 400))
    assert len(text.encode()) <= 400 and f"And {12 - text.count('FAIL')} more tests" in text
    assert job_summary(project, "x" * (2**20 - 10)) == ""


def test_every_document_fits_the_schema(project):
    need("USB")
    copy_examples(project)
    project.run()
    break_every_format(project)
    project.write("examples/golden/gone.test.ref", "")
    report = project.run().report
    for document in (report, project.asked("show"), project.run("--shard", "1/2").report):
        validate(document)
    for name, *command in [
        ("list", "list"),
        ("orphans", "list", "--orphans"),
        ("runs", "history"),
        ("histories", "history", "examples"),
        ("histories", "flaky"),
        ("comparison", "report", "--compare", "1", "3"),
        ("coverage", "coverage"),
        ("boards", "boards", "--ports", "unplugged"),
    ]:
        validate(project.asked(*command), name)
    report["tests"][0]["status"] = "passed"
    with pytest.raises(ValidationError):
        validate(report)
