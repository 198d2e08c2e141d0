"""The reports of real sanitizers, and of Valgrind."""

import pytest
from support.faults import add_faulty, place_of
from support.harnesses import automake, by_name, cmake, sh_tests
from support.kyua import atf_program, kyuafile
from support.needs import need
from support.project import PASSING_TAP
from support.puppets import FRAMEWORKS, Puppet
from support.samples import FORMATS, shell_test, suite_of
from support.schema import validate

OVERFLOW = "UndefinedBehaviorSanitizer: signed integer overflow"
FINDING = "lib.c:3:5: runtime error: shift exponent 40 is too large"


@pytest.mark.parametrize(
    "build, command, headline, mark",
    [
        ("undefined", "faulty overflow", OVERFLOW, "overflow"),
        ("address", "faulty freed", "AddressSanitizer: heap-use-after-free in use_freed", "freed"),
        ("address", "faulty leak", "LeakSanitizer: detected memory leaks in leak", "leak"),
        ("thread", "setarch -R faulty race", "ThreadSanitizer: data race in race", "race"),
        (
            "plain",
            "valgrind faulty freed",
            "Valgrind: Invalid read of size 1 in use_freed",
            "freed",
        ),
        (
            "plain",
            "valgrind --leak-check=full faulty leak",
            "Valgrind: 400 bytes in 10 blocks are definitely lost",
            "leak",
        ),
    ],
)
def test_the_headline_and_the_first_own_frame_are_the_message(
    project, build, command, headline, mark
):
    need("valgrind")
    add_faulty(project, build)
    project.script("a.t", f"{command}; {PASSING_TAP}")
    run = project.run()
    message = run.only["message"]
    assert (
        run.code == 0 and message.startswith(headline) and message.endswith(place_of(mark))
    ), run.out
    assert run.only["sanitizer_reports"] == 1
    assert f"/* {mark} */" in run.out or "valgrind" in command  # which names no folder
    assert "sanitizer: a.t  (1 report)" in run.out
    validate(run.report)
    strict = project.run("--fail-on-sanitizer")
    assert strict.code == 1 and strict.verdict == ("fail", "sanitizer")


def test_a_clean_run_under_valgrind_has_no_report(project):
    need("valgrind")
    add_faulty(project)
    project.script("a.t", f"faulty memory 1; {PASSING_TAP}")
    project.script("b.t", f"faulty freed; {PASSING_TAP}")
    run = project.run("--wrap", "valgrind --trace-children=yes", "--fail-on-sanitizer")
    assert run.statuses == {"a.t": "pass", "b.t": "fail"}


def test_a_failure_keeps_its_cause_and_is_not_run_again(project):
    add_faulty(project, "address")
    project.script("a.t", f"echo >> runs; {PASSING_TAP}; faulty freed")
    run = project.run()
    assert run.verdict == ("fail", "exit-code") and project.read("runs") == "\n"
    assert run.only["message"].endswith(f"{place_of('freed')}; exit code 1")
    assert "freed by thread T0 here:" in run.out and "Shadow byte" not in run.out


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_fails_on_a_report(project, format):
    add_faulty(project, "undefined")
    suite_of(project, shell_test(project, format, "faulty overflow"), format, 'sanitizers = "fail"')
    run = project.run()
    assert run.verdict[0] == "fail" and OVERFLOW in run.only["message"], run.out


