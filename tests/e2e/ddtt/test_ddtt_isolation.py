"""A stub that goes wrong fails its own script, and the report says where."""

import pytest
from support.ddtt_project import built, ddtt  # noqa: F401
from support.project import compile_library

# The loop is fast enough for its last entries to be still in memory.
BEFORE = "@NEWALIAS q PROBE.GRA q SET NOT=mine @LOOP 500 p COUNT @ENDLOOP\n"
PLACE = "in thread 1 at T.SCR:3: p MISBEHAVE HOW={} EXTRA=5"


@pytest.mark.parametrize(
    "how, cause, words",
    [
        ("crash", "signal", "SIGSEGV"),
        ("overflow", "signal", "SIGSEGV"),
        ("abort", "signal", "SIGABRT"),
        ("kill", "signal", "SIGKILL"),
        ("exit", "exit-code", "exit code 0 before the script's end"),
        ("vanish", "exit-code", "exit code 0 before the script's end"),
        ("hang", "timeout", "timeout after 2s"),
        ("throw", "exit-code", "MISBEHAVE threw an exception: out of cheese"),
        ("throw7", "exit-code", "MISBEHAVE threw an exception"),
        ("retire", "exit-code", "MISBEHAVE ended its thread"),
        ("refuse", "exit-code", "MISBEHAVE returned 3"),
    ],
)
def test_a_bad_stub(ddtt, how, cause, words):
    ddtt.write("GOOD.SCR", "@NEWALIAS p PROBE.GRA p NUMBER IN=1 EV_N=1")
    limit = ["--timeout", "2"] if how == "hang" else []
    run = ddtt.play(f"{BEFORE}p MISBEHAVE HOW={how} EXTRA=5\n@LOG after", "GOOD.SCR", *limit)
    good, bad = run.report["tests"]
    assert (good["status"], bad["status"], bad["cause"]) == ("pass", "fail", cause)
    assert words in bad["message"] and PLACE.format(how) in bad["message"]
    assert "other keywords: TIMES=500\n" in run.out and "last words" in run.out
    log = ddtt.log()
    assert log.count("p COUNT -> ok") == 500 and "after" not in log


def two_threads(first, second):
    return f"p MEET PARTY=2\n{first}\n@THREAD u.log @NEWALIAS q PROBE.GRA\nq MEET PARTY=2\n{second}"


@pytest.mark.parametrize("how", ["crash", "overflow", "abort", "exit"])
def test_the_thread_at_fault_is_told_from_the_others(ddtt, how):
    run = ddtt.play(two_threads("@PAUSE 100", f"q MISBEHAVE HOW={how}"))
    assert run.only["message"].endswith(f", in thread 2 at T.SCR:6: q MISBEHAVE HOW={how}")


def test_a_timeout_shows_every_thread_that_is_still_at_work(ddtt):
    run = ddtt.play(
        two_threads("@PAUSE 100", "q MISBEHAVE HOW=hang\n@THREAD v.log"), "--timeout", "2"
    )
    assert run.only["message"].endswith("in thread 1 at T.SCR:3: @PAUSE, and in 1 more thread")
    assert "in thread 2 at T.SCR:6: q MISBEHAVE HOW=hang" in run.out


def test_a_refusal_ends_only_its_own_thread(ddtt):
    run = ddtt.play(two_threads("p MISBEHAVE HOW=refuse", "@PAUSE 0.05 @LOG reached"))
    assert run.verdict == ("fail", "exit-code") and ddtt.log("u.log")[-1] == "reached"


def test_checks_that_failed_before_a_crash_are_reported(ddtt):
    run = ddtt.play("p NUMBER IN=1 EV_N=2\np MISBEHAVE HOW=crash")
    assert run.verdict == ("fail", "signal") and run.only["checks"]["failed"] == 1
    assert "N: expected 2, actual 1" in run.out


def test_closing_every_descriptor_hides_no_failure(ddtt):
    run = ddtt.play("p MISBEHAVE HOW=close\np NUMBER IN=1 EV_N=2")
    assert run.verdict == ("fail", "check") and "the log of thread 1 is cut short" in run.out


def test_a_low_limit_on_file_sizes_is_no_obstacle(ddtt):
    assert ddtt.play("p COUNT", under=["prlimit", "--fsize=100000"]).code == 0


def test_a_crash_after_the_last_statement_fails(ddtt):
    run = ddtt.play("p MISBEHAVE HOW=later")
    assert run.verdict == ("fail", "signal") and "in a library's exit handler" in run.out


def test_a_library_that_exits_as_it_loads_fails(ddtt):
    source = "#include <unistd.h>\n__attribute__((constructor)) void leave() { _exit(0); }"
    compile_library(ddtt.write("leave.c", source), ddtt / "PROBE.so", compiler="gcc")
    assert "while loading PROBE for PROBE.GRA:5" in ddtt.play("p COUNT").only["message"]
    assert ddtt.assay("ddtt", "check").code == 1


@pytest.mark.parametrize("before, status", [("", "skip"), ("p NUMBER IN=1 EV_N=2", "fail")])
def test_a_skip_exit_hides_no_earlier_failure(ddtt, before, status):
    ddtt.suite('tests = ["T.SCR"]\nskip-exit = 0')
    assert ddtt.play(f"{before}\np MISBEHAVE HOW=exit").only["status"] == status
