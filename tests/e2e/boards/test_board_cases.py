"""Board cases, jobs, suites and `assay engine`. Those here run on the host, and need no board."""

import json

import pytest


def host(command, expected=None, **more):
    case = {"protocol": "host-process", "tst-proc": [command]}
    case.update({key.replace("_", "-"): value for key, value in more.items()})
    return case if expected is None else {**case, "exp-value": expected}


def save(project, name, value):
    project.write(
        name, "\ufeff// a comment\r\n" + json.dumps(value, indent=1).replace("\n", "\r\n")
    )


def engine(project, *arguments):
    run = project.assay("engine", "--json", project.report_file, *arguments)
    run.report = json.loads(project.report_file.read_text())
    return run


@pytest.mark.parametrize(
    "case, status, cause",
    [
        (host("echo 'a   b'", ["'a b'"]), "pass", None),
        (host("echo 'a   b'; echo c >&2", ["a   b"], shell=True), "pass", None),
        (host("false"), "fail", "exit-code"),
        (host("no-such-program"), "fail", "setup"),
        (host("sleep 60", timeout=0.1), "fail", "timeout"),
        (host("echo SKIP", ["x"]), "skip", None),
        (host("false", skip=True), "skip", None),
        (host("false", ignore=True), "ignored", "exit-code"),
        (host("echo 12", [r"\d+"], regex=True), "pass", None),
        (host("echo 12", [r"\d+"]), "fail", "mismatch"),
        (host("echo x", exp_file="missing"), "fail", "setup"),
    ],
)
def test_verdict(project, case, status, cause):
    save(project, "a.json", case)
    assert project.run().verdict == (status, cause)


def test_expected_values_in_their_order(project):
    project.write("d/named", "file")
    project.write("d/a.json.exp", "beside")
    for word, value, file in [
        ("file", ["value"], "named"),
        ("value", ["value"], "no"),
        ("beside", [], "no"),
    ]:
        for said, code in [(word, 0), ("other", 1)]:
            save(project, "d/a.json", host(f"echo {said}", value, exp_file=file))
            assert project.run().code == code


def test_a_job_is_one_test_with_parts(project):
    members = [
        host("echo 1", name="first"),
        host("echo 2"),
        host("echo 3"),
        host('basename "$TEST_DIR"', ["my job"], shell=True),
        host("false", ignore=True),
        host("false", skip=True),
    ]
    save(project, "my job/__job__.json", {"job-tests": members})
    save(project, "my job/inner.json", host("false"))
    for name in ("first", "job-host-sub-test-2", "job-sub-test-3"):
        project.write(f"my job/{name}.exp", "old\n")
    run = project.run()
    assert run.only["id"] == "my job" and run.only["parts"][1]["name"] == "job-host-sub-test-2"
    assert [part["status"] for part in run.only["parts"]] == ["fail"] * 3 + [
        "pass",
        "ignored",
        "skip",
    ]
    assert project.assay("accept", "my job").out.count("updated") == 3
    assert project.run("my job/__job__.json").verdict == ("pass", None)


def test_a_job_of_skips_is_a_skip(project):
    save(project, "j/__job__.json", {"job-tests": [host("false", skip=True), host("echo SKIP")]})
    assert project.run().verdict == ("skip", None)


@pytest.mark.parametrize(
    "name, text, words",
    [
        ("a.json", '{"tst-proc": ["x"],\n}', "a.json:2:1: malformed JSON"),
        ("a.json", '{"tst-proc": ["x"],\n"timeout": "30s"}', 'a.json:2:12: "timeout" must be'),
        ("a.json", '{"tst-proc": "x"}', 'a.json:1:14: "tst-proc" must be a list'),
        ("a.json", '{"tst-proc": []}', "is empty"),
        ("a.json", '{"tst-proc": ["x"], "protocol": "ssh"}', "a.json:1:33: unknown protocol"),
        (
            "a.json",
            '{"commands": ["x"], "regex": true, "exp-value": ["a",\n"("]}',
            "a.json:2:1: bad pattern",
        ),
        ("j/__job__.json", '{"job-tests": []}', 'needs "job-tests"'),
        (
            "j/__job__.json",
            '{"job-tests": [{"tst-proc": ["x"],\n"protocol": "micropython-repl-raw"}]}',
            "1:30: j/x: no such script",
        ),
        ("s.json", '{"test-cases": [\n"gone.py"]}', "s.json:2:1: gone.py: no such test case"),
        (
            "s.json",
            '{"test-cases": ["z.json"],\n"skip-test-cases-lists": ["no"]}',
            "s.json:2:27: cannot read no",
        ),
        ("s.json", '{"test-dirs": ["gone"]}', "no test cases"),
    ],
)
def test_a_broken_file_fails_alone(project, name, text, words):
    project.write(name, text)
    save(project, "z.json", host("true"))
    run = project.run()
    assert [test["cause"] for test in run.report["tests"]] == ["setup", None]
    assert words in run.report["tests"][0]["message"]