def test_so_do_the_entries_of_build_folders(project):
    add_faulty(project, "undefined")
    cmake(project, sh_tests(a="faulty overflow", b=("faulty overflow; false", "WILL_FAIL ON")))
    project.script("c.sh", "faulty overflow")
    project.script("d.sh", "test -e c.log")
    automake(project, "TEST_EXTENSIONS = .sh\nTESTS = c.sh d.sh\nd.log: c.log", folder="made")
    atf_program(project, "kyua/prog", e="faulty overflow")
    kyuafile(project, 'atf_test_program{name="prog"}', "kyua")
    for folder, failing in [("build", 2), ("made", 1), ("kyua", 1)]:
        assert project.run(folder).code == 0
        causes = [
            test["cause"] for test in project.run(folder, "--fail-on-sanitizer").report["tests"]
        ]
        assert causes.count("sanitizer") == failing, folder


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_a_report_in_a_batch_goes_to_each_case_that_causes_it(project, framework):
    cases = [f"pass S.c{number}" for number in range(9)]
    cases[2:2] = [("complain", "S.first", FINDING)]
    cases[7:7] = [("complain", "S.second", FINDING)]
    Puppet(project, framework).write(cases)
    tests = project.run("-j1", "prog").report["tests"]
    assert [test["id"] for test in tests if "sanitizer_reports" in test] == [
        "prog::S.first",
        "prog::S.second",
    ]
    failed = [
        name
        for name, status in by_name(project.run("-j1", "prog", "--fail-on-sanitizer")).items()
        if status != "pass"
    ]
    assert failed == ["S.first", "S.second"]


@pytest.mark.parametrize(
    "ending", ["echo '1..0 # SKIP'", "echo 1..1; echo 'not ok # TODO'", "exit 1"]
)
def test_nothing_excuses_a_report_that_is_to_fail(project, ending):
    project.script("a.t", f"# assay: known-bug = 'old'\necho '{FINDING}' >&2; {ending}")
    assert project.run().code == 0 and project.run("--fail-on-sanitizer").verdict[0] == "fail"


def test_a_reference_cannot_hide_a_report(project):
    project.printer("a.test", f"{FINDING}\n", "")
    assert (
        project.run("--fail-on-sanitizer", "--accept").code == 1
        and project.read("a.test.ref") == ""
    )
    project.write("a.test.ref", f"{FINDING}\n")
    assert project.run("--fail-on-sanitizer").verdict == ("fail", "sanitizer")
    project.suite('tests = "a.test"\nsanitizers = "ignore"')
    assert "sanitizer_reports" not in project.run().only


def test_what_only_resembles_a_report_is_none(project):
    lines = [
        "panic: runtime error: index out of range",
        "testing AddressSanitizer: ok",
        "==1== HEAP SUMMARY:",
    ]
    project.printer("a.test", "\n".join(lines), "\n".join(lines))
    assert project.run("--fail-on-sanitizer").code == 0


def test_a_retry_does_not_take_a_report_back(project):
    project.script("a.t", f"mkdir once && echo 'ubsan: add-overflow by 0x55aa' >&2; {PASSING_TAP}")
    assert project.run("--fail-on-sanitizer", "--retries=2").verdict == ("fail", "sanitizer")


def test_a_report_that_needs_two_cases_is_not_lost_beside_another(project):
    other = FINDING.replace("lib.c:3", "lib.c:9")
    Puppet(project, "gtest").write(
        [("say", "S.a", FINDING), "pass S.b", "pollute S.c", ("say-if-polluted", "S.d", other)]
    )
    run = project.run("-j1", "prog", "--fail-on-sanitizer")
    assert by_name(run) == {"S.a": "fail", "S.b": "pass", "S.c": "pass", "S.d": "fail"}
    assert "lib.c:9" in run.report["tests"][3]["message"]


def test_a_report_that_the_framework_has_taken_in_counts(project):
    Puppet(project, "catch2").write(["pass S.a", ("relay", "S.b", FINDING)])
    assert by_name(project.run("-j1", "prog", "--fail-on-sanitizer")) == {
        "S.a": "pass",
        "S.b": "fail",
    }


def test_the_report_of_a_case_that_fails_stays_its_own(project):
    Puppet(project, "gtest").write(["pass S.a", ("relay-fail", "S.b", FINDING), "pass S.c"])
    run = project.run("-j1", "prog", "--fail-on-sanitizer", "--retries=1")
    assert by_name(run) == {"S.a": "pass", "S.b": "fail", "S.c": "pass"}
    assert run.report["tests"][1]["sanitizer_reports"] == 1
