"""What DDTT's statements do, and the verdicts that follow."""

import re
import time

import pytest
from support.ddtt_project import STAMP, built, ddtt  # noqa: F401

PASS = ("pass", None)
CHECK = ("fail", "check")
SETUP = ("fail", "setup")


@pytest.mark.parametrize(
    "call, verdict",
    [
        ("NUMBER IN=7 EV_N=007", PASS),
        ("NUMBER IN=0x10 EV_N=16.0", PASS),
        ("NUMBER IN=7 EV_N=8", CHECK),
        ("NUMBER IN=18446744073709551615 EV_N=18446744073709551614", CHECK),
        ("NUMBER IN=-1 EV_N=0xFFFFFFFFFFFFFFFF", CHECK),
        ("NUMBER IN=abc EV_N=0", CHECK),
        ("TEXT IN=7 EV_S=007", CHECK),
        ("TEXT IN=green EV_S=GREEN", CHECK),
        ('TEXT IN="1 " EV_S=1', CHECK),
        ('TEXT IN= EV_S=""', PASS),
        ("NUMBER IN=-1.5e3 ET_N", PASS),
        ("NUMBER IN=1x ET_N", CHECK),
        ("TEXT IN=abc ET_S=alpha", PASS),
        ("TEXT IN=abc1 ET_S=ALPHA", CHECK),
        ("NUMBER IN=1 EV_N=2 ET_N", PASS),
        ("NUMBER IN=1 ET_N EV_N=2", CHECK),
        ("FORGET N=1 EV_N=1", CHECK),
        ("FORGET N=1 ET_N=STRING", CHECK),
        ("CHEAT EV_N=1", CHECK),
    ],
)
def test_a_check(ddtt, call, verdict):
    run = ddtt.play(f"p {call}")
    assert run.verdict == verdict
    assert (run.only["checks"]["total"], run.only["checks"]["failed"]) == (1, verdict == CHECK)


def test_a_failure_shows_line_expected_and_actual_and_the_script_goes_on(ddtt):
    run = ddtt.play('p TEXT IN=a EV_S=a\np TEXT IN="b c"\np TEXT IN=a')
    detail = 'S: expected a, actual "b c" (EV_S was set at T.SCR:2)'
    assert run.only["message"] == f"1 of 3 checks failed, at T.SCR:3: {detail}"
    assert f'in thread 1 at T.SCR:3: p TEXT IN="b c"\n        {detail}' in run.out
    assert "logs/T.SCR.logs/t.log" in run.out and "rerun: assay run --log-dir logs T.SCR" in run.out
    assert ddtt.log()[1:] == [f'p TEXT IN="b c" -> ERROR: {detail}', "p TEXT IN=a -> ok S=a"]


def test_long_values_show_where_they_differ(ddtt):
    run = ddtt.play(f"p TEXT IN={'x' * 900}a EV_S={'x' * 900}b")
    assert "from offset 900, expected b, actual a" in run.only["message"]


def test_every_failure_is_counted_though_few_are_shown(ddtt):
    run = ddtt.play("@LOOP 500\np NUMBER IN=1 EV_N=2\n@ENDLOOP")
    assert run.only["checks"]["failed"] == 500 and "… and 490 more" in run.out


def test_a_stub_may_set_what_later_calls_expect(ddtt):
    run = ddtt.play("p CHEAT ET_N\np NUMBER IN=12")
    assert "T.SCR:3: N: expected 13, actual 12 (EV_N was set by a stub)" in run.only["message"]


@pytest.mark.parametrize(
    "body, warning",
    [
        ("@LOOP 3 p NUMBER IN=1 @ENDLOOP", "N is not checked; set EV_N or ET_N"),
        ("p IDLE N=1 EV_N=1", "IDLE did not write N, so an older value was checked"),
        ("p COUNT EV_N=1", "EV_N was never checked: no later call expects N"),
    ],
)
def test_a_warning_comes_once_and_fails_nothing(ddtt, body, warning):
    run = ddtt.play(body)
    assert run.verdict == PASS and run.out.count(f"note: T.SCR:2: {warning}") == 1
    assert ddtt.log().count(f"WARNING: {warning}") == 1