def test_slips_get_warnings(project):
    save(project, "a.json", host("true", timout=1))
    for name in ("a.exp", "gone.py.exp", "package.json"):
        project.write(name, "{}")
    run = project.run()
    assert (
        run.code == 0
        and 'a.json:7: unknown key "timout"; the nearest known key is "timeout"' in run.err
    )
    assert "a.exp belongs to no test" in run.err and "gone.py.exp belongs to no test" in run.err


@pytest.fixture
def suite(project):
    save(project, "t/cases/regex.json", host("echo 1", [r"\d"]))
    save(project, "t/cases/ignored.json", host("false"))
    save(project, "t/cases/skipped.json", host("false"))
    save(project, "t/cases/wrong.json", host("echo got", ["wanted"]))
    save(project, "t/cases/job/__job__.json", {"job-tests": [host("echo shown")]})
    project.write("t/skip.txt", "\ufeff# not yet\r\n\r\ncases/skipped.json\r\n")
    save(
        project,
        "t/suite.json",
        {
            "name": "demo",
            "relative-path": "t",
            "test-dirs": ["cases"],
            "regex-test-cases": ["cases/regex.json"],
            "skip-test-cases-lists": ["skip.txt"],
        },
    )
    return project


def test_a_suite_governs_its_cases_wherever_it_is_found(suite):
    expected = dict(
        zip(
            ["ignored.json", "job", "regex.json", "skipped.json", "wrong.json"],
            ["fail", "pass", "pass", "skip", "fail"],
        )
    )
    assert suite.run().statuses == {f"t/cases/{name}": status for name, status in expected.items()}
    assert list(suite.run(cwd="t").statuses.values()) == list(expected.values())
    assert "rerun: assay run t/suite.json::cases/wrong.json" in suite.run().out
    assert suite.run("t/suite.json::cases/regex.json").verdict == ("pass", None)


def test_the_engines_report_and_exit_code(suite):
    flags = ["--test-suites", "t/suite.json", "--ignore-test-cases", "t/cases/ignored.json"]
    run = engine(suite, *flags, "--results-dir", "results")
    titles = [line for line in run.out.splitlines() if line.startswith("==")]
    assert titles == [
        "== Options ==",
        "== Execution ==",
        "== Failed test cases ==",
        "== Statistics ==",
    ]
    assert (
        run.code == 1 and "PASS   Hvr--  t/cases/regex.json" in run.out and "name demo" in run.out
    )
    assert "| got" in run.out and "shown" not in run.out
    assert suite.read("results/t__cases__wrong.json.out") == "got\n"
    assert suite.read("results/t__cases__wrong.json.exp") == "wanted\n"
    run = engine(suite, *flags, "--show-pass-results", "--hide-fail-results")
    assert "| got" not in run.out and "shown" in run.out
    assert engine(suite, "--test-dirs", "t/cases").code == 4
    assert "regex lines" in suite.assay("engine", "--show-flags-legends").out


def test_colours_can_be_turned_off(suite):
    arguments, env = ["engine", "--test-dirs", "t/cases"], {"CLICOLOR_FORCE": "1"}
    assert "\x1b" in suite.assay(*arguments, env=env).out
    assert "\x1b" not in suite.assay(*arguments, "--disable-colors", env=env).out


def test_256_failures_are_no_success(project):
    run = engine(project, "--test-cases", *[f"{number}.py" for number in range(256)])
    assert run.code == 255 and run.report["summary"]["failed"] == 256


def test_a_case_beats_its_suite_which_beats_a_flag(project):
    save(project, "a.json", host("sleep 60"))
    save(project, "b.json", host("sleep 60", timeout=0.3))
    save(project, "c.json", host("sleep 60"))
    save(project, "s.json", {"test-cases": ["a.json", "b.json"], "timeout": 0.2})
    run = engine(project, "--test-suites", "s.json", "--test-cases", "c.json", "--timeout", "0.1")
    assert [test["message"][-4:] for test in run.report["tests"]] == ["0.1s", "0.2s", "0.3s"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("document", [host("true"), {"test-cases": ["b.json"]}])
def test_a_search_finds_a_file_that_is_not_utf8_and_it_fails(project, document, encoding):
    project.write("a.json", json.dumps(document).encode(encoding))
    project.write("data.json", json.dumps({"name": "no test"}).encode(encoding))
    run = project.run()
    assert run.verdict == ("fail", "setup") and run.err == ""
    assert "a.json:1: it has a NUL byte; save the file as UTF-8" in run.only["message"]


def test_a_search_names_what_may_be_a_case_and_is_not_run(project):
    save(project, "good.json", host("true"))
    save(project, "data.json", {"name": "no test"})
    save(project, "misspelt.json", {"tst_proc": ["true"], "exp-value": ["x"]})
    project.write("empty.json", "")
    project.write("empty.json.exp", "x")
    (project / "lost.json").symlink_to("nowhere")
    run = project.run()
    assert run.statuses == {"good.json": "pass"} and "data.json" not in run.err
    for words in ("misspelt.json is not run", "empty.json is not run", "cannot read lost.json"):
        assert words in run.err