@pytest.mark.parametrize(
    "keywords, problem",
    [
        ("A=1 B=b", "STRICT needs C, which is not set"),
        ("A=one B=b C=c", "A must be NUM, but is one"),
        ("A=1 B=b2 C=c", "B must be ALPHA, but is b2"),
        ("A=1 B=b C=c_", "C must be ALNUM, but is c_"),
        ("A=$(NONE) B=b C=c", "the keyword NONE is not set"),
        ("A=%NONE% B=b C=c", "the environment variable NONE is not set"),
    ],
)
def test_a_bad_keyword_fails_and_the_stub_is_not_called(ddtt, keywords, problem):
    run = ddtt.play(f"p SET TIMES=0\np STRICT {keywords}\np OUT $KWD=TIMES")
    assert run.verdict == SETUP and f"T.SCR:3: {problem}" in run.only["message"]
    assert ddtt.log()[-1] == "TIMES=0"


@pytest.mark.parametrize(
    "body, times",
    [
        ("@LOOP 3\n@LOOP 0x4\np COUNT\n@ENDLOOP\np COUNT\n@ENDLOOP", 15),
        *[
            (f"p SET K=4\n@LOOP {form}\np COUNT K=9\n@ENDLOOP", 4)
            for form in ["p K", "[p, K]", "[ P , k ]", "p,K", "$(K)", "%FOUR%"]
        ],
        ("p SET K=0\n@LOOP p K\np COUNT\n@ENDLOOP", 0),
        ("@IF $COND=K\np COUNT\np COUNT", 1),
        ("p SET K=0.0\n@IF $COND=K\n@LOOP 5\np COUNT\n@ENDLOOP\np COUNT", 1),
        ("p SET K=-2\n@IF $COND=K @LOOP 5 p COUNT @ENDLOOP", 5),
        ("p SET K=1\n@IF $COND=K @IF $COND=J p COUNT", 0),
        ("@NEWALIAS q GLOBAL.GRA\nq SET K=1\n@IF $COND=K\np COUNT", 0),
        ("p SET K=1\n@NEWALIAS q GLOBAL.GRA\n@IF $COND=K\n@LOOP 2\n@PAUSE 0\np COUNT\n@ENDLOOP", 2),
        ("@NEWALIAS q PROBE.GRA\nq COUNT\nq COUNT\np COUNT", 1),
        ("@LOOP 2\n@IMPORT sub\\TWICE.INC\n@ENDLOOP", 4),
    ],
)
def test_loops_conditions_and_imports(ddtt, body, times):
    ddtt.write("Sub/twice.inc", "@IMPORT once.inc\n@IMPORT ONCE.INC")
    ddtt.write("Sub/once.inc", "p COUNT")
    run = ddtt.play(f"p SET TIMES=0\n{body}\np OUT $KWD=TIMES", env={"FOUR": "4"})
    assert run.verdict == PASS and ddtt.log()[-1] == f"TIMES={times}"


@pytest.mark.parametrize(
    "body",
    [
        "@LOOP p NONE p COUNT @ENDLOOP",
        "p SET K=-1 @LOOP p K p COUNT @ENDLOOP",
        "p SET K=yes @IF $COND=K p COUNT",
        "p PAUSE $PAUSE=-1",
        "p OUT $KWD=NONE",
        "p DUMP $BUFFER=none",
        "p CLEAR $BUFFER=none",
        "p ALLOC $BUFFER=b $SIZE=0x100000000",
        "p SET X=ab @LOOP 30 p SET X=$(X)$(X) @ENDLOOP",
        "p SET T=NUMB\np NUMBER IN=1 ET_N=$(T)",
        "p RESPONSE $RESPONSE=EV_NONE",
    ],
)
def test_a_statement_that_cannot_be_carried_out_fails(ddtt, body):
    assert ddtt.play(body).verdict == SETUP


def test_variables_and_keywords_are_filled_in_as_text(ddtt):
    body = 'p SET A=%V% B="<$(a)>"\n@LOG "$(B) 5% ""%%V%%"" $$(A)"\np LOG $PROMPT=$(A)'
    assert ddtt.play(body, env={"V": 'x Y=" $(Z)'}).verdict == PASS
    assert ddtt.log() == ['<x Y=" $(Z)> 5% "%V%" $(A)', 'x Y=" $(Z)']


@pytest.mark.parametrize("text", ["", "* a comment\n", '@THREAD t.log\n@LOG "here"\n'])
def test_a_script_without_checks_is_pointed_out(ddtt, text):
    ddtt.write("T.SCR", text)
    run = ddtt.run("T.SCR")
    assert run.verdict == PASS and "note: nothing was checked" in run.out


def test_pauses(ddtt):
    assert ddtt.play("@PAUSE 0.1\np PAUSE $PAUSE=0.1").only["seconds"] >= 0.2


BUFFERS = """p ALLOC $BUFFER=a $SIZE=4
p FILL $TEXT=ab
p REVERSE FROM=A TO=b
"""


@pytest.mark.parametrize(
    "more, problem",
    [
        ("", "at offset 0, a (4 bytes) has 61 62 61 62, but b (4 bytes) has 62 61 62 61"),
        (
            "p FILL $BUFFER=b\np ALLOC $SIZE=5",
            "at offset 4, a (4 bytes) ends, but b (5 bytes) has 00",
        ),
        ("@NEWALIAS q PROBE.GRA q COMPARE $BUFFER1=a $BUFFER2=a", "q has no buffer a"),
    ],
)
def test_compare_fails(ddtt, more, problem):
    run = ddtt.play(f"{BUFFERS}{more}\np COMPARE $BUFFER1=a $BUFFER2=b")
    assert run.verdict == CHECK and run.only["message"].endswith(problem)


def test_clear_compare_and_dump(ddtt):
    body = "p DUMP\np CLEAR\np CLEAR $BUFFER=b\np COMPARE $BUFFER1=a $BUFFER2=b"
    run = ddtt.play(f"{BUFFERS}{body}\np ALLOC $SIZE=4096\np DUMP")
    assert run.verdict == PASS and run.only["checks"]["total"] == 1
    _, small, compared, large = ddtt.log()
    assert small.split()[-6:] == ["00000000", "61", "62", "61", "62", "|abab|"]
    assert compared.endswith("SUCCESS")
    assert [line.split()[0] for line in large.splitlines()[1:]] == ["00000000", "*", "00000ff0"]


ASK = 'p SET K=kept\np RESPONSE $PROMPT="Which?" $PAUSE={} $RESPONSE=K\np OUT $KWD=K'


def test_a_batch_run_never_waits_for_a_response(ddtt):
    assert ddtt.play(ASK.format(-1), stdin=b"typed\n").verdict == PASS
    assert ddtt.log()[-1] == "K=kept"
    ddtt.suite('tests = ["T.SCR"]\nset = { K = "from settings" }')
    assert ddtt.play(ASK.format(-1)).verdict == PASS and ddtt.log()[-1] == "K=from settings"
    assert ddtt.play(ASK.format(-1), "--set", "k=a=b").verdict == PASS and ddtt.log()[-1] == "K=a=b"
    assert "--set k: expected KEY=VALUE" in ddtt.play("", "--set", "k").err


@pytest.mark.parametrize("pause, keys, value", [(-1, "typed\n", "typed"), (0.05, "", "kept")])
def test_an_interactive_run_asks(ddtt, pause, keys, value):
    ddtt.play(ASK.format(pause))
    terminal = ddtt.terminal("run", "--interactive", "--log-dir", "logs")
    terminal.expect("Which?")
    terminal.type(keys)
    assert terminal.finish() == 0 and ddtt.log()[-1] == f"K={value}"


def test_an_answer_that_is_begun_in_time_may_take_longer(ddtt):
    ddtt.play(ASK.format(0.05))
    terminal = ddtt.terminal("run", "--interactive", "--log-dir", "logs")
    terminal.type("slo")
    terminal.expect("Which?")
    time.sleep(0.3)
    terminal.type("wly\n")
    assert terminal.finish() == 0 and ddtt.log()[-1] == "K=slowly"


def test_threads_run_at_once_and_share_a_log_without_interleaving(ddtt):
    threads = "".join(
        f"@THREAD Shared.LOG @NEWALIAS a{n} PROBE.GRA @NEWALIAS p PROBE.GRA\np MEET PARTY=8\n"
        f"@LOOP 300\na{n} CHATTER\np NUMBER IN={n} EV_N={n}\n@ENDLOOP\n"
        for n in range(7)
    )
    run = ddtt.play(f"@THREAD shared.log @NEWALIAS p PROBE.GRA p MEET PARTY=8\n{threads}")
    assert run.verdict == PASS and run.only["checks"]["total"] == 2100, run.out
    entries = ddtt.log("shared.log")
    assert len(entries) == 8 + 3 * 2100
    for n in range(7):
        assert entries.count(f"first of a{n}\n    second of a{n} ff") == 300
        assert entries.count(f"p NUMBER IN={n} -> ok N={n}") == 300


def test_threads_fail_and_warn_at_once(ddtt):
    ddtt.write("C.GRA", 'LABS $DLL=libc.so.6 $CALL="long R(long X)" $EXPECTED R=NUM ERRNO=NUM')
    thread = (
        "@THREAD t.log @NEWALIAS c C.GRA @LOOP 200 c LABS X=-{0} EV_R={0}\nc LABS EV_R=0 @ENDLOOP\n"
    )
    run = ddtt.play("".join(thread.format(n) for n in range(1, 5)))
    assert run.only["message"].startswith("800 of 1600 checks failed")
    assert run.verdict == CHECK and "and 3 more warnings, in the logs" in run.out


def test_passing_calls_can_be_left_out_of_the_log(ddtt):
    run = ddtt.play("p NUMBER IN=1 EV_N=1\np NUMBER IN=2\n@LOG done", "--no-log-passes")
    assert run.only["checks"]["total"] == 2
    assert [entry.split(" -> ")[0] for entry in ddtt.log()] == ["p NUMBER IN=2", "done"]


def test_logs_stay_in_their_scripts_folders(ddtt):
    for name in ["A.SCR", "sub/b.scr"]:
        ddtt.write(name, f'@LOG first\n@THREAD ../../t.log @LOG "{name}"')
    before = ddtt.files()
    assert ddtt.run().code == 0 and ddtt.files() == before
    (kept,) = (ddtt / ".assay").rglob("b.scr.logs/t.log")
    assert re.fullmatch(f"{STAMP}sub/b.scr:2: sub/b.scr\n", kept.read_text())
    assert ddtt.run("--log-dir", "{tmp} é", "--variant", "v").code == 0
    assert sorted(set(ddtt.files()) - set(before)) == [
        f"{{tmp}} é/{name}"
        for name in [
            "A.SCR-v.logs/A.log",
            "A.SCR-v.logs/t.log",
            "sub/b.scr-v.logs/b.log",
            "sub/b.scr-v.logs/t.log",
        ]
    ]


def test_a_log_has_a_limit(ddtt):
    ddtt.suite('tests = ["T.SCR"]\nmax-output = 10000')
    run = ddtt.play("@LOOP 1000000000000 p COUNT @ENDLOOP")
    assert run.verdict == ("fail", "protocol") and "max-output" in run.only["message"]


@pytest.mark.parametrize(
    "expected, actual, shown",
    [("0x1F", "171", "0xAB (171)"), ("16", "-0x11", "-17 (-0x11)"), ("0x10", "1.5", "1.5")],
)
def test_a_failed_check_has_both_numbers_in_one_base(ddtt, expected, actual, shown):
    message = ddtt.play(f"p NUMBER IN={actual} EV_N={expected}").only["message"]
    assert message.endswith(f"expected {expected}, actual {shown}")


@pytest.mark.parametrize(
    "value, read",
    [
        ("12abc", "12 0x12abc"),
        ("1f00", "1 0x1f00"),
        ("4096", "4096 0x1000"),
        ("0x1fz", "31 0x1f"),
        ("-7up", "-7 0xfffffffffffffff9"),
        ("none", "0 0x0"),
        ("25e-2", "0 0x25e"),
    ],
)
def test_numbers_and_pointers_are_read_as_far_as_they_go(ddtt, value, read):
    run = ddtt.play(f'p SCAN IN={value} EV_S="{read}"')
    assert run.code == 0, run.out


def test_the_members_of_istring_and_the_keyword_files_work(ddtt):
    run = ddtt.play('p OLD_MEMBERS EV_S=""')
    assert run.code == 0, run.out
